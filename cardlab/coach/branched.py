"""The valuation of a solitaire so short that every line of a sampled deal can be played."""

from collections.abc import Generator, Iterator
from statistics import fmean
from typing import TYPE_CHECKING

from cardlab.coach.reasons import sampled_reason
from cardlab.coach.valuation import Valuation
from cardlab.core.chance import Stream
from cardlab.core.state import Move, View
from cardlab.stats.estimate import Estimate, level_among
from cardlab.stats.playouts import average, better, lead

if TYPE_CHECKING:
    from cardlab.search.lines import Lines

WORK = 13_000  # positions, with each sample counted at its cost
PILOT = 100  # deals, which show whether the game suits this method
MOST_POSITIONS = 30, 2_000  # in an average deal, and in any one
MOST_LISTS = 16  # of legal moves. Each has a policy of its own to be learned


class Branched(Valuation):
    """Values under later play that is learned from the lines. See `search.lines`."""

    later_play = "a policy learned from the sampled deals"

    def __init__(self, view: View, lines: "Lines", seed: int) -> None:
        super().__init__(view)
        self._lines, self._seed = lines, seed
        self._results: dict[Move, list[float]] = {}
        self._fitted: dict[Move, float] = {}

    def add_deal(self) -> None:
        lines = self._lines
        world = self.view.sample(Stream(self._seed, "lines", start=lines.deals << 32))
        lines.add(world, MOST_POSITIONS[1])
        spent = lines.positions + lines.deals * max(1.0, self.view.sample_cost())
        self.progress = min(1.0, spent / WORK)

    def work(self) -> Iterator[None]:
        for until in (1 / 8, 1):
            while self.progress < until:
                self.add_deal()
                yield
            self._results, self._fitted = self._lines.results()
            yield

    def ranked(self) -> list[Move]:
        sign = better(self.measure)
        return sorted(self._results, key=lambda move: -sign * fmean(self._results[move]))

    def value(self, move: Move) -> Estimate:
        """The interval also reaches as far as the learned play may fall short."""
        found, short = average(self._results[move], self.measure), self._short(move)
        if self.measure.higher_is_better:
            found = found._replace(high=found.high + short)
        else:
            found = found._replace(low=found.low - short)
        return found.within(0.0, 1.0) if self.measure.is_chance else found

    def gap(self, move: Move, decisions: int = 1) -> Estimate:
        if move == (best := self.ranked()[0]):
            return Estimate.exactly(0.0)
        level = level_among((len(self._results) - 1) * decisions)
        found = lead(self._results[best], self._results[move], self.measure, level)
        return found._replace(
            low=found.low - self._short(move), high=found.high + self._short(best)
        )

    def evidence(self, move: Move, versus: Move | None) -> str:
        ranked = self.ranked()
        ahead = versus is None or ranked.index(move) < ranked.index(versus)
        return sampled_reason(self._results, self.view, move, versus, ahead)

    def _short(self, move: Move) -> float:
        return max(0.0, better(self.measure) * (self._fitted[move] - fmean(self._results[move])))


def branched(view: View, seed: int) -> Generator[None, None, Branched | None]:
    """The valuation, or None if a pilot finds the game too long or its moves too various."""
    features = view.game.aids.features
    if not features or view.game.players > 1:
        return None
    from cardlab.search.lines import Lines, TooManyLines

    found = Branched(view, lines := Lines(view, view.moves(), features), seed)
    try:
        while lines.deals < PILOT:
            found.add_deal()
            if lines.positions > MOST_POSITIONS[0] * PILOT or len(lines.choices) > MOST_LISTS:
                return None
            yield
    except TooManyLines:
        return None
    return found
