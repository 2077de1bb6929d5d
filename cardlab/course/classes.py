"""A class: its code, its teacher's secret, its students and the deals set for them."""

import secrets
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from cardlab.core.errors import CardlabError
from cardlab.play.codes import as_code, drawn_code
from cardlab.play.store import open_store

MOST_CLASSES, MOST_FOR_A_TEACHER, MOST_STUDENTS, MOST_DEALS = 200, 20, 300, 20
LONGEST_NAME = 60
_MOST_SCREENS = 20


class Student(NamedTuple):
    learner: str  # the id in their cookie, which no page may show
    number: int  # in order of joining, and never given again
    name: str
    label: str  # the name, with the number if another student has that name too


@dataclass
class Class:
    code: str
    name: str
    secret: str
    maker: str
    made: float
    screens: list[str] = field(default_factory=list)  # browsers that have had the private link
    is_open: bool = True
    joined: int = 0
    deals: list[tuple[str, int]] = field(default_factory=list)

    def students(self) -> list[Student]:
        kept = open_store().all("student", self.code)
        names = Counter(one["name"].casefold() for one in kept.values())
        found = [
            Student(key.partition("/")[2], number, name, f"{name} #{number}" if twin else name)
            for key, one in kept.items()
            for number, name, twin in [
                (one["number"], one["name"], names[one["name"].casefold()] > 1)
            ]
        ]
        return sorted(found, key=lambda student: (student.name.casefold(), student.number))

    def name_of(self, learner: str) -> str | None:
        kept = open_store().get("student", f"{self.code}/{learner}")
        return str(kept["name"]) if kept else None

    def join(self, learner: str, name: str) -> None:
        """To join again is to correct one's name."""
        store, key, name = open_store(), f"{self.code}/{learner}", _tidy(name, "your name")
        with self._changed():
            if not (kept := store.get("student", key)):
                if not self.is_open:
                    raise CardlabError("This class is closed to new students. Ask your teacher.")
                if store.count("student", self.code) >= MOST_STUDENTS:
                    raise CardlabError(f"This class is full: it takes {MOST_STUDENTS} students.")
                self.joined += 1
            number = kept["number"] if kept else self.joined
            store.put("student", key, {"name": name, "number": number}, self.code)

    def remove(self, learner: str) -> None:
        """Their work stays theirs. The teacher no longer sees it."""
        store = open_store()
        with store.transaction():
            store.delete("student", f"{self.code}/{learner}")
            for key in store.all("mark", f"{self.code}/{learner}"):
                store.delete("mark", key)

    def delete(self) -> None:
        with open_store().transaction():
            for student in self.students():
                self.remove(student.learner)
            open_store().delete("class", self.code)

    def set_open(self, is_open: bool) -> None:
        with self._changed():
            self.is_open = is_open

    def set_deal(self, game: str, seed: int) -> None:
        with self._changed():
            if (game, seed) not in self.deals:
                if len(self.deals) >= MOST_DEALS:
                    raise CardlabError(f"A class has {MOST_DEALS} deals at most. Withdraw one.")
                self.deals.append((game, seed))

    def withdraw_deal(self, game: str, seed: int) -> None:
        with self._changed():
            self.deals = [deal for deal in self.deals if deal != (game, seed)]

    def admit_screen(self, visitor: str) -> None:
        if visitor not in self.screens:
            with self._changed():
                self.screens = [*self.screens, visitor][-_MOST_SCREENS:]

    def change_secret(self, visitor: str) -> None:
        with self._changed():
            self.secret, self.screens = _secret(), [visitor]

    @contextmanager
    def _changed(self) -> Iterator[None]:
        with open_store().transaction():
            if (latest := with_code(self.code)) is None:
                raise CardlabError("This class has been deleted.")
            vars(self).update(vars(latest))
            yield
            self._keep()

    def _keep(self) -> None:
        open_store().put("class", self.code, asdict(self), self.maker)


def make(name: str, maker: str) -> Class:
    """A second press of the button gives the same class."""
    store, name = open_store(), _tidy(name, "the class's name")
    with store.transaction():
        own = [each for each in every_class() if each.maker == maker]
        for each in own:
            if each.name == name and maker in each.screens and time.time() - each.made < 60:
                return each
        if len(own) >= MOST_FOR_A_TEACHER or store.count("class") >= MOST_CLASSES:
            raise CardlabError(
                f"One teacher may have {MOST_FOR_A_TEACHER} classes, and this server "
                f"{MOST_CLASSES} in all. Delete one that is over."
            )
        while with_code(code := drawn_code(6)):
            pass
        made = Class(code, name, _secret(), maker, time.time(), [maker])
        made._keep()
    return made


def every_class() -> list[Class]:
    found = map(_class, open_store().all("class").values())
    return sorted(found, key=lambda each: each.made)


def with_code(typed: str) -> Class | None:
    kept = open_store().get("class", as_code(typed))
    return _class(kept) if kept else None


def with_secret(secret: str) -> Class | None:
    fits = (c for c in every_class() if secrets.compare_digest(c.secret.encode(), secret.encode()))
    return next(fits, None)


def joined_by(learner: str) -> list[Class]:
    return [each for each in every_class() if each.name_of(learner)]


def taught_from(visitor: str) -> list[Class]:
    return [each for each in every_class() if visitor in each.screens]


def _class(kept: dict[str, object]) -> Class:
    found = Class(**kept)  # type: ignore[arg-type]
    found.deals = [(game, seed) for game, seed in found.deals]
    return found


def _secret() -> str:
    return secrets.token_hex(16)


def _tidy(name: str, what: str) -> str:
    """Without control characters, or those that turn the text around them backwards."""
    words = " ".join(unicodedata.normalize("NFC", name).split())
    name = "".join(c for c in words if c.isprintable() or c in "\u200c\u200d").strip()
    if not name.strip("\u200c\u200d "):
        raise CardlabError(f"Type {what} first.")
    if len(name) > LONGEST_NAME:
        raise CardlabError(f"A name has {LONGEST_NAME} characters at most.")
    return name
