"""The lesson that this kernel is running: which file it is, and whose work goes with it."""

import os
import re
from functools import cache
from inspect import cleandoc
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from IPython.core.getipython import get_ipython

from cardlab.course import work
from cardlab.course.outline import cells_of, digest, note_questions
from cardlab.storage.records import Answer, Question, Try
from cardlab.storage.store import current_user
from cardlab.widgets.snapshot import in_a_handout, on_the_web

_NUMBER = re.compile(r"^\*\*\d+\.\*\*\s*")


def notebook_file() -> Path | None:
    """None in a script or a handout, where there is nobody whose work could be kept."""
    if in_a_handout() or not hasattr(get_ipython(), "kernel"):
        return None
    if on_the_web():
        return Path(Path(unquote(urlsplit(os.environ["VOILA_REQUEST_URL"]).path)).name).resolve()
    name = os.environ.get("JPY_SESSION_NAME", "")
    return Path(name).resolve() if name.endswith(".ipynb") else None


def _request() -> Any:
    shell: Any = get_ipython()
    return shell.get_parent()


def running_cell() -> tuple[str, str]:
    """Its id, which stays the same when JupyterLab runs it again, and its code."""
    request = _request()
    cell = request.get("metadata", {}).get("cellId") or request["header"]["msg_id"]
    return cell, request["content"].get("code", "")


class Page:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._cells: dict[str, tuple[object, list[Question]]] = {}  # as each was last run

    def ask(self, question: Question) -> Question:
        """Put a question in the outline. The one returned is told apart from any twin."""
        (cell, code), run = running_cell(), _request()["header"]["msg_id"]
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


@cache
def _page(file: Path) -> Page:
    return Page(file)


class Kept:
    """One question's answer. `identity` is whatever, besides its words, makes it that question."""

    def __init__(
        self, kind: str, text: str, identity: object, choices: list[str], unit: str
    ) -> None:
        text = _NUMBER.sub("", " ".join(cleandoc(text).split()))
        name = digest(kind, text, identity, sorted(choices), unit)
        self.question = Question(name, kind, text, choices, unit)
        self.answer = Answer(text)
        self._file = notebook_file()

    def open(self) -> None:
        if self._file:
            self.question = _page(self._file).ask(self.question)
            self.answer = work.answers(current_user(), self._file.stem).get(
                self.question.id, self.answer
            )

    def note(self, step: work.Step) -> None:
        if self._file:
            self.answer = work.note(current_user(), self._file.stem, self.question, step)
        else:
            self.answer = work.with_step(self.answer, step)

    @property
    def last_try(self) -> Try | None:
        return self.answer.tries[-1] if self.answer.tries else None
