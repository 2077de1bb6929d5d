"""The one valuation of a view's moves, which the hint, the options and the review all read."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from math import inf
from statistics import fmean

from cardlab.coach.reasons import estimated_reason, exact_reason, sampled_reason
from cardlab.coach.solved import mixed_reason
from cardlab.coach.trials import Trials
from cardlab.core.evaluator import Evaluator
from cardlab.core.hooks import Certain
from cardlab.core.state import Exact, Move, View
from cardlab.search.playouts import choices
from cardlab.stats.estimate import LEVEL, Estimate, level_among
from cardlab.stats.playouts import behind, better, learned_gap, learned_value, trailing

CLEAR_LOSER = 0.99  # the confidence at which a move stops being tried
SAME = 1e-9  # equal sums can differ in their last digits


class Valuation(ABC):
    """Values for a view's moves. Moves that `alike` maps to the same move share one value."""

    later_play: str
    progress: float = 0.0

    def __init__(self, view: View) -> None:
        self.view, self.measure = view, view.game.measure

    def alike(self, move: Move) -> Move:
        return alike(self.view, move)

    def is_exact(self, move: Move) -> bool:
        return False

    def decisive(self, move: Move) -> str | None:
        """A reason for the move that leaves nothing else to say."""
        return None

    def work(self) -> Iterator[None]:
        return iter(())

    def include(self, move: Move) -> Iterator[None]:
        """Value a move that the work left out. No other move's value changes."""
        return iter(())

    @abstractmethod
    def ranked(self) -> list[Move]:
        """The moves valued so far, best first."""

    @abstractmethod
    def value(self, move: Move) -> Estimate: ...

    @abstractmethod
    def gap(self, move: Move, decisions: int = 1) -> Estimate:
        """How far a move is behind the best. The interval is widened for `decisions` tests."""

    @abstractmethod
    def evidence(self, move: Move, versus: Move | None) -> str:
        """A sentence that reports the numbers, for use when the game gives no reason."""


class Enumerated(Valuation):
    """Exact values, which the game works out itself."""

    def __init__(self, view: View, found: Exact) -> None:
        super().__init__(view)
        self.found, self.later_play = found, found.later_play
        moves = filter(found.values.__contains__, dict.fromkeys([*choices(view), *view.moves()]))
        self._ranked = sorted(moves, key=lambda move: -better(self.measure) * found.values[move])

    def is_exact(self, move: Move) -> bool:
        return True

    def ranked(self) -> list[Move]:
        return self._ranked

    def value(self, move: Move) -> Estimate:
        return Estimate.exactly(float(self.found.values[move]))

    def gap(self, move: Move, decisions: int = 1) -> Estimate:
        gap = abs(self.value(self._ranked[0]).value - self.value(move).value)
        return Estimate.exactly(gap if gap > SAME else 0.0)

    def evidence(self, move: Move, versus: Move | None) -> str:
        return exact_reason(self.view, self.found, move, versus)


class Solved(Enumerated):
    """A small game's solution. Of equal moves, the one that it plays most comes first."""

    def __init__(self, view: View, found: Exact, mix: dict[Move, float]) -> None:
        super().__init__(view, found)
        self._mix = mix
        self._ranked = [*mix, *(move for move in self._ranked if move not in mix)]

    def evidence(self, move: Move, versus: Move | None) -> str:
        return mixed_reason(self.view, self._mix, move) or super().evidence(move, versus)


class PlayedOut(Valuation):
    """Values from whole playouts, in which the `later_play` bot finishes each game."""

    def __init__(self, trials: Trials) -> None:
        super().__init__(trials.view)
        self._trials = trials

    @property
    def later_play(self) -> str:  # type: ignore[override]
        return str(self._trials.later)

    @property
    def progress(self) -> float:  # type: ignore[override]
        return self._trials.spent

    def work(self) -> Iterator[None]:
        return self._trials.race(self._trials.plausible(), CLEAR_LOSER)

    def include(self, move: Move) -> Iterator[None]:
        if move not in self._trials.results:
            yield from self._trials.catch_up(move)

    def ranked(self) -> list[Move]:
        trials = self._trials
        if not trials.live:
            return []
        best, sign = trials.ranked()[0], better(self.measure)
        return sorted(trials.results, key=lambda m: (m != best, -sign * self.value(m).value))

    def value(self, move: Move) -> Estimate:
        trials = self._trials
        if move in trials.live:
            return trials.value(move)
        # A dropped move met fewer deals, and maybe kinder ones, so it is measured from the best.
        return behind(trials.value(trials.ranked()[0]), self.gap(move), self.measure)

    def gap(self, move: Move, decisions: int = 1) -> Estimate:
        trials = self._trials
        if move == (best := trials.ranked()[0]):
            return Estimate.exactly(0.0)
        # The best of many is partly the luckiest, so its leads must clear a higher bar.
        level = level_among((len(trials.results) - 1) * decisions)
        found = trailing(trials.results[move], trials.results[best], self.measure, level)
        return found._replace(value=max(0.0, found.value), high=max(0.0, found.high))

    def evidence(self, move: Move, versus: Move | None) -> str:
        ranked = self.ranked()
        ahead = versus is None or ranked.index(move) < ranked.index(versus)
        return sampled_reason(self._trials.results, self.view, move, versus, ahead)


