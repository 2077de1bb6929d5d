"""What every question is made of: a box, its words, a form, and a record that is kept."""

from collections.abc import Sequence
from inspect import cleandoc
from typing import Any

from ipywidgets import DOMWidget

from cardlab.core.errors import CardlabError
from cardlab.course.numbers import Ambiguous, amount, read_number, whole_in
from cardlab.course.work import Step
from cardlab.render import html
from cardlab.widgets.forms.form import Form, Task
from cardlab.widgets.forms.prose import Shown, as_html
from cardlab.widgets.questions.page import Kept

_ON_PAPER = """<p class="cl-asked"><b>{{ asked.heading }}</b></p>{{ question|safe -}}
<ul style="list-style: none; padding: 0">
{%- for choice in asked.form.choices %}<li>☐ {{ choice }}</li>{% endfor -%}
</ul>{% if blank %}<p>{{ blank }}</p>{% endif %}"""


class Asking(Task):
    """The form only ever shows the record, so it says nothing that has not been kept."""

    heading = "Exercise"
    plain = False  # whether working is refused

    def __init__(
        self,
        question: str,
        identity: object,
        above: Sequence[DOMWidget] = (),
        below: Sequence[DOMWidget] = (),
        id: str = "",
        kept: Kept | None = None,
        **form: Any,
    ) -> None:
        self.question, self.words = question, Shown(question)
        self.form = Form(self._press, self._reading, **form)
        self._readings: dict[str, float] = {}
        unit = self.form.unit or ""
        self._kept = kept or Kept(self.kind, question, identity, self.form.choices, unit, id)
        super().__init__([self.words, *above, self.form, *below])
        self.form.attempt(self._open)
        self._show()

    @property
    def near(self) -> float:
        """The size of the answer, if there is a right one."""
        return 0

    def _open(self) -> None:
        self._kept.open()

    def snapshot(self) -> str:
        unit = self.form.unit
        blank = "" if unit is None else amount(0, unit).replace("0", "…" * 8, 1)
        return html.from_text(_ON_PAPER, asked=self, question=as_html(self.question), blank=blank)

    def _press(self, button: str, value: str) -> None:
        raise NotImplementedError

    def _show(self) -> None:
        raise NotImplementedError

    def _note(self, step: Step) -> None:
        self._kept.note(step)
        if self.form.unit is not None:
            self.form.choices = []
        self._show()

    def _read(self, typed: str) -> float:
        unit = self.form.unit or ""
        whole = whole_in(self.question) if unit else 1 if 0 < self.near < 1 else None
        return read_number(typed, unit, None if unit == "$" else whole, self.near, plain=self.plain)

    def _reading(self, typed: str) -> str:
        try:
            return f"Read as {amount(self._read(typed), self.form.unit or '')}"
        except Ambiguous as doubt:
            return f"Read as {' or '.join(doubt.readings)}"
        except CardlabError as refusal:
            return str(refusal) if typed.strip() else ""

    def _number(self, button: str, typed: str) -> float | None:
        """The number typed or picked. None if the reader has had to be asked which they meant."""
        if not button:
            return self._readings[typed]
        self.form.choices, self.form.reading = [], []
        try:
            return self._read(typed)
        except Ambiguous as doubt:
            self._readings, self.form.choices = doubt.readings, list(doubt.readings)
            self.form.chosen = ""
            self.form.tell(str(doubt))
            return None


class Exercise(Asking):
    """A question that gives a hint, and then a worked answer."""

    kind = "exercise"
    offers_hint = True  # unasked, after a wrong try

    def __init__(
        self,
        question: str,
        identity: object,
        hint: str,
        explanation: str,
        *middle: DOMWidget,
        **form: Any,
    ) -> None:
        if not (hint.strip() and explanation.strip()):
            raise CardlabError("An exercise needs both a hint and an explanation.")
        self.hint, self.explanation = cleandoc(hint), cleandoc(explanation)
        self.solved = False
        self._own = form.pop("buttons", [])
        self.help = Shown()
        super().__init__(question, identity, middle, [self.help], **form)

    def _judge(self, button: str, value: str) -> None:
        """Hears a choice, or a click on one of the exercise's own buttons."""

    def _solution(self) -> str:
        raise NotImplementedError

    def _press(self, button: str, value: str) -> None:
        if button in ("Hint", "Show the answer"):
            self._kept.note("hint" if button == "Hint" else "shown")
            self._show_help()
        else:
            self._judge(button, value)

    def _show(self) -> None:
        last = self._kept.last_try
        self.solved = bool(last and last.right)
        if last:
            self.form.chosen = last.typed
            self.form.tell(last.verdict, "good" if self.solved else "bad")
        self._show_help()

    def _show_help(self) -> None:
        state, took_hint = self._kept.answer.state, self._kept.answer.hint
        if not state or (state == "stuck" and not (self.offers_hint or took_hint)):
            text, buttons = "", ["Hint"]
        elif state == "stuck":
            text, buttons = f"**Hint.** {self.hint}", ["Show the answer"]
        else:
            text, buttons = f"{self._solution()}\n\n{self.explanation}", []
        self.help.show(text)
        self.form.buttons = [*self._own, *buttons]
