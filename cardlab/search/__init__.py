"""Bots that play any game, by trying moves on random samples of the hidden cards."""

from cardlab.search.flat import flat_monte_carlo, flat_values
from cardlab.search.playouts import playout
from cardlab.search.tree import grow_tree, ismcts

__all__ = ["flat_monte_carlo", "flat_values", "grow_tree", "ismcts", "playout"]
