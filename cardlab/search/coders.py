"""Views and moves as rows of numbers, for the learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

import numpy as np

from cardlab.core.game import Game
from cardlab.core.state import Move, View
from cardlab.search.network import Array

_BUCKETS = 256


class Coder(ABC):
    """`words` are plain data, saved with a bot, that fix what each column means."""

    def __init__(self, game: Game, words: Any) -> None:
        self.game, self.words = game, words

    @staticmethod
    def survey(views: Sequence[Any]) -> Any:
        """The `words` for the game in which these views arose."""
        return None

    @abstractmethod
    def rows(self, views: Sequence[Any], moves: Sequence[Sequence[Move]]) -> tuple[Array, Array]:
        """A row for each view, and one for each of their moves, in order."""


class EncodingCoder(Coder):
    """Reads a game through its encoding for reinforcement learning."""

    def __init__(self, game: Game, words: Any) -> None:
        super().__init__(game, words)
        encoding = game.encoding()
        assert encoding
        self._encoding = encoding
        self._numbers = {name: number for number, name in enumerate(encoding.actions)}

    def rows(self, views: Sequence[View], moves: Sequence[Sequence[Move]]) -> tuple[Array, Array]:
        encoding = self._encoding
        seen = [[x for row in encoding.features(view).values() for x in row] for view in views]
        spelled = [
            [self._numbers[name] for name in encoding.spell(view, move)]
            for view, own in zip(views, moves, strict=True)
            for move in own
        ]
        return np.array(seen, np.float32), tallied(spelled, len(self._numbers))


class SceneCoder(Coder):
    """Reads a game that has no encoding through its scene, and its moves by their words."""

    def rows(self, views: Sequence[View], moves: Sequence[Sequence[Move]]) -> tuple[Array, Array]:
        seen = [_hashed(_on_the_table(view)) for view in views]
        spoken = [_hashed(str(move).split()) for own in moves for move in own]
        return tallied(seen, 4 * _BUCKETS), tallied(spoken, 4 * _BUCKETS)


def _on_the_table(view: View) -> Iterable[object]:
    scene = view.scene()
    yield view.seat
    yield from scene.counters
    yield from ((panel.seat, counter) for panel in scene.panels for counter in panel.counters)
    for zone in scene.zones:
        yield zone.name, zone.count
        yield from ((zone.name, face.label) for face in zone.faces)


def _hashed(facts: Iterable[object]) -> list[int]:
    return [crc32(str(fact).encode()) % (4 * _BUCKETS) for fact in facts]


def tallied(lists: Sequence[Sequence[int]], width: int) -> Array:
    """A row for each list, with how often each number occurs in it."""
    flat = [at * width + number for at, numbers in enumerate(lists) for number in numbers]
    counts = np.bincount(np.array(flat, np.intp), minlength=len(lists) * width)
    return counts.reshape(-1, width).astype(np.float32)


def coder_for(game: Game) -> type[Coder]:
    if own := getattr(game, "_coder", None):
        kind: type[Coder] = own()
        return kind
    return EncodingCoder if game.encoding() else SceneCoder
