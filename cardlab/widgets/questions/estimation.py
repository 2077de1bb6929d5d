"""An exercise whose answer is a number."""

from collections.abc import Mapping
from typing import SupportsFloat

from cardlab.core.errors import CardlabError
from cardlab.course.numbers import amount, read_number
from cardlab.storage.records import Try
from cardlab.widgets.questions.exercise import Exercise


class NumberExercise(Exercise):
    answer: float
    within: float
    slips: Mapping[str, SupportsFloat]

    @property
    def near(self) -> float:
        return self.answer

    def _judge(self, button: str, value: str) -> None:
        if (number := self._number(button, value)) is None:
            return
        unit = self.form.unit or ""
        read, right = amount(number, unit), self._is_near(number, self.answer)
        if not right:
            slips = (told for told, slip in self.slips.items() if self._is_near(number, slip))
            verdict = f"{read} is too {'low' if number < self.answer else 'high'}."
            verdict = f"{verdict} {next(slips, '')}".strip()
        elif read != amount(self.answer, unit):
            verdict = f"Right: {read} is close enough."
        else:
            as_typed = value.strip() in (read, amount(number, ""))
            verdict = "Right." if as_typed else f"Right. That is {read}."
        self._note(Try(value, read, verdict, right))

    def _solution(self) -> str:
        return f"**Answer: {amount(self.answer, self.form.unit or '')}**"

    def _margin(self, target: SupportsFloat) -> float:
        return self.within

    def _is_near(self, number: float, target: SupportsFloat) -> bool:
        return abs(number - float(target)) <= self._margin(target) + 1e-9


class Estimation(NumberExercise):
    """A number of `unit`, right if it is `within` so much of `answer`. For 12%, answer is 12.

    `slips` has the results of usual mistakes, each under what to tell its maker. `plain` refuses
    working, where that would only restate the question.
    """

    def __init__(
        self,
        question: str,
        *,
        answer: float,
        within: float = 0,
        unit: str = "",
        hint: str,
        explanation: str,
        slips: Mapping[str, SupportsFloat] | None = None,
        plain: bool = False,
        id: str = "",
    ) -> None:
        self.answer, self.within, self.unit = float(answer), float(within), unit
        self.slips, self.plain = slips or {}, plain
        bare = amount(self.answer, "")
        if not self._is_near(read_number(bare, ""), self.answer):
            raise CardlabError(f"Nobody would type {answer!r} exactly. Allow for that in `within`.")
        if unit == "%" and self._is_near(0, self.answer) and self._is_near(100, self.answer):
            raise CardlabError(f"Every percentage is within {within} of {answer}.")
        super().__init__(question, bare, hint, explanation, id=id, unit=unit, buttons=["Check"])
