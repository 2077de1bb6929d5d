"""What a Jupyter server's configuration file imports."""
