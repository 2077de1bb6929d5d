"""How long a room has been waiting for each person, so that the others can go on without them."""

from collections.abc import Mapping

from cardlab.tables.clock import Stopwatch


class Waits:
    """Someone is overdue after so many seconds away, or so many connected and doing nothing."""

    def __init__(self, *, away: float, idle: float) -> None:
        self._limits = {False: away, True: idle}
        self._watches: dict[tuple[str, bool], Stopwatch] = {}

    def wait_for(self, is_here: Mapping[str, bool]) -> None:
        """Wait for these users and no others. A wait starts again when its user comes or goes."""
        self._watches = {key: self._watches.get(key) or Stopwatch() for key in is_here.items()}
        for watch in self._watches.values():
            watch.run(True)

    def hear_from(self, user: str) -> None:
        self._watches.pop((user, True), None)

    @property
    def left(self) -> dict[str, float]:
        """The seconds until each user is overdue."""
        return {user: self._limits[here] - x.spent for (user, here), x in self._watches.items()}

    @property
    def overdue(self) -> set[str]:
        return {user for user, seconds in self.left.items() if seconds <= 0}
