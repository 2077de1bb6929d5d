from cardlab.app.cli import main

main()
