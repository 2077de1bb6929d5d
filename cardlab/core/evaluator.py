"""An evaluator gives the coach move values, from short playouts that end in a learned value."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

STREAM = "foresight"  # the name of their random stream. Another name would change seeded values


class Look(NamedTuple):
    """One stage of a valuation: the best `moves` moves are each tried in `deals` deals."""

    moves: int
    deals: int


class Uncertainty(NamedTuple):
    """How far a learned value is from the truth, as standard errors measured by full playouts."""

    value: float = 0.0
    gap: float = 0.0  # between two moves of one position
    share: float = 0.0  # and a further part of the gap itself


class Evaluator(ABC):
    """Values the moves of one view. The same view and seed always give the same results."""

    later_play: str
    looks: Sequence[Look]
    uncertainty: Uncertainty

    @abstractmethod
    def moves(self) -> list[Any]:
        """The legal moves, most promising first."""

    @abstractmethod
    def results(self, move: Any, deals: int) -> Sequence[float]:
        """A move's value in each of the first `deals` sampled deals, which all moves share.

        When another seat is to move, `move` is None.
        """

    @abstractmethod
    def reason(self, better: Any, worse: Any, gap: float) -> str | None:
        """Words for the one thing that makes over half of the gap between two moves, or None.

        It follows the word "it", as in "keeps the Takeover in hand".
        """
