"""What each move is worth, from one view."""

from collections.abc import Iterator
from functools import cache
from math import nan
from typing import NamedTuple

from cardlab.coach.reasons import counted_reason, sampled_reason
from cardlab.coach.trials import LaterPlay, Trials
from cardlab.core.chance import check_seed
from cardlab.core.game import Bot
from cardlab.core.state import Exact, Move, View
from cardlab.core.work import Work
from cardlab.search.playouts import choices
from cardlab.stats.estimate import Estimate, level_among
from cardlab.stats.playouts import behind, better

USUAL_SECONDS = 2
CLEAR_LOSER = 0.99  # the confidence at which a move stops being tried


class MoveValue(NamedTuple):
    """A move's value in the game's measure, with its 95% interval.

    `gap` is how far it trails the best move in the same deals, and is never negative.
    """

    move: Move
    value: float
    low: float
    high: float
    samples: int
    exact: bool
    why: str
    gap: float = nan
    gap_low: float = nan
    gap_high: float = nan


class Analysis(Work):
    """The values of a view's moves, sharper with each `advance`.

    `budget` is how many games to play out in all. Naming a `later_play` turns off the game's exact
    values, which hold under a later play of their own.
    """

    def __init__(
        self,
        view: View,
        seed: int = 0,
        budget: int | None = None,
        later_play: str | Bot | None = None,
    ) -> None:
        choices(view)
        self.view = view
        self._later = LaterPlay(view.game, later_play)
        allowed = self._later.budget(budget, USUAL_SECONDS)
        self._trials = Trials(view, self._later, allowed, check_seed(seed), "explore")
        self._exact: Exact | None = None
        self._why = cache(view.why)
        super().__init__(self._work())

    @property
    def progress(self) -> float:
        return 1.0 if self.done else min(self._trials.spent, 0.99)

    @property
    def later_play(self) -> str:
        """The play from the next move on, under which the values hold."""
        return self._exact.later_play if self._exact else str(self._later)

    def values(self) -> list[MoveValue]:
        """Every move, best first. Those that have not been tried come last, with nan values."""
        found = self._counted(self._exact) if self._exact else self._sampled()
        tried = {row.move for row in found}
        why = "not tried: the budget went to likelier moves" if self.done else "not tried yet"
        rest = [move for move in self.view.moves() if move not in tried]
        return found + [MoveValue(move, nan, nan, nan, 0, False, why) for move in rest]

    def _work(self) -> Iterator[None]:
        self._exact = self._later.exact(self.view)
        if not self._exact:
            yield
            yield from self._trials.race(self._trials.plausible(), CLEAR_LOSER)

    def _counted(self, exact: Exact) -> list[MoveValue]:
        ranked, rows = rank_exactly(self.view, exact), []
        for move, versus in _rivals(ranked):
            value = Estimate.exactly(float(exact.values[move]))
            gap = Estimate.exactly(abs(exact.values[ranked[0]] - value.value))
            why = self._why(move, versus) or counted_reason(self.view, exact, move, versus)
            rows.append(MoveValue(move, *value, True, why, *gap[:3]))
        return rows

    def _sampled(self) -> list[MoveValue]:
        trials, rows = self._trials, []
        if not trials.live:
            return []
        best = trials.ranked()[0]
        # The best of many is partly the luckiest, so its leads must clear a higher bar.
        level = level_among(len(trials.results) - 1)
        gaps = {move: trials.lead(best, move, level) for move in trials.results}
        gaps[best] = Estimate.exactly(0.0)
        # A dropped move met fewer deals, and maybe kinder ones, so it is measured from the best.
        values = {
            move: trials.value(move)
            if move in trials.live
            else behind(trials.value(best), gap, trials.measure)
            for move, gap in gaps.items()
        }
        sign = better(trials.measure)
        ranked = sorted(values, key=lambda move: (move != best, -sign * values[move].value))
        for move, versus in _rivals(ranked):
            why = self._why(move, versus) or sampled_reason(trials, move, versus)
            samples = len(trials.results[move])
            rows.append(MoveValue(move, *values[move][:3], samples, False, why, *gaps[move][:3]))
        return rows


def rank_exactly(view: View, exact: Exact) -> list[Move]:
    """Best first. Equal moves keep the shortlist's order."""
    moves = dict.fromkeys([*choices(view), *view.moves()])
    sign = better(view.game.measure)
    return sorted(filter(exact.values.__contains__, moves), key=lambda m: -sign * exact.values[m])


def _rivals(ranked: list[Move]) -> list[tuple[Move, Move | None]]:
    """Each move with the one to explain it against: the best, or for the best the runner-up."""
    best, *rest = ranked
    return [(best, rest[0] if rest else None), *((move, best) for move in rest)]
