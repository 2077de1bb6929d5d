"""Values a short solitaire's moves by playing every line in many sampled deals.

The best line of each deal would need hindsight. So the later choices are made by a policy that
reads only the view, and is fitted to those lines by policy iteration. Each deal is scored by a
policy that was fitted without it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from cardlab.core.state import Move, State, View
from cardlab.search.network import Array
from cardlab.search.regression import coded, fit, predict

FOLDS, ROUNDS = 4, 3
Features = Callable[[View], Sequence[float]]


class TooManyLines(Exception):
    """A deal has more positions than were allowed for it."""


class Lines:
    """Every position of each deal added so far. A position comes after all that it leads to."""

    def __init__(self, view: View, moves: Sequence[Move], features: Features) -> None:
        self._game, self._moves, self._features = view.game, moves, features
        self._sign = 1 if view.game.measure.higher_is_better else -1
        self._worth: list[float] = []  # of each position, where it is an ending
        self._height: list[int] = []
        self._roots: list[list[int]] = []
        # The choices among each list of moves: their deal, position, features and children.
        self.choices: dict[tuple[Move, ...], list[tuple[int, int, Sequence[float], list[int]]]] = {}

    @property
    def deals(self) -> int:
        return len(self._roots)

    @property
    def positions(self) -> int:
        return len(self._worth)

    def add(self, world: State, most: int) -> None:
        """Play out every line of a deal, unless it has over `most` positions."""
        self._left = most
        self._roots.append([self._grow(world.resolve(move, None)) for move in self._moves])

    def _grow(self, state: State) -> int:
        self._left -= 1
        if self._left < 0:
            raise TooManyLines
        worth, height = 0.0, 0
        if state.outcome:
            worth = self._sign * float(self._game.worth(state.outcome, 0))
        else:
            moves = (view := state.seen_by(0)).moves()
            children = [self._grow(state.resolve(move, None)) for move in moves]
            height = 1 + max(map(self._height.__getitem__, children))
            choice = self.deals, self.positions, self._features(view), children
            self.choices.setdefault(tuple(moves), []).append(choice)
        self._worth.append(worth)
        self._height.append(height)
        return self.positions - 1

    def results(self) -> tuple[dict[Move, list[float]], dict[Move, float]]:
        """Each move's result in each deal, and its mean under the policy fitted to all deals.

        The first is a little low, as any fitted policy errs. The second flatters that policy.
        """
        groups = [_Choices(rows, np.array(self._height)) for rows in self.choices.values()]
        roots, fold = np.array(self._roots), np.arange(self.deals) % FOLDS
        worth = self._backed_up(groups, [None] * len(groups))
        for _ in range(ROUNDS):
            worth = self._backed_up(groups, [group.policy(worth, None) for group in groups])
        held_out = np.empty(roots.shape)
        for part in range(FOLDS):
            policies = [group.policy(worth, part) for group in groups]
            held_out[fold == part] = self._backed_up(groups, policies)[roots[fold == part]]
        found = zip(self._moves, (self._sign * held_out.T + 0.0).tolist(), strict=True)
        fitted = zip(self._moves, (self._sign * worth[roots].mean(0)).tolist(), strict=True)
        return dict(found), dict(fitted)

    def _backed_up(self, groups: "list[_Choices]", policies: Sequence[Array | None]) -> Array:
        """The worth of each position under these policies. None plays at random."""
        worth = np.array(self._worth)
        for height in range(1, max(self._height) + 1):
            for group, policy in zip(groups, policies, strict=True):
                level = group.heights == height
                onward = worth[group.children[level]]
                if policy is None:
                    worth[group.positions[level]] = onward.mean(1)
                else:
                    worth[group.positions[level]] = onward[np.arange(len(onward)), policy[level]]
        return worth


class _Choices:
    """All the choices among one list of moves."""

    def __init__(
        self, rows: list[tuple[int, int, Sequence[float], list[int]]], heights: Array
    ) -> None:
        deals, self.positions, features, self.children = map(np.array, zip(*rows, strict=True))
        self._fold, self._codes = deals % FOLDS, coded(features)
        self.heights = heights[self.positions]

    def policy(self, worth: Array, without: int | None) -> Array:
        """The move that a tree picks at each choice. It is fitted to all folds but one."""
        rows, onward = self._fold != without, worth[self.children]
        if not rows.any():
            return np.zeros(len(rows), np.intp)
        # The moves met the same cards, so their differences hold far less luck than they do.
        tree = fit(self._codes[rows], (onward - onward.mean(1, keepdims=True))[rows])
        picks: Array = predict(tree, self._codes, onward.shape[1]).argmax(1)
        return picks
