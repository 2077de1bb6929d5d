"""One seat's game, decision by decision: what each choice cost, and what the cards did."""

from collections.abc import Generator, Iterator, Sequence
from statistics import fmean

from cardlab.coach.findings import LOOKS, Decision, Finding, by_duel, by_valuation, judge
from cardlab.coach.reasons import Reasons
from cardlab.coach.summary import Summary, summarise
from cardlab.coach.trials import LaterPlay, Trials
from cardlab.coach.valuation import Valuation, choose_valuation
from cardlab.core.chance import check_seed
from cardlab.core.errors import CardlabError, quote
from cardlab.core.evaluator import Evaluator
from cardlab.core.game import Bot
from cardlab.core.state import Move, View
from cardlab.core.work import Work
from cardlab.play.match import Match
from cardlab.stats.playouts import better

USUAL_SECONDS = 4.5  # for one seat's review by a later play that was asked for


class Review(Work):
    """Judges one seat's decisions in a match. Each `advance` judges more of them.

    It reads each decision from the same valuation as `Analysis`. With a `budget` of games to play
    out for a decision, or a `later_play`, it compares the move with one other, and a likely
    mistake gets up to 2.5 times the budget.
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
        self._choices = max(1, sum(view.moves() != [move] for _, view, move in self._made))
        self._seed, self._later = check_seed(seed), LaterPlay(match.game, later_play, budget)
        self._budget = self._later.budget(budget, USUAL_SECONDS / max(3, len(self._made)))
        self._usual = self._later.is_usual(budget)
        self._judged: list[Decision] = []
        self._finished = 0
        super().__init__(self._work())

    @property
    def progress(self) -> float:
        return 1.0 if self.done else len(self._judged) / (len(self._made) + 1)

    def decisions(self) -> list[Decision]:
        """The decisions judged so far, in the order that they were made."""
        return self._judged[: self._finished]

    def summary(self, names: Sequence[str] | None = None) -> Summary:
        """How well the whole game was played, and how lucky it was. It finishes the work first."""
        views = {at: view for at, view, _ in self._made}
        made = self.advance().decisions()
        return summarise(self._last, made, lambda d: views[d.at].describe(d.move, names))

    def _work(self) -> Iterator[None]:
        for at, view, move in self._made:
            decision = judge(at, view, move, (yield from self._find(view, move)))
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

    def _valuation(
        self, view: View, needs: Move | None = None
    ) -> Generator[None, None, tuple[Valuation, Evaluator | None]]:
        return choose_valuation(view, self._later, None if self._usual else 1, self._seed, needs)

    def _find(self, view: View, move: Move) -> Generator[None, None, Finding]:
        valuation, evaluator = yield from self._valuation(view, move)
        yield
        if self._usual or valuation.exact:
            reasons = Reasons(view, evaluator, self._usual)
            return (yield from by_valuation(valuation, reasons, move, self._choices))
        return (
            yield from by_duel(view, move, self._later, self._budget, self._seed, self._choices)
        )

    def _present_value(self) -> Generator[None, None, float]:
        view = self._last
        if view.outcome:
            return float(view.game.worth(view.outcome, self.seat))
        if view.to_move == self.seat:
            valuation, _ = yield from self._valuation(view)
            if self._usual or valuation.exact:
                yield from valuation.work()
                return valuation.value(valuation.ranked()[0]).value
        elif self._usual and (evaluator := self._later.evaluator(view, None, self._seed)):
            return fmean(evaluator.results(None, evaluator.looks[1].deals))
        trials = Trials(view, self._later, self._budget, self._seed, "judge")
        yield from trials.duel([None], *LOOKS[0])
        return trials.value(None).value


def check_match(match: object) -> Match:
    if isinstance(match, Match):
        return match
    given = "A state" if hasattr(match, "seen_by") else quote(match)
    raise CardlabError(f"{given} is not a match. Give cardlab.Match(state), or a table's match.")
