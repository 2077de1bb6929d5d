"""The lesson that this kernel is running: which file it is, and whose work goes with it."""

import platform
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from cardlab.core.errors import CardlabError, quote
from cardlab.course import work
from cardlab.course.lessons import NAME, cells_of, id_of
from cardlab.course.outline import digest, note_questions, words_of, written_in
from cardlab.course.variants import Drawn
from cardlab.render import html
from cardlab.storage.records import Answer, Question, Try
from cardlab.storage.store import current_user, data_folder, open_store
from cardlab.widgets import kernel


class Page:
    def __init__(self, file: Path) -> None:
        self.file, self.lesson = file, id_of(file)
        self._cells: dict[str, tuple[object, list[Question]]] = {}  # as each was last run

        self._guesses: dict[str, Kept] = {}  # by their cells

    def ask(self, question: Question, name: str) -> Question:
        """Put a question in the outline, under `name` or else under its digest."""
        cell, run, code = kernel.running_cell()
        if self._cells.get(cell, (None,))[0] != run:
            self._cells[cell] = run, []
        earlier = list(self._cells)[: list(self._cells).index(cell) + 1]
        twins = sum(q.id[:16] == question.id for each in earlier for q in self._cells[each][1])
        unnamed = question.id + self._setting(question.text, twins)
        if name:
            self._check_unique(name, self._cells[cell][1])
        self._cells[cell][1].append(question := question._replace(id=name or unnamed))
        if (
            code
            and note_questions(self.lesson, code, self._cells[cell][1])
            and question.id != unnamed
        ):
            work.refile(self.lesson, unnamed, name)
        return question

    def _check_unique(self, name: str, in_this_cell: list[Question]) -> None:
        written = [
            x for cell in cells_of(self.file) if cell.is_code for x in written_in(cell.source)
        ]
        if [x.id for x in written].count(name) > 1 or name in (x.id for x in in_this_cell):
            raise CardlabError(f"Two questions in this lesson have the id {quote(name)}.")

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
    """One question's answer. With no `name`, it is known by its words and its `identity`."""

    def __init__(
        self, kind: str, text: str, identity: object, choices: list[str], unit: str, name: str = ""
    ) -> None:
        if not isinstance(name, str) or (name and not NAME.fullmatch(name)):
            raise CardlabError(f"An id is text of letters, digits, - and _, unlike {quote(name)}.")
        text, self._name = words_of(text), name
        unnamed = digest(kind, text, identity, sorted(choices), unit)
        self.question = Question(unnamed, kind, text, choices, unit)
        self.answer = Answer(text)
        self._file = kernel.notebook_file()
        self.waiting: list[Callable[[], object]] = []  # what is shown once a prediction is made

    def open(self) -> None:
        if self._file:
            self.question = _page(self._file).ask(self.question, self._name)
            kept = work.answers(current_user(), _page(self._file).lesson)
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
            self.answer = work.note(current_user(), _page(self._file).lesson, self.question, step)
        else:
            self.answer = work.with_step(self.answer, step)

    @property
    def last_try(self) -> Try | None:
        return self.answer.tries[-1] if self.answer.tries else None


class KeptVariants(Kept):
    """The answers to variants, of a lesson's own question or else of a practice `topic`."""

    def __init__(self, text: str = "", name: str = "", *, topic: str = "") -> None:
        super().__init__("exercise", text, None, [], "", name)
        self._topic, self._variant = topic, self.question
        self.answers: work.Answers = {}
        self.is_done = False  # a lesson's own question, by any variant
        # In JupyterLab everybody is the user "local".
        is_local = current_user() == "local"
        person = f"{platform.node()} {data_folder()}" if is_local else current_user()
        self.person = f"{person} {topic}"

    @property
    def _lesson(self) -> str:
        return self._topic or (_page(self._file).lesson if self._file else "")

    def open(self) -> None:
        if not self._topic:
            super().open()
        self._load()

    def _load(self) -> None:
        if self._file:
            kept = work.answers(current_user(), self._lesson).items()
            self.is_done = any(x == self._name and y.state in work.DONE for x, y in kept)
            self.answers = {x: y for x, y in kept if self._topic or x.startswith(f"{self._name}/")}

    def begin(self, drawn: Drawn) -> None:
        if self._file:
            work.begin(current_user(), self._lesson, _asked(drawn))
        self._load()

    def turn_to(self, drawn: Drawn) -> None:
        self._variant = _asked(drawn)
        self.answer = self.answers.get(drawn.key, Answer(self._variant.text))

    def note(self, step: work.Step) -> None:
        if self._file:
            with open_store().transaction():
                if not self._topic:
                    work.note(current_user(), self._lesson, self.question, step)
                answer = work.note(current_user(), self._lesson, self._variant, step)
        else:
            answer = work.with_step(self.answer, step)
        self.answer = self.answers[self._variant.id] = answer
        self._load()

    def count(self, state: str) -> int:
        return sum(answer.state == state for answer in self.answers.values())


def _asked(drawn: Drawn) -> Question:
    return Question(drawn.key, "exercise", words_of(drawn.variant.question), [], drawn.variant.unit)
