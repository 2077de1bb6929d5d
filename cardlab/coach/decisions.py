"""One seat's game, decision by decision: what each choice cost, and what the cards did."""

from collections.abc import Generator, Iterator
from math import nan
from typing import Literal, NamedTuple

from cardlab.coach.analysis import rank_exactly
from cardlab.coach.reasons import counted_reason, sampled_reason
from cardlab.coach.trials import LaterPlay, Trials
from cardlab.core.chance import check_seed
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Bot
from cardlab.core.state import Exact, Move, View
from cardlab.core.work import Work
from cardlab.play.match import Match
from cardlab.stats.estimate import Estimate, level_among
from cardlab.stats.playouts import better

USUAL_SECONDS = 4.5  # for one seat's review, before the closer looks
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


class _Finding(NamedTuple):
    """The move made, against the best of the others."""

    best: Estimate
    made: float
    rival: Move | None
    lead: Estimate  # the rival's
    sound: bool  # whether there is more than noise to say for the move made
    why: str
    samples: int  # 0 when exact
    later_play: str


class Review(Work):
    """One seat's decisions in a match as it stands now, more of them with each `advance`.

    `budget` is how many games to play out for a decision. A suspected slip gets up to 2.5 times it.
    """

    def __init__(
        self,
        match: Match,
        seat: int | None = None,
        seed: int = 0,
        budget: int | None = None,
        later_play: str | Bot | None = None,
    ) -> None:
        self._last = check_match(match).state.view(0 if seat is None else seat)
        self.seat: int = self._last.seat
        self._made = [
            (at, state.view(self.seat), step.move)
            for at, (state, step) in enumerate(zip(match.states, match.steps, strict=False))
            if step.seat == self.seat
        ]
        # With many decisions, one would fall outside a 95% interval by chance alone.
        self._level = level_among(sum(view.moves() != [move] for _, view, move in self._made))
        self._seed, self._later = check_seed(seed), LaterPlay(match.game, later_play)
        self._budget = self._later.budget(budget, USUAL_SECONDS / max(3, len(self._made)))
        self._judged: list[Decision] = []
        self._finished = 0
        super().__init__(self._work())

    @property
    def progress(self) -> float:
        return 1.0 if self.done else len(self._judged) / (len(self._made) + 1)

    def decisions(self) -> list[Decision]:
        """The decisions judged so far, in the order that they were made."""
        return self._judged[: self._finished]

    def _work(self) -> Iterator[None]:
        for at, view, move in self._made:
            exact = self._later.exact(view)
            yield
            if exact and move in exact.values:
                finding = _count(view, exact, move)
            else:
                finding = yield from self._sample(view, move)
            decision = _judge(at, view, move, finding)
            self._follow_with(decision.before)
            self._judged.append(decision)
        if self._made:
            self._follow_with((yield from self._present_value()))

    def _follow_with(self, value: float) -> None:
        if self._judged:
            last = self._judged[-1]
            luck = better(self._last.game.measure) * (value - last.after) + 0.0
            self._judged[-1] = last._replace(next=value, luck=luck)
            self._finished = len(self._judged)

    def _sample(self, view: View, move: Move) -> Generator[None, None, _Finding]:
        """Pick a rival in one set of deals and measure it in another.

        The best of many moves is partly the luckiest, and its luck does not follow it there.
        """
        screen = Trials(view, self._later, self._budget.share(0.5), self._seed, "screen")
        plausible = screen.plausible()
        rival = yield from _pick_rival(screen, plausible, move)
        # Every decision has the same key, so that less noise is put down to luck.
        duel = Trials(view, self._later, self._budget, self._seed, "judge")
        lead = Estimate.exactly(0.0)
        for share, deals in LOOKS:
            yield from duel.duel([move] if rival is None else [move, rival], share, deals)
            if rival is None:
                break
            lead = duel.lead(rival, move, self._level)
            if lead.value <= 0 or (share >= 1 and duel.lead(rival, move, SUSPECT).low <= 0):
                break
        best, other = (rival, move) if lead.value > 0 else (move, rival)
        why = view.why(best, other) or sampled_reason(duel, best, other)
        sound = rival is None or move == plausible[0] or duel.lead(move, rival, SUSPECT).low > 0
        values = duel.value(best), duel.value(move).value
        return _Finding(*values, rival, lead, sound, why, duel.deals, str(self._later))

    def _present_value(self) -> Generator[None, None, float]:
        view = self._last
        if view.outcome:
            return float(view.game.worth(view.outcome, self.seat))
        if view.to_move == self.seat and (exact := self._later.exact(view)):
            return float(exact.values[rank_exactly(view, exact)[0]])
        trials = Trials(view, self._later, self._budget, self._seed, "judge")
        yield from trials.duel([None], *LOOKS[0])
        return trials.value(None).value


def _pick_rival(
    screen: Trials, plausible: list[Move], move: Move
) -> Generator[None, None, Move | None]:
    others = [other for other in plausible if other != move]
    others = others or [other for other in screen.view.moves() if other != move]
    if len(others) < 2:
        return others[0] if others else None
    yield from screen.race(others, sure=0.5)
    return screen.ranked()[0]


def _count(view: View, exact: Exact, move: Move) -> _Finding:
    made = float(exact.values[move])
    rival = next((other for other in rank_exactly(view, exact) if other != move), None)
    lead = 0.0 if rival is None else better(view.game.measure) * (exact.values[rival] - made)
    lead = lead if lead > 1e-9 else 0.0  # equal sums can differ in their last digits
    best, other = (rival, move) if lead else (move, rival)
    why = view.why(best, other) or counted_reason(view, exact, best, other)
    value = Estimate.exactly(float(exact.values[best]))
    return _Finding(value, made, rival, Estimate.exactly(lead), True, why, 0, exact.later_play)


def _judge(at: int, view: View, move: Move, found: _Finding) -> Decision:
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


def check_match(match: object) -> Match:
    if isinstance(match, Match):
        return match
    given = "A state" if hasattr(match, "seen_by") else quote(match)
    raise CardlabError(f"{given} is not a match. Give cardlab.Match(state), or a table's match.")
