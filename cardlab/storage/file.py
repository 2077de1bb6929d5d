"""The store's file: making it, checking it, bringing it up to date and backing it up.

It has a rollback journal, so between writes the one file is the whole store, on any file system.
"""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from cardlab.core.errors import CardlabError
from cardlab.core.files import draft_of
from cardlab.storage.migrations import MIGRATIONS, Row
from cardlab.storage.records import FORMAT

FILE = "cardlab.sqlite"
PATIENCE = 10  # seconds that a locked store is waited for
_OURS = int.from_bytes(b"card")  # SQLite's application id
_SCHEMA = f"""
CREATE TABLE documents (kind TEXT NOT NULL, key TEXT NOT NULL, owner TEXT NOT NULL,
    written REAL NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, key));
CREATE INDEX by_owner ON documents (kind, owner);
PRAGMA application_id = {_OURS};
PRAGMA user_version = {FORMAT};
"""
_PUT_BACK = "Put a backup in its place, or start afresh in another folder with --data."


class StoreError(CardlabError):
    """The store could not be read or written. What it held is as it was."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's errors into a StoreError that names the cause."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"Could not open {path}: {error.strerror or error}.") from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(path) from error
        causes = {
            sqlite3.SQLITE_FULL: "its disk is full",
            sqlite3.SQLITE_IOERR: "its disk is full or failing",
            sqlite3.SQLITE_BUSY: "another program has it locked",
        }
        raise not_kept(path, causes.get(code, str(error))) from error


def not_kept(path: Path, cause: str) -> StoreError:
    return StoreError(
        f"Could not use the store, {path}: {cause}. "
        "That last step was not kept, and all before it is safe."
    )


def _damaged(path: Path) -> StoreError:
    return StoreError(f"The store, {path}, is damaged, and has been left as it is. {_PUT_BACK}")


def connect(path: Path) -> sqlite3.Connection:
    """A connection to a file that exists. SQLite would otherwise make an empty one."""
    address = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(address, PATIENCE, isolation_level=None, uri=True)


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """The store's format. A file that is no store, or a newer one, is refused."""
    mark, found = db.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if mark != _OURS:
        if db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"{path} is not a cardlab store, and has been left as it is.")
        raise StoreError(
            f"The store, {path}, is empty, and has been left as it is. {_PUT_BACK} "
            f"A copy from an earlier cardlab also needs the {FILE}-wal that lay beside it."
        )
    if found > FORMAT:
        raise StoreError(
            f"{path} was written by a newer cardlab, in format {found}. This one reads "
            f"up to format {FORMAT}, so please upgrade. The file has been left as it is."
        )
    return int(found)


def check(db: sqlite3.Connection, path: Path) -> None:
    """Read the whole file, to find damage before anyone depends on it."""
    if db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
        raise _damaged(path)


def prepare(path: Path, *, create: bool) -> None:
    """Make the file ready for use: there, private, and in today's format."""
    if create and not path.exists():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with _set_up_lock(path):
            if not path.exists():
                _create(path)
    if path.stat().st_mode & 0o077:
        with suppress(PermissionError):  # some network file systems have no such permissions
            path.chmod(0o600)
    _set_aside_stale_journals(path)
    with closing(connect(path)) as db:
        if format_of(db, path) == FORMAT:
            return
    with _set_up_lock(path), closing(connect(path)) as db:
        if (found := format_of(db, path)) < FORMAT:
            _migrate(db, path, found)


def _set_up_lock(path: Path) -> FileLock:
    return FileLock(path.with_name("set-up.lock"), timeout=600)


def _create(path: Path) -> None:
    """It appears whole or not at all, so an empty file is always a loss to be reported."""
    for ending in ("-wal", "-journal"):
        _set_aside(Path(f"{path}{ending}"))
    with draft_of(path, 0o600) as draft, closing(connect(draft)) as db:
        db.executescript(_SCHEMA)


