"""A game's options. One declaration serves checking, saving and the controls in the app."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from cardlab.core.errors import CardlabError, is_whole, quote
from cardlab.core.words import listed


@dataclass(frozen=True)
class Upload:
    """Marks an option that a file can set. `read` takes its bytes, and `write` returns them."""

    filename: str
    read: Callable[..., Any]  # takes the bytes, and `encoding` or `sheet` if one is named
    write: Callable[[Any], bytes]


@dataclass(frozen=True)
class Option:
    """One setting of a game: a number from `low` to `high`, one of `choices`, or what `read` takes.

    `read` checks and tidies whatever a caller gives; beside it, `choices` are only what a menu
    offers. `write` turns the value into JSON data, and `load` (`read`, unless given) turns that
    back. Saved games and pages go through `load`, so it must never open a file.
    """

    default: Any
    label: str
    low: float | None = None
    high: float | None = None
    choices: Sequence[Any] = ()
    none: str = ""  # what None means, where it is allowed
    read: Callable[[Any], Any] | None = None
    write: Callable[[Any], Any] | None = None
    load: Callable[[Any], Any] | None = None
    upload: Upload | None = None

    @property
    def kind(self) -> Literal["file", "choice", "whole", "number"]:
        if self.upload:
            return "file"
        if self.choices:
            return "choice"
        return "whole" if isinstance(self.default, int) else "number"

    def check(self, name: str, value: Any) -> Any:
        if value is None and self.none:
            return None
        if self.read:
            return self.read(value)
        if self.choices:
            for choice in self.choices:
                if isinstance(value, str | Real) and value == choice:
                    return choice
            wanted = listed(map(repr, self.choices), "or")
        else:
            whole = self.kind == "whole"
            real = isinstance(value, Real) and not isinstance(value, bool)
            if (is_whole(value) if whole else real) and self.low <= value <= self.high:
                return int(value) if whole else float(value)
            wanted = f"a {'whole ' * whole}number from {self.low:g} to {self.high:g}"
        raise CardlabError(f"{name} must be {wanted}, not {quote(value)}.")

    def is_changed(self, name: str, value: Any) -> bool:
        return bool(value != self.check(name, self.default))

    def to_data(self, value: Any) -> Any:
        return self.write(value) if self.write and value is not None else value

    def from_data(self, data: Any) -> Any:
        return self.load(data) if self.load else data


def option(
    default: Any, label: str, low: float | None = None, high: float | None = None, **more: Any
) -> Any:
    """Declare an option in a game's class: `rounds: int = option(5, "Rounds", 1, 20)`."""
    if (low is None or high is None) and not (more.get("choices") or more.get("read")):
        raise CardlabError(f"The option {label!r} needs a low and a high limit, or choices.")
    return Option(default, label, low, high, **more)
