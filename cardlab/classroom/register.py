"""How a class stands: what its teacher's page and its gradebook are both made from."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from cardlab.classroom import classes
from cardlab.classroom.classes import Student
from cardlab.course import work
from cardlab.course.outline import Outline, outlines
from cardlab.course.work import DONE, RIGHT, SHOWN, STUCK, Answers
from cardlab.storage.records import Answer, Class, FirstWork, Question
from cardlab.storage.store import Found, Store, open_store

COMMONEST = 3


class Score(NamedTuple):
    """One student's, in one lesson."""

    done: int
    asked: int
    right: int  # exercises solved before the answer was shown
    is_stuck: bool
    at_once: int  # those right with no wrong try and no hint
    brought: int  # those done in a file that the student brought in


class Stuck(NamedTuple):
    student: Student
    lesson: Outline
    question: Question
    answer: Answer


class Tally(NamedTuple):
    """The class's, at one question."""

    question: Question
    states: Counter[str]
    wrong: list[tuple[str, int]]  # the commonest wrong answers, and how many students gave each


@lru_cache(2 * classes.MOST_STUDENTS)
def _first_work(store: Store, user: str, written: Hashable) -> Found[FirstWork]:
    """A teacher's page asks every few seconds, and most students have written nothing since."""
    return store.all(FirstWork, user)


class Register:
    """It holds each student's first answers, which starting afresh does not change."""

    def __init__(self, taught: Class, folder: Path, students: list[Student] | None = None) -> None:
        self.lessons = outlines(folder)
        self.students = classes.students(taught) if students is None else students
        with (store := open_store()).connected():
            kept = {
                each: _first_work(store, each.user, store.written(FirstWork, each.user))
                for each in self.students
            }
        self._work = {student: work.by_lesson(found) for student, found in kept.items()}
        self._by_lesson = defaultdict[str, list[tuple[Student, Answers]]](list)
        for student, lessons in self._work.items():
            for name, answers in lessons.items():
                self._by_lesson[name].append((student, answers))
        self.unreadable = {student for student, found in kept.items() if found.unreadable}
        self.scores = {x: [self._score(x, one) for one in self.lessons] for x in self.students}

    def work_of(self, student: Student) -> work.Lessons:
        return self._work.get(student, {})

    def answers_of(self, student: Student, lesson: Outline) -> Answers:
        return self.work_of(student).get(lesson.name, {})

    def _score(self, student: Student, lesson: Outline) -> Score:
        answers = self.answers_of(student, lesson)
        given = [answers[each.id] for each in lesson.questions if each.id in answers]
        done = [answer for answer in given if answer.state in DONE]
        right = [answer for answer in done if answer.state == RIGHT]
        return Score(
            done=len(done),
            asked=len(lesson.questions),
            right=len(right),
            is_stuck=any(answer.state == STUCK for answer in given),
            at_once=sum(not (answer.wrong or answer.hint) for answer in right),
            brought=sum(answer.brought for answer in done),
        )

    def others(self, student: Student, lesson: Outline) -> list[Answer]:
        """Answers from a file to what the web does not ask."""
        asked = {question.id for question in lesson.questions}
        answers = self.answers_of(student, lesson).items()
        return [answer for name, answer in answers if answer.brought and name not in asked]

    def finished(self) -> list[int]:
        """How many students have finished each lesson."""
        rows = self.scores.values()
        return [sum(r[at].done == r[at].asked for r in rows) for at in range(len(self.lessons))]

    def stuck(self) -> list[Stuck]:
        """Who has had a wrong try or a hint, and has not got through. The latest comes first."""
        found = [
            Stuck(student, lesson, question, answer)
            for lesson in self.lessons
            for question in lesson.questions
            for student, answer in self.answers(lesson, question)
            if answer.state == STUCK
        ]
        return sorted(found, key=lambda each: each.answer.at, reverse=True)

    def latest_lesson(self) -> Outline | None:
        """The one that somebody worked on last."""
        times = [
            (max(answer.at for answer in answers.values()), place)
            for place, lesson in enumerate(self.lessons)
            for _, answers in self._by_lesson.get(lesson.name, ())
            if answers
        ]
        return self.lessons[max(times)[1]] if times else None

    def answers(self, lesson: Outline, question: Question) -> Iterator[tuple[Student, Answer]]:
        for student, answers in self._by_lesson.get(lesson.name, ()):
            if answer := answers.get(question.id):
                yield student, answer

    def tallies(self, lesson: Outline) -> Iterator[Tally]:
        for question in lesson.questions:
            answers = [answer for _, answer in self.answers(lesson, question)]
            wrong = Counter(read for answer in answers for read in _wrong_answers(answer))
            states = Counter[str](answer.state for answer in answers)
            yield Tally(question, states, wrong.most_common(COMMONEST))

    def guesses(self, lesson: Outline, question: Question) -> tuple[list[Any], int]:
        """The predictions, and how many students skipped to the answer."""
        answers = [answer for _, answer in self.answers(lesson, question)]
        said = [answer.tries[0].said for answer in answers if answer.tries]
        # An answer that came from a file may hold either kind.
        kind = str if question.choices else int | float
        return [x for x in said if isinstance(x, kind)], sum(
            answer.state == SHOWN for answer in answers
        )


def _wrong_answers(answer: Answer) -> list[str]:
    """Each once, however often it was given."""
    return list({each.read: None for each in answer.tries if each.right is False})
