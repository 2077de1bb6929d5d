"""Compares a move that was made with the best of the other moves."""

from collections.abc import Generator
from math import nan
from typing import Literal, NamedTuple

from cardlab.coach.reasons import Reasons, sampled_reason
from cardlab.coach.trials import Budget, LaterPlay, Trials
from cardlab.coach.valuation import SAME, Valuation, alike
from cardlab.core.state import Move, View
from cardlab.stats.estimate import Estimate, level_among

TRIFLE = 0.01  # a smaller cost is no slip, however sure it is
SUSPECT = 0.8  # a rival that leads at this confidence earns a closer look
LOOKS = ((0.5, 3), (1, 8), (2, 20))  # each a share of the decision's budget, and its fewest deals


Verdict = Literal["forced", "best", "close", "slip"]


class Decision(NamedTuple):
    """A move, judged on what its seat knew. Values are in the game's measure.

    `before` is the best move's value, `after` is that of the move made, and `next` is the seat's
    next `before`, or the result. In every game a positive `cost` is bad and positive `luck` is
    good, so the seat's `swing` from `before` to `next` is `luck - cost`.
    """

    at: int
    seat: int
    move: Move
    before: float
    after: float
    next: float
    cost: float
    luck: float
    low: float  # the interval of the cost
    high: float
    verdict: Verdict
    better: Move | None
    why: str
    before_low: float
    before_high: float
    samples: int
    exact: bool
    later_play: str

    @property
    def swing(self) -> float:
        return self.luck - self.cost


class Finding(NamedTuple):
    """The result of comparing the move made with the best other move, its `rival`."""

    best: Estimate
    made: float
    rival: Move | None
    lead: Estimate  # the rival's
    sound: bool  # whether there is more than noise to say for the move made
    why: str
    samples: int  # 0 when exact
    later_play: str


def by_valuation(
    valuation: Valuation, reasons: Reasons, made: Move, decisions: int
) -> Generator[None, None, Finding]:
    """Compare the move with the best one, using the values that the hint also shows."""
    yield from valuation.work()
    view, move, (best, *rest) = valuation.view, valuation.alike(made), valuation.ranked()
    yield from valuation.include(move)
    gap, value, top = valuation.gap(move, decisions), valuation.value(move), valuation.value(best)
    if gap.value > SAME:
        why = reasons.case(best, made, gap) or valuation.evidence(best, move)
        return Finding(top, value.value, best, gap, False, why, gap.n, valuation.later_play)
    rival = next((other for other in (best, *rest, *view.moves()) if other != made), None)
    versus = rival if rival in (best, *rest) and rival != move else None
    ahead = valuation.gap(versus, decisions) if versus is not None and move == best else gap
    beaten = versus if move == best else None
    why = reasons.case(made, beaten, ahead) or valuation.evidence(move, beaten)
    lead = Estimate(0.0, 0.0, -ahead.low if move == best else gap.high, gap.n)
    sound = move == best or gap.high <= 0 or (gap.value > -SAME and gap.n == top.n)
    return Finding(top, top.value, rival, lead, sound, why, top.n, valuation.later_play)


def by_duel(
    view: View, move: Move, later: LaterPlay, budget: Budget, seed: int, decisions: int
) -> Generator[None, None, Finding]:
    """Pick the best other move in one set of deals, and compare the two in another set.

    The best of many moves is partly just the luckiest. New deals remove that bias.
    """
    made, move = move, alike(view, move)
    screen = Trials(view, later, budget.share(0.5), seed, "screen")
    plausible = screen.plausible()
    rival = yield from _pick_rival(screen, plausible, move)
    # Every decision has the same key, so that less noise is put down to luck.
    duel = Trials(view, later, budget, seed, "judge")
    lead = Estimate.exactly(0.0)
    for share, deals in LOOKS:
        yield from duel.duel([move] if rival is None else [move, rival], share, deals)
        if rival is None:
            break
        lead = duel.lead(rival, move, level_among(decisions))
        if lead.value <= 0 or (share >= 1 and duel.lead(rival, move, SUSPECT).low <= 0):
            break
    best, other = (rival, move) if lead.value > 0 else (move, rival)
    why = Reasons(view).case(made if best == move else best, other, lead)
    why = why or sampled_reason(duel.results, view, best, other)
    sound = rival is None or move == plausible[0] or duel.lead(move, rival, SUSPECT).low > 0
    if rival is None:  # a move is not forced while another of equal worth is legal
        rival = next((other for other in view.moves() if other != made), None)
    values = duel.value(best), duel.value(move).value
    return Finding(*values, rival, lead, sound, why, duel.deals, str(later))


def _pick_rival(
    screen: Trials, plausible: list[Move], move: Move
) -> Generator[None, None, Move | None]:
    others = [other for other in plausible if other != move]
    others = others or [other for other in screen.view.moves() if alike(screen.view, other) != move]
    if len(others) < 2:
        return others[0] if others else None
    yield from screen.race(others, sure=0.5)
    return screen.ranked()[0]


def judge(at: int, view: View, move: Move, found: Finding) -> Decision:
    assert view.seat is not None
    cost, low, high = (max(0.0, end) for end in found.lead[:3])
    verdict: Verdict = "best" if found.sound and not cost else "close"
    if found.rival is None:
        verdict = "forced"
    elif low > 0 and cost >= TRIFLE:
        verdict = "slip"
    return Decision(
        at=at,
        seat=view.seat,
        move=move,
        before=found.best.value,
        after=found.made,
        next=nan,
        cost=cost,
        luck=nan,
        low=low,
        high=high,
        verdict=verdict,
        better=found.rival if cost else None,
        why="the only move" if verdict == "forced" else found.why,
        before_low=found.best.low,
        before_high=found.best.high,
        samples=found.samples,
        exact=not found.samples,
        later_play=found.later_play,
    )
