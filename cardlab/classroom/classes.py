"""A class: its code, its teacher's secret, its students and the deals set for them."""

import secrets
import time
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from cardlab.catalogue import catalogue
from cardlab.core.errors import CardlabError
from cardlab.storage.records import (
    Adjustment,
    Assignment,
    BotPage,
    Class,
    ClassList,
    Membership,
    Record,
    Scores,
    SiteDownload,
    TournamentRun,
)
from cardlab.storage.store import open_store
from cardlab.tables.marks import start_marking
from cardlab.tables.rooms.codes import as_code, drawn_code

MOST_CLASSES, MOST_FOR_A_TEACHER, MOST_STUDENTS, MOST_DEALS = 200, 20, 300, 20
LONGEST_NAME = 60
CODE_LENGTH = 6
ABOUT_ASSIGNMENTS = Assignment, Adjustment, Scores, BotPage, TournamentRun, SiteDownload


class Student(NamedTuple):
    user: str  # their id, which no page may show. Empty for one who has not come
    number: int  # in order of joining, and never given again
    name: str
    label: str  # the name, with the number if another student has that name too
    joined: float


def make(name: str, maker: str) -> Class:
    """A second press of the button gives the same class."""
    store, name = open_store(), tidy(name, "the class's name")
    with store.transaction():
        own = store.all(Class, maker).values()
        for each in own:
            if each.name == name and maker in each.teachers and time.time() - each.made < 60:
                return each
        if len(own) >= MOST_FOR_A_TEACHER or store.count(Class) >= MOST_CLASSES:
            raise CardlabError(
                f"One teacher may have {MOST_FOR_A_TEACHER} classes, and this server "
                f"{MOST_CLASSES} in all. Delete one that is over."
            )
        while with_code(code := drawn_code(CODE_LENGTH)):
            pass
        made = Class(code, name, _secret(), maker, time.time(), [maker])
        store.put(code, made, maker)
    return made


def every_class() -> list[Class]:
    return sorted(open_store().all(Class).values(), key=lambda each: each.made)


def with_code(typed: str) -> Class | None:
    return open_store().get(Class, as_code(typed))


def with_secret(secret: str) -> Class | None:
    fits = (c for c in every_class() if secrets.compare_digest(c.secret.encode(), secret.encode()))
    return next(fits, None)


def joined_by(user: str) -> list[tuple[Class, Membership]]:
    own = open_store().all(Membership, user)
    return [(each, own[key]) for each in every_class() if (key := f"{each.code}/{user}") in own]


def taught_by(user: str) -> list[Class]:
    return [each for each in every_class() if user in each.teachers]


def students(taught: Class) -> list[Student]:
    """Those who have joined."""
    return [student for student in everyone(taught) if student.user]


def everyone(taught: Class) -> list[Student]:
    """Those who have joined, and those on the class list who have not."""
    found = {x.number: Student("", x.number, x.name, "", 0) for x in class_list(taught).students}
    for key, one in open_store().under(Membership, taught.code).items():
        found[one.number] = Student(key.partition("/")[2], one.number, one.name, "", one.joined)
    names = Counter(one.name.casefold() for one in found.values())
    labelled = (
        x._replace(label=f"{x.name} #{x.number}" if names[x.name.casefold()] > 1 else x.name)
        for x in found.values()
    )
    return sorted(labelled, key=lambda student: (student.name.casefold(), student.number))


def class_list(taught: Class) -> ClassList:
    return open_store().get(ClassList, taught.code) or ClassList()


def new_numbers(taught: Class, count: int) -> range:
    last = _change(taught, joined=lambda now: now + count).joined
    return range(last - count + 1, last + 1)


def new_assignment_number(taught: Class) -> int:
    return _change(taught, assigned=lambda now: now + 1).assigned


def unreadable_students(taught: Class) -> int:
    return len(open_store().under(Membership, taught.code).unreadable)