def _set_aside_stale_journals(path: Path) -> None:
    """SQLite would play a journal into a backup that has been put in its own file's place."""
    wal, journal = Path(f"{path}-wal"), Path(f"{path}-journal")
    if not (wal.exists() or journal.exists()):
        return
    header, undone = _header(path), _counter_in(journal)
    if header != _header(path):  # it is being written, so the journal is its own
        return
    if header[18:19] != b"\2":  # the file is not in WAL mode
        _set_aside(wal)
    if undone is not None and int.from_bytes(header[24:28]) - undone not in (0, 1):
        _set_aside(journal)


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100)


def _counter_in(journal: Path) -> int | None:
    """The file's change counter before the write that a journal undoes, by SQLite's file format."""
    with suppress(FileNotFoundError):
        data = journal.read_bytes()
        sector, page = int.from_bytes(data[20:24]), int.from_bytes(data[24:28])
        for at in range(sector, len(data) - page, page + 8) if page else ():
            if int.from_bytes(data[at : at + 4]) == 1:
                return int.from_bytes(data[at + 28 : at + 32])
    return None


def _set_aside(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.rename(f"{path}.{_now()}.stale")


def _now() -> str:
    return time.strftime("%Y-%m-%d-%H%M%S")


def _migrate(db: sqlite3.Connection, path: Path, found: int) -> None:
    """A record that cannot be migrated stays as it is, and is then one that cannot be read."""
    check(db, path)
    db.execute("PRAGMA journal_mode = DELETE")  # fails while an earlier cardlab has the file open
    _copy(db, path.with_name(f"cardlab-format-{found}-{_now()}.sqlite"))
    db.executescript("PRAGMA secure_delete = ON; PRAGMA cache_spill = OFF")
    db.execute("VACUUM")  # what was deleted earlier may still lie in its free pages
    db.execute("BEGIN IMMEDIATE")
    for step in range(found + 1, FORMAT + 1):
        for kind, migration in MIGRATIONS.get(step, {}).items():
            rows = db.execute("SELECT * FROM documents WHERE kind = ? ORDER BY written", [kind])
            for row in map(Row._make, rows.fetchall()):
                with suppress(ValueError):  # or else it goes on as the text that it is
                    row = row._replace(body=json.loads(row.body))
                try:
                    new = migration(row)
                except (ValueError, LookupError, TypeError):
                    continue
                db.execute("DELETE FROM documents WHERE kind = ? AND key = ?", row[:2])
                texts = [each._replace(body=as_text(each.body)) for each in new]
                db.executemany("INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?)", texts)
    db.execute(f"PRAGMA user_version = {FORMAT}")
    db.execute("COMMIT")


def as_text(body: object) -> str:
    return json.dumps(body, separators=(",", ":"))


def back_up(folder: Path, target: Path) -> None:
    """Copy the store as it stands at one moment. Only an earlier backup is ever replaced."""
    path = folder / FILE
    if not path.is_file():
        raise StoreError(f"There is no store in {folder}. Give the server's folder with --data.")
    with explained(target):
        if target.exists():
            if target.samefile(path):
                raise StoreError(f"{target} is the store itself. Name another file.")
            if not (target.is_file() and int.from_bytes(_header(target)[68:72]) == _OURS):
                raise StoreError(f"{target} is there already, and is no backup. Name another file.")
    with explained(path):
        _set_aside_stale_journals(path)
        with closing(connect(path)) as db:
            format_of(db, path)
            check(db, path)
            try:
                _copy(db, target)
            except (OSError, sqlite3.OperationalError) as error:
                cause = getattr(error, "strerror", error)
                raise StoreError(f"Could not write {target}: {cause}.") from error


def _copy(db: sqlite3.Connection, target: Path) -> None:
    with draft_of(target, 0o600) as draft, closing(connect(draft)) as copy:
        db.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def identity(path: Path) -> tuple[int, int] | None:
    """What tells this file from another that later has its name. None if there is none."""
    with suppress(FileNotFoundError, NotADirectoryError):
        found = path.stat()
        return found.st_dev, found.st_ino
    return None
