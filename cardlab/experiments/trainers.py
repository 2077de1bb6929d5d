"""Training on several cores: copies of the learner each play a round, and average their weights."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial

import cloudpickle

from cardlab.experiments.pool import Worker
from cardlab.search.network import Weights
from cardlab.search.selfplay import SelfPlay

_COPY: list[SelfPlay] = []  # in a worker, its own


class Trainers:
    """The copies of `play`, whose bot has their average.

    One that fails is left out. With none left, or a game that cannot be sent to a worker, `play`
    learns here, where any fault of the game's is raised.
    """

    def __init__(self, play: SelfPlay, copies: int) -> None:
        self.play, self._threads = play, ThreadPoolExecutor(copies)
        self._first: list[bytes] = []
        if copies > 1:
            with suppress(Exception):
                tasks = [partial(_begin, play, number, copies) for number in range(copies)]
                self._first = list(map(cloudpickle.dumps, tasks))
        self._started = self._workers = [Worker() for _ in self._first]

    def round(self, progress: float) -> Iterator[None]:
        if not self._workers:
            yield from self.play.round(progress)
            return
        weights = self.play.bot.network.weights
        task = cloudpickle.dumps(partial(_round, weights, progress))
        tasks, self._first = self._first or [task] * len(self._workers), []
        asked = [self._threads.submit(x.ask, y) for x, y in zip(self._workers, tasks, strict=True)]
        while wait(asked, 0.1).not_done:
            yield
        answers = zip(self._workers, [each.result() for each in asked], strict=True)
        done = {worker: answer for worker, answer in answers if type(answer) is tuple}
        self._workers = list(done)
        self.play.played += sum(games for games, _ in done.values())
        for name in weights if done else ():
            weights[name][:] = sum(own[name] for _, own in done.values()) / len(done)

    def close(self) -> None:
        for worker in self._started:
            worker.kill_all()
        self._threads.shutdown()
        for worker in self._started:
            worker.close()


def _begin(play: SelfPlay, number: int, copies: int) -> tuple[int, Weights]:
    play.become_copy(number, copies)
    _COPY.append(play)
    return _round(play.bot.network.weights, 0)


def _round(weights: Weights, progress: float) -> tuple[int, Weights]:
    """Play and learn from these weights on. Returns the games played and the new weights."""
    play, before = _COPY[0], _COPY[0].played
    play.bot.network.weights.update(weights)
    for _ in play.round(progress):
        pass
    return play.played - before, play.bot.network.weights
