"""The lessons, their questions and each user's answers."""
