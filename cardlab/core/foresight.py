"""What a game has learned, lent to the coach: playouts that stop early, at a learned value."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple


class Look(NamedTuple):
    """A stage of a valuation: the best so many moves are each tried in so many deals."""

    moves: int
    deals: int


class Doubt(NamedTuple):
    """How far a learned value is from the truth, as standard errors measured by full playouts."""

    value: float = 0.0
    gap: float = 0.0  # between two moves of one position
    share: float = 0.0  # and a further part of the gap itself


class Foresight(ABC):
    """Made for one view and one seed, and a function of those alone."""

    later_play: str
    looks: Sequence[Look]
    doubt: Doubt

    @abstractmethod
    def moves(self) -> list[Any]:
        """The legal moves, most promising first."""

    @abstractmethod
    def results(self, move: Any, deals: int) -> Sequence[float]:
        """A move's value in each of the first so many imagined deals, the same for every move.

        When another seat is to move, `move` is None.
        """

    @abstractmethod
    def reason(self, better: Any, worse: Any, gap: float) -> str | None:
        """What the better move does that makes over half of the gap, if any one thing does.

        It follows the word "it", as in "keeps the Takeover in hand".
        """
