"""The errors that a user can cause."""

import logging
import reprlib
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from math import inf
from numbers import Integral
from typing import Any

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 60


class CardlabError(ValueError):
    """Something given to cardlab cannot be used. The message says why."""


class IllegalMove(CardlabError):
    """The rules refuse a move. The message says why, in the game's words."""


class CannotSample(CardlabError):
    """No deal that fits what a seat has seen was found in time."""


def explain(error: BaseException) -> str:
    """An error as a page shows it. One that no user caused is logged in full as well."""
    if isinstance(error, CardlabError):
        return str(error)
    logging.getLogger("cardlab").error("A page's work failed", exc_info=error)
    return f"Something went wrong. {type(error).__name__}: {error}"


def attempt(work: Callable[[], object], fail: Callable[[str], object]) -> None:
    """Do the work. If it raises, give `fail` the error as a page shows it."""
    try:
        work()
    except Exception as error:
        fail(explain(error))


def quote(value: object) -> str:
    """A user's value, cut short enough for a message."""
    try:
        return _BRIEF.repr(value)
    except ValueError:  # Python will not print an integer of thousands of digits
        return "a huge number"


def as_text(value: object) -> str:
    """`str`, for a user's value that may hold a number too long to print."""
    try:
        return str(value)
    except ValueError:
        return quote(value)


def is_whole(value: Any, low: float = -inf, high: float = inf) -> bool:
    """Whether it is an integer, Python's or NumPy's, within the limits. True and False are not."""
    whole = type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))
    return whole and low <= int(value) <= high


def check_whole(name: str, value: Any, low: int, high: int) -> int:
    if is_whole(value, low, high):
        return int(value)
    raise CardlabError(
        f"{name} must be a whole number from {low:,} to {high:,}, not {quote(value)}."
    )


def unknown(what: str, given: object, known: Iterable[str]) -> CardlabError:
    """The error for a name that is not among `known`, with the nearest that is."""
    names = list(known)
    near = get_close_matches(given[:60].lower(), names, n=1) if isinstance(given, str) else []
    guess = f" Did you mean {near[0]!r}?" if near else ""
    choices = f" Choose from: {', '.join(names)}." if names else ""
    return CardlabError(f"There is no {what} called {quote(given)}.{guess}{choices}")


def check_known(what: str, given: Any, known: Iterable[str]) -> str:
    """Return the name, or raise `unknown` if it is not among `known`."""
    if not isinstance(given, str) or given not in known:
        raise unknown(what, given, known)
    return given
