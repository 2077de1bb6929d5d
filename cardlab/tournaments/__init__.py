"""Handed-in bots: finding them, playing them in other processes, and ranking them."""
