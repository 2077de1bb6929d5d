"""A class list: adding to it, joining as one of its rows, and finding whose a hand-in is."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from cardlab.classroom import classes, list_files
from cardlab.classroom.classes import MOST_STUDENTS, Student, class_list
from cardlab.core.errors import CardlabError
from cardlab.storage.records import (
    Adjustment,
    Assignment,
    Class,
    ClassList,
    ListedStudent,
    Membership,
    Scored,
)
from cardlab.storage.store import open_store
from cardlab.tables.rooms.codes import as_code, drawn_code

CODE_LENGTH = 10
LATE = " LATE"  # after the name of a hand-in in the class's own download
_LASTING = "canvas", "school", "login", "email"  # Moodle has a new id for each assignment


def add(taught: Class, data: bytes, is_whole: bool = True) -> None:
    """Add students, and bring those who are listed up to date. Nobody is taken off."""
    read = list_files.read(data, taught.code)
    store, given = open_store(), read.students
    with store.transaction():
        kept = class_list(taught)
        rows = {
            x.number: replace(x, is_current=x.is_current and not is_whole) for x in kept.students
        }
        found = recognised(given, kept.students)
        numbers = iter(classes.new_numbers(taught, found.count(None)))
        for new, old in zip(given, found, strict=True):
            row = _updated(old, new) if old else replace(new, number=next(numbers), code=_code())
            rows[row.number] = row
        if len(rows) > MOST_STUDENTS:
            raise CardlabError(f"That makes {len(rows)} students. A class takes {MOST_STUDENTS}.")
        about = read.maximum or kept.maximum, read.columns or kept.columns
        store.put(taught.code, ClassList(list(rows.values()), *about))
        for key, member in store.under(Membership, taught.code).items():
            if member.number in rows and member.name != rows[member.number].name:
                name = rows[member.number].name
                store.put(key, replace(member, name=name), key.partition("/")[2])


def recognised(
    given: Sequence[ListedStudent], kept: Sequence[ListedStudent]
) -> list[ListedStudent | None]:
    """The kept row that each given one is: by an id, or else by a name that nobody else has."""
    found: list[ListedStudent | None] = [None] * len(given)
    for kind in (*list_files.KINDS, "name"):
        taken = {row.number for row in found if row}
        old, new = defaultdict[str, list[ListedStudent]](list), defaultdict[str, list[int]](list)
        for row in kept:
            for key in _keys(row, kind) * (row.number not in taken):
                old[key].append(row)
        for at, row in enumerate(given):
            for key in _keys(row, kind) * (found[at] is None):
                new[key].append(at)
        for key, places in new.items():
            rows = sorted(old[key], key=lambda row: row.number)
            are_bare = not any(row.ids for row in (*rows, *(given[at] for at in places)))
            if len(places) == len(rows) == 1 or are_bare:  # bare names are taken in their order
                for at, row in zip(places, rows, strict=False):
                    found[at] = None if _differ(given[at], row, kind) else row
    return found


def _keys(row: ListedStudent, kind: str) -> list[str]:
    if kind == "name":
        return [_words(row.name)]
    own = [row.ids[kind].casefold()] if kind in row.ids else []
    return own + row.aliases * (kind == "moodle")


def _words(name: str) -> str:
    """The same for `Lovelace, Ada` and `Ada Lovelace`."""
    return " ".join(sorted(re.findall(r"\w+", name.casefold())))


def _differ(one: ListedStudent, other: ListedStudent, matched_by: str) -> bool:
    """Whether a surer id says that they are two people."""
    surer = _LASTING[: _LASTING.index(matched_by)] if matched_by in _LASTING else _LASTING
    shared = [kind for kind in surer if kind in one.ids and kind in other.ids]
    return matched_by != "moodle" and any(_keys(one, x) != _keys(other, x) for x in shared)


def _updated(old: ListedStudent, new: ListedStudent) -> ListedStudent:
    ids = old.ids | new.ids
    aliases = sorted({*old.aliases, old.ids.get("moodle", "")} - {"", ids.get("moodle")})
    section = new.section or old.section
    return replace(old, name=new.name, ids=ids, section=section, aliases=aliases, is_current=True)


def _code() -> str:
    return drawn_code(CODE_LENGTH)


def with_code(typed: str) -> tuple[Class, ListedStudent] | None:
    """Whose personal code this is."""
    if len(code := as_code(typed)) == CODE_LENGTH:
        for key, found in open_store().mentioning(ClassList, code).items():
            row = next((row for row in found.students if row.code == code), None)
            if row and (taught := classes.with_code(key)):
                return taught, row
    return None


def join(user: str, typed: str) -> Class:
    """Join with a personal code. It works in a closed class, and only while its row is free."""
    with open_store().transaction():
        if not (found := with_code(typed)):
            raise CardlabError("Nobody has that personal code. Check it, or ask your teacher.")
        taught, row = found
        member = classes.membership(taught, user)
        if member and member.number == row.number:
            return taught
        if member and member.number in {each.number for each in class_list(taught).students}:
            raise CardlabError(
                f"This browser is {member.name}’s. Hand it over first, under My work."
            )
        if any(student.number == row.number for student in classes.students(taught)):
            raise CardlabError(
                "That code has been used. If that was you, type your key under My work. If it "
                "was not, tell your teacher."
            )
        _seat(taught, user, row)
    return taught


def match(taught: Class, number: int, row_number: int) -> None:
    """Make a student who has joined into a free row of the list."""
    with open_store().transaction():
        joined = {student.number: student for student in classes.students(taught)}
        row = next((x for x in class_list(taught).students if x.number == row_number), None)
        if number not in joined or row is None or row_number in joined:
            raise CardlabError("One of those two has been matched or removed since. Choose again.")
        _seat(taught, joined[number].user, row)


def _seat(taught: Class, user: str, row: ListedStudent) -> None:
    store, member = open_store(), classes.membership(taught, user)
    joined = member.joined if member else time.time()
    store.put(f"{taught.code}/{user}", Membership(row.name, row.number, joined), user)
    if not member:
        return
    for key, decided in store.under(Adjustment, taught.code).items():  # these follow the person
        assignment, _, number = key.rpartition("/")
        if int(number) == member.number:
            store.delete(Adjustment, key)
            store.put(f"{assignment}/{row.number}", decided)
    for key, each in store.under(Assignment, taught.code).items():
        if member.number in each.senders.values():
            moved = {x: row.number if n == member.number else n for x, n in each.senders.items()}
            store.put(key, replace(each, senders=moved))


def remove(taught: Class, student: Student) -> None:
    """One who has joined leaves their row free, with a new code. A free row leaves the list."""
    with open_store().transaction():
        kept = class_list(taught)
        rows = [
            replace(row, code=_code()) if row.number == student.number else row
            for row in kept.students
            if student.user or row.number != student.number
        ]
        if rows != kept.students:
            open_store().put(taught.code, replace(kept, students=rows))
        classes.remove(taught, student.user)


def shown_id(row: ListedStudent) -> str:
    """The one that a teacher and a student are likeliest to know."""
    return next((row.ids[x] for x in ("school", "login", "canvas", "moodle") if x in row.ids), "")


class Senders:
    """Finds whose a hand-in or a mark is. Where two could be meant, it finds nobody."""

    def __init__(self, students: Iterable[Student], rows: Iterable[ListedStudent]) -> None:
        self._numbers = defaultdict[tuple[str, str], set[int]](set)
        for student in students:
            self._numbers["user", student.user].add(student.number)
            self._numbers["name", _words(student.name)].add(student.number)
            self._numbers["file", file_name(student).casefold()].add(student.number)
        for row in rows:
            for kind in ("canvas", "school", "login", "moodle"):
                for key in _keys(row, kind):
                    self._numbers[kind, key].add(row.number)
                    self._numbers["any", key].add(row.number)

    def number_of(self, scored: Scored) -> int | None:
        name, given = scored.name.partition("/")[0].removesuffix(LATE), scored.id.casefold()
        by_name = [("name", _words(name))]  # of two of one name, each has an id after it
        if scored.user:
            tries = [("user", scored.user)]
        elif scored.site == "Canvas":
            tries = [("canvas", given)]
        elif scored.site == "Moodle":
            tries = [("moodle", given), *by_name]
            # Each assignment numbers its students afresh, so a number may be another's here.
            named = self._numbers.get(("name", _words(name.removesuffix(f" ({scored.id})"))))
            if named and named.isdisjoint(self._numbers.get(tries[0], named)):
                return None
        elif scored.site == "Blackboard":
            starts = [0, *(found.end() for found in re.finditer("_", given))]
            tries = [("login", given[at:]) for at in starts]
        else:
            tries = [("file", name.casefold()), ("any", given or name.casefold()), *by_name]
        found = next((self._numbers[key] for key in tries if key in self._numbers), set())
        return min(found) if len(found) == 1 else None


def file_name(student: Student) -> str:
    """What their hand-in is called in the class's download, and so in its standings."""
    return " ".join([*re.findall(r"[^\W_]+", student.name), f"#{student.number}"])
