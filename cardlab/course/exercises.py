"""What a lesson is written with. See docs/writing-a-lesson.md.

An exercise tries its own solution and a wrong answer as it is made, so a lesson that runs has
exercises that can be solved and can be failed.
"""

import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from html import escape
from re import fullmatch
from textwrap import dedent
from typing import Any

from IPython.display import HTML
from ipywidgets import VBox

from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.course.challenge import Challenge
from cardlab.widgets.forms.form import Exercise, Form, frame
from cardlab.widgets.forms.long_run import LongRun
from cardlab.widgets.forms.prose import Shown, say

__all__ = ["Challenge", "Choice", "Coding", "Estimation", "LongRun", "Prediction", "say"]


class Prediction(VBox):  # type: ignore[misc]
    """Asks for a guess, among `choices` or else as a number of `unit`. No guess is marked wrong."""

    def __init__(self, question: str, choices: Sequence[str] = (), *, unit: str = "") -> None:
        self.said: str | float | None = None
        self._waiting: list[tuple[Shown, tuple[object, ...]]] = []
        self.form = Form(
            self._press,
            choices=list(choices),
            unit=None if choices else unit,
            buttons=["Just show me"] if choices else ["Predict", "Just show me"],
            predicted=False,
        )
        super().__init__([Shown(question), self.form])
        frame(self, "prediction")

    def reveal(self, *things: object) -> Shown:
        """A widget that is empty until the guess is made, and then shows text, charts or cards."""
        place = Shown()
        if self.form.predicted:
            place.show(*things)
        else:
            self._waiting.append((place, things))
        return place

    def _press(self, button: str, value: str) -> None:
        form = self.form
        if button == "Predict":
            self.said = read_number(value, form.unit or "")
            form.tell(f"You said {_amount(self.said, form.unit or '')}.")
        elif button == "":
            self.said = form.chosen = value
            form.tell("Your prediction is in.")
        form.buttons, form.locked, form.predicted = [], True, True
        for place, things in self._waiting:
            place.show(*things)


class Choice(Exercise):
    """One right answer among `choices`, which may map each to what its chooser should be told."""

    def __init__(
        self,
        question: str,
        choices: Sequence[str] | Mapping[str, str],
        *,
        answer: str,
        hint: str,
        explanation: str,
    ) -> None:
        if answer not in choices:
            raise unknown("choice", answer, choices)
        if len(set(choices)) < max(2, len(choices)):
            raise CardlabError("Give two or more choices, all different.")
        self.answer = answer
        self._remarks = choices if isinstance(choices, Mapping) else {}
        super().__init__(question, hint, explanation, choices=list(choices))

    def _judge(self, answer: str) -> None:
        self.form.chosen = answer
        remark = self._remarks.get(answer, "")
        if answer == self.answer:
            self._right(f"Right. {remark}".strip())
        else:
            self._wrong(f"Not that one. {remark}".strip())

    def _solution(self) -> str:
        return f"**Answer: {self.answer}**"


class Estimation(Exercise):
    """A number of `unit`, right if it is `within` so much of `answer`. For 12%, answer is 12."""

    def __init__(
        self,
        question: str,
        *,
        answer: float,
        within: float = 0,
        unit: str = "",
        hint: str,
        explanation: str,
    ) -> None:
        self.answer, self.within, self.unit = float(answer), float(within), unit
        if not self._accepts(read_number(_amount(self.answer, ""), "")):
            raise CardlabError(f"Nobody would type {answer!r} exactly. Allow for that in `within`.")
        if unit == "%" and self._accepts(0) and self._accepts(100):
            raise CardlabError(f"Every percentage is within {within} of {answer}.")
        super().__init__(question, hint, explanation, unit=unit, buttons=["Check"])

    def _judge(self, answer: str) -> None:
        number = read_number(answer, self.unit)
        if self._accepts(number):
            self._right("Close enough." if self.within and number != self.answer else "Right.")
        else:
            side = "low" if number < self.answer else "high"
            self._wrong(f"{_amount(number, self.unit)} is too {side}.")

    def _solution(self) -> str:
        return f"**Answer: {_amount(self.answer, self.unit)}**"

    def _accepts(self, number: float) -> bool:
        return abs(number - self.answer) <= self.within + 1e-9


class Coding(Exercise):
    """The reader writes a function, or works out a value, and passes it to `check`.

    `test(answer)` asserts what must hold, with messages for the reader. It must accept `solution`,
    whose source is the worked answer, and turn down `wrong`, a plausible mistake.
    """

    kind = "coding"

    def __init__(
        self,
        question: str,
        *,
        test: Callable[[Any], object],
        solution: Any,
        wrong: Any,
        hint: str,
        explanation: str,
    ) -> None:
        self._test, self.solution = test, solution
        if fault := self._fault(solution):
            raise CardlabError(f"The exercise's test turns down its own solution: {fault}")
        if not self._fault(wrong):
            raise CardlabError("The exercise's test accepts the wrong answer.")
        super().__init__(question, hint, explanation)

    def check(self, answer: Any) -> HTML:
        """Say whether an answer is right. It never raises, so an unsolved lesson still runs."""
        fault = self._fault(answer)
        if fault:
            self.solved = False
            self.form.tell("")
        else:
            self._right("Solved.")
        mood, words = ("bad", f"Not yet. {fault}") if fault else ("good", "Right.")
        verdict = f'<p class="cl cl-outcome" data-mood="{mood}">{escape(words)}</p>'
        return HTML(verdict)  # type: ignore[no-untyped-call]

    def _solution(self) -> str:
        solution = self.solution
        source = dedent(inspect.getsource(solution)) if callable(solution) else repr(solution)
        return f"```python\n{source.strip()}\n```"

    def _fault(self, answer: Any) -> str:
        if answer is ...:
            return "Put your answer in place of the three dots."
        try:
            passed = self._test(answer)
        except AssertionError as error:
            return str(error) or "That is not the answer."
        except Exception as error:
            name = getattr(answer, "__name__", None)
            theirs = [at for at in traceback.extract_tb(error.__traceback__) if at.name == name]
            where = f", at {theirs[-1].line}" if theirs else ""
            return f"{type(error).__name__}{where}: {error}"
        return "" if passed is None or passed else "That is not the answer."


def read_number(text: str, unit: str) -> float:
    """A number as someone types it: 1,200 or 12.5% or 12,5 or $14 or 1/8."""
    typed = "".join(text.lower().replace(unit.lower(), "").split()).replace("−", "-")
    if fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", typed):
        typed = typed.replace(",", "")
    typed = typed.replace(",", ".")
    if fullmatch(r"[-+]?(\d{1,30}\.?\d{0,30}|\.\d{1,30}|\d{1,30}/0*[1-9]\d{0,30})", typed):
        return float(Fraction(typed) * (100 if "/" in typed and unit == "%" else 1))
    raise CardlabError(f"{quote(text)} is not a number." if typed else "Type a number first.")


def _amount(number: float, unit: str) -> str:
    digits = f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"
    digits = f"{number:.10f}".rstrip("0") if "e" in digits else digits
    return {"$": f"${digits}", "%": f"{digits}%"}.get(unit, f"{digits} {unit}".strip())
