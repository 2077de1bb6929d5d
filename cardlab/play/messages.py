"""What a page sends, and what it is told when that goes wrong."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from cardlab.core.errors import CardlabError

T = TypeVar("T")
Message = Mapping[str, Any]


def dispatch(message: Message, upload: bytes | None, listeners: Iterable[object]) -> None:
    """`{"type": "undo"}` goes to the first listener that has `_on_undo`."""
    for listener in listeners:
        if handler := getattr(listener, f"_on_{message.get('type')}", None):
            handler({**message, "upload": upload})
            return


def field(message: Message, name: str, kind: type[T]) -> T:
    value = message.get(name)
    if not isinstance(value, kind):
        raise CardlabError(f"The page sent a message without a usable {name}.")
    return value


def explain(error: BaseException) -> str:
    """An error as a page shows it. One that no user caused is logged in full as well."""
    if isinstance(error, CardlabError):
        return str(error)
    logging.getLogger("cardlab").error("A widget failed", exc_info=error)
    return f"Something went wrong. {type(error).__name__}: {error}"
