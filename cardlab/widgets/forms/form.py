"""A form of choices or a field, with its buttons, and the box that it stands in."""

from collections.abc import Callable, Sequence
from typing import Any

import traitlets
from ipywidgets import DOMWidget, VBox

from cardlab.course.numbers import LONGEST
from cardlab.widgets.base import SCRIPTS, Widget, static
from cardlab.widgets.snapshot import WithSnapshot


class Form(Widget):
    """Choices or a field, a verdict and buttons. `press(button, value)` hears each click.

    `read(value)` gives what to show beside the field, as it is typed in.
    """

    _esm = static(*SCRIPTS, "forms/form.js")
    _css = static("theme.css", "forms/form.css")

    choices = traitlets.List(traitlets.Unicode()).tag(sync=True)
    unit = traitlets.Unicode(None, allow_none=True).tag(sync=True)  # None: no field
    buttons = traitlets.List(traitlets.Unicode()).tag(sync=True)
    verdict = traitlets.Unicode().tag(sync=True)
    mood = traitlets.Unicode().tag(sync=True)  # "", "good" or "bad"
    chosen = traitlets.Unicode().tag(sync=True)  # the choice made, or what the field holds
    locked = traitlets.Bool().tag(sync=True)
    predicted = traitlets.Bool(None, allow_none=True).tag(sync=True)  # None: not a prediction
    progress = traitlets.Float(None, allow_none=True).tag(sync=True)
    reading = traitlets.List(traitlets.Unicode()).tag(sync=True)  # what was typed, and its meaning
    asked = traitlets.Unicode().tag(sync=True)  # when this changes, the field is emptied

    def __init__(
        self, press: Callable[[str, str], None], read: Callable[[str], str] = str, **state: Any
    ) -> None:
        super().__init__(**state)
        self.handlers = {"press": self._pressed, "typed": self._typed}
        self._press, self._read = press, read

    def _typed(self, value: str) -> None:
        if self.unit is not None and len(value) <= LONGEST:
            self.reading = [value, self._read(value)]

    def tell(self, verdict: str, mood: str = "") -> None:
        self.verdict, self.mood = verdict, mood

    def _pressed(self, button: str, value: str) -> None:
        if button in self.buttons or (button == "" and value in self.choices and not self.locked):
            self._press(button, value)


class Task(WithSnapshot, VBox):  # type: ignore[misc]
    """A box that is headed by its kind."""

    kind: str

    def __init__(self, children: Sequence[DOMWidget]) -> None:
        super().__init__(list(children))
        self.add_class("cl").add_class("cl-task").add_class(f"cl-task-{self.kind}")
