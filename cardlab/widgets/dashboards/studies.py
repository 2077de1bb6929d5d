"""What a sweep, a study of each card or a design report shows: a table, notes and charts."""

from collections.abc import Iterator
from typing import Any

from cardlab import charts
from cardlab.charts.decks import NOTES, card_table
from cardlab.charts.reports import readable, report_page, verdict
from cardlab.charts.template import Chart
from cardlab.experiments.results import csv_bytes
from cardlab.experiments.wording import refusals, sweep_table
from cardlab.widgets.dashboards.run import Run


def study_of(run: Run, found: Any) -> dict[str, Any]:
    """The verdict, table and notes that report.js shows."""
    method, said, notes = run.experiment.method, "", list[str]()
    if method == "sweep":
        table, notes = sweep_table(run.game, found), refusals(found, "game")
        notes += [
            "The win rate and the score are the first seat's. "
            "Its lead is its win rate less the others', in points."
        ] * ("lead" in found.columns)
    elif method == "cards":
        table, notes = card_table(found), [*NOTES, *refusals(found, "card")]
    else:
        table, said = readable(found), verdict(found)
    return {
        "verdict": said,
        "columns": [name[:1].upper() + name[1:] for name in table.columns],
        "rows": table.fillna("–").astype(str).to_numpy().tolist(),
        "notes": notes,
        "download": "Download the report" if method == "report" else "Download the CSV",
    }


def study_charts(run: Run, found: Any) -> Iterator[Chart]:
    if run.experiment.method == "report":
        yield from found.charts()
    elif run.experiment.method == "cards":
        if found["lead_change"].notna().any():
            yield from (charts.cards(found, name) for name in ("lead_change", "decisions_change"))
    elif run.game.players > 1:
        yield from (charts.sweep(found, name) for name in ("lead", "decisions") if name in found)
    else:
        yield from (charts.sweep(found, name) for name in ("win_rate", "score"))


def file_of(run: Run) -> tuple[str, bytes]:
    method, found = run.experiment.method, run.results()
    if method == "report":
        return f"{run.game.name}-report.html", report_page(found)
    return f"{run.game.name}-{'games' if method == 'play' else method}.csv", csv_bytes(found)
