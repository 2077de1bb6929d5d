"""The kit for writing a game as one short class."""

from cardlab.games.piles.game import PileGame

__all__ = ["PileGame"]
