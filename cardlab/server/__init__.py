"""The web server: pages, sockets and workers."""
