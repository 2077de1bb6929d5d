"""A match, and its form as a saved game."""
