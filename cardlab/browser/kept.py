"""The store of an exported site. It lives in memory, and the page keeps a copy of each row."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from cardlab.storage import file
from cardlab.storage.records import FORMAT
from cardlab.storage.store import Store

# kind, key, owner, written and body. The last three are None in a row that has been deleted.
Row = tuple[str, str, str | None, float | None, str | None]
_LOG = """
CREATE TABLE changed (kind, key);
CREATE TRIGGER written AFTER INSERT ON documents
    BEGIN INSERT INTO changed VALUES (new.kind, new.key); END;
CREATE TRIGGER deleted AFTER DELETE ON documents
    BEGIN INSERT INTO changed VALUES (old.kind, old.key); END;
"""
_CHANGES = """SELECT DISTINCT kind, key, owner, written, body
    FROM changed LEFT JOIN documents USING (kind, key)"""


class Kept:
    def __init__(self, folder: Path, rows: Sequence[Row], format: int | None) -> None:
        """Rows of an earlier `format` are migrated, as any store's are."""
        file.prepare(path := folder / file.FILE, create=True)
        self._db = file.connect(path)
        self._db.executescript(f"{_LOG} PRAGMA user_version = {format or FORMAT};")
        self.take(rows)
        self._db.close()
        self.store, self._db = Store(folder), file.connect(path)

    def take(self, rows: Sequence[Row]) -> None:
        """Put in rows that the page already has, such as those that another tab wrote."""
        with self._db, closing(self._db.cursor()) as db:
            db.execute("BEGIN")
            (logged,) = db.execute("SELECT coalesce(max(rowid), 0) FROM changed").fetchone()
            db.executemany(
                "DELETE FROM documents WHERE kind = ? AND key = ?", [x[:2] for x in rows]
            )
            kept = [row for row in rows if row[4] is not None]
            db.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", kept)
            db.execute("DELETE FROM changed WHERE rowid > ?", [logged])

    def changes(self) -> dict[str, Any]:
        """The rows that have been written or deleted since this was last asked."""
        if rows := self._db.execute(_CHANGES).fetchall():
            self._db.execute("DELETE FROM changed")
        return {"rows": rows, "format": FORMAT} if rows else {}
