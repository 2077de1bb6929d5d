"""Sentences on why one move is better than another."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from statistics import fmean

from cardlab.core.evaluator import Evaluator
from cardlab.core.game import Measure
from cardlab.core.state import Exact, Move, View
from cardlab.core.words import counted
from cardlab.stats.estimate import Estimate
from cardlab.stats.playouts import better

NO_SIMPLE_REASON = "the coach found no simple reason for the difference"


class Reasons:
    """Explains moves by the game's evaluator, which knows what matters, or else by its `why`.

    A fact from `why` is given only where it speaks for the better move. Otherwise the answer is
    None, and the caller reports the numbers.
    """

    def __init__(
        self,
        view: View,
        evaluator: Evaluator | None = None,
        decisive: Callable[[Move], str | None] = lambda move: None,
    ) -> None:
        self._view, self._why, self._decisive = view, cache(view.why), decisive
        self._merits = cache(partial(view.game.aids.merits, view))
        self._reason = cache(evaluator.reason) if evaluator else None

    def case(self, better: Move, worse: Move | None, gap: Estimate) -> str | None:
        """A sentence on why the first move is better than the second."""
        if told := self._decisive(better):
            return f"it {told}"
        fits = self._supports(better, worse)
        if not self._reason:
            return self._why(better, worse) if fits else None
        if worse is not None and gap.low > 0:
            if reason := self._reason(better, worse, gap.value):
                return f"it {reason}"
            return f"{self._why(better, None)}; " * fits + NO_SIMPLE_REASON
        return self._why(better, None) if fits else None

    def listed(
        self, move: Move, versus: Move | None, gap: Estimate, leads: bool, settled: bool
    ) -> str | None:
        """The reason shown beside a move in the list of options, comparing it with `versus`.

        Weighing a reason takes time, so until the values are `settled` it gives only a fact.
        """
        if told := self._decisive(move):
            return told
        if versus is None:
            return self._why(move, None)
        other = f"“{self._view.describe(versus)}”"
        if told := self._decisive(versus):
            return f"{other} is better: it {told}"
        better, worse = (move, versus) if leads else (versus, move)
        fits = self._supports(better, worse)
        if not self._reason:
            return self._why(move, versus) if fits else None
        fact = self._why(move, None) if fits or not leads else None
        if not settled:
            return fact
        if gap.low <= 0:
            level = "as good as {}" if gap.value < 1e-9 else "too close to {} to call"
            return f"{fact}; " * bool(fact) + level.format(other)
        case = self.case(better, worse, gap)
        return f"better than {other}: {case}" if leads else f"{other} is better: {case}"

    def _supports(self, better: Move, worse: Move | None) -> bool:
        """Whether the better move is behind in nothing that the game's `why` speaks of."""
        if worse is None:
            return True
        merits = zip(self._merits(better), self._merits(worse), strict=False)
        return all(ours >= theirs - 1e-9 for ours, theirs in merits)


def amount(value: float, measure: Measure) -> str:
    return f"{value:.1%}" if measure.is_chance else f"{value:.2f}"


def exact_reason(view: View, exact: Exact, move: Move, versus: Move | None) -> str:
    measure = view.game.measure
    told = f"{measure.name} is {amount(exact.values[move], measure)} over every case"
    if versus is None:
        return told
    return f"{told}, against {amount(exact.values[versus], measure)} for “{view.describe(versus)}”"


def estimated_reason(
    view: View, value: Callable[[Move], Estimate], move: Move, versus: Move | None
) -> str:
    measure = view.game.measure
    told = f"{measure.name} is about {amount(value(move).value, measure)}"
    if versus is None:
        return told
    return f"{told}, against {amount(value(versus).value, measure)} for “{view.describe(versus)}”"


def sampled_reason(
    results: Mapping[Move, Sequence[float]],
    view: View,
    move: Move,
    versus: Move | None,
    leads: bool = True,
) -> str:
    """How a move did in the sampled deals, beside one that it `leads` or trails in value.

    A move can lead by a few large gains. The count of deals would then mislead, so it gives the
    average gain.
    """
    ours, measure = results[move], view.game.measure
    if versus is None:
        deals = counted(len(ours), "sampled deal")
        return f"{measure.name} came to {amount(fmean(ours), measure)} over {deals}"
    gaps = [better(measure) * (a - b) for a, b in zip(ours, results[versus], strict=False)]
    ahead, behind = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    other, deals = view.describe(versus), counted(len(gaps), "sampled deal")
    side = 1 if leads else -1
    if not (ahead or behind):
        return f"did just as well as “{other}” over {deals}"
    if side * fmean(gaps) < 1e-9:
        return f"too close to “{other}” to call, over {deals}"
    if side * (ahead - behind) > 0:
        return f"did better than “{other}” in {ahead:,} of {deals}, and worse in {behind:,}"
    size = abs(fmean(gaps))
    by = f"{100 * size:.2g} points" if measure.is_chance else f"{float(f'{size:.2g}'):g}"
    return f"did {'better' if leads else 'worse'} than “{other}” by {by} on average, over {deals}"
