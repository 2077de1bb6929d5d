"""Setting assignments, and what a teacher decides about one student's."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from cardlab.catalogue import game_named
from cardlab.classroom import classes, deals
from cardlab.core.errors import CardlabError, check_known, quote
from cardlab.course.outline import outlines
from cardlab.course.practice import TOPICS
from cardlab.storage.records import Adjustment, Assignment, Class
from cardlab.storage.store import open_store

MOST_ASSIGNMENTS, MOST_POINTS, MOST_QUESTIONS, LONGEST_NOTE = 60, 1000, 100, 1000
# Canvas would pass over such a column, or take it for another, and a spreadsheet would run it.
_NO_TITLE = re.compile(
    r"(Current|Final|Override) (Score|Points|Grade)|\(\d+\)$|^[-=+@]|^[\d.,%]+$"
    r"|^(Student|ID|Section|SIS User ID|SIS Login ID|Integration ID|Root Account)$"
)


def key_of(taught: Class, assignment: Assignment) -> str:
    return f"{taught.code}/{assignment.number}"


def set_for(taught: Class) -> list[Assignment]:
    kept = open_store().under(Assignment, taught.code).values()
    return sorted(kept, key=lambda each: (each.due, each.number))


def moment(typed: str, zone: str) -> float:
    """The instant at which the clocks in a zone show this. If they do so twice, the later."""
    try:
        place = ZoneInfo(zone) if zone not in ("", "UTC") else UTC
    except (KeyError, ValueError, OSError):
        raise CardlabError(f"This server does not know the time zone {quote(zone)}.") from None
    try:
        clock = datetime.fromisoformat(typed.strip())
    except ValueError:
        raise CardlabError("Give the date and the time, as 2027-01-31 17:00.") from None
    if not 2000 <= clock.year < 2200:
        raise CardlabError(f"The year {clock.year} must be a slip.")
    found = clock if clock.tzinfo else clock.replace(tzinfo=place, fold=1)
    if not clock.tzinfo and found.astimezone(UTC).astimezone(place).replace(tzinfo=None) != clock:
        raise CardlabError(f"There is no {clock:%H:%M} on that day in {zone}: the clocks change.")
    return found.timestamp()


def questions_of(lessons: Sequence[str], folder: Path) -> dict[str, list[str]]:
    known = {lesson.name: lesson for lesson in outlines(folder)}
    if not lessons:
        raise CardlabError("Choose at least one lesson.")
    for lesson in (known[check_known("lesson", name, known)] for name in lessons):
        if not all(question.id for question in lesson.questions):
            raise CardlabError(f"Open “{lesson.title}” once, so that its questions are known.")
    return {name: [x.id for x in known[name].questions] for name in known if name in lessons}


def add(taught: Class, new: Assignment) -> Assignment:
    """A second press of the button gives the same assignment."""
    new = _checked(new)
    if new.kind == "practice":
        check_known("topic", new.topic, TOPICS)
        if not 1 <= new.count <= MOST_QUESTIONS:
            raise CardlabError(f"Set from 1 to {MOST_QUESTIONS} questions.")
    if new.kind == "bot":
        check_known("bot", new.target, [x for x in game_named(new.game)().bots if x != "random"])
    if new.kind == "deal":
        seed = deals.worth_setting(game_named(new.game)(), None if new.seed < 0 else new.seed)
    with open_store().transaction():
        others = set_for(taught)
        for each in others:
            if replace(each, number=0, seed=each.seed if new.seed >= 0 else new.seed) == new:
                return each
        if len(others) >= MOST_ASSIGNMENTS:
            raise CardlabError(f"A class has {MOST_ASSIGNMENTS} assignments at most.")
        if new.kind == "deal":
            classes.set_deal(taught, new.game, (new := replace(new, seed=seed)).seed)
        return _keep(taught, replace(new, number=classes.new_assignment_number(taught)))


def change(taught: Class, number: int, **changes: Any) -> None:
    with open_store().transaction():
        _keep(taught, _checked(replace(numbered(taught, number), **changes)))


def numbered(taught: Class, number: int) -> Assignment:
    if not (found := open_store().get(Assignment, f"{taught.code}/{number}")):
        raise CardlabError("This assignment has been deleted.")
    return found


def _checked(given: Assignment) -> Assignment:
    if _NO_TITLE.search(title := classes.tidy(given.title, "a title")):
        raise CardlabError(f"Canvas would misread a column headed {quote(title)}. Reword it.")
    if not 0 < given.points <= MOST_POINTS:
        raise CardlabError(f"Points must be above 0, and {MOST_POINTS:,} at most.")
    if not 0 <= given.late_credit <= 1:
        raise CardlabError("Late work earns from 0% to 100%.")
    return replace(given, title=title)


def _keep(taught: Class, assignment: Assignment) -> Assignment:
    others = (each for each in set_for(taught) if each.number != assignment.number)
    if assignment.title.casefold() in (each.title.casefold() for each in others):
        raise CardlabError(f"There is an assignment called {quote(assignment.title)} already.")
    open_store().put(key_of(taught, assignment), assignment)
    return assignment


def delete(taught: Class, number: int) -> None:
    with open_store().transaction():
        classes.delete_under(f"{taught.code}/{number}", *classes.ABOUT_ASSIGNMENTS)


def give_time(taught: Class, number: int, student: int, due: float | None) -> None:
    if due is not None and due < numbered(taught, number).due:
        raise CardlabError("That is before it is due for everyone.")
    _adjust(taught, number, student, due=due)


def overrule(taught: Class, number: int, student: int, points: float | None, note: str) -> None:
    """With no `points`, the mark is again what was earned."""
    note, most = " ".join(note.split()), numbered(taught, number).points
    if points is not None and not 0 <= points <= most:
        raise CardlabError(f"The mark must be from 0 to {most:g}.")
    if points is not None and not 0 < len(note) <= LONGEST_NOTE:
        raise CardlabError(f"Say why, in {LONGEST_NOTE:,} characters at most. The student sees it.")
    _adjust(taught, number, student, points=points, note="" if points is None else note)


def _adjust(taught: Class, number: int, student: int, **changes: Any) -> None:
    store = open_store()
    with store.transaction():
        key = f"{key_of(taught, numbered(taught, number))}/{student}"
        store.put(key, replace(store.get(Adjustment, key) or Adjustment(), **changes))


def name_sender(taught: Class, number: int, name: str, student: int) -> None:
    """Say whose a hand-in is. Student 0 is nobody in this class."""
    with open_store().transaction():
        change(taught, number, senders=numbered(taught, number).senders | {name: student})
