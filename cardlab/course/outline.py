"""What the lessons in a folder ask today, and how far someone has got with that.

A question's words may be computed, so only a kernel knows them. It notes them under a digest of
the cell's code, and the notebook's file then says which cells there are, and in what order.
Until a cell has been run, its code still gives each question's `id`.
"""

import ast
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from inspect import cleandoc
from pathlib import Path
from typing import NamedTuple

from cardlab.course.lessons import NEWER, PAGES, Cell, Lesson, cells_of
from cardlab.course.paths import course_in
from cardlab.course.work import DONE, Answers
from cardlab.storage.records import CellQuestions, Question
from cardlab.storage.store import open_store

_KINDS = {"Prediction": "prediction", "Challenge": "challenge", "Coding": "coding"}
_KINDS |= dict.fromkeys(("Choice", "Estimation", "Varied"), "exercise")
_ASKS = re.compile(rf"^[^#\n]*\b({'|'.join(_KINDS)})\(", re.M)


class Outline(NamedTuple):
    name: str
    title: str
    questions: list[Question]
    file: str

    @property
    def is_known(self) -> bool:
        """Whether any of its questions has an id yet. Until then, no answer can be matched."""
        return any(question.id for question in self.questions)

    def states(self, answers: Answers) -> list[str]:
        return [answers[x.id].state if x.id in answers else "" for x in self.questions]

    def done(self, answers: Answers) -> int:
        return sum(state in DONE for state in self.states(answers))

    def is_finished(self, answers: Answers) -> bool:
        return self.done(answers) == len(self.questions)


def digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]


def words_of(question: str) -> str:
    """On one line, and without the exercise's number."""
    return re.sub(r"^\*\*\d+\.\*\*\s*", "", " ".join(cleandoc(question).split()))


def note_questions(lesson: str, code: str, questions: list[Question]) -> bool:
    """Returns whether that is news."""
    key, asked = f"{lesson}/{digest(code.strip())}", CellQuestions(list(questions))
    if is_news := open_store().under(CellQuestions, lesson).get(key) != asked:
        open_store().put(key, asked)
    return is_news


def outlines(folder: Path, *, web: bool = True) -> list[Outline]:
    """The course's lessons that ask something, in order. The web leaves out what is `lab-only`."""
    noted, found = open_store().all(CellQuestions), []
    for lesson in _notebooks(folder):
        cells = [x for x in cells_of(folder / lesson.file) if not (web and "lab-only" in x.tags)]
        if questions := list(_questions(lesson.name, cells, noted)):
            found.append(Outline(lesson.name, lesson.title, questions, lesson.file))
    return found


def _notebooks(folder: Path) -> list[Lesson]:
    """Unless the teacher has chosen the course, even a notebook with no title counts."""
    course = course_in(folder)
    listed = {lesson.file for lesson in course.lessons}
    others = [] if course.is_chosen else sorted(folder.glob("*.ipynb"))
    return course.lessons + [
        Lesson(path.stem, path.name, path.stem, "")
        for path in others
        if not (path.name in listed or path.stem in PAGES or path.name.endswith(NEWER))
    ]


def _questions(
    lesson: str, cells: list[Cell], noted: dict[str, CellQuestions]
) -> Iterator[Question]:
    for cell in cells:
        if known := noted.get(f"{lesson}/{digest(cell.source.strip())}"):
            yield from known.questions
        elif cell.is_code:
            yield from written_in(cell.source)


@lru_cache(4096)
def written_in(code: str) -> list[Question]:
    """A cell's questions, as far as its code tells without being run."""
    if not (names := _ASKS.findall(code)):
        return []
    try:
        calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    except (SyntaxError, ValueError):  # it may use IPython's magics
        return [Question("", _KINDS[name], "", [], "") for name in names]
    return [
        _written(_KINDS[name], call)
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset))
        if (name := ast.unparse(call.func).rpartition(".")[2]) in _KINDS
    ]


def _written(kind: str, call: ast.Call) -> Question:
    given = dict(zip(("question", "choices"), call.args, strict=False))
    given |= {each.arg: each.value for each in call.keywords if each.arg}
    if not isinstance(given.get("id"), ast.Constant):
        return Question("", kind, "", [], "")
    name, text, unit = (_text(given.get(key)) for key in ("id", "question", "unit"))
    choices = getattr(given.get("choices"), "keys", getattr(given.get("choices"), "elts", []))
    return Question(name, kind, words_of(text), list(map(_text, choices)), unit)


def _text(node: ast.expr | None) -> str:
    """With dots for whatever is computed."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(map(_text, parts))
    return "…" if node else ""
