"""Classes' tournaments, one at a time and each in a process of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from cardlab.classroom import tournament
from cardlab.core.children import Child
from cardlab.storage.records import TournamentRun
from cardlab.storage.store import StoreError, open_store
from cardlab.tournaments.scratch import Scratch


class Tournaments:
    """The store says which are wanted, so one that a killed server left is played again."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._queue = folder, ThreadPoolExecutor(1, "tournaments")
        self._lock, self._closed = threading.Lock(), False
        self._running: tuple[str, Child] | None = None
        self._played = 0, 0

    def resume(self) -> None:
        self._queue.submit(self._play_all)

    def progress(self, key: str) -> tuple[int, int] | None:
        """The games played and the games in all, or None while it waits for its turn."""
        running = self._running
        return self._played if running and running[0] == key else None

    def stop(self, prefix: str) -> None:
        """End the process of an assignment, or of any of a class's. The store is told first."""
        with self._lock:
            if self._running and f"{self._running[0]}/".startswith(f"{prefix}/"):
                self._running[1].kill_all()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._running:
                self._running[1].kill_all()
        self._queue.shutdown(cancel_futures=True)

    def _play_all(self) -> None:
        with suppress(StoreError):
            while not self._closed:
                runs = reversed(open_store().all(TournamentRun).items())
                if not (wanted := next(((k, run) for k, run in runs if not run.ended), None)):
                    break
                self._play(*wanted)

    def _play(self, key: str, run: TournamentRun) -> None:
        with self._lock:
            if self._closed:
                return
            child = Child("-P", "-m", tournament.__name__, key, str(self._folder))
            self._running, self._played = (key, child), (0, 0)
        with closing(child):
            for line in child.stdout:
                with suppress(ValueError):
                    done, total = map(int, line.split())
                    self._played = done, total
            with self._lock:
                self._running = None
        Scratch().close()  # which removes the hand-ins of one that was killed
        if not self._closed:
            tournament.end(key, "Its process ended before it had finished.", run.seed)
