"""The kit for writing a game as one short class."""

from cardlab.kit.game import PileGame

__all__ = ["PileGame"]
