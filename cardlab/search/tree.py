"""Information-set Monte Carlo tree search: flat Monte Carlo that learns its later moves too.

Each playout is in a fresh imagined deal. Statistics are kept for each view, so a seat learns to
answer what it sees, and never to answer a card that is hidden from it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import inf, log, sqrt
from random import Random
from typing import NamedTuple

from cardlab.core.game import Bot
from cardlab.core.state import Move, Outcome, State, View
from cardlab.search.playouts import allowance, check_count, choices, playout

PHASES = "select", "expand", "play out", "back up"


@dataclass
class Tally:
    """How often one move was tried from one view, and its total payoff."""

    visits: int = 0
    total: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else -inf


Node = dict[Move, Tally]


def ismcts(
    view: View,
    rng: Random,
    playouts: int = 1000,
    later_play: str | Bot = "random",
    exploration: float = 0.7,
    *,
    seconds: float | None = None,
) -> Move:
    """The move that the tree search visited most often. `seconds` takes the place of `playouts`."""
    moves = choices(view)
    if len(moves) == 1:
        return moves[0]
    root = grow_tree(view, rng, playouts, later_play, exploration, seconds=seconds)[view]
    return max(moves, key=lambda move: (root[move].visits, root[move].mean))


def grow_tree(
    view: View,
    rng: Random,
    playouts: int = 1000,
    later_play: str | Bot = "random",
    exploration: float = 0.7,
    *,
    seconds: float | None = None,
) -> dict[View, Node]:
    """The tally of every move, for `view` and each later view that the search reached."""
    search = Search(view, rng, later_play, exploration)
    stages = search.stages()
    for _ in allowance(check_count("playouts", playouts), seconds):
        list(islice(stages, len(PHASES)))
    return search.tree


class Stage(NamedTuple):
    """One phase of a playout, just done."""

    phase: str
    path: list[tuple[View, Move]]
    added: bool = False
    outcome: Outcome | None = None


class Search:
    def __init__(
        self, view: View, rng: Random, later_play: str | Bot = "random", exploration: float = 0.7
    ) -> None:
        self.view, self.rng, self.exploration = view, rng, exploration
        self.tree = {view: _new_node(view)}
        self.bot = view.game.bot(later_play)

    def stages(self) -> Iterator[Stage]:
        """Run playouts for ever, and yield after each phase."""
        lowest, highest = inf, -inf
        while True:
            # Payoffs come in any size, so exploration is scaled to those seen so far.
            weight = self.exploration * (highest - lowest if highest > lowest else 1)
            state, path = self._select(self.view.sample(self.rng), weight)
            yield Stage("select", path)
            if added := state.to_move is not None:
                view = state.seen_by(state.to_move)
                move = self.rng.choice(_untried(self.tree[view]))
                state, path = state.play(move), [*path, (view, move)]
            yield Stage("expand", path, added)
            outcome = playout(state, self.rng, self.bot)
            yield Stage("play out", path, added, outcome)
            lowest, highest = min(lowest, *outcome.payoffs), max(highest, *outcome.payoffs)
            for view, move in path:
                tally = self.tree[view][move]
                tally.visits += 1
                tally.total += outcome.payoffs[view.seat or 0]
            yield Stage("back up", path, added, outcome)

    def _select(self, state: State, weight: float) -> tuple[State, list[tuple[View, Move]]]:
        """Follow the most promising moves, to a view with one that has never been tried."""
        path = []
        while state.to_move is not None:
            view = state.seen_by(state.to_move)
            node = self.tree.get(view) or self.tree.setdefault(view, _new_node(view))
            if _untried(node):
                break
            path.append((view, move := _most_promising(node, weight)))
            state = state.play(move)
        return state, path


def _untried(node: Node) -> list[Move]:
    return [move for move, tally in node.items() if not tally.visits]


def _new_node(view: View) -> Node:
    return {move: Tally() for move in choices(view)}


def _most_promising(node: Node, weight: float) -> Move:
    """UCB1: the average so far, plus a bonus for having been tried less often."""
    log_visits = log(sum(tally.visits for tally in node.values()))
    return max(
        node, key=lambda move: node[move].mean + weight * sqrt(log_visits / node[move].visits)
    )
