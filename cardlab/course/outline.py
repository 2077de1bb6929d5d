"""What the lessons in a folder ask today, and how far someone has got with that.

A question's words may be computed, so only a kernel knows them. It notes them under a digest of
the cell's code, and the notebook's file then says which cells there are, and in what order.
"""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from cardlab.course.lessons import Cell, cells_of, lessons_in
from cardlab.course.work import DONE, Answers
from cardlab.storage.records import CellQuestions, Question
from cardlab.storage.store import open_store

_ASKS = re.compile(r"^[^#\n]*\b(Prediction|Choice|Estimation|Challenge|Coding)\(", re.M)


class Outline(NamedTuple):
    name: str
    title: str
    questions: list[Question]

    @property
    def is_known(self) -> bool:
        """Whether any of it has been run here. Until then, no answer can be matched to it."""
        return any(question.id for question in self.questions)

    def states(self, answers: Answers) -> list[str]:
        return [answers[x.id].state if x.id in answers else "" for x in self.questions]

    def done(self, answers: Answers) -> int:
        return sum(state in DONE for state in self.states(answers))

    def is_finished(self, answers: Answers) -> bool:
        return self.done(answers) == len(self.questions)


def digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:16]


def note_questions(lesson: str, code: str, questions: list[Question]) -> None:
    key, asked = f"{lesson}/{digest(code.strip())}", CellQuestions(list(questions))
    if open_store().under(CellQuestions, lesson).get(key) != asked:
        open_store().put(key, asked)


def outlines(folder: Path, *, web: bool = True) -> list[Outline]:
    """Every notebook there that asks something. The web leaves out what is `lab-only`."""
    noted, titles = open_store().all(CellQuestions), {x.name: x.title for x in lessons_in(folder)}
    found = []
    for path in sorted(folder.glob("*.ipynb")):
        cells = [cell for cell in cells_of(path) if not (web and "lab-only" in cell.tags)]
        if questions := list(_questions(path.stem, cells, noted)):
            found.append(Outline(path.stem, titles.get(path.stem, path.stem), questions))
    return found


def _questions(
    lesson: str, cells: list[Cell], noted: dict[str, CellQuestions]
) -> Iterator[Question]:
    for cell in cells:
        if known := noted.get(f"{lesson}/{digest(cell.source.strip())}"):
            yield from known.questions
        elif cell.is_code:  # nobody has run it yet, so its questions have neither ids nor words
            yield from (Question("", x.lower(), "", [], "") for x in _ASKS.findall(cell.source))
