"""Whether a report's findings hold as the bots get stronger."""

from typing import Any

from cardlab.experiments.report_figures import CHANGE, LEAD
from cardlab.stats.estimate import Estimate, is_settled
from cardlab.stats.samples import FEWEST

_SMALL = 0.1  # a change in the first seat's lead that leaves the finding as it was


def strength(figures: Any) -> str:
    """A sentence or two, from a report's rows."""
    rows = {x.measure: Estimate(x.value, x.low, x.high, x.games) for x in figures.itertuples()}
    ladder = {
        name.removeprefix(f"{LEAD} among "): x
        for name, x in rows.items()
        if f"{LEAD} among " in name
    }
    change = next((x for name, x in rows.items() if name.startswith(CHANGE)), None)
    if change:
        leads = "; ".join(f"{x.times(100):+.0f} among {bots}" for bots, x in ladder.items())
        return f"{_finding(change, [*ladder.values()][-2:])} The lead, in points, is {leads}."
    gap = next((x for name, x in rows.items() if " minus " in name), None)
    if LEAD in rows or not gap:
        return "Stronger bots were not compared, so these findings are of these bots alone."
    if gap.n >= FEWEST and is_settled(gap):
        return "The win rate changes as the bots get stronger, so it holds only for play like this."
    return "No change in the win rate was seen as the bots got stronger."


def _finding(change: Estimate, strongest: list[Estimate]) -> str:
    if change.n >= FEWEST and is_settled(change):
        return "The first seat's lead changes as the bots get stronger. Trust the strongest."
    same_way = all(x.low > 0 for x in strongest) or all(x.high < 0 for x in strongest)
    if change.n >= FEWEST and (same_way or max(-change.low, change.high) < _SMALL):
        return "The finding on the first seat holds as the bots get stronger."
    return "Too few games were played to tell whether this holds as the bots get stronger."
