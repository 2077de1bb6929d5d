"""Events, which the log shows as sentences. Every event is public: secrets live in views."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from cardlab.core.words import listed

T = TypeVar("T")
_blank = object.__new__


class Seat(int):
    """A seat number in an event's details, which is shown as that seat's name."""


class _Name(str):
    """A name in a template. `{who}` gives "You", `{0:object}` "you" and `{0:own}` "your"."""

    def __format__(self, spec: str) -> str:
        if self == "You" and spec:
            return "your" if spec == "own" else "you"
        return f"{self!s}'s" if spec == "own" else str(self)


class Event(NamedTuple):
    """Something that every seat saw. Templates use the past tense, which fits "You" and a name.

    Event("fee", 0, "{who} charged {0:object} ${1}.", (Seat(2), 3))
    """

    kind: str
    seat: int | None
    template: str
    details: tuple[Any, ...] = ()

    def tell(self, names: Sequence[str] | None = None) -> str:
        def word(detail: object) -> object:
            if isinstance(detail, Seat):
                return _Name(names[detail] if names else f"Player {detail + 1}")
            if isinstance(detail, tuple) and not hasattr(detail, "pretty"):
                return listed(map(word, detail))
            return getattr(detail, "pretty", detail)

        who = "" if self.seat is None else word(Seat(self.seat))
        return self.template.format(*map(word, self.details), who=who)

    def __str__(self) -> str:
        return self.tell()


# `row(Event, parts)` makes a named tuple from all its parts, twice as fast as `Event(*parts)`.
row = tuple.__new__


class Log(Generic[T]):
    """An immutable list that shares its past, so that adding to it costs the same at any length."""

    __slots__ = ("_before", "_latest", "_length")

    def __init__(self, latest: tuple[T, ...] = (), before: "Log[T] | None" = None) -> None:
        self._latest = latest
        self._before = before
        self._length: int = len(latest) + (0 if before is None else before._length)

    def plus(self, *entries: T) -> "Log[T]":
        return self.then(entries)

    def then(self, entries: tuple[T, ...]) -> "Log[T]":
        """`plus`, for entries that are a tuple already."""
        longer: Log[T] = _blank(Log)  # every move comes this way, and __init__ is twice as slow
        longer._latest, longer._before, longer._length = entries, self, self._length + len(entries)
        return longer

    def __reversed__(self) -> Iterator[T]:
        link: Log[T] | None = self
        while link is not None:
            yield from reversed(link._latest)
            link = link._before

    def __iter__(self) -> Iterator[T]:
        return reversed([entry for entry in reversed(self)])  # noqa: C416

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, where: int | slice) -> Any:
        return tuple(self)[where]

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Log) and tuple(self) == tuple(other))

    def __hash__(self) -> int:
        return hash(self._length)

    def __reduce__(self) -> tuple[Any, ...]:
        return Log, (tuple(self),)

    def __repr__(self) -> str:
        return "\n".join(map(str, self))
