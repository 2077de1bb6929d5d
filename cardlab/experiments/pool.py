"""Worker processes that play a run's games. Each one runs this module."""

import pickle
import traceback
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import cloudpickle

from cardlab.core.children import Child, pipes_to_parent, same_imports
from cardlab.core.errors import CardlabError
from cardlab.experiments.faults import WorkerError
from cardlab.experiments.playing import TaskResult, Watcher, play_task
from cardlab.experiments.schedules import Chunk

_DIED = (
    "A worker ended abruptly each time that it played deal {}: a bot exited, crashed or ran out of "
    "memory. With jobs=1 you will see the cause."
)
TRIES = 2  # of a whole task, and then of each of its games


class Worker(Child):
    """A process that calls what it is sent."""

    def __init__(self) -> None:
        super().__init__("-P", "-m", __name__, env=same_imports())

    def ask(self, task: bytes) -> Any:
        """What a pickled function returns, a TaskResult with its error, or None if this died."""
        try:
            pickle.dump(task, self.stdin)
            self.stdin.flush()
            return pickle.load(self.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.close()
            return None


class Pool:
    """A task for joblib's threads, each of which it gives a worker process.

    Sent to another backend, such as a Dask cluster, it plays where it arrives.
    """

    def __init__(self, watcher: Watcher | None) -> None:
        self._play = partial(play_task, watcher=watcher)
        self._started: list[Worker] = []
        self._idle: list[Worker] = []
        self._closed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (self._play,)

    def close(self) -> None:
        self._closed = True
        for worker in list(self._started):
            worker.close()

    def __call__(self, chunks: Sequence[Chunk]) -> TaskResult:
        """Play the games. If they keep killing workers, go one by one, to find which does."""
        if played := self._try(chunks):
            return played
        games = [
            Chunk(table, matchup, [seed], range(number, number + 1))
            for table, matchup, seeds, numbers in chunks
            for number, seed in zip(numbers, seeds, strict=True)
        ]
        blocks, seconds = [], 0.0
        for game in sorted(games, key=lambda game: game.numbers[0]):
            played = self._try([game]) or TaskResult([], 0, WorkerError(_DIED.format(*game.seeds)))
            blocks += played.blocks
            seconds += played.seconds
            if played.error:
                return TaskResult(blocks, seconds, played.error)
        return TaskResult(blocks, seconds)

    def _try(self, chunks: Sequence[Chunk]) -> TaskResult | None:
        """The games as a worker plays them, or None if one died on every try."""
        try:
            task = cloudpickle.dumps(partial(self._play, chunks))
        except Exception as error:
            raise pickle.PicklingError(error) from error
        for _ in range(TRIES):
            if self._closed:
                break
            worker = self._worker()
            played: TaskResult | None = worker.ask(task)
            if played is not None:
                self._idle.append(worker)
                return played
        return None

    def _worker(self) -> Worker:
        with suppress(IndexError):
            return self._idle.pop()
        worker = Worker()
        self._started.append(worker)
        if self._closed:  # by another thread, meanwhile
            worker.close()
        return worker


def _result_of(task: bytes) -> TaskResult:
    try:
        play = pickle.loads(task)
    except Exception as error:
        why = f"A worker could not load the game or a bot: {error}. Use jobs=1."
        return TaskResult([], 0, CardlabError(why))
    try:
        played: TaskResult = play()
    except BaseException as error:
        if not isinstance(error, CardlabError):
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return TaskResult([], 0, error)
    return played


if __name__ == "__main__":
    tasks, results = pipes_to_parent()
    with suppress(EOFError, OSError):
        while True:
            results.write(cloudpickle.dumps(_result_of(pickle.load(tasks))))
            results.flush()
