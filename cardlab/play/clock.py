"""The one place where a table reads the time. Rules never do."""

from time import monotonic


class Stopwatch:
    def __init__(self, spent: float = 0.0) -> None:
        self._spent = spent
        self._since: float | None = None

    @property
    def running(self) -> bool:
        return self._since is not None

    @property
    def spent(self) -> float:
        return round(self._spent + (0 if self._since is None else monotonic() - self._since), 3)

    def run(self, on: bool) -> None:
        if on != self.running:
            self._spent, self._since = self.spent, monotonic() if on else None
