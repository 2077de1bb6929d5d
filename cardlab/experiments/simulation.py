"""Playing one game many times."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import Self

from cardlab.core.game import Game
from cardlab.core.work import GAP, SLICE
from cardlab.experiments.results import Results
from cardlab.experiments.running import Study, dealt, run_study
from cardlab.experiments.schedules import Players, seated
from cardlab.play.match import check_game


def simulate(
    game: Game,
    bots: Players = None,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    *,
    seeds: Iterable[int] | None = None,
    progress: bool | None = None,
) -> Results:
    """Play many deals with one bot ("simple" unless named), or with a list of bots by seat.

    There is a row per game and seat. Each `seed` gives its own batch of deals, or `seeds` names
    them. The rows are the same for any number of `jobs`, and an interrupt returns those finished.
    """

    def study() -> Study:
        rows: Results = yield dealt([seated(check_game(game), bots)], games, seed, seeds)
        return rows.drop(columns="table")

    return run_study(study(), jobs, progress)


class Simulation:
    """`simulate`, a slice at a time, for a page that must go on answering clicks.

    async for _ in simulation.slices():
        show(simulation.results())
    """

    def __init__(
        self,
        game: Game,
        bots: Players = None,
        games: int = 1000,
        seed: int = 0,
        *,
        seeds: Iterable[int] | None = None,
    ) -> None:
        self._runner = dealt([seated(check_game(game), bots)], games, seed, seeds)

    @property
    def games(self) -> int:
        """How many games there are to play in all."""
        return len(self._runner.schedule)

    @property
    def finished(self) -> int:
        """How many games have been played."""
        return self._runner.tally.games

    @property
    def done(self) -> bool:
        """Whether it has played every game, or been cancelled."""
        return self._runner.complete or self._runner.interrupted

    def advance(self, seconds: float = SLICE) -> Self:
        """Play for about so long. It can stop in the middle of a game, but not of a decision."""
        if not self.done:
            self._runner.advance(seconds)
        return self

    async def slices(self, seconds: float = SLICE) -> AsyncIterator[Self]:
        """Advance until done, letting the event loop run between slices."""
        while not self.done:
            yield self.advance(seconds)
            await asyncio.sleep(GAP)

    def cancel(self) -> None:
        """Stop. The games finished so far are kept."""
        self._runner.interrupted = not self._runner.complete

    def results(self) -> Results:
        """The games finished so far: the first rows of what `simulate` gives."""
        return self._runner.results().drop(columns="table")
