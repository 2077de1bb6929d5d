"""The exact odds of the next flip."""

from collections import Counter
from collections.abc import Iterable
from math import comb
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardlab.games.trader.speed.view import SpeedView


def next_flip(view: "SpeedView") -> dict[str, float]:
    """A match that shows now is taken to be won, so that its seats draw new cards first."""
    if view.outcome or len(view.unseen) <= len(view.matching):
        return {}
    lead = "If this match is won, the next flip" if view.matching else "The next flip"
    seats = range(view.game.players)
    groups: dict[str, Iterable[int]] = {"someone": seats}
    if view.seat is not None:
        rivals = [seat for seat in seats if seat != view.seat]
        groups = {"your card": [view.seat], "a rival's card": rivals, **groups}
    return {f"{lead} matches {whom}": _chance(view, group) for whom, group in groups.items()}


def _chance(view: "SpeedView", seats: Iterable[int]) -> float:
    """The chance that the next centre card matches at least one of these seats."""
    seats, matching = set(seats), set(view.matching)
    kept = {view.held[seat][0].colour for seat in seats - matching}
    fresh, colours = len(seats & matching), Counter(card.colour for card in view.unseen)
    cards = colours.total()
    misses = sum(
        count * comb(cards - count, fresh)
        for colour, count in colours.items()
        if colour not in kept
    )
    return 1 - misses / (cards * comb(cards - 1, fresh))