def membership(taught: Class, user: str) -> Membership | None:
    return open_store().all(Membership, user).get(f"{taught.code}/{user}")


def join(taught: Class, user: str, name: str) -> None:
    """To join again is to correct one's name."""
    store, name = open_store(), tidy(name, "your name")
    with store.transaction():
        if not (member := membership(taught, user)):
            taught = _change(taught, joined=lambda now: now + 1)
            if not taught.is_open:
                raise CardlabError("This class is closed to new students. Ask your teacher.")
            if len(students(taught)) >= MOST_STUDENTS:
                raise CardlabError(f"This class is full: it takes {MOST_STUDENTS} students.")
            member = Membership(name, taught.joined, time.time())
        elif any(row.number == member.number for row in class_list(taught).students):
            raise CardlabError("Your name is from your teacher’s list. Ask them to change it.")
        store.put(f"{taught.code}/{user}", replace(member, name=name), user)


def remove(taught: Class, user: str) -> None:
    """Their work and their marks stay theirs. The teacher no longer sees them."""
    open_store().delete(Membership, f"{taught.code}/{user}")


def delete(taught: Class) -> None:
    store = open_store()
    with store.transaction():
        delete_under(taught.code, Membership, *ABOUT_ASSIGNMENTS)
        store.delete(ClassList, taught.code)
        store.delete(Class, taught.code)


def delete_under(prefix: str, *kinds: type[Record]) -> None:
    store = open_store()
    for kind in kinds:
        found = store.under(kind, prefix)
        for key in (prefix, *found, *found.unreadable):
            store.delete(kind, key)


def set_open(taught: Class, is_open: bool) -> Class:
    return _change(taught, is_open=lambda now: is_open)


def set_deal(taught: Class, game: str, seed: int) -> Class:
    with open_store().transaction():
        taught = _change(taught, deals=lambda now: [*dict.fromkeys([*now, (game, seed)])])
        if len(taught.deals) > MOST_DEALS:
            raise CardlabError(f"A class has {MOST_DEALS} deals at most. Withdraw one.")
        mark_its_deals(taught)
    return taught


def mark_its_deals(taught: Class) -> None:
    known = catalogue()
    start_marking(open_store(), [(known[x](), seed) for x, seed in taught.deals if x in known])


def withdraw_deal(taught: Class, game: str, seed: int) -> Class:
    return _change(taught, deals=lambda now: [x for x in now if x != (game, seed)])


def change_secret(taught: Class, user: str) -> Class:
    """Shut out every other teacher, until they have the new link."""
    return _change(
        taught, secret=lambda now: _secret(), teachers=lambda now: [user] * (user in now)
    )


def stop_teaching(user: str) -> None:
    """Their classes stay, for whoever has the private links."""
    for each in every_class():
        if user in (each.maker, *each.teachers):
            maker = "" if each.maker == user else each.maker
            left = replace(each, maker=maker, teachers=[x for x in each.teachers if x != user])
            open_store().put(each.code, left, maker)


def _change(taught: Class, **changes: Callable[[Any], object]) -> Class:
    """Change each field, from its value as it stands now, which may not be as it was read."""
    with open_store().transaction():
        if (now := with_code(taught.code)) is None:
            raise CardlabError("This class has been deleted.")
        changed = replace(now, **{name: new(getattr(now, name)) for name, new in changes.items()})
        open_store().put(now.code, changed, now.maker)
    return changed


def _secret() -> str:
    return secrets.token_hex(16)


def tidy(name: str, what: str, longest: int = LONGEST_NAME) -> str:
    """Without control characters, or those that turn the text around them backwards."""
    words = " ".join(unicodedata.normalize("NFC", name).split())
    name = "".join(c for c in words if c.isprintable() or c in "\u200c\u200d").strip()
    if not name.strip("\u200c\u200d "):
        raise CardlabError(f"Type {what} first.")
    if len(name) > longest:
        raise CardlabError(f"A name has {longest} characters at most.")
    return name
