"""What joins a table to its page: a widget's traits, a socket, or a worker's messages."""

import base64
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


class Outbox:
    """For a transport that sends text. A part goes when it changes, and a card's art only once."""

    def __init__(self) -> None:
        self._sent: dict[str, Any] = {"art": {}}
        self.unsent: dict[str, Any] = {}

    def put(self, parts: dict[str, Any]) -> None:
        self.unsent.update(parts)

    def changes(self) -> dict[str, Any]:
        parts, sent, self.unsent = self.unsent, self._sent, {}
        art = {key: x for key, x in parts.pop("art", {}).items() if key not in sent["art"]}
        news = {name: x for name, x in parts.items() if name not in sent or sent[name] != x}
        sent["art"].update(art)
        sent.update(news)
        sent.pop("file", None)
        return news | ({"art": art} if art else {})


def as_file(name: str, data: bytes) -> dict[str, str]:
    """A download, as a transport that sends text shows it."""
    return {"name": name, "data": base64.b64encode(data).decode()}


def acknowledge(transport: Transport, ticket: float | None) -> None:
    """Tell the page that its message has been dealt with, and the time, to stamp its clicks by."""
    if ticket is not None and math.isfinite(ticket):
        transport.show(answered=ticket, now=time.time())
