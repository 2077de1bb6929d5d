"""A match in progress, and its saved record."""
