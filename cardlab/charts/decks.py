"""Charts and words for what `each_card` returns."""

from typing import Any

import pandas as pd

from cardlab.charts.marks import check_frame, estimates_in, ranked, size_note
from cardlab.charts.summaries import removals
from cardlab.charts.template import GREY, Chart
from cardlab.core.errors import check_known
from cardlab.experiments.wording import estimate_text
from cardlab.stats.estimate import is_settled_among

CAUSES = {
    "lead_change": "the first seat's lead",
    "win_change": "the first seat's win rate",
    "decisions_change": "mean decisions a game",
}
_CHANGES = {
    "lead_change": ("lead", 100),
    "win_change": ("wins", 100),
    "decisions_change": ("moves", 1),
}
_SEEN = {
    "drawn": ("Drawn a game", "times drawn a game"),
    "used": ("Played", "share of draws that are played"),
    "discarded": ("Discarded", "share of draws that are played for no effect"),
    "dead": ("Dead in hand", "share of draws still in a hand at the end"),
    "win_link": ("Goes with winning", "win rate of seats that drew it, less that of the rest"),
}
NOTES = (
    "Causes: the two “Without it” figures come from playing again with the card taken out, so "
    "its removal is what changed them. The lead is the first seat's win rate less the others', in "
    "points. Where the seats have unlike bots, or no rivals, its win rate is given instead. "
    "All are set against the same games of the whole deck, so they share its luck. A star "
    "marks a change that is clear even among so many cards.",
    "Not causes: the rest only describe what these bots did with the whole deck. “Goes with "
    "winning” is the win rate of seats that drew the card less that of seats that did not, in "
    "points. A seat that is winning may simply draw more cards.",
    "Played, discarded for no effect, and dead in a hand at the end are shares of the times drawn. "
    "A card that is dealt counts as drawn.",
)


def cards(results: pd.DataFrame, column: str = "decisions_change") -> Chart:
    """One column of `each_card`, card by card. The note says whether it is a cause."""
    frame = check_frame(results, "experiments.each_card", "card", "drawn", "lead_change")
    check_known("column to draw", column, [*CAUSES, *_SEEN])
    frame = frame.dropna(subset=column)
    rows = list(zip(map(_name, frame.itertuples()), estimates_in(frame, column), strict=True))
    note = size_note(results["games"].tolist())
    if column in CAUSES:
        return removals(rows, CAUSES[column], column != "decisions_change", f"A cause. {note}")
    rows.sort(key=lambda row: -row[1].value)
    title, x = _SEEN[column]
    title += f": from {rows[-1][0]} up to {rows[0][0]}" if rows else ""
    note = f"Not a cause: it describes these games. {note}"
    if column != "win_link":
        return ranked(rows, column != "drawn", title, x.capitalize(), note)
    rows, x = [(name, gap.times(100)) for name, gap in rows], f"{x.capitalize()} (points)"
    return ranked(rows, False, title, x, note, from_zero=False, mark=0, colours=[GREY] * len(rows))


def card_table(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of `each_card` as text. NOTES explains the columns."""
    counts = zip(frame["in_play"], frame["count"], strict=True)
    table = {"Card": list(map(_name, frame.itertuples()))}
    table["In play"] = [f"{n} of {every}" if n < every else str(n) for n, every in counts]
    for column, (heading, _) in _SEEN.items():
        spec = {"drawn": ".1f", "win_link": "+.0f"}.get(column, ".0%")
        scale = 100 if column == "win_link" else 1
        table[heading] = [estimate_text(e.times(scale), spec) for e in estimates_in(frame, column)]
    for column in causes_in(frame):
        heading, scale = _CHANGES[column]
        found = estimates_in(frame, column)
        among = frame[column].count()
        table[f"Without it: {heading}"] = [
            "unplayable"
            if isinstance(refused, str)
            else estimate_text(e.times(scale), "+.1f" if scale == 1 else "+.0f")
            + " *" * is_settled_among(e, among)
            for e, refused in zip(found, frame["refused"], strict=True)
        ]
    return pd.DataFrame(table)


def causes_in(frame: pd.DataFrame) -> tuple[str, str]:
    return "lead_change" if frame["lead_change"].notna().any() else "win_change", "decisions_change"


def _name(row: Any) -> str:
    if row.kind == "cash" and row.card.isdecimal():
        return f"${row.card} cash"
    if isinstance(row.name, str) and row.card.replace("-", " ") == row.name.replace("-", " "):
        return row.name
    named = isinstance(row.name, str) and row.card.islower() and row.card not in row.name.casefold()
    return f"{row.card} ({row.name})" if named else str(row.card)
