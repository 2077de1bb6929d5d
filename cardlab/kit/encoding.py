"""Actions and features for reinforcement learning, for any kit game. A word is an action."""

from collections.abc import Iterator, Sequence
from numbers import Real

from cardlab.core.cards import DECK, Card
from cardlab.core.chance import Stream
from cardlab.core.encoding import Encoding, Features, flags, one_hot
from cardlab.core.state import Move
from cardlab.kit.history import Masked, Turn
from cardlab.kit.moves import parts
from cardlab.kit.rules import PileRules
from cardlab.kit.state import PileView

_SURVEY = 2_000  # random moves, from which we learn the game's words
RECALLED = 32  # moves whose words are in an observation, at most


class PileEncoding(Encoding):
    """Finds the words that moves and counters use, by playing some seeded random games."""

    def __init__(self, game: PileRules) -> None:
        views = list(survey(game))
        words = {word for view in views for move in view.moves() for word in str(move).split()}
        cards = list(map(str, game._outline.deck))
        self._words = sorted(words.difference(cards))
        self.actions = (*cards, *self._words)
        fewest = 0 if game._outline.own else len(DECK)
        self._size = max(fewest, *(card.index + 1 for card in game._outline.deck))
        self._labels = [
            sorted({str(value) for value in values if not isinstance(value, Real)})
            for values in zip(*map(_counts, views), strict=True)
        ]
        self._said = sorted({text for view in views for x in view._turns for text in _said(x)})
        self._longest = max(view.moves_made for view in views) + 1

    def spell(self, view: PileView, move: Move) -> list[str]:
        return str(move).split()

    def features(self, view: PileView) -> Features:
        seats, turns = range(view.game.players), view._observed
        counters = zip(_counts(view), self._labels, strict=True)
        return {
            "seat": one_hot(view.seat, seats),
            "to move": one_hot(view.to_move, seats),
            "piles": [flag for pile in view._known for flag in flags(pile, self._size)],
            "last cards": [flag for pile in view._piles for flag in flags(pile[-1:], self._size)],
            "first cards": [flag for pile in view._piles for flag in flags(pile[:1], self._size)],
            "pile sizes": [size / self._size for size in view._sizes],
            "counters": [x for value, labels in counters for x in _counter(value, labels)],
            "places": self._places(view._piles),
            **self._last_moved(turns, seats),
            "history": self._history(turns, seats),
        }

    def _places(self, piles: Sequence[Sequence[Card | None]]) -> list[float]:
        """How high each card that is in sight lies in its pile."""
        row = [0.0] * self._size
        for pile in piles:
            for height, card in enumerate(pile, 1):
                if card:
                    row[card.index] = height / len(pile)
        return row

    def _last_moved(self, turns: Sequence[Turn], seats: range) -> Features:
        """When each card was last seen to move, and which seat last named it in a move."""
        when, who = [0.0] * self._size, [0.0] * self._size * len(seats)
        named = [0.0] * self._size
        for number, turn in enumerate(turns, 1):
            time = number / (number + self._longest)
            for card in (card for flow in turn.flows for card in flow.cards):
                when[card.index] = time
            for part in _parts(turn):
                if isinstance(part, Card):
                    named[part.index] = time
                    who[part.index :: self._size] = one_hot(turn.seat, seats)
        return {"moved when": when, "played when": named, "played by": who}

    def _history(self, turns: Sequence[Turn], seats: range) -> list[float]:
        """The latest turns, newest first: who moved, the move's words, and what the rules said."""
        row, depth = list[float](), min(RECALLED, self._longest + 1)
        for turn in turns[: -depth - 1 : -1]:
            places = {word: 1 / at for at, word in enumerate(_parts(turn), 1)}
            said = _said(turn)
            row += one_hot(turn.seat, seats)
            row += [places.get(word, 0.0) for word in self._words]
            row += [float(text in said) for text in self._said]
        width = len(seats) + len(self._words) + len(self._said)
        return row + [0.0] * (depth * width - len(row))


def _parts(turn: Turn) -> Sequence[Card | str | None]:
    if turn.seat is None:
        return ()
    return turn.move if isinstance(turn.move, Masked) else parts(turn.move)


def _said(turn: Turn) -> list[str]:
    """The sentences of a turn, unless it ended the game."""
    return [str(x) for x in turn.events if x.kind == "say" and not turn.outcome]


def _counts(view: PileView) -> list[object]:
    return [x for count in view._counts for x in (count if type(count) is tuple else [count])]


def _counter(value: object, labels: list[str]) -> list[float]:
    """A counter's features. A number is mapped into 0 to 1: 0 gives 0.5, and 10 gives 0.75."""
    number = float(value) if isinstance(value, Real) else 0.0
    return [0.5 + 0.5 * number / (10 + abs(number)), *one_hot(str(value), labels)]


def survey(game: PileRules) -> Iterator[PileView]:
    rng = Stream("survey")
    state = game.deal(0)
    for step in range(1, _SURVEY):
        yield state.view(state.to_move)
        state = game.deal(step) if state.outcome else state.play(rng.choice(state.moves()))
