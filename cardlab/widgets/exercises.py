"""What a lesson is written with. See docs/writing-a-lesson.md.

An exercise tries its own solution and a wrong answer as it is made, so a lesson that runs has
exercises that can be solved and can be failed.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from IPython.display import display

from cardlab.core.errors import CardlabError, unknown
from cardlab.course.numbers import amount, whole_in
from cardlab.course.variants import Variant
from cardlab.storage.records import Try
from cardlab.widgets.forms.long_run import LongRun
from cardlab.widgets.forms.prose import Shown, say
from cardlab.widgets.kernel import in_a_handout
from cardlab.widgets.questions.challenge import Challenge
from cardlab.widgets.questions.coding import Coding
from cardlab.widgets.questions.estimation import Estimation
from cardlab.widgets.questions.exercise import Asking, Exercise
from cardlab.widgets.questions.handout import prepare_handout
from cardlab.widgets.questions.practice import Practice, Varied

__all__ = ["Practice", "Variant", "Varied"]
__all__ += ["Challenge", "Choice", "Coding", "Estimation", "LongRun", "Prediction", "say"]

if in_a_handout():
    prepare_handout()


class Prediction(Asking):
    """Asks for a guess, among `choices` or else as a number of `unit`. No guess is marked wrong."""

    kind, heading = "prediction", "Predict, before you read on"

    def __init__(
        self, question: str, choices: Sequence[str] = (), *, unit: str = "", id: str = ""
    ) -> None:
        self.said: str | float | None = None
        self.is_made = False
        super().__init__(
            question,
            None,
            id=id,
            choices=list(choices),
            unit=None if choices else unit,
            buttons=["Just show me"] if choices else ["Predict", "Just show me"],
            predicted=False,
        )
        self._kept.hold_back_cells()

    def reveal(self, *things: object) -> Shown:
        """A widget that is empty until the guess is made, and then shows text, charts or cards."""
        place = Shown()
        self.when_made(lambda: place.show(*things))
        if in_a_handout():
            for thing in things:
                say(thing) if isinstance(thing, str) else display(thing)  # type: ignore[no-untyped-call]
        return place

    def when_made(self, act: Callable[[], object]) -> None:
        if self.is_made:
            act()
        else:
            self._kept.waiting.append(act)

    def _press(self, button: str, value: str) -> None:
        unit = self.form.unit
        if button == "Just show me":
            self._note("shown")
        elif unit is None:
            self._note(Try(value, value, "Your prediction is in.", said=value))
        elif (number := self._number(button, value)) is not None:
            read, whole = amount(number, unit), whole_in(self.question)
            if whole and unit not in ("", "$", "%") and not 0 <= number <= whole:
                raise CardlabError(f"That is {read}. Give a number from 0 to {whole:,}.")
            self._note(Try(value, read, f"You said {read}.", said=number))

    def _show(self) -> None:
        if not self._kept.answer.state:
            return
        form, last = self.form, self._kept.last_try or Try("", "")
        self.said, self.is_made = last.said, True
        form.chosen = last.typed if form.unit is None or last.said is None else _bare(self.said)
        form.tell(last.verdict)
        form.buttons, form.locked, form.predicted = [], True, True
        while self._kept.waiting:
            self._kept.waiting.pop(0)()


def _bare(number: Any) -> str:
    return amount(number, "")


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
        id: str = "",
    ) -> None:
        if answer not in choices:
            raise unknown("choice", answer, choices)
        if len(set(choices)) < max(2, len(choices)):
            raise CardlabError("Give two or more choices, all different.")
        self.answer = answer
        self._remarks = choices if isinstance(choices, Mapping) else {}
        super().__init__(question, answer, hint, explanation, id=id, choices=list(choices))

    def _judge(self, button: str, value: str) -> None:
        right = value == self.answer
        verdict = f"{'Right.' if right else 'Not that one.'} {self._remarks.get(value, '')}"
        self._note(Try(value, value, verdict.strip(), right))

    def _solution(self) -> str:
        return f"**Answer: {self.answer}**"