class Truncated(Valuation):
    """Short playouts that end in a learned value. Each look gives fewer moves more deals."""

    def __init__(self, view: View, evaluator: Evaluator) -> None:
        super().__init__(view)
        self._evaluator, self.later_play = evaluator, evaluator.later_play
        self._looks: list[dict[Move, Sequence[float]]] = []
        self._ranked: list[Move] = []

    def work(self) -> Iterator[None]:
        looks = self._evaluator.looks
        moves = list(dict.fromkeys(map(self.alike, self._evaluator.moves())))
        for done, look in enumerate(looks[: 1 + (len(looks) > 2) if len(moves) < 2 else None]):
            results: dict[Move, Sequence[float]] = {}
            for move in moves[: look.moves]:
                results[move] = self._evaluator.results(move, look.deals)
                self.progress = (done + len(results) / len(moves[: look.moves])) / len(looks)
                if not done:
                    self._looks = [results]
                    self._rank()
                yield
            self._looks[done:] = [results]
            self._rank()
            moves = self._contenders()

    def include(self, move: Move) -> Iterator[None]:
        if move not in self._ranked:
            at = min(1, len(self._looks) - 1)
            self._looks[at][move] = self._evaluator.results(move, self._evaluator.looks[at].deals)
            yield

    def ranked(self) -> list[Move]:
        return self._ranked

    def value(self, move: Move) -> Estimate:
        best, uncertainty = self._looks[-1][self._ranked[0]], self._evaluator.uncertainty
        found = learned_value(self._last_look(move)[move], best, self.measure, uncertainty)
        top = fmean(best)
        ahead = better(self.measure) * (found.value - top) > 0  # by noise, in fewer deals
        return found._replace(value=top) if ahead and move != self._ranked[0] else found

    def gap(self, move: Move, decisions: int = 1) -> Estimate:
        if move == self._ranked[0]:
            return Estimate.exactly(0.0)
        look, best = self._last_look(move), self._looks[-1][self._ranked[0]]
        level = level_among(len(look) - 1) if look is self._looks[-1] else LEVEL
        found = learned_gap(look[move], best, self.measure, self._evaluator.uncertainty, level)
        return found._replace(value=max(0.0, found.value))

    def evidence(self, move: Move, versus: Move | None) -> str:
        return estimated_reason(self.view, self.value, move, versus)

    def _last_look(self, move: Move) -> dict[Move, Sequence[float]]:
        return next(look for look in reversed(self._looks) if move in look)

    def _rank(self) -> None:
        """Sort the moves by value. Ties keep the evaluator's order."""
        sign, last = better(self.measure), self._looks[-1]
        self._ranked = [min(last, key=lambda move: round(-sign * fmean(last[move]), 9))]
        rest = [move for move in self._looks[0] if move != self._ranked[0]]
        self._ranked += sorted(rest, key=lambda move: round(self.gap(move).value, 9))

    def _contenders(self) -> list[Move]:
        """The moves for the next look. Clear losers are dropped, from the bottom only."""
        live = [move for move in self._ranked if move in self._looks[-1]]
        while len(live) > 2 and (gap := self.gap(live[-1])).value > 1.5 * gap.reach:
            live.pop()
        return live


class Won(Valuation):
    """Some moves keep a certain win, and have its value exactly. `rest` estimates the others."""

    def __init__(self, sure: Certain, rest: Valuation) -> None:
        super().__init__(rest.view)
        self._sure, self._rest = sure, rest
        self._wins = list(dict.fromkeys(map(self.alike, sure.moves)))

    @property
    def later_play(self) -> str:  # type: ignore[override]
        return f"best play where a win is certain, and otherwise {self._rest.later_play}"

    @property
    def progress(self) -> float:  # type: ignore[override]
        return self._rest.progress

    def is_exact(self, move: Move) -> bool:
        return move in self._wins or self._sure.keeps(move)

    def decisive(self, move: Move) -> str | None:
        return self._sure.words if self.is_exact(move) else None

    def work(self) -> Iterator[None]:
        return self._rest.work()

    def include(self, move: Move) -> Iterator[None]:
        return iter(()) if self.is_exact(move) else self._rest.include(move)

    def ranked(self) -> list[Move]:
        return self._wins + [move for move in self._rest.ranked() if move not in self._wins]

    def value(self, move: Move) -> Estimate:
        best = float(self._sure.value)
        if self.is_exact(move):
            return Estimate.exactly(best)
        bounds = (-inf, best) if self.measure.higher_is_better else (best, inf)
        return self._rest.value(move).within(*bounds)

    def gap(self, move: Move, decisions: int = 1) -> Estimate:
        value = self.value(move)
        gap, *ends = (abs(self._sure.value - end) for end in value[:3])
        return Estimate(gap, min(ends), max(ends), value.n)

    def evidence(self, move: Move, versus: Move | None) -> str:
        return estimated_reason(self.view, self.value, move, versus)


def alike(view: View, move: Move) -> Move:
    twin: Move = view.game.aids.alike(view, move)
    return twin
