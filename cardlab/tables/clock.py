"""The one place where a table reads the time. Rules never do."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

# A server gives each table a clock that leaves out the time which the server itself has lost.
TABLE_TIME: ContextVar[Callable[[], float]] = ContextVar("TABLE_TIME", default=lambda: monotonic())


class Stopwatch:
    def __init__(self, spent: float = 0.0) -> None:
        self._spent = spent
        self._since: float | None = None
        self._behind = _behind()

    @property
    def running(self) -> bool:
        return self._since is not None

    @property
    def spent(self) -> float:
        running = 0 if self._since is None else TABLE_TIME.get()() - self._since
        return round(self._spent + running, 3)

    def run(self, on: bool) -> None:
        if on != self.running:
            self._spent, self._since = self.spent, TABLE_TIME.get()() if on else None

    @property
    def lost(self) -> float:
        """The seconds since it was made that were the machine's delay, and so were not counted."""
        return _behind() - self._behind

    def excuse(self, seconds: float) -> None:
        self._behind -= seconds
        if self._since is not None:
            self._since += seconds


@contextmanager
def excused(watches: Iterable[Stopwatch]) -> Iterator[None]:
    """Have these watches count none of this time."""
    began = TABLE_TIME.get()()
    try:
        yield
    finally:
        for watch in watches:
            watch.excuse(TABLE_TIME.get()() - began)


def _behind() -> float:
    return monotonic() - TABLE_TIME.get()()
