"""Reading and writing typed records, from any thread or process."""

import json
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from platformdirs import user_data_path

from cardlab.storage import file
from cardlab.storage.file import StoreError as StoreError
from cardlab.storage.records import FORMAT, KINDS, Record
from cardlab.storage.turns import Turns, Write

FOLDER_VARIABLE = "CARDLAB_DATA"
SERVED_VARIABLE = "CARDLAB_SERVED"  # set for a server's children, which must never start a store
R = TypeVar("R", bound=Record)
_OPENING = threading.Lock()
_UNREADABLE = (ValueError, TypeError, RecursionError, msgspec.ValidationError)


class UnreadableRecord(StoreError):
    """One record does not fit its kind. It is left as it is, and the others are not affected."""


class Found(dict[str, R]):
    """Records by key, the last written first. `unreadable` has the keys of any left out."""

    unreadable: list[str]


class Store:
    """A record has a kind, a key within that kind, and perhaps an owner.

    A write is in the file when it returns, or when its transaction ends. The file is opened by name
    for each use, so nothing is ever written to one that has been removed or replaced.
    """

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.path = folder / file.FILE
        self._thread = threading.local()
        self._turns = Turns(self.path)
        with file.explained(self.path):
            file.prepare(self.path, create=create)
            self._identity = file.identity(self.path)
            self._pin = file.connect(self.path)  # while it is open, no new file gets its identity

    def check(self) -> None:
        """Read the whole file, to find damage before anyone depends on it."""
        with self.connected() as db:
            file.check(db, self.path)

    def put(self, key: str, record: Record, owner: str = "") -> None:
        text = file.as_text(msgspec.to_builtins(record))
        msgspec.convert(json.loads(text), type(record))  # never store what could not be read
        row = record.KIND, key, owner, time.time(), text
        self._write("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)", *row)

    def get(self, kind: type[R], key: str) -> R | None:
        found = self._select(kind, "key = ?", key)
        if found.unreadable:
            raise UnreadableRecord(
                f"A stored record of the kind “{kind.KIND}” cannot be read. It has been left as it "
                "is, and everything else still works."
            )
        return found.get(key)

    def has(self, kind: type[Record], key: str) -> bool:
        return bool(
            self._read("SELECT 1 FROM documents WHERE kind = ? AND key = ?", kind.KIND, key)
        )

    def all(self, kind: type[R], owner: str | None = None) -> Found[R]:
        return self._select(kind, "1") if owner is None else self._select(kind, "owner = ?", owner)

    def under(self, kind: type[R], prefix: str) -> Found[R]:
        """The records whose keys are `prefix/…`."""
        return self._select(kind, "key > ? AND key < ?", f"{prefix}/", f"{prefix}0")

    def mentioning(self, kind: type[R], text: str) -> Found[R]:
        """The records that have exactly this text as a value, or as a name in a dict."""
        return self._select(kind, "instr(body, ?)", file.as_text(text))

    def idle(self, kind: type[R], seconds: float) -> Found[R]:
        """The records that have not been written for so long."""
        return self._select(kind, "written < ?", time.time() - seconds)

    def count(self, kind: type[Record], owner: str | None = None) -> int:
        where, values = ("", []) if owner is None else ("AND owner = ?", [owner])
        query = f"SELECT count(*) FROM documents WHERE kind = ? {where}"
        return int(self._read(query, kind.KIND, *values)[0][0])

    def written(self, kind: type[Record], owner: str) -> frozenset[tuple[str, float]]:
        """The key of each of an owner's records of a kind, and when it was written."""
        query = "SELECT key, written FROM documents WHERE kind = ? AND owner = ?"
        return frozenset(self._read(query, kind.KIND, owner))

    def kinds(self, owner: str) -> list[type[Record]]:
        """The kinds of which this owner has any record."""
        query = "SELECT 1 FROM documents WHERE kind = ? AND owner = ? LIMIT 1"
        with self.connected():
            return [kind for name, kind in KINDS.items() if self._read(query, name, owner)]

    def owners(self) -> list[str]:
        return [owner for (owner,) in self._read("SELECT DISTINCT owner FROM documents") if owner]

    def delete(self, kind: type[Record], key: str) -> None:
        self._write("DELETE FROM documents WHERE kind = ? AND key = ?", kind.KIND, key)

    def delete_owned(self, owner: str, kinds: Collection[type[Record]]) -> None:
        """Delete all of an owner's records of these kinds, even those that cannot be read."""
        with self.transaction():
            for kind in kinds:
                self._write("DELETE FROM documents WHERE kind = ? AND owner = ?", kind.KIND, owner)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of these writes or none, with nobody else writing in between."""
        if self._is_writing():
            yield
            return
        with self._turns.turn(), self._begun():
            yield

    @contextmanager
    def _begun(self) -> Iterator[None]:
        with self.connected() as db:
            # Deleted text is overwritten, and the file is untouched until the commit.
            db.executescript(
                "PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON; PRAGMA cache_spill = 0; "
                "BEGIN IMMEDIATE"
            )
            try:
                yield
                db.commit()
            finally:
                db.rollback()

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        """This thread's connection. Many reads are quicker inside one of these."""
        if db := getattr(self._thread, "db", None):
            yield db
            return
        with file.explained(self.path):
            if file.identity(self.path) != self._identity:
                raise StoreError(
                    f"The store, {self.path}, has been removed or replaced while cardlab was "
                    "running, so that last step was not kept. Restart cardlab."
                )
            with closing(file.connect(self.path)) as db:
                if file.format_of(db, self.path) < FORMAT:
                    raise StoreError(
                        f"An older store has been put at {self.path}. Restart cardlab."
                    )
                self._thread.db = db
                try:
                    yield db
                finally:
                    self._thread.db = None

    def _select(self, kind: type[R], where: str, *values: object) -> Found[R]:
        query = f"SELECT key, body FROM documents WHERE kind = ? AND {where} ORDER BY written DESC"
        found = Found[R]()
        found.unreadable = []
        for key, body in self._read(query, kind.KIND, *values):
            try:
                found[key] = _decoded(body, kind)
            except _UNREADABLE as error:
                found.unreadable.append(key)
                _report(kind.KIND, str(error))
        return found

    def _read(self, statement: str, *values: object) -> list[Any]:
        with self.connected() as db, file.explained(self.path):
            return db.execute(statement, values).fetchall()

    def _write(self, statement: str, *values: object) -> None:
        if self._is_writing():
            self._read(statement, *values)
        else:
            self._turns.write(Write(statement, values), self._commit)

    def _commit(self, writes: list[Write]) -> None:
        with self._begun():
            for write in writes:
                self._read(write.statement, *write.values)

    def _is_writing(self) -> bool:
        db = getattr(self._thread, "db", None)
        return bool(db and db.in_transaction)


def _decoded(body: str, kind: type[R]) -> R:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError:  # Python's slower reader also takes NaN, and half a character
        return msgspec.convert(json.loads(body), kind)


@cache
def _report(kind: str, cause: str) -> None:
    logging.getLogger("cardlab").warning("A stored %r record is left unread: %s", kind, cause)


def data_folder() -> Path:
    """The folder that CARDLAB_DATA names, or else the user's data folder."""
    return Path(os.environ.get(FOLDER_VARIABLE) or user_data_path("cardlab", False))


def open_store() -> Store:
    """This process's store."""
    with _OPENING:
        return _store_in(data_folder())


@cache
def _store_in(folder: Path) -> Store:
    return Store(folder, create=SERVED_VARIABLE not in os.environ)


def current_user() -> str:
    """The user whose page this kernel runs. Outside `cardlab serve` there is only its owner."""
    return os.environ.get("HTTP_X_CARDLAB_VISITOR") or "local"
