"""What people have done, as JSON documents in one SQLite file that any process may open."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Any

from platformdirs import user_data_path

from cardlab.core.errors import CardlabError

FILE = "cardlab.sqlite"
VERSION = 1
FOLDER_VARIABLE = "CARDLAB_DATA"
_OURS = int.from_bytes(b"card")  # SQLite's application id
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS documents (kind TEXT NOT NULL, key TEXT NOT NULL, "
    "owner TEXT NOT NULL, written REAL NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, key))",
    "CREATE INDEX IF NOT EXISTS by_owner ON documents (kind, owner)",
    f"PRAGMA application_id = {_OURS}",
    f"PRAGMA user_version = {VERSION}",
)


class StoreError(CardlabError):
    """The store could not be read or written. What it held is as it was."""


class Store:
    """A document has a `kind`, a `key` within that kind, and perhaps an `owner`.

    A write is on the disk when it returns, or when its transaction ends.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self._lock = RLock()  # JupyterLab takes clicks on one thread and runs cells on another
        with self._explained():
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                self.path, timeout=10, isolation_level=None, check_same_thread=False
            )
        mark, version, tables = self._run(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )[0]
        if tables and mark != _OURS:
            raise StoreError(f"{self.path} is not a cardlab store, and has been left as it is.")
        if version > VERSION:
            raise StoreError(
                f"{self.path} was written by a newer cardlab, in format {version}. This one reads "
                f"up to format {VERSION}, so please upgrade. The file has been left as it is."
            )
        self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA synchronous = FULL")
        if not tables:
            with self.transaction():
                for statement in _SCHEMA:
                    self._run(statement)

    def check(self) -> None:
        """Read the whole file, to find damage before anyone depends on it."""
        if self._run("PRAGMA quick_check(1)") != [("ok",)]:
            raise self._damaged()

    def put(self, kind: str, key: str, body: Any, owner: str = "") -> None:
        row = kind, key, owner, time.time(), json.dumps(body, separators=(",", ":"))
        self._run("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)", *row)

    def get(self, kind: str, key: str) -> Any:
        """The document's body, or None."""
        return self._bodies("kind = ? AND key = ?", kind, key).get(key)

    def delete(self, kind: str, key: str) -> None:
        self._run("DELETE FROM documents WHERE kind = ? AND key = ?", kind, key)

    def all(self, kind: str, owner: str | None = None) -> dict[str, Any]:
        """Bodies by key, the last written first."""
        return self._bodies(*_among(kind, owner))

    def count(self, kind: str, owner: str | None = None) -> int:
        where, *values = _among(kind, owner)
        return int(self._run(f"SELECT count(*) FROM documents WHERE {where}", *values)[0][0])

    def kinds(self, owner: str) -> list[str]:
        """Those of which this owner has any."""
        found = self._run("SELECT DISTINCT kind FROM documents WHERE owner = ? ORDER BY 1", owner)
        return [kind for (kind,) in found]

    def idle(self, kind: str, seconds: float) -> dict[str, Any]:
        """The documents that have not been written for so long."""
        return self._bodies("kind = ? AND written < ?", kind, time.time() - seconds)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of these writes or none, with no other process writing in between."""
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            self._run("BEGIN IMMEDIATE")
            try:
                yield
                self._run("COMMIT")
            finally:
                with suppress(sqlite3.Error):
                    self._db.rollback()

    def close(self) -> None:
        self._db.close()

    def _bodies(self, where: str, *values: object) -> dict[str, Any]:
        query = f"SELECT key, body FROM documents WHERE {where} ORDER BY written DESC"
        try:
            return {key: json.loads(body) for key, body in self._run(query, *values)}
        except json.JSONDecodeError:
            raise self._damaged() from None

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Could not open {self.path}: {error.strerror}.") from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged() from error
            full = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
            cause = "its disk is full or failing" if full else str(error)
            raise StoreError(
                f"Could not use the store, {self.path}: {cause}. "
                "That last step was not kept, and all before it is safe."
            ) from error

    def _damaged(self) -> StoreError:
        return StoreError(
            f"The store, {self.path}, is damaged, and has been left as it is. "
            "Put a backup in its place, or start afresh in another folder with --data."
        )


def _among(kind: str, owner: str | None) -> tuple[str, *tuple[str, ...]]:
    return ("kind = ?", kind) if owner is None else ("kind = ? AND owner = ?", kind, owner)


def open_store() -> Store:
    """This process's store: in the folder that CARDLAB_DATA names, or the user's data folder."""
    return _store_in(Path(os.environ.get(FOLDER_VARIABLE) or user_data_path("cardlab", False)))


_store_in = cache(Store)


def visitor() -> str:
    """Whose page this kernel runs. Outside `cardlab serve` there is only its owner."""
    return os.environ.get("HTTP_X_CARDLAB_VISITOR") or "local"
