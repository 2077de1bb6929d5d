"""The games of a run, a page at a time, and the ways to open one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import traitlets

from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.widgets.base import SCRIPTS, Sent, Widget, field, static

if TYPE_CHECKING:
    from cardlab.widgets.dashboards.run import Run

PAGE = 8


class Listing(Widget):
    """`watch(row)` opens a game at a table, and `watch(None)` puts the table away."""

    _esm = static(*SCRIPTS, "dashboards/part.js", "dashboards/listing.js")

    shown: Any = traitlets.Dict().tag(sync=True)
    watched: Any = traitlets.Dict().tag(sync=True)  # the row at the table, and if it is "ready"

    def __init__(self, watch: Callable[[dict[str, Any] | None], None]) -> None:
        super().__init__()
        self.handlers = {
            "list": self._on_list,
            "watch": self._on_watch,
            "put_away": self._on_put_away,
            "download": self._on_download,
        }
        self._watch = watch
        self._trial: Run | None = None

    def clear(self) -> None:
        self._trial, self.shown, self.error = None, {}, ""
        self._watch(None)

    def fill(self, run: "Run") -> None:
        from cardlab.experiments.summaries import observed, score_name
        from cardlab.widgets.dashboards.run import first_seat

        rows = first_seat(run.results())
        rows = rows.assign(
            score=observed(rows, "score"), number=rows.groupby("setting").cumcount() + 1
        )
        self._columns = {
            "number": "Game",
            **({"setting": "Setting"} if len(run.scenarios) > 1 else {}),
            "seed": "Deal",
            "won": "Player 1" if run.game.players > 1 else "Result",
            "score": score_name(run.game).capitalize(),
            "decisions": "Moves",
            "reason": "Ending",
        }
        self._rows = rows.sort_values(["number", "setting"]).reset_index(drop=True)
        self._picks = {letter: _notable(own) for letter, own in self._rows.groupby("setting")}
        self._trial = run
        self._show("number", False, 0)

    def _show(self, column: str, descending: bool, page: int) -> None:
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
        (row,) = self._rows.loc[[at], ["setting", *self._columns.keys() - {"setting"}]].to_dict(
            "records"
        )
        return {**row, "id": at, "score": f"{row['score']:g}".replace("nan", "–")}

    def _ended(self) -> "Run":
        if self._trial is None:
            raise CardlabError("There are no games yet. Run some first.")
        return self._trial

    def _on_list(self, message: Sent) -> None:
        self._ended()
        if (column := field(message, "column", str)) not in self._columns:
            raise unknown("column", column, self._columns)
        self._show(column, field(message, "descending", bool), field(message, "page", int))

    def _on_watch(self, message: Sent) -> None:
        self._ended()
        if (at := field(message, "id", int)) not in range(len(self._rows)):
            raise CardlabError(f"This run has no game number {quote(at)}.")
        self._watch(self._row(int(at)))

    def _on_put_away(self, message: Sent) -> None:
        self._watch(None)

    def _on_download(self, message: Sent) -> None:
        from cardlab.widgets.dashboards.studies import file_of

        name, data = file_of(self._ended())
        self.send({"type": "file", "name": name}, [data])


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
