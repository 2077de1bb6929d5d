"""The kit's first address."""

from cardlab.kit import PileGame

__all__ = ["PileGame"]
