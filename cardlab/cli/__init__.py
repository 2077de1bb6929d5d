"""The `cardlab` command."""
