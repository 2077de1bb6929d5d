"""Counterfactual regret minimisation, as CFR+: play more of whatever you regret not playing.

The strategies themselves keep swinging. It is their average that settles on an equilibrium. It
works on the sequence form: every array has an entry for each move of each information set.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from cardlab.search.gametree import Chance, Ending, GameTree, InformationSet, Node
from cardlab.search.network import Array


class Level(NamedTuple):
    """The information sets that one seat reaches after the same number of its own moves."""

    moves: Array
    owners: Array  # for each move, its set's place in this level
    starts: Array  # for each set, its first move's place in this level
    parents: Array  # for each set, the seat's move before it


class CFR:
    def __init__(self, tree: GameTree) -> None:
        self.tree, self.iterations = tree, 0
        # Entry 0 stands for having made no move yet.
        *firsts, size = accumulate([len(known.moves) for known in tree.sets], initial=1)
        self._first = dict(zip(tree.sets, firsts, strict=True))
        self._parents: dict[tuple[int, int], dict[InformationSet, int]] = {}
        endings = list[tuple[float, ...]]()
        self._flatten(tree.root, 1.0, (0, 0), (0, 0), endings)
        columns = np.array(endings).T
        self._last, self._payoffs = columns[:2].astype(int), columns[2:]
        self._levels = [
            [self._level(sets) for (who, _), sets in sorted(self._parents.items()) if who == seat]
            for seat in (0, 1)
        ]
        self.regrets, self._played = np.zeros(size), np.zeros(size)
        self.current = self._matched(self.regrets)

    def iterate(self, seat: int) -> None:
        """Update one seat's strategy. An iteration is seat 0's update, then seat 1's."""
        self.iterations += seat == 0
        reach = self._reach(self.current)
        values = self._at_endings(seat, reach)
        for moves, owners, starts, parents in reversed(self._levels[seat]):
            worth = np.add.reduceat(values[moves] * self.current[moves], starts)
            np.add.at(values, parents, worth)
            regrets = self.regrets[moves] + values[moves] - worth[owners]
            self.regrets[moves] = np.maximum(0, regrets)  # the + of CFR+
            self._played[moves] += self.iterations**2 * reach[moves]  # later counts more
        self.current = self._matched(self.regrets)

    def average(self) -> Array:
        return self._matched(self._played)

    def judged(self, strategy: Array) -> tuple[float, float]:
        """Seat 0's value under a strategy, and the strategy's exploitability."""
        reach, best = self._reach(strategy), 0.0
        for seat in (0, 1):
            values = self._at_endings(seat, reach)
            for moves, _, starts, parents in reversed(self._levels[seat]):
                np.add.at(values, parents, np.maximum.reduceat(values[moves], starts))
            best += float(values[0])
        return float(self._at_endings(0, reach) @ reach), max(0.0, (best - self.tree.total) / 2)

    def mixes(self, strategy: Array) -> dict[InformationSet, list[float]]:
        return {x: strategy[at : at + len(x.moves)].tolist() for x, at in self._first.items()}

    def _matched(self, amounts: Array) -> Array:
        """Regret matching: each move in proportion to its amount, or all alike if there is none."""
        strategy = np.ones(len(amounts))
        for moves, owners, starts, _ in (*self._levels[0], *self._levels[1]):
            shares = amounts[moves] + (np.add.reduceat(amounts[moves], starts) == 0)[owners]
            strategy[moves] = shares / np.add.reduceat(shares, starts)[owners]
        return strategy

    def _reach(self, strategy: Array) -> Array:
        """The chance that a seat makes each move and all its own that lead there."""
        reach = strategy.copy()
        for moves, owners, _, parents in (*self._levels[0], *self._levels[1]):
            reach[moves] *= reach[parents][owners]
        return reach

    def _at_endings(self, seat: int, reach: Array) -> Array:
        """What each of a seat's moves earns from the endings in which it is that seat's last."""
        earned = self._payoffs[seat] * reach[self._last[1 - seat]]
        return np.bincount(self._last[seat], earned, len(reach))

    def _flatten(
        self,
        node: Node,
        chance: float,
        last: tuple[int, ...],
        made: tuple[int, ...],
        endings: list[tuple[float, ...]],
    ) -> None:
        """Note each set's parent and each ending. `last` and `made` are each seat's moves."""
        if isinstance(node, Ending):
            endings.append((*last, *[chance * payoff for payoff in node.payoffs]))
        elif isinstance(node, Chance):
            for share, child in node.outcomes:
                self._flatten(child, chance * share, last, made, endings)
        else:
            seat = node.known.seat
            self._parents.setdefault((seat, made[seat]), {})[node.known] = last[seat]
            more = made[0] + 1 - seat, made[1] + seat
            for move, child in enumerate(node.children, self._first[node.known]):
                self._flatten(
                    child, chance, (last[0], move) if seat else (move, last[1]), more, endings
                )

    def _level(self, sets: dict[InformationSet, int]) -> Level:
        sizes = np.array([len(known.moves) for known in sets])
        moves = [self._first[known] + n for known in sets for n in range(len(known.moves))]
        owners = np.arange(len(sets)).repeat(sizes)
        return Level(np.array(moves), owners, sizes.cumsum() - sizes, np.array([*sets.values()]))
