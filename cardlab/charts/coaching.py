"""Charts of what the coach finds."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from cardlab.charts.marks import add_band, check_frame, games_range, number_format, ranked
from cardlab.charts.template import BLUE, GREY, RED, Chart, styled, wrapped
from cardlab.core.errors import CardlabError, check_whole
from cardlab.core.words import counted
from cardlab.experiments.schedules import MAX_GAMES
from cardlab.stats.estimate import Estimate


def move_values(explored: pd.DataFrame, most: int = 10, decimals: int | None = None) -> Chart:
    """The best moves that `cardlab.explore` found. Those clearly behind the best are grey."""
    frame = check_frame(explored, "explore", "move", "value", "gap_low").dropna(subset="value")
    measure, percent = _measure(explored)
    shown: Any = frame.iloc[: check_whole("most", most, 1, MAX_GAMES)]
    words = explored.attrs.get("words", {})
    rows = [
        (words.get(r.move, r.move), Estimate(r.value, r.low, r.high, r.samples))
        for r in shown.itertuples()
    ]
    behind = (frame["gap_low"] > 1e-12).tolist()
    colours = [GREY if worse else BLUE for worse in behind[: len(rows)]]
    (move, best), level = rows[0], behind.count(False)
    # A hopeless move's narrow interval would add digits.
    spec = number_format([best], percent, decimals)
    value = f"{best.value:{spec}} {measure}"
    if level > 1:
        title = f"{level} moves are too close to call. The top one has {value}"
    else:
        title = f"The {'best' if len(explored) > 1 else 'only'} move, with {value}: {move}"
    note = f"The best {len(rows)} of {len(frame)} moves. " * (len(rows) < len(frame))
    note += f"Moves not tried: {len(explored) - len(frame)}. " * (len(frame) < len(explored))
    note += _method(shown, "a move")
    x = measure.capitalize()
    return ranked(rows, percent, title, x, note, from_zero=percent, colours=colours, spec=spec)


def chances(reviewed: pd.DataFrame, seat: int | None = None) -> Chart:
    """How one seat stood before each decision of `cardlab.review`, with its slips marked."""
    frame = check_frame(reviewed, "review", "seat", "before", "verdict")
    own: Any = frame[frame["seat"] == (frame["seat"].iloc[0] if seat is None else seat)]
    if own.empty:
        raise CardlabError(f"This review has no decision by seat {seat}.")
    (measure, percent), rows = _measure(reviewed), list(own.itertuples())
    path = [Estimate(row.before, row.before_low, row.before_high, row.samples) for row in rows]
    last, spec = rows[-1].next, ".0%" if percent else ".1f"
    hover = [
        wrapped(f"{row.move} ({row.verdict})\n{found:{spec}}\n{row.why}", 40, 6)
        for row, found in zip(rows, path, strict=True)
    ]
    figure, across = go.Figure(), list(range(1, len(rows) + 2))
    hover.append(f"{last:{spec}}")
    look: dict[str, Any] = {"mode": "lines+markers", "hovertext": hover, "showlegend": False}
    add_band(figure, across, [*path, Estimate.exactly(last)], measure, **look)
    slips = [(at, row) for at, row in enumerate(rows, 1) if row.verdict == "slip"]
    figure.add_scatter(
        x=[at for at, _ in slips],
        y=[row.after for _, row in slips],
        name="value after a slip",
        mode="markers",
        marker={"color": RED, "symbol": "x", "size": 11},
        hoverinfo="text",
        hovertext=[wrapped(f"{row.move}\nBetter: {row.better}", 40) for _, row in slips],
    )
    figure.update_layout(showlegend=bool(slips), xaxis_dtick=1 + len(rows) // 13)
    if percent:
        figure.update_yaxes(tickformat="~%", range=[-0.04, 1.04])
    title = f"No clear slip: {measure} went from {rows[0].before:{spec}} to {last:{spec}}"
    if slips:
        at, worst = max(slips, key=lambda slip: slip[1].cost)
        title = (
            f"{counted(len(slips), 'slip')}. Decision {at} cost most: {measure} went from "
            f"{worst.before:{spec}} to {worst.after:{spec}}"
        )
    x = "Decision" + f" of Player {rows[0].seat + 1}" * (frame["seat"].nunique() > 1)
    return styled(figure, title, x, measure.capitalize(), _method(own, "a decision"), 320)


def _measure(frame: pd.DataFrame) -> tuple[str, bool]:
    return str(frame.attrs.get("measure", "value")), bool(frame.attrs.get("is_chance"))


def _method(rows: pd.DataFrame, per: str) -> str:
    sampled = rows["samples"][~rows["exact"]]
    later = rows["later_play"][sampled.index[0] if len(sampled) else rows.index[0]]
    if sampled.empty:
        return f"Exact, if {later}."
    return f"From {games_range(sampled.tolist())} {per}, in which {later}, with 95% intervals."
