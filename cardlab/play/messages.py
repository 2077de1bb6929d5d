"""What a page sends, what it is told when that goes wrong, and the host that carries both."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar

from cardlab.core.errors import CardlabError

T = TypeVar("T")
Message = Mapping[str, Any]
Stop = Callable[[], object]
Job = Callable[[], Iterator[Any]]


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


def at_once(slices: Generator[None, None, T]) -> T:
    while True:
        try:
            next(slices)
        except StopIteration as end:
            result: T = end.value
            return result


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


def explain(error: BaseException) -> str:
    """An error as a page shows it. One that no user caused is logged in full as well."""
    if isinstance(error, CardlabError):
        return str(error)
    logging.getLogger("cardlab").error("A page's work failed", exc_info=error)
    return f"Something went wrong. {type(error).__name__}: {error}"


def attempt(work: Callable[[], object], fail: Callable[[str], object]) -> None:
    try:
        work()
    except Exception as error:
        fail(explain(error))
