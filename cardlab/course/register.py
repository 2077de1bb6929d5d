"""How a class stands: what its teacher's page and its gradebook are both made from."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from cardlab.course.classes import Class, Student
from cardlab.course.outline import Outline, outlines
from cardlab.course.work import RIGHT, SHOWN, STUCK, Question, Record, work_of

COMMONEST = 3


class Score(NamedTuple):
    """One student's, in one lesson."""

    done: int
    asked: int
    right: int  # exercises solved before the answer was shown
    is_stuck: bool
    at_once: int  # those right with no wrong try and no hint


class Stuck(NamedTuple):
    student: Student
    lesson: Outline
    question: Question
    record: Record


class Tally(NamedTuple):
    """The class's, at one question."""

    question: Question
    states: Counter[str]
    wrong: list[tuple[str, int]]  # the commonest wrong answers, and how many students gave each


class Register:
    def __init__(self, taught: Class, folder: Path) -> None:
        self.lessons, self.students = outlines(folder), taught.students()
        self._work = {student: work_of(student.learner) for student in self.students}

    def records(self, student: Student, lesson: Outline) -> dict[str, Record]:
        return self._work[student].get(lesson.name, {})

    @cached_property
    def scores(self) -> dict[Student, list[Score]]:
        return {
            student: [self._score(student, lesson) for lesson in self.lessons]
            for student in self.students
        }

    def _score(self, student: Student, lesson: Outline) -> Score:
        records = self.records(student, lesson)
        states = lesson.states(records)
        right = [records[q.id] for q, s in zip(lesson.questions, states, strict=True) if s == RIGHT]
        at_once = sum(not (record.get("wrong") or "hint" in record) for record in right)
        return Score(lesson.done(records), len(states), len(right), STUCK in states, at_once)

    def others(self, student: Student, lesson: Outline) -> list[Record]:
        """Answers from a file to what the web does not ask, such as the coding exercises."""
        asked = {question.id for question in lesson.questions}
        records = self.records(student, lesson).items()
        return [record for name, record in records if "brought" in record and name not in asked]

    def finished(self) -> list[int]:
        """How many students have finished each lesson."""
        rows = self.scores.values()
        return [sum(r[at].done == r[at].asked for r in rows) for at in range(len(self.lessons))]

    def stuck(self) -> list[Stuck]:
        """Who has had a wrong try or a hint, and has not got through. The latest comes first."""
        found = [
            Stuck(student, lesson, question, record)
            for lesson in self.lessons
            for question in lesson.questions
            for student, record in self.answers(lesson, question)
            if record.get("state") == STUCK
        ]
        return sorted(found, key=lambda each: each.record["at"], reverse=True)

    def latest_lesson(self) -> Outline | None:
        """The one that somebody worked on last."""
        times = (
            (record.get("at", ""), place)
            for place, lesson in enumerate(self.lessons)
            for student in self.students
            for record in self.records(student, lesson).values()
        )
        latest = max(times, default=None)
        return latest and self.lessons[latest[1]]

    def answers(self, lesson: Outline, question: Question) -> Iterator[tuple[Student, Record]]:
        for student in self.students:
            if record := self.records(student, lesson).get(question.id):
                yield student, record

    def tallies(self, lesson: Outline) -> Iterator[Tally]:
        for question in lesson.questions:
            records = [record for _, record in self.answers(lesson, question)]
            wrong = Counter(answer for record in records for answer in _wrong_answers(record))
            states = Counter(record.get("state", "") for record in records)
            yield Tally(question, states, wrong.most_common(COMMONEST))

    def guesses(self, lesson: Outline, question: Question) -> tuple[list[str | float], int]:
        """The predictions, and how many students skipped to the answer."""
        records = [record for _, record in self.answers(lesson, question)]
        said = [record["tries"][0].get("said") for record in records if "tries" in record]
        # A record that came from a file may hold anything.
        made: list[Any] = [x for x in said if isinstance(x, str if question.choices else Real)]
        return made, sum(record.get("state") == SHOWN for record in records)


def _wrong_answers(record: Record) -> list[str]:
    """Each once, however often it was given."""
    tries = record.get("tries", ())
    return list(dict.fromkeys(each["read"] for each in tries if each.get("right") is False))
