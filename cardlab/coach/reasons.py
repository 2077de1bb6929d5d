"""Reasons that are true in any game, for when a game has none in its own words."""

from statistics import fmean

from cardlab.coach.trials import Trials
from cardlab.core.game import Measure
from cardlab.core.state import Exact, Move, View
from cardlab.core.words import counted
from cardlab.stats.playouts import better


def amount(value: float, measure: Measure) -> str:
    return f"{value:.1%}" if measure.is_chance else f"{value:.2f}"


def counted_reason(view: View, exact: Exact, move: Move, versus: Move | None) -> str:
    measure = view.game.measure
    told = f"{measure.name} is {amount(exact.values[move], measure)} over every case"
    if versus is None:
        return told
    return f"{told}, against {amount(exact.values[versus], measure)} for “{view.describe(versus)}”"


def sampled_reason(trials: Trials, move: Move, versus: Move | None) -> str:
    ours, measure = trials.results[move], trials.measure
    if versus is None:
        deals = counted(len(ours), "sampled deal")
        return f"{measure.name} came to {amount(fmean(ours), measure)} over {deals}"
    gaps = [better(measure) * (a - b) for a, b in zip(ours, trials.results[versus], strict=False)]
    ahead, behind = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    other, deals = trials.view.describe(versus), counted(len(gaps), "sampled deal")
    if not (ahead or behind):
        return f"did just as well as “{other}” over {deals}"
    return f"did better than “{other}” in {ahead:,} of {deals}, and worse in {behind:,}"
