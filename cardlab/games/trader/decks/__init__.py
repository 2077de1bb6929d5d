"""Decks as data: reading and writing their files, and making their cards. No rule is here."""
