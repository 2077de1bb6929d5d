"""Sentences on why one move is better than another."""

from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean

from cardlab.core.evaluator import Evaluator
from cardlab.core.game import Measure
from cardlab.core.state import Exact, Move, View
from cardlab.core.words import counted
from cardlab.stats.estimate import Estimate
from cardlab.stats.playouts import better

NO_SIMPLE_REASON = "the coach found no simple reason for the difference"


class Reasons:
    """Explains moves by the game's evaluator, which knows what matters, or else by its `why`."""

    def __init__(self, view: View, evaluator: Evaluator | None, usual: bool) -> None:
        self._view, self._why = view, cache(view.why)
        self._reason = cache(evaluator.reason) if evaluator else lambda *_: None
        self._weighs = usual and view.game.aids.evaluator is not None

    def case(self, better: Move, worse: Move | None, gap: Estimate) -> str | None:
        """A sentence on why the first move is better than the second."""
        if not self._weighs:
            return self._why(better, worse)
        if worse is None or gap.low <= 0:
            return self._why(better, None)
        reason = self._reason(better, worse, gap.value)
        return f"it {reason}" if reason else f"{self._why(better, None)}; {NO_SIMPLE_REASON}"

    def listed(
        self, move: Move, versus: Move | None, gap: Estimate, leads: bool, settled: bool
    ) -> str | None:
        """The reason shown beside a move in the list of options, comparing it with `versus`.

        Weighing a reason takes time, so until the values are `settled` it gives only a fact.
        """
        if not self._weighs or versus is None:
            return self._why(move, versus)
        if not settled:
            return self._why(move, None)
        other = f"“{self._view.describe(versus)}”"
        if gap.low <= 0:
            level = "as good as {}" if gap.value < 1e-9 else "too close to {} to call"
            return f"{self._why(move, None)}; {level.format(other)}"
        if leads:
            return f"better than {other}: {self.case(move, versus, gap)}"
        return f"{other} is better: {self.case(versus, move, gap)}"


def amount(value: float, measure: Measure) -> str:
    return f"{value:.1%}" if measure.is_chance else f"{value:.2f}"


def exact_reason(view: View, exact: Exact, move: Move, versus: Move | None) -> str:
    measure = view.game.measure
    told = f"{measure.name} is {amount(exact.values[move], measure)} over every case"
    if versus is None:
        return told
    return f"{told}, against {amount(exact.values[versus], measure)} for “{view.describe(versus)}”"


def sampled_reason(
    results: Mapping[Move, Sequence[float]], view: View, move: Move, versus: Move | None
) -> str:
    ours, measure = results[move], view.game.measure
    if versus is None:
        deals = counted(len(ours), "sampled deal")
        return f"{measure.name} came to {amount(fmean(ours), measure)} over {deals}"
    gaps = [better(measure) * (a - b) for a, b in zip(ours, results[versus], strict=False)]
    ahead, behind = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    other, deals = view.describe(versus), counted(len(gaps), "sampled deal")
    if not (ahead or behind):
        return f"did just as well as “{other}” over {deals}"
    return f"did better than “{other}” in {ahead:,} of {deals}, and worse in {behind:,}"
