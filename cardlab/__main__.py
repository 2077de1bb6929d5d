from cardlab.cli.main import main

main()
