"""Where the server's tables run: each on a thread of its own, so that none waits for another.

The event loop only passes messages. All that one user's tables or one room of friends do happens in
their lane, one thing at a time, so a table needs no lock and may take its time.
"""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import TypeVar
from weakref import WeakValueDictionary

from cardlab.core.errors import attempt, explain
from cardlab.core.work import Fail, Job, Stop, Take
from cardlab.server.workers import Workers
from cardlab.tables.clock import TABLE_TIME

T = TypeVar("T")
BEAT = 0.1  # seconds between two looks at the time
_LONGEST_GAP = 0.25  # between beats. Any more is time that the server has lost
_LONGEST_STEP = 0.05  # of a table's own work. Any more is lost too


class Uptime:
    """Seconds for which the server has really been running, and not suspended or held up."""

    def __init__(self) -> None:
        self._at_last_beat = 0.0, monotonic()

    def now(self) -> float:
        counted, when = self._at_last_beat
        return counted + min(monotonic() - when, _LONGEST_GAP)

    def beat(self) -> None:
        self._at_last_beat = self.now(), monotonic()


class Lane:
    def __init__(self, uptime: Uptime, workers: Workers, loop: asyncio.AbstractEventLoop) -> None:
        self._uptime, self._workers, self._loop = uptime, workers, loop
        self._thread = ThreadPoolExecutor(1, "lane")
        self._lost = 0.0
        self._finally: list[Callable[[], object]] = []
        self._for_the_loop: list[Callable[[], object]] = []

    def post(self, work: Callable[[], T]) -> Future[T]:
        """Do this after all that was posted before it."""
        return self._thread.submit(self._do, work)

    def then(self, work: Callable[[], object]) -> None:
        """From within the lane: do this as soon as the present work ends."""
        self._finally.append(work)

    def _do(self, work: Callable[[], T]) -> T:
        """The tables' clocks stand still meanwhile, since no player can be heard."""
        began = self._uptime.now()
        clock = TABLE_TIME.set(partial(float, began - self._lost))
        try:
            return work()
        except Exception as error:
            explain(error)  # which logs it, as most work has nobody waiting for its result
            raise
        finally:
            while self._finally:
                attempt(self._finally.pop(0), logging.getLogger("cardlab").error)
            if due := self._for_the_loop:
                self._for_the_loop = []
                self._wake_loop(partial(self._hand_over, due))
            TABLE_TIME.reset(clock)
            self._lost += max(0.0, self._uptime.now() - began - _LONGEST_STEP)

    def later(self, seconds: float, work: Callable[[], object]) -> Stop:
        stopped = threading.Event()
        self._wake_loop(partial(self._loop.call_later, seconds, self._post_unless, stopped, work))
        return stopped.set

    def run(self, job: Job, take: Take, fail: Fail, *, urgent: bool = False) -> Stop:
        """Give a job to a worker process, and hear of its results in this lane."""
        stopped = threading.Event()
        stop_job = self._workers.start(
            job,
            lambda result: self._post_unless(
                stopped, partial(attempt, partial(take, result), fail)
            ),
            lambda error: self._post_unless(stopped, partial(fail, error)),
            urgent=urgent,
        )
        return lambda: (stopped.set(), stop_job())  # type: ignore[func-returns-value]

    def _post_unless(self, stopped: threading.Event, work: Callable[[], object]) -> None:
        if not stopped.is_set():
            with suppress(RuntimeError):  # Python is shutting down
                self.post(lambda: None if stopped.is_set() else work())

    def on_loop(self, work: Callable[[], object]) -> None:
        """From within the lane: have the loop do this. It is woken once, when this work ends."""
        self._for_the_loop.append(work)

    def _hand_over(self, due: list[Callable[[], object]]) -> None:
        for work in due:
            self._loop.call_soon(work)

    def _wake_loop(self, work: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(work)


class Lanes:
    """A lane for each name, for as long as anything uses it."""

    def __init__(self, workers: Workers) -> None:
        self.uptime = Uptime()
        self._new = partial(Lane, self.uptime, workers, asyncio.get_running_loop())
        self._lanes: WeakValueDictionary[str, Lane] = WeakValueDictionary()
        self._lock = threading.Lock()

    def __getitem__(self, name: str) -> Lane:
        with self._lock:
            lane = self._lanes[name] = self._lanes.get(name) or self._new()
            return lane

    async def keep_time(self) -> None:
        while True:
            self.uptime.beat()
            await asyncio.sleep(BEAT)
