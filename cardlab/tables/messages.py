"""What a page sends, what it is told when that goes wrong, and the host that carries both."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol, TypeVar

from cardlab.core.errors import CardlabError
from cardlab.core.work import Job, Stop

T = TypeVar("T")
Message = Mapping[str, Any]


class Runner(Protocol):
    def __call__(
        self,
        job: Job,
        take: Callable[[Any], object],
        fail: Callable[[str], object] | None = None,
        *,
        urgent: bool = False,
    ) -> Stop:
        """Do long work without holding up clicks, perhaps in another process.

        `take` gets all that the job yields but None, and `fail` hears what went wrong in either.
        Play waits for an `urgent` job.
        """


class Host(Protocol):
    """What joins a window to its page: a widget's traits, or a socket."""

    @property
    def patience(self) -> float:
        """The seconds after which a click is too late to count."""

    @property
    def run(self) -> Runner: ...

    def run_here(
        self, job: Job, take: Callable[[Any], object], fail: Callable[[str], object]
    ) -> Stop:
        """As `run`, but in this process, for a result that is too large to send."""

    def show(self, **parts: Any) -> None: ...

    def give(self, name: str, data: bytes) -> None:
        """Send the page a file to download."""


def dispatch(message: Message, upload: bytes | None, listeners: Iterable[object]) -> bool:
    """`{"type": "undo"}` goes to the first listener that has `_on_undo`, if any has."""
    for listener in listeners:
        if handler := getattr(listener, f"_on_{message.get('type')}", None):
            handler({**message, "upload": upload})
            return True
    return False


def field(message: Message, name: str, kind: type[T]) -> T:
    value = message.get(name)
    if not isinstance(value, kind):
        raise CardlabError(f"The page sent a message without a usable {name}.")
    return value
