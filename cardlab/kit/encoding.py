"""Actions and features for reinforcement learning, for any kit game. A word is an action."""

from collections.abc import Iterator
from numbers import Real

from cardlab.core.cards import DECK
from cardlab.core.chance import Stream
from cardlab.core.encoding import Encoding, Features, flags, one_hot
from cardlab.core.state import Move
from cardlab.kit.rules import PileRules
from cardlab.kit.state import PileView

_SURVEY = 2_000  # random moves, from which we learn the game's words


class PileEncoding(Encoding):
    """Finds the words that moves and counters use, by playing some seeded random games."""

    def __init__(self, game: PileRules) -> None:
        views = list(_survey(game))
        words = {word for view in views for move in view.moves() for word in str(move).split()}
        cards = list(map(str, game._outline.deck))
        self.actions = (*cards, *sorted(words.difference(cards)))
        self._size = max(len(DECK), *(card.index + 1 for card in game._outline.deck))
        self._labels = [
            sorted({str(value) for value in values if not isinstance(value, Real)})
            for values in zip(*[view._counts for view in views], strict=True)
        ]

    def spell(self, view: PileView, move: Move) -> list[str]:
        return str(move).split()

    def features(self, view: PileView) -> Features:
        seats = range(view.game.players)
        counters = zip(view._counts, self._labels, strict=True)
        return {
            "seat": one_hot(view.seat, seats),
            "to move": one_hot(view.to_move, seats),
            "piles": [flag for pile in view._known for flag in flags(pile, self._size)],
            "last cards": [flag for pile in view._known for flag in flags(pile[-1:], self._size)],
            "pile sizes": [size / self._size for size in view._sizes],
            "counters": [x for value, labels in counters for x in _counter(value, labels)],
        }


def _counter(value: object, labels: list[str]) -> list[float]:
    """A counter's features. A number is mapped into 0 to 1: 0 gives 0.5, and 10 gives 0.75."""
    number = float(value) if isinstance(value, Real) else 0.0
    return [0.5 + 0.5 * number / (10 + abs(number)), *one_hot(str(value), labels)]


def _survey(game: PileRules) -> Iterator[PileView]:
    rng = Stream("survey")
    state = game.deal(0)
    for step in range(1, _SURVEY):
        yield state.view(state.to_move)
        state = game.deal(step) if state.outcome else state.play(rng.choice(state.moves()))
