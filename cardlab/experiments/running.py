"""Playing a schedule: in this process a slice at a time, or on workers."""

import os
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pickle import PicklingError
from time import perf_counter
from typing import Any, Self

import numpy as np
import pandas as pd

from cardlab.core.errors import CardlabError, is_whole, quote
from cardlab.core.work import Work
from cardlab.experiments.faults import BotError, WorkerError
from cardlab.experiments.interrupts import check_interrupt, first_interrupt_only
from cardlab.experiments.playing import (
    Block,
    GlobalRandom,
    Tally,
    TaskResult,
    Watcher,
    play,
    states,
)
from cardlab.experiments.pool import Pool
from cardlab.experiments.progress import Progress
from cardlab.experiments.results import Origin, Results
from cardlab.experiments.schedules import Chunk, Matchup, Schedule, deal_seeds

MAX_JOBS = 256
TASK_SECONDS = 0.3  # long enough to hide a task's overhead, short enough to lose to an interrupt
MAX_TASK = 20_000  # games, which bounds the memory that a game's `batch` works in
Seeds = Iterable[int] | None
Task = Callable[[Sequence[Chunk]], TaskResult]


class Runner(Work):
    """A schedule being played. The clock decides how it is cut into tasks, but never its rows.

    A `referee` plays the games in processes of its own, in place of our workers.
    """

    def __init__(
        self, schedule: Schedule, watcher: Watcher | None = None, referee: Task | None = None
    ) -> None:
        self.schedule, self.tally, self.interrupted = schedule, Tally(), False
        self._watcher, self._referee, self._random = watcher, referee, GlobalRandom()
        self._dealt, self._size, self._slice = 0, 1, TASK_SECONDS
        super().__init__(self._play())

    @property
    def complete(self) -> bool:
        return self.tally.games == len(self.schedule)

    def advance(self, seconds: float = TASK_SECONDS) -> Self:
        """Play for about so long, and make at least one decision."""
        if self.done and not self.complete:
            raise CardlabError("This simulation was stopped by an error. Start another.")
        self._slice = seconds
        with self._random.in_use():
            super().advance(seconds)
        self.tally.blocks()
        return self

    def _play(self) -> Iterator[None]:
        while not self.complete:
            took, began = 0.0, perf_counter()
            for _ in play(self._take(self._size), self.tally, self._watcher):
                took += perf_counter() - began
                yield
                began = perf_counter()
            self._pace(self._size, took, self._slice)

    def _take(self, games: int) -> list[Chunk]:
        start, self._dealt = self._dealt, min(self._dealt + games, len(self.schedule))
        return self.schedule.chunks(start, self._dealt)

    def _pace(self, games: int, took: float, wanted: float) -> None:
        self._size = max(1, int(min(games * wanted / max(took, 1e-6), games * 16, MAX_TASK)))

    def finish(self, jobs: int, progress: bool | None) -> None:
        """Play on to the end, or until an interrupt or a WorkerError sets `interrupted`."""
        workers_for(jobs)
        with closing(Progress(len(self.schedule), progress)) as bar:
            try:
                bar.show(0)
                if self._referee:
                    self._share(self._referee, int(jobs), bar)
                elif jobs != 1:
                    with closing(Pool(self._watcher)) as pool:
                        self._share(pool, int(jobs), bar)
                while not self.complete:
                    check_interrupt()
                    bar.show(self.advance().tally.games)
            except KeyboardInterrupt:
                self.interrupted = True
            except WorkerError:
                self.interrupted = True
                raise
        if self.interrupted and self.tally.games:
            finished = f"{self.tally.games:,} of {len(self.schedule):,} games"
            print(f"Interrupted. The results are of the {finished} finished.", file=sys.stderr)

    def _share(self, work: Task, jobs: int, bar: Progress) -> None:
        """Hand out the games: to threads that wait on processes, or to the user's own backend."""
        from joblib import Parallel, delayed, effective_n_jobs

        workers = effective_n_jobs(jobs)

        def tasks() -> Iterator[Any]:
            while left := len(self.schedule) - self._dealt:
                # Tasks shrink towards the end, so that the workers finish together.
                yield delayed(work)(self._take(min(self._size, 1 + left // (2 * workers))))

        answers = Parallel(jobs, return_as="generator", batch_size=1, prefer="threads")(tasks())
        try:
            for blocks, seconds, error, setup in answers:
                before = self.tally.games
                for block in blocks:
                    self.tally.add(block)
                if isinstance(error, BotError):
                    self._fail_here(error.seed)
                if error:
                    raise error
                self._pace(self.tally.games - before, seconds, max(TASK_SECONDS, 4 * setup))
                bar.show(self.tally.games)
        except PicklingError as error:
            raise CardlabError(
                "The game or a bot uses something that cannot be sent to a worker, such as an "
                "open file or a widget. Leave that out, or use jobs=1."
            ) from error
        except BrokenExecutor as error:
            raise WorkerError("A worker of your joblib backend ended abruptly.") from error
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the tasks it drops
                answers.close()

    def _fail_here(self, seed: int) -> None:
        """Replay a failed deal here, so that the error has the bot's source and can be debugged."""
        with self._random.in_use():
            for matchup in self.schedule.matchups:
                list(states(matchup, seed))

    def whole_deals(self) -> Block:
        """The rows of the deals that every matchup has played."""
        block = self.tally.in_order()
        numbers = block["number"][block["seat"] == 0]
        done = np.count_nonzero(numbers == np.arange(len(numbers)))
        kept = block["number"] < done - done % len(self.schedule.matchups)
        return {name: column[kept] for name, column in block.items()}

    def resume(self, block: Block) -> None:
        """Continue from the `whole_deals` of an earlier runner. Call this before any play."""
        if len(block["number"]):
            self.tally.add(block)
        self._dealt = self.tally.games

    def results(self, block: Block | None = None) -> Results:
        """The rows so far. Their column `table` is their matchup's place in the schedule."""
        matchups = self.schedule.matchups
        origin = Origin(tuple(matchups), interrupted=self.interrupted)
        return Results.of(_frame(block or self.tally.in_order(), matchups), origin)


def dealt(
    matchups: Sequence[Matchup],
    games: int,
    seed: int,
    seeds: Seeds = None,
    watch: Watcher | None = None,
) -> Runner:
    """A runner in which every matchup plays `games` deals of batch `seed`, or those of `seeds`."""
    return Runner(Schedule(matchups, deal_seeds(games, seed, seeds)), watch)


# A study yields each runner that it needs, is sent that runner's rows, and returns its results.
Study = Generator[Runner, Any, Results]


def run_study(study: Study, jobs: int, progress: bool | None) -> Results:
    """Play each runner of a study, and return its findings. A WorkerError carries them instead."""
    died: WorkerError | None = None
    with first_interrupt_only(), closing(study):
        try:
            runner = next(study)
            while True:
                try:
                    runner.finish(jobs, progress)
                except WorkerError as error:
                    died = error
                runner = send_rows(study, runner.results())
        except StopIteration as end:
            found: Results = end.value
        except KeyboardInterrupt:
            if died:
                raise died from None
            raise
    if died:
        died.results = found
        raise died
    return found


def send_rows(study: Study, rows: Results) -> Runner:
    """Send a study its rows, or interrupt it if there are none yet. Returns its next runner."""
    return study.throw(KeyboardInterrupt) if rows.interrupted and rows.empty else study.send(rows)


def workers_for(jobs: int) -> int:
    """Check `jobs`, and return how many of this machine's cores it asks for."""
    if not (is_whole(jobs, -1, MAX_JOBS) and jobs):
        raise CardlabError(
            f"jobs must be a whole number from 1 to {MAX_JOBS}, or -1 for every core, "
            f"not {quote(jobs)}."
        )
    return (os.cpu_count() or 1) if jobs == -1 else int(jobs)


def _frame(block: Block, matchups: Sequence[Matchup]) -> pd.DataFrame:
    rows = {name: column for name, column in block.items() if name != "number"}
    table, seed, seat = rows["table"], rows.pop("seed"), rows.pop("seat")
    first_seat = np.cumsum([0, *(len(matchup.names) for matchup in matchups)])
    bots = np.array([name for matchup in matchups for name in matchup.names], object)
    if np.all(rows["score"] % 1 == 0):
        rows["score"] = rows["score"].astype(np.int64)
    rows["game"] = np.array([matchup.label for matchup in matchups], object)[table]
    if any(matchup.game.players > 1 for matchup in matchups):
        rows["lineup"] = np.array([matchup.lineup for matchup in matchups], object)[table]
    seed = seed.astype(np.int64) if np.all(seed < 2**63) else seed
    bot = bots[first_seat[table] + seat]
    return pd.DataFrame({"seed": seed, "seat": seat, "bot": bot, **rows}, copy=False)
