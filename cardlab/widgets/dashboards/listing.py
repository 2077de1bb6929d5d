"""The games of a run, a page at a time, and the ways to open one."""

from collections.abc import Callable
from typing import Any

import traitlets

from cardlab.core.errors import CardlabError, check_known, quote
from cardlab.widgets.base import SCRIPTS, Handler, Widget, static

PAGE = 8


class Listing(Widget):
    """`watch(row)` opens a game at a table, and `watch(None)` puts the table away."""

    _esm = static(*SCRIPTS, "dashboards/part.js", "dashboards/listing.js")

    shown: Any = traitlets.Dict().tag(sync=True)
    watched: Any = traitlets.Dict().tag(sync=True)  # the row at the table, and if it is "ready"

    def __init__(self, watch: Callable[[Any], None], download: Handler) -> None:
        super().__init__()
        self.handlers = {
            "list": self._show,
            "watch": self._watch_row,
            "put_away": lambda: watch(None),
            "download": download,
        }
        self._watch, self._columns = watch, dict[str, str]()

    def clear(self) -> None:
        self._columns, self.shown, self.error = {}, {}, ""
        self._watch(None)

    def fill(self, columns: dict[str, str], rows: Any) -> None:
        self._columns, self._rows = columns, rows
        self._picks = {letter: _notable(own) for letter, own in rows.groupby("setting")}
        self._show("number", False, 0)

    def _show(self, column: str, descending: bool, page: int) -> None:
        check_known("column", column, self._columns)
        pages = -(-len(self._rows) // PAGE)
        page = min(max(page, 0), pages - 1)
        order = self._rows[column].sort_values(ascending=not descending, kind="stable").index
        self.shown = {
            "columns": list(self._columns.items()),
            "rows": [self._row(int(at)) for at in order[page * PAGE : (page + 1) * PAGE]],
            "picks": self._picks,
            "column": column,
            "descending": descending,
            "page": page,
            "pages": pages,
        }

    def _row(self, at: int) -> dict[str, Any]:
        (row,) = self._rows.loc[[at], list({"setting", *self._columns})].to_dict("records")
        return {**row, "id": at, "score": f"{row['score']:g}".replace("nan", "–")}

    def _watch_row(self, id: int) -> None:
        if not (self._columns and id in range(len(self._rows))):
            raise CardlabError(f"This run has no game number {quote(id)}.")
        self._watch(self._row(id))


def _notable(rows: Any) -> list[tuple[str, int | None]]:
    """Games worth a look. A loss that had no move in it is the last resort."""
    moves, won = rows["decisions"], rows["won"]
    losses = [*rows.index[~won & (moves > 0)][:1], *rows.index[~won][:1]]
    found = {
        "Longest": [moves.idxmax()],
        "Shortest": [moves.idxmin()],
        "A win": rows.index[won],
        "A loss": losses,
    }
    return [(label, int(ids[0]) if len(ids) else None) for label, ids in found.items()]
