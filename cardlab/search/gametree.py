"""A small game written out in full: every deal, every move and every ending."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from math import exp, log, log10
from random import Random
from typing import NamedTuple

from cardlab.core.chance import Oracle, Stream
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.state import Move, Outcome, State, View
from cardlab.core.words import listed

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


class GameTree:
    root: Node

    def __init__(self, game: Game, most: int = MAX_POSITIONS) -> None:
        self.game, self._most = game, most
        self.sets: dict[View, InformationSet] = {}
        self.positions = 0
        self.total = 0.0  # of the payoffs, which is the same at every ending
        self.endings: dict[tuple[float, ...], Outcome] = {}  # one for each set of payoffs

    @property
    def spread(self) -> float:
        """The difference between seat 0's best and worst payoffs."""
        return max(self.endings)[0] - min(self.endings)[0]

    def grow(self) -> Iterator[float]:
        """Build the tree, yielding the share done. Raises Unsolvable as early as it can."""
        game = self.game
        self._expected = size(game)
        if game.players > 2:
            raise Unsolvable(
                f"{game.title} has {game.players} players, and about {_rough(self._expected)} "
                "positions. Only a solitaire, or a game for two with opposed payoffs, has one "
                f"solution. Try {'players=2' if _takes_two(game) else 'a small version for two'}."
            )
        if self._expected > self._most:
            raise Unsolvable(self._too_large(f"about {_rough(self._expected)}"))
        _check_chance(game)
        self.root = yield from self._chance(game.setup, ())

    def _chance(
        self, happen: Callable[[Oracle], State], history: tuple[Move, ...]
    ) -> Generator[float, None, Node]:
        outcomes = []
        for chance, state in Oracle().every_way(happen):
            outcomes.append((chance, (yield from self._node(state, history))))
        return Chance(outcomes) if len(outcomes) > 1 else outcomes[0][1]

    def _node(self, state: State, history: tuple[Move, ...]) -> Generator[float, None, Node]:
        self.positions += 1
        if self.positions > self._most:
            raise Unsolvable(self._too_large(f"more than {self._most:,}"))
        yield min(1.0, self.positions / self._expected)
        if state.outcome:
            return self._ending(state.outcome)
        view = state.seen_by(state.to_move)
        known = self.sets.get(view) or self.sets.setdefault(view, InformationSet(view, history))
        known.history = [
            a if a == b else None for a, b in zip(known.history, history, strict=False)
        ]
        children = []
        for move in known.moves:
            children.append(
                (yield from self._chance(partial(_play, state, move), (*history, move)))
            )
        return Choice(known, children)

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
                    if smaller < self._expected / 5:
                        ways.append(f"{name}={spec.low:g} (about {_rough(smaller)})")
        advice = listed([*ways, "a smaller deck", "fewer turns"], "or")
        return (
            f"{game.title} is too large to solve: it has {how_many} positions, and the limit is "
            f"{self._most:,}. To shrink it, try {advice}."
        )


def _play(state: State, move: Move, oracle: Oracle) -> State:
    return state.play(move)  # its shuffles ask the oracle that is speaking


def size(game: Game, moves: int = _PROBE_MOVES) -> float:
    """Knuth's estimate of the tree's positions, from the branching along some random games."""
    rng, totals = Stream("size"), list[float]()
    while moves > 0 and len(totals) < _PROBES:
        total = 0.0
        for breadth, _ in _probe(game, rng, 0):
            total, moves = total + exp(min(breadth, 600)), moves - 1
            if total > 1e100 or moves < -_PROBE_MOVES:
                break
        totals.append(total)
    return sum(totals) / len(totals)


def _probe(game: Game, rng: Random, number: int) -> Iterator[tuple[float, State]]:
    """Yield the states of a random game, each with the log of the branching so far."""
    oracle = Oracle(number)
    breadth, state = oracle.one_way(game.setup, rng)
    yield breadth, state
    while moves := state.moves():
        luck, state = oracle.one_way(partial(_play, state, rng.choice(moves)), rng)
        breadth += luck + log(len(moves))
        yield breadth, state


def _check_chance(game: Game) -> None:
    """Raise Unsolvable if the game has any randomness that does not come from a shuffle."""

    def seen(number: int, trial: int) -> list[View]:
        states = (state for _, state in _probe(game, Stream("chance", trial), number))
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
