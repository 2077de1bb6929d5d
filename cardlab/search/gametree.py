"""A small game written out in full: every deal, every move and every ending."""

from collections.abc import Generator, Hashable, Iterator
from contextlib import suppress
from math import exp, log, log10
from random import Random
from typing import NamedTuple

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.state import Move, Outcome, State, View
from cardlab.core.words import listed
from cardlab.search.models import Model, Unsound, models_of

MAX_POSITIONS = 200_000
_PROBES, _PROBE_MOVES = 200, 1_000


class InformationSet:
    """The positions that one seat cannot tell apart, and so must play alike."""

    def __init__(self, view: View, history: tuple[Move, ...]) -> None:
        self.view, self.moves = view, view.moves()
        self.seat = view.seat or 0
        self.history: list[Move | None] = list(history)  # None where its positions differ


class Chance(NamedTuple):
    outcomes: list[tuple[float, "Node"]]


class Choice(NamedTuple):
    known: InformationSet
    children: list["Node"]  # one for each of its moves


class Ending(NamedTuple):
    payoffs: tuple[float, ...]


Node = Chance | Choice | Ending


class Unsolvable(CardlabError):
    """The game is too large, or of a kind that has no one solution."""


class _Overgrown(Exception):
    pass


class GameTree:
    root: Node
    model: Model

    def __init__(self, game: Game, most: int = MAX_POSITIONS) -> None:
        self.game, self._most = game, most
        self._clear()

    def _clear(self) -> None:
        self.sets: list[InformationSet] = []
        self.positions = self.choices = 0
        self.total = 0.0  # of the payoffs, which is the same at every ending
        self.endings: dict[tuple[float, ...], Outcome] = {}  # one for each set of payoffs
        self._recalls: dict[Hashable, int] = {}  # a number for each history that a seat can have
        self._by_recall: dict[int, InformationSet] = {}
        self.by_view: dict[Hashable, list[InformationSet]] = {}

    def find(self, view: View) -> list[InformationSet]:
        """The information sets that have this view. Only a view that forgets has several."""
        return self.by_view.get(self.model.key(view), []) if view.game == self.game else []

    @property
    def spread(self) -> float:
        """The difference between seat 0's best and worst payoffs."""
        return max(self.endings)[0] - min(self.endings)[0]

    def grow(self) -> Iterator[float]:
        """Build the tree, yielding the share done. Raises Unsolvable as early as it can."""
        game, models = self.game, models_of(self.game)
        least = size(game)
        if game.players > 2:
            raise Unsolvable(
                f"{game.title} has {game.players} players, and about {_rough(least)} "
                "positions. Only a solitaire, or a game for two with opposed payoffs, has one "
                f"solution. Try {'players=2' if _takes_two(game) else 'a small version for two'}."
            )
        self._exact = least
        how_many = f"about {_rough(least)}"
        while models:
            self.model = model = models.pop(0)
            try:
                self._expected = _size(model, _PROBE_MOVES // 4) if model.ignores else least
                if self._expected <= self._most:
                    _check_chance(model)
                    self.root = yield from self._chance(None, None, (), (0,) * game.players)
                    if model.ignores and len(self.by_view) < len(self.sets):
                        raise Unsound
                    return
            except Unsound as unsound:
                models[:0] = filter(None, [unsound.instead])
            except _Overgrown:
                how_many = how_many if model.ignores else f"more than {self._most:,}"
            self._clear()
            yield 0.0
        raise Unsolvable(self._too_large(how_many))

    def _chance(
        self, state: State | None, move: Move, history: tuple[Move, ...], recalls: tuple[int, ...]
    ) -> Generator[float, None, Node]:
        outcomes = []
        for chance, after in self.model.outcomes(state, move):
            outcomes.append((chance, (yield from self._node(after, history, recalls))))
        return Chance(outcomes) if len(outcomes) > 1 else outcomes[0][1]

    def _node(
        self, state: State, history: tuple[Move, ...], recalls: tuple[int, ...]
    ) -> Generator[float, None, Node]:
        """`recalls` stand for all that each seat has seen and done, so it has perfect recall."""
        self.positions += 1
        if self.positions > self._most:
            raise _Overgrown
        yield min(1.0, self.positions / self._expected)
        if state.outcome:
            return self._ending(state.outcome)
        self.choices += 1
        seat, children = state.to_move or 0, []
        recalls = tuple(self._recall(x, state.seen_by(n)) for n, x in enumerate(recalls))
        if not (known := self._by_recall.get(recalls[seat])):
            known = self._by_recall[recalls[seat]] = InformationSet(state.seen_by(seat), history)
            self.by_view.setdefault(self.model.key(known.view), []).append(known)
            self.sets.append(known)
        known.history = [
            a if a == b else None for a, b in zip(known.history, history, strict=False)
        ]
        for move in known.moves:
            after = (*recalls[:seat], self._recall(recalls[seat], move), *recalls[seat + 1 :])
            children.append((yield from self._chance(state, move, (*history, move), after)))
        return Choice(known, children)

    def _recall(self, before: int, news: Hashable) -> int:
        return self._recalls.setdefault((before, news), len(self._recalls) + 1)

    def _ending(self, outcome: Outcome) -> Ending:
        payoffs = outcome.payoffs
        if self.game.players == 2 and self.endings and abs(sum(payoffs) - self.total) > 1e-9:
            raise Unsolvable(
                f"The payoffs of {self.game.title} are not opposed: one game ends {payoffs} and "
                f"another {min(self.endings)}. What one seat gains, the other must lose."
            )
        self.total = sum(payoffs)
        self.endings[payoffs] = outcome
        return Ending(payoffs)

    def _too_large(self, how_many: str) -> str:
        game, ways = self.game, []
        for name, spec in game.options.items():
            with suppress(CardlabError):
                if spec.low is not None and spec.low != game.settings[name]:
                    smaller = size(game.but(**{name: spec.low}), _PROBE_MOVES // 4)
                    if smaller < self._exact / 5:
                        ways.append(f"{name}={spec.low:g} (about {_rough(smaller)})")
        advice = listed([*ways, "a smaller deck", "fewer turns"], "or")
        return (
            f"{game.title} is too large to solve: it has {how_many} positions, and the limit is "
            f"{self._most:,}. To shrink it, try {advice}."
        )


def size(game: Game, moves: int = _PROBE_MOVES) -> float:
    """Knuth's estimate of the tree's positions, from the branching along some random games."""
    return _size(models_of(game)[0], moves)


def _size(model: Model, moves: int) -> float:
    rng, totals = Stream("size"), list[float]()
    while moves > 0 and len(totals) < _PROBES:
        total = 0.0
        for breadth, _ in _probe(model, rng, 0):
            total, moves = total + exp(min(breadth, 600)), moves - 1
            if total > 1e100 or moves < -_PROBE_MOVES:
                break
        totals.append(total)
    return sum(totals) / len(totals)


def _probe(model: Model, rng: Random, number: int) -> Iterator[tuple[float, State]]:
    """Yield the states of a random game, each with the log of the branching so far."""
    breadth, state = model.one_way(None, None, rng, number)
    yield breadth, state
    while moves := state.moves():
        luck, state = model.one_way(state, rng.choice(moves), rng, number)
        breadth += luck + log(len(moves))
        yield breadth, state


def _check_chance(model: Model) -> None:
    """Raise Unsolvable if the game has any randomness that does not come from a shuffle."""
    game = model.game

    def seen(number: int, trial: int) -> list[View]:
        states = (state for _, state in _probe(model, Stream("chance", trial), number))
        return [state.seen_by(seat) for state in states for seat in range(game.players)]

    if any(seen(1, trial) != seen(2 + trial, trial) for trial in range(12)):
        raise Unsolvable(
            f"{game.title} has luck that cannot be counted. To be solved, a game must take all of "
            "its chance from shuffles: a pile's, or cardlab.core.chance.shuffled."
        )


def _takes_two(game: Game) -> bool:
    with suppress(CardlabError):
        return game.but(players=2).players == 2
    return False


def _rough(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}" if number < 1e9 else f"10^{log10(number):.0f}"
