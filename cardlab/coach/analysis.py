"""What each move is worth, from one view."""

from collections.abc import Iterator
from math import nan
from typing import NamedTuple

from cardlab.coach.methods import choose_valuation
from cardlab.coach.reasons import Reasons
from cardlab.coach.trials import LaterPlay
from cardlab.coach.valuation import Valuation
from cardlab.core.chance import check_seed
from cardlab.core.game import Bot
from cardlab.core.state import Move, View
from cardlab.core.work import Work
from cardlab.search.playouts import check_count, choices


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
    """The values of a view's moves, which get more precise with each `advance`.

    Give a `budget` of games to play out in all, or a `later_play`, and games are played to their
    end. Naming a `later_play` also turns off exact values, which hold under a play of their own.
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
        self._later = LaterPlay(view.game, later_play, budget)
        self._valuation: Valuation | None = None
        self._final: list[MoveValue] = []
        budget = None if budget is None else check_count("budget", budget)
        super().__init__(self._work(budget, check_seed(seed)))

    @property
    def progress(self) -> float:
        return 1.0 if self.done else min(self._valuation.progress if self._valuation else 0, 0.99)

    @property
    def later_play(self) -> str:
        """Words for how the rest of the game is assumed to be played."""
        return self._valuation.later_play if self._valuation else str(self._later)

    def values(self) -> list[MoveValue]:
        """Every move, best first. Those that have not been tried come last, with nan values."""
        found = self._final or list(self._rows(settled=False))
        tried = {row.move for row in found}
        why = "not tried: the budget went to likelier moves" if self.done else "not tried yet"
        rest = [move for move in self.view.moves() if move not in tried]
        return found + [MoveValue(move, nan, nan, nan, 0, False, why) for move in rest]

    def _work(self, budget: int | None, seed: int) -> Iterator[None]:
        valuation, evaluator = yield from choose_valuation(self.view, self._later, budget, seed)
        self._reasons = Reasons(self.view, evaluator, valuation.decisive)
        self._valuation = valuation
        yield from valuation.work()
        rows = []
        for row in self._rows(settled=True):
            rows.append(row)
            yield
        self._final = rows

    def _rows(self, settled: bool) -> Iterator[MoveValue]:
        if not (valuation := self._valuation):
            return
        ranked, twins = valuation.ranked(), dict[Move, list[Move]]()
        for move in self.view.moves():
            twins.setdefault(valuation.alike(move), []).append(move)
        for move in ranked:
            value, gap = valuation.value(move), valuation.gap(move)
            exact = valuation.is_exact(move)
            # The best move is explained against the runner-up, and the others against the best.
            versus = next((other for other in ranked[:2] if other != move), None)
            apart = gap if move != ranked[0] or versus is None else valuation.gap(versus)
            for twin in sorted(twins.get(move, [move]), key=lambda twin: twin != move):
                why = self._reasons.listed(twin, versus, apart, move == ranked[0], settled)
                why = why or valuation.evidence(move, versus)
                yield MoveValue(twin, *value[:3], value.n, exact, why, *gap[:3])
