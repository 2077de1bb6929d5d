"""What Speed Trader tells the coach: reasons, and the exact odds of the next flip."""

from collections import Counter
from collections.abc import Iterable
from math import comb

from cardlab.core.evaluator import Evaluator
from cardlab.core.words import counted
from cardlab.games.trader.speed.rules import CLAIM, WAIT, SpeedView


def shortlist(view: SpeedView) -> list[str]:
    return view.moves()[:: 1 if view.seat in view.matching else -1]


def evaluator(view: SpeedView, seed: int) -> Evaluator:
    from cardlab.games.trader.speed.bots.evaluator import SpeedEvaluator

    return SpeedEvaluator(view, seed)


def alike(view: SpeedView, move: str) -> str:
    """One move to stand for all of equal value. With no match, a claim is the same as waiting."""
    return move if view.seat in view.matching else WAIT


def why(view: SpeedView, move: object, versus: object) -> str | None:
    if view.seat is None or view.outcome:
        return None
    move = view.check(move)
    mine, top = view.held[view.seat][0].colour, view.centre[-1].colour
    if mine != top:
        result = "a claim is false and wins nothing" if move == CLAIM else "you have no claim"
        return f"your card is {mine} and the centre card is {top}, so {result}"
    rivals = len(view.matching) - 1
    prize = counted(len(view.centre) + rivals + 1, "card")
    if move == WAIT:
        return f"lets a {top} match go, with {prize} at stake"
    race = f"{counted(rivals, 'rival')} can claim too" if rivals else "no rival can claim"
    return f"your {mine} card matches, for {prize}, and {race}"


def merits(view: SpeedView, move: str) -> tuple[float, ...]:
    return ((move == CLAIM) == (view.seat in view.matching),)


def odds(view: SpeedView) -> dict[str, float]:
    """The chances of a match on the next flip. It assumes that a match showing now is won."""
    if view.outcome or len(view.unseen) <= len(view.matching):
        return {}
    lead = "If this match is won, the next flip" if view.matching else "The next flip"
    seats = range(view.game.players)
    groups: dict[str, Iterable[int]] = {"someone": seats}
    if view.seat is not None:
        rivals = [seat for seat in seats if seat != view.seat]
        groups = {"your card": [view.seat], "a rival's card": rivals, **groups}
    return {f"{lead} matches {whom}": _chance(view, group) for whom, group in groups.items()}


def _chance(view: SpeedView, seats: Iterable[int]) -> float:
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
