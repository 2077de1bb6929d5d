"""What every exercise is made of: a box, a question, a form, a hint and a worked answer."""

from collections.abc import Callable
from inspect import cleandoc
from typing import Any

import traitlets
from ipywidgets import DOMWidget, VBox

from cardlab.core.errors import CardlabError
from cardlab.play.messages import Message, field
from cardlab.widgets.base import SCRIPTS, Widget, static
from cardlab.widgets.forms.prose import Shown


class Form(Widget):
    """Choices or a field, a verdict and buttons. `press(button, value)` hears each click."""

    _esm = static(*SCRIPTS, "forms/form.js")
    _css = static("theme.css", "forms/form.css")

    choices = traitlets.List(traitlets.Unicode()).tag(sync=True)
    unit = traitlets.Unicode(None, allow_none=True).tag(sync=True)  # None: no field
    buttons = traitlets.List(traitlets.Unicode()).tag(sync=True)
    verdict = traitlets.Unicode().tag(sync=True)
    mood = traitlets.Unicode().tag(sync=True)  # "", "good" or "bad"
    chosen = traitlets.Unicode().tag(sync=True)
    locked = traitlets.Bool().tag(sync=True)
    predicted = traitlets.Bool(None, allow_none=True).tag(sync=True)  # None: not a prediction
    progress = traitlets.Float(None, allow_none=True).tag(sync=True)

    def __init__(self, press: Callable[[str, str], None], **state: Any) -> None:
        super().__init__(**state)
        self._press = press

    def tell(self, verdict: str, mood: str = "") -> None:
        self.verdict, self.mood = verdict, mood

    def _on_press(self, message: Message) -> None:
        button, value = field(message, "button", str), field(message, "value", str)
        if button in self.buttons or (button == "" and value in self.choices and not self.locked):
            self._press(button, value)


class Exercise(VBox):  # type: ignore[misc]
    """A question that gives a hint, and then a worked answer."""

    kind = "exercise"

    def __init__(
        self, question: str, hint: str, explanation: str, *middle: DOMWidget, **form: Any
    ) -> None:
        if not (hint.strip() and explanation.strip()):
            raise CardlabError("An exercise needs both a hint and an explanation.")
        self.hint, self.explanation = cleandoc(hint), cleandoc(explanation)
        self.solved = False
        self._own = form.pop("buttons", [])
        self.form = Form(self._press, buttons=[*self._own, "Hint"], **form)
        self.help = Shown()
        super().__init__([Shown(question), *middle, self.form, self.help])
        frame(self, self.kind)

    def _judge(self, answer: str) -> None:
        """Hears a choice, or a click on one of the exercise's own buttons."""

    def _solution(self) -> str:
        raise NotImplementedError

    def _press(self, button: str, value: str) -> None:
        if button == "Hint":
            self._help(f"**Hint.** {self.hint}", "Show the answer")
        elif button == "Show the answer":
            self._show_answer()
        else:
            self._judge(value)

    def _show_answer(self) -> None:
        self._help(f"{self._solution()}\n\n{self.explanation}")

    def _help(self, text: str, *buttons: str) -> None:
        self.help.show(text)
        self.form.buttons = [*self._own, *buttons]

    def _right(self, verdict: str) -> None:
        self.solved = True
        self.form.tell(verdict, "good")
        self._show_answer()

    def _wrong(self, verdict: str) -> None:
        self.solved = False
        self.form.tell(verdict, "bad")
        if "Hint" in self.form.buttons:
            self._press("Hint", "")


def frame(box: VBox, kind: str) -> None:
    box.add_class("cl").add_class("cl-task").add_class(f"cl-task-{kind}")
