"""Which of the names that a file defines is its bot."""

import inspect
from functools import partial
from typing import Any

from cardlab.core.game import Bot
from cardlab.core.words import listed


class NoBot(Exception):
    """Its message follows the file's name."""


def bot_among(names: dict[str, Any], file_stem: str) -> Bot:
    for name in ("bot", "my_bot", file_stem, "Bot"):
        if _parameters(names.get(name)) is not None:
            return _ready(names[name])
    own = {
        name: parameters
        for name, value in names.items()
        if inspect.isfunction(value) or inspect.isclass(value)
        if value.__module__ == names["__name__"]
        if (parameters := _parameters(value)) is not None
    }
    likely = [name for name, parameters in own.items() if parameters[:2] == ["view", "rng"]]
    if len(found := likely or list(own)) == 1:
        return _ready(names[found[0]])
    if found:
        raise NoBot(f"has several bots, {listed(found)}. Call the one to play `bot`.")
    if "bot" in names:
        raise NoBot("has a `bot` that cannot be called as bot(view, rng).")
    raise NoBot("has no bot. Define one as `def bot(view, rng):`.")


def _ready(found: Any) -> Bot:
    """The bot to call: a function as it is, or the playing method of a class's new instance."""
    bot: Bot = getattr(found(), _method_of(found) or "") if inspect.isclass(found) else found
    return bot


def _method_of(kind: type) -> str | None:
    """The method that plays: `__call__`, or else the only one of (view, rng)."""
    methods = dict(inspect.getmembers(kind, inspect.isfunction))
    plays = [n for n, f in methods.items() if f.__code__.co_varnames[1:3] == ("view", "rng")]
    return "__call__" if "__call__" in methods else plays[0] if len(plays) == 1 else None


def _parameters(value: Any) -> list[str] | None:
    """A function's parameters, or those of a class's method, if it can be called as a bot is."""
    try:
        if inspect.isclass(value):
            value = partial(getattr(value, _method_of(value) or ""), "self")
        signature = inspect.signature(value)
        signature.bind("view", "rng")
    except (TypeError, ValueError, AttributeError):
        return None
    return list(signature.parameters)
