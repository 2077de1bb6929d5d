"""A game as numbers for reinforcement learning: a fixed list of actions, and features."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cardlab.core.cards import Piece

Features = Mapping[str, Sequence[float]]


class Encoding(ABC):
    """What `Game.encoding` returns. It is handed views only, so it cannot show a hidden card.

    `actions` names everything that a seat may ever do, such as "pay 9D". A name must mean the same
    at every moment. Trained policies depend on the order of the actions and of the features.
    """

    actions: Sequence[str]
    most_repeats: int = 1  # how often one action can occur in one move

    @abstractmethod
    def spell(self, view: Any, move: Any) -> Sequence[str]:
        """The actions that make a listed move, and no other.

        Neighbours that begin with the same word may be taken in any order.
        """

    @abstractmethod
    def features(self, view: Any) -> Features:
        """Named rows of numbers from 0 to 1, each as long in one view as in any other."""


def flags(cards: Iterable[Piece | None], size: int, first: int = 0) -> list[float]:
    """1 for each of these cards, among `size` that are numbered from `first`."""
    row = [0.0] * size
    for card in cards:
        if card is not None:
            row[card.index - first] = 1.0
    return row


def one_hot(value: object, among: Iterable[object]) -> list[float]:
    return [float(value == other) for other in among]


def seats_from(seat: int, players: int) -> list[int]:
    """All the seats in playing order, starting from this one."""
    return [(seat + step) % players for step in range(players)]
