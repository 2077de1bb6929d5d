"""What each student has earned for each assignment, from the records written as they worked."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from cardlab.classroom import assignments, bots, classes, lists
from cardlab.classroom.classes import Student
from cardlab.classroom.register import Register
from cardlab.course import practice
from cardlab.course.work import PREDICTED, RIGHT, SHOWN
from cardlab.storage.records import (
    Adjustment,
    Answer,
    Assignment,
    Class,
    HandedBot,
    Mark,
    Scored,
    Scores,
)
from cardlab.storage.store import open_store
from cardlab.tables.marks import deal_key

IN_A_BROWSER = "It rests on a verdict from the student’s browser, which can be forged."
FROM_A_FILE = "Some of it came from a file, which can be edited."
HELPED = "It was played with undo, the coach or a second start."
_SEVERAL = "There is more than one. The teacher must say that the others belong to nobody."
_UNREADABLE = "A stored record cannot be read."


class Work(NamedTuple):
    """How much of an assignment a student has got right, as shares of the whole."""

    on_time: float = 0
    late: float = 0
    state: str = "Not begun"  # or Begun, Done or Late
    cautions: tuple[str, ...] = ()
    waiting: str = ""  # why it cannot be marked yet


class Earned(NamedTuple):
    work: Work
    points: float | None  # so far. None while it is waiting
    due: float
    is_due: bool
    decided: Adjustment

    @property
    def final(self) -> float | None:
        """What goes to the course site."""
        return self.points if self.is_due else None


class Marks:
    """A class's marks. With `only`, one student's."""

    def __init__(self, taught: Class, register: Register, only: Student | None = None) -> None:
        store, self._taught, self._register = open_store(), taught, register
        self.assignments, everyone = assignments.set_for(taught), classes.everyone(taught)
        self.students = [only] if only else everyone
        self.list = classes.class_list(taught)
        self._senders, self._now = lists.Senders(everyone, self.list.students), time.time()
        self._numbers = {student.number for student in everyone}
        listed = {row.number for row in self.list.students}
        self._has_strangers = bool(listed and self._numbers - listed)
        self._decided = store.under(Adjustment, taught.code)
        self._scores = store.under(Scores, taught.code)
        self._asked = {x.name: [each.id for each in x.questions] for x in register.lessons}
        self._counted = {
            each.number: {x: self._questions(x, names) for x, names in each.lessons.items()}
            for each in self.assignments
        }
        self.unreadable = len(store.under(Assignment, taught.code).unreadable)
        self._earned: dict[int, dict[Student, Earned]] = {}

    def of(self, assignment: Assignment) -> dict[Student, Earned]:
        if assignment.number not in self._earned:
            with open_store().connected():
                self._earned[assignment.number] = dict(self._column(assignment))
        return self._earned[assignment.number]

    def counts(self, assignment: Assignment) -> Counter[str]:
        """The students in each state, and those who are Waiting for a mark that is due."""
        every = self.of(assignment).values()
        waiting = sum(each.is_due and each.points is None for each in every)
        return Counter(each.work.state for each in every) + Counter(Waiting=waiting)

    def total(self, student: Student) -> tuple[float | None, float]:
        """The points earned for what is due, unless one is waiting, and the points that it has."""
        due = [
            (x.points, got.points) for x in self.assignments if (got := self.of(x)[student]).is_due
        ]
        known = [points for _, points in due if points is not None]
        is_known = due and len(known) == len(due)
        return round(sum(known), 2) if is_known else None, sum(most for most, _ in due)

    def scores(self, assignment: Assignment) -> Scores | None:
        return self._scores.get(assignments.key_of(self._taught, assignment))

    def whose(self, assignment: Assignment, scored: Scored) -> int | None:
        """A student's number, 0 for nobody's, or None if the teacher has yet to say."""
        if (said := assignment.senders.get(scored.name)) in self._numbers or said == 0:
            return said
        return self._senders.number_of(scored) or (0 if scored.user else None)

    def unclaimed(self, assignment: Assignment) -> list[Scored]:
        scored = found.scored if (found := self.scores(assignment)) else []
        return [each for each in scored if self.whose(assignment, each) is None]

    def scored(self, assignment: Assignment) -> dict[int, list[tuple[int, Scored]]]:
        """By each student's number: what is theirs in the scores, with its place there."""
        own = defaultdict[int, list[tuple[int, Scored]]](list)
        for at, each in enumerate(found.scored if (found := self.scores(assignment)) else []):
            own[self.whose(assignment, each) or 0].append((at, each))
        return own

    def answers(self, assignment: Assignment, student: Student) -> list[tuple[str, str, Answer]]:
        """The lesson, the id and the first answer, for each question that counts."""
        work = self._register.work_of(student)
        if assignment.kind == "practice":
            filed = practice.filed_under(assignment.topic)
            tried = sorted(work.get(filed, {}).items(), key=lambda each: each[1].at)
            return [(filed, name, answer) for name, answer in tried]
        return [
            (lesson, name, given.get(name, _UNANSWERED))
            for lesson, names in self._counted[assignment.number].items()
            for given in [work.get(lesson, {})]
            for name in names
        ]

    def _questions(self, lesson: str, when_set: list[str]) -> list[str]:
        """A question that is added later does not count, unless one of these has gone."""
        now = self._asked.get(lesson, when_set)
        return when_set if set(when_set) <= set(now) or not all(now) else now

    def _column(self, assignment: Assignment) -> Iterator[tuple[Student, Earned]]:
        key, deal = (
            assignments.key_of(self._taught, assignment),
            deal_key(assignment.game, assignment.seed),
        )
        played = open_store().under(Mark, deal) if assignment.kind == "deal" else None
        scored, is_unclaimed = self.scored(assignment), bool(self.unclaimed(assignment))
        for student in self.students:
            decided = self._decided.get(f"{key}/{student.number}", _UNDECIDED)
            due = max(assignment.due, decided.due or 0)
            if played is not None:
                work = _of_a_deal(played.get(own := f"{deal}/{student.user}"), due)
                work = Work(waiting=_UNREADABLE) if own in played.unreadable else work
            elif assignment.kind in ("lessons", "practice"):
                answers = [answer for _, _, answer in self.answers(assignment, student)]
                work = _of_answers(answers, assignment.count or len(answers), due, assignment.kind)
                work = Work(waiting=_UNREADABLE) if student in self._register.unreadable else work
            else:
                own_scores = [each for _, each in scored[student.number]]
                work = self._of_scores(assignment, student, own_scores, due, is_unclaimed)
            if (
                key in self._scores.unreadable
                or f"{key}/{student.number}" in self._decided.unreadable
            ):
                work = Work(waiting=_UNREADABLE)
            if self._has_strangers and not student.user and work == Work():
                work = Work(waiting="They may be one of those who joined by name.")
            share = work.on_time + assignment.late_credit * work.late
            points = None if work.waiting else round(assignment.points * share, 2)
            points = points if decided.points is None else min(decided.points, assignment.points)
            yield student, Earned(work, points, due, self._now > due, decided)

    def handed(self, assignment: Assignment, student: Student) -> list[HandedBot]:
        if assignment.kind != "bot" or not student.user:
            return []
        return bots.handed_in(open_store(), self._taught, student.user, assignment.game)

    def _of_scores(
        self, task: Assignment, student: Student, own: list[Scored], due: float, is_unclaimed: bool
    ) -> Work:
        bot = to_play(self.handed(task, student), due)
        state = "Not begun" if not bot else "Late" if bot.at > due else "Done"
        if not self.scores(task):
            event = "tournament has not been run" if task.kind == "bot" else "marks are not in"
            return Work(state=state, waiting=f"The {event} yet.")
        sent, here = [each for each in own if not each.user], [each for each in own if each.user]
        # The course site cannot say how late, so more time excuses it.
        is_late = any(each.late for each in sent) and due == task.due
        if sent and not (is_late and state == "Done"):
            own = [each for each in sent if each.rank] or sent[:1] if task.kind == "bot" else sent
        elif bot and (not here or (here[0].at != bot.at and min(bot.at, here[0].at) <= due)):
            return Work(state=state, waiting="This bot has not played in a tournament yet.")
        elif here:
            own, is_late = here, here[0].at > due
        else:
            waiting = "A hand-in has not been matched to its student." * is_unclaimed
            return Work(waiting=waiting)
        state = "Late" if is_late else "Done"
        if len(own) > 1:
            return Work(state=state, waiting=_SEVERAL)
        if (share := own[0].share) is None:
            return Work(state=state, waiting="The tournament had too few games to tell.")
        return Work(0, share, state) if is_late else Work(share, 0, state)


