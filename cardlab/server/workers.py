"""Worker processes for the server's bots and coach, so that no room waits for another.

A worker runs each job on a thread of its own, so a long one slows the others and stops none.
"""

import os
import pickle
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from typing import IO, Any

import cloudpickle

from cardlab.core.children import Child, pipes_to_parent
from cardlab.core.errors import explain
from cardlab.core.work import Fail, Job, Stop, Take
from cardlab.storage.store import SERVED_VARIABLE, StoreError, open_store

Callbacks = tuple[Take, Fail]
_NUMBERS = count()
_BOTS_NICENESS, _COACH_NICENESS = 8, 14  # people's clicks come first, and then the bots' moves


class Workers:
    """One worker for urgent jobs, and lower-priority ones for the rest, started when needed."""

    def __init__(self) -> None:
        spare = min(4, max(1, (os.cpu_count() or 1) - 1))
        self._urgent = [_Worker(_BOTS_NICENESS)]
        self._background = [_Worker(_COACH_NICENESS) for _ in range(spare)]

    def warm(self) -> None:
        """Start the urgent worker now. It also repairs the store if the server is killed."""
        self.start(partial(iter, ()), print, print, urgent=True)

    def start(self, job: Job, take: Take, fail: Fail, *, urgent: bool = False) -> Stop:
        """Run a job. `take` and `fail` are called on a thread shared by jobs, so must be quick."""
        worker = min(self._urgent if urgent else self._background, key=lambda one: len(one.jobs))
        return worker.start(job, (take, fail))

    def close(self) -> None:
        for worker in (*self._urgent, *self._background):
            if process := worker.process:
                process.kill()
                process.wait()


class _Worker:
    def __init__(self, niceness: int) -> None:
        self.jobs: dict[int, Callbacks] = {}
        self.process: Child | None = None
        self._niceness, self._writer = niceness, ThreadPoolExecutor(1)
        self._lock = threading.Lock()

    def start(self, job: Job, callbacks: Callbacks) -> Stop:
        number, packed = next(_NUMBERS), cloudpickle.dumps(job)
        with self._lock:
            if self.process is None:
                # No watchdog, because it has `_end` to run once the server has gone.
                self.process = Child("-P", "-m", __name__, str(self._niceness), watchdog=False)
                threading.Thread(target=self._listen, args=[self.process], daemon=True).start()
            self.jobs[number] = callbacks
            send = partial(self._writer.submit, _write, self.process.stdin, number)
        send(packed)
        return lambda: send(None) if self.jobs.pop(number, None) else None

    def _listen(self, process: Any) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, kind, result = pickle.load(process.stdout)
                callbacks = (self.jobs.get if kind == "result" else self.jobs.pop)(number, None)
                if callbacks and kind != "done":
                    callbacks[kind == "error"](result)
        process.wait()
        with self._lock:
            jobs, self.jobs, self.process = self.jobs, {}, None
        for _, fail in jobs.values():
            fail("The server's worker stopped. Try again.")


def _write(pipe: Any, *message: object) -> None:
    pipe.write(cloudpickle.dumps(message))
    pipe.flush()


def _work(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Run jobs until the server's pipe closes, as it does even when the server is killed."""
    wanted: set[int] = set()
    lock = threading.Lock()

    def send(*message: object) -> None:
        with lock, suppress(OSError):
            _write(replies, *message)

    def run(number: int, job: bytes) -> None:
        try:
            for result in pickle.loads(job)():
                if number not in wanted:
                    break
                if result is not None:
                    send(number, "result", result)
            send(number, "done", None)
        except Exception as error:
            send(number, "error", explain(error))
        wanted.discard(number)

    with suppress(EOFError, KeyboardInterrupt, pickle.UnpicklingError):
        while True:
            number, job = pickle.load(requests)
            wanted.discard(number)
            if job:
                wanted.add(number)
                threading.Thread(target=run, args=(number, job), daemon=True).start()
    wanted.clear()


def _end() -> None:
    """Roll back any write that a killed server left half done, by opening the store, and exit.

    It exits while it holds the store's lock, so that none of its own threads is in mid-write.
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
