"""What joins a table to its page: a widget's traits, or a socket."""

import math
import time
from typing import Any, Protocol

from cardlab.core.work import Fail, Job, Stop, Take


class Runner(Protocol):
    def __call__(self, job: Job, take: Take, fail: Fail, *, urgent: bool = False) -> Stop:
        """Do long work without holding up clicks, perhaps in another process.

        `take` gets all that the job yields but None, and `fail` hears what went wrong in either.
        Play waits for an `urgent` job.
        """


class Transport(Protocol):
    @property
    def patience(self) -> float:
        """The seconds after which a click is too late to count."""

    @property
    def run(self) -> Runner: ...

    def run_here(self, job: Job, take: Take, fail: Fail) -> Stop:
        """As `run`, but in this process, for a result that is too large to send."""

    def show(self, **parts: Any) -> None:
        """Send the page these parts of what it draws."""

    def give(self, name: str, data: bytes) -> None:
        """Send the page a file to download."""


def acknowledge(transport: Transport, ticket: float | None) -> None:
    """Tell the page that its message has been dealt with, and the time, to stamp its clicks by."""
    if ticket is not None and math.isfinite(ticket):
        transport.show(answered=ticket, now=time.time())
