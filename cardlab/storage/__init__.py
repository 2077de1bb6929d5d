"""Everything that cardlab keeps for its users: typed records in one SQLite file."""
