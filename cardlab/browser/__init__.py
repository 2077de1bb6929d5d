"""Python in the visitor's own browser: fetching it, and the program that it runs there."""
