"""The Trader box: four games with one pack of cards.

For the rules, read `cards`, `moves`, `rules`, `dealer` and `variants`, in that order. Speed Trader
shares only the cards, and has its own folder.
"""
