"""Merchant Solitaire, by Gregg Jewell. Its rules are in `trades` and `rules`."""
