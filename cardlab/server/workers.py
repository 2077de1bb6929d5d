"""Bots and the coach think in other processes, so that no room waits for another's thoughts.

A worker runs each job on a thread of its own, so a long one slows the others and stops none.
"""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from typing import IO, Any

import cloudpickle

from cardlab.core.children import Child, pipes_to_parent
from cardlab.core.errors import explain
from cardlab.core.work import Job, Stop
from cardlab.storage.store import SERVED_VARIABLE, StoreError, open_store

Listeners = tuple[Callable[[Any], object], Callable[[str], object]]
_NUMBERS = count()


class Workers:
    """One worker for what play waits on, and humbler ones for the coach, started on need."""

    def __init__(self) -> None:
        self._urgent = [_Worker(0)]
        self._patient = [_Worker(4) for _ in range(min(4, max(1, (os.cpu_count() or 1) - 1)))]

    def warm(self) -> None:
        """Start the first, which also puts the store in order if the server is killed."""
        self.start(partial(iter, ()), print, print, urgent=True)

    def start(
        self,
        job: Job,
        take: Callable[[Any], object],
        fail: Callable[[str], object],
        *,
        urgent: bool = False,
    ) -> Stop:
        """`take` and `fail` run on the thread that hears every job, so they must be quick."""
        worker = min(self._urgent if urgent else self._patient, key=lambda one: len(one.jobs))
        return worker.start(job, (take, fail))

    def close(self) -> None:
        for worker in (*self._urgent, *self._patient):
            if process := worker.process:
                process.kill()
                process.wait()


class _Worker:
    def __init__(self, niceness: int) -> None:
        self.jobs: dict[int, Listeners] = {}
        self.process: Child | None = None
        self._niceness, self._writer = niceness, ThreadPoolExecutor(1)
        self._lock = threading.Lock()

    def start(self, job: Job, listeners: Listeners) -> Stop:
        number, packed = next(_NUMBERS), cloudpickle.dumps(job)
        with self._lock:
            if self.process is None:
                # No watchdog, because it has `_end` to run once the server has gone.
                self.process = Child("-P", "-m", __name__, str(self._niceness), watchdog=False)
                threading.Thread(target=self._listen, args=[self.process], daemon=True).start()
            self.jobs[number] = listeners
            tell = partial(self._writer.submit, _write, self.process.stdin, number)
        tell(packed)
        return lambda: tell(None) if self.jobs.pop(number, None) else None

    def _listen(self, process: Any) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, kind, result = pickle.load(process.stdout)
                listeners = (self.jobs.get if kind == "result" else self.jobs.pop)(number, None)
                if listeners and kind != "done":
                    listeners[kind == "trouble"](result)
        process.wait()
        with self._lock:
            jobs, self.jobs, self.process = self.jobs, {}, None
        for _, fail in jobs.values():
            fail("The server's worker stopped. Try again.")


def _write(pipe: Any, *message: object) -> None:
    pipe.write(cloudpickle.dumps(message))
    pipe.flush()


def _work(orders: IO[bytes], answers: IO[bytes]) -> None:
    """Run jobs until the server hangs up, as it does even when it is killed."""
    wanted: set[int] = set()
    lock = threading.Lock()

    def say(*message: object) -> None:
        with lock, suppress(OSError):
            _write(answers, *message)

    def do(number: int, job: bytes) -> None:
        try:
            for result in pickle.loads(job)():
                if number not in wanted:
                    break
                if result is not None:
                    say(number, "result", result)
            say(number, "done", None)
        except Exception as error:
            say(number, "trouble", explain(error))
        wanted.discard(number)

    with suppress(EOFError, KeyboardInterrupt, pickle.UnpicklingError):
        while True:
            number, job = pickle.load(orders)
            wanted.discard(number)
            if job:
                wanted.add(number)
                threading.Thread(target=do, args=(number, job), daemon=True).start()
    wanted.clear()


def _end() -> None:
    """A server killed in mid-write leaves a journal. Opening the store undoes that half write.

    It ends while it holds the store's lock, so that it is not in mid-write itself.
    """
    time.sleep(0.2)  # for the kernels to end too
    with suppress(StoreError):
        if SERVED_VARIABLE in os.environ:
            with open_store().transaction():
                os._exit(0)
    os._exit(0)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    _work(*pipes_to_parent())
    _end()