_UNANSWERED, _UNDECIDED = Answer(""), Adjustment()


def to_play(handed: list[HandedBot], due: float) -> HandedBot | None:
    """The latest that is on time, or else the latest."""
    return next(reversed([bot for bot in handed if bot.at <= due] or handed), None)


@lru_cache(1024)
def _as_written(seconds: float) -> str:
    """A time as an answer has it, in which form a later one sorts later."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _of_answers(answers: list[Answer], wanted: int, due: float, kind: str) -> Work:
    """Practice comes in the order in which it was done, and the first so many right count."""
    good, done, late, last = 0, 0, 0, _as_written(due)
    is_begun = is_brought = is_from_a_browser = False
    for answer in answers:
        is_begun = is_begun or bool(answer.state)
        done += answer.state == SHOWN and kind != "practice"
        if answer.state in (RIGHT, PREDICTED) and good < wanted:
            good, late = good + 1, late + (answer.at > last)
            is_brought |= answer.brought
            is_from_a_browser |= bool(answer.tries and answer.tries[-1].checked)
    state = "Done" if good + done >= wanted else "Begun" if is_begun else "Not begun"
    cautions = (IN_A_BROWSER,) * is_from_a_browser + (FROM_A_FILE,) * is_brought
    return Work((good - late) / wanted, late / wanted, "Late" if late else state, cautions)


def _of_a_deal(mark: Mark | None, due: float) -> Work:
    """To finish it earns the points. The result is too much luck to be marked."""
    if not (mark and mark.result):
        return Work(state="Begun" if mark else "Not begun")
    cautions = (*[HELPED] * mark.helped, *[FROM_A_FILE] * mark.brought)
    return Work(0, 1, "Late", cautions) if mark.at > due else Work(1, 0, "Done", cautions)
