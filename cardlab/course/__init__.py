"""The lessons, their exercises and the home page."""
