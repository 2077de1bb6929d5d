"""Bots and the coach think in other processes, so that no room waits for another's thoughts.

A worker runs each job on a thread of its own, so a long one slows the others and stops none.
"""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import IO, Any

import cloudpickle

from cardlab.core.children import ONE_THREAD
from cardlab.play.messages import Job, Stop, attempt, explain

Listeners = tuple[Callable[[Any], object], Callable[[str], object]]
_NUMBERS = count()


class Workers:
    """One worker for what play waits on, and humbler ones for the coach, started on need."""

    def __init__(self) -> None:
        self._urgent = [_Worker(0)]
        self._patient = [_Worker(4) for _ in range(min(4, max(1, (os.cpu_count() or 1) - 1)))]

    def __call__(
        self,
        job: Job,
        take: Callable[[Any], object],
        fail: Callable[[str], object] | None = None,
        *,
        urgent: bool = False,
    ) -> Stop:
        worker = min(self._urgent if urgent else self._patient, key=lambda one: len(one.jobs))
        return worker.start(job, (take, fail or (lambda trouble: None)))

    def close(self) -> None:
        for worker in (*self._urgent, *self._patient):
            if worker.process:
                worker.process.kill()


class _Worker:
    def __init__(self, niceness: int) -> None:
        self.jobs: dict[int, Listeners] = {}
        self.process: subprocess.Popen[bytes] | None = None
        self._niceness, self._writer = niceness, ThreadPoolExecutor(1)

    def start(self, job: Job, listeners: Listeners) -> Stop:
        number, packed = next(_NUMBERS), cloudpickle.dumps(job)
        if self.process is None:
            command = [sys.executable, "-P", "-m", __name__, str(self._niceness)]
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            env = ONE_THREAD | os.environ
            # In a group of its own, it leaves Ctrl-C to the server.
            self.process = subprocess.Popen(command, env=env, process_group=0, **pipes)
            hear = self.process, asyncio.get_running_loop()
            threading.Thread(target=self._listen, args=hear, daemon=True).start()
        self.jobs[number] = listeners
        self._tell(number, packed)
        return lambda: self._tell(number, None) if self.jobs.pop(number, None) else None

    def _tell(self, number: int, job: bytes | None) -> None:
        assert self.process
        self._writer.submit(_write, self.process.stdin, number, job)

    def _listen(self, process: Any, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    loop.call_soon_threadsafe(self._heard, *pickle.load(process.stdout))
            process.wait()
            loop.call_soon_threadsafe(self._died)

    def _heard(self, number: int, kind: str, result: Any) -> None:
        if number in self.jobs:
            take, fail = self.jobs[number] if kind == "result" else self.jobs.pop(number)
            if kind == "result":
                attempt(lambda: take(result), fail)
            elif kind == "trouble":
                fail(result)

    def _died(self) -> None:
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


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    pipe, sys.stdout = (
        sys.stdout.buffer,
        sys.stderr,
    )  # what a bot prints must not reach the pipe
    _work(sys.stdin.buffer, pipe)
    os._exit(0)
