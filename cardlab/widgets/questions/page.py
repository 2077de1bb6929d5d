"""The lesson that this kernel is running: which file it is, and whose work goes with it."""

import re
from collections.abc import Callable
from functools import cache, partial
from inspect import cleandoc
from pathlib import Path
from typing import Any

from cardlab.course import work
from cardlab.course.lessons import cells_of
from cardlab.course.outline import digest, note_questions
from cardlab.render import html
from cardlab.storage.records import Answer, Question, Try
from cardlab.storage.store import current_user
from cardlab.widgets import kernel

_NUMBER = re.compile(r"^\*\*\d+\.\*\*\s*")


class Page:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._cells: dict[str, tuple[object, list[Question]]] = {}  # as each was last run

        self._guesses: dict[str, Kept] = {}  # by their cells

    def ask(self, question: Question) -> Question:
        """Put a question in the outline. The one returned is told apart from any twin."""
        cell, run, code = kernel.running_cell()
        if self._cells.get(cell, (None,))[0] != run:
            self._cells[cell] = run, []
        earlier = list(self._cells)[: list(self._cells).index(cell) + 1]
        twins = sum(q.id[:16] == question.id for each in earlier for q in self._cells[each][1])
        question = question._replace(id=question.id + self._setting(question.text, twins))
        self._cells[cell][1].append(question)
        if code:
            note_questions(self.file.stem, code, self._cells[cell][1])
        return question

    def _setting(self, text: str, twins_before: int) -> str:
        """Questions in the very same words differ by the prose that leads up to each."""
        prose, settings = "", []
        for cell in cells_of(self.file):
            if not cell.is_code:
                prose = cell.source
            elif f'"{text}"' in cell.source or f"'{text}'" in cell.source:
                settings.append(digest(prose, cell.source))
        if len(set(settings)) == len(settings) > max(1, twins_before):
            return settings[twins_before]
        return f"-{twins_before}" if twins_before else ""

    def hold_back_for(self, guess: "Kept") -> None:
        """Make what the later cells tagged `reveal` show wait for this prediction."""
        if not self._guesses:
            kernel.divert_outputs(self._gate_of)
        self._guesses[kernel.running_cell()[0]] = guess

    def _gate_of(self, cell_id: str) -> Callable[[list[Any]], None] | None:
        guess = None
        for cell in cells_of(self.file):
            if cell.id == cell_id and "reveal" in cell.tags and guess and not guess.answer.state:
                return guess.show_when_answered
            guess = self._guesses.get(cell.id, guess)
        return None


_page = cache(Page)


class Kept:
    """One question's answer. `identity` is whatever, besides its words, makes it that question."""

    def __init__(
        self, kind: str, text: str, identity: object, choices: list[str], unit: str
    ) -> None:
        text = _NUMBER.sub("", " ".join(cleandoc(text).split()))
        name = digest(kind, text, identity, sorted(choices), unit)
        self.question = Question(name, kind, text, choices, unit)
        self.answer = Answer(text)
        self._file = kernel.notebook_file()
        self.waiting: list[Callable[[], object]] = []  # what is shown once a prediction is made

    def open(self) -> None:
        if self._file:
            self.question = _page(self._file).ask(self.question)
            kept = work.answers(current_user(), self._file.stem)
            self.answer = kept.get(self.question.id, self.answer)

    def hold_back_cells(self) -> None:
        """On the web the page does this itself, and for prose too."""
        if self._file and not kernel.on_the_web():
            _page(self._file).hold_back_for(self)

    def show_when_answered(self, outputs: list[Any]) -> None:
        for number, output in enumerate(outputs):
            words = "" if number else "This appears once you have made the prediction above."
            shown = html.from_text("<em>{{ words }}</em>", words=words)
            place = kernel.show_raw({"text/html": shown, "text/plain": words}, display_id=True)
            how = {"raw": True, "metadata": output.metadata}
            self.waiting.append(partial(place.update, output.data, **how))

    def note(self, step: work.Step) -> None:
        if self._file:
            self.answer = work.note(current_user(), self._file.stem, self.question, step)
        else:
            self.answer = work.with_step(self.answer, step)

    @property
    def last_try(self) -> Try | None:
        return self.answer.tries[-1] if self.answer.tries else None
