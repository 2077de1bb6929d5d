"""Ways to draw an estimate with its interval."""

from collections.abc import Iterable, Mapping, Sequence
from math import floor, isfinite, log10
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from cardlab.charts.template import (
    BLUE,
    COLOURS,
    DASHES,
    GREY,
    Chart,
    plain,
    styled,
    translucent,
    wrapped,
)
from cardlab.core.errors import CardlabError, check_whole, quote
from cardlab.core.words import counted
from cardlab.stats.estimate import Estimate
from cardlab.stats.samples import FEWEST

Row = tuple[str, Estimate]


def number_format(estimates: Iterable[Estimate], percent: bool, decimals: int | None = None) -> str:
    """A format spec: by default, with as many decimals as the narrowest interval supports."""
    if decimals is not None:
        decimals = check_whole("decimals", decimals, 0, 10)
        return f".{decimals}%" if percent else f",.{decimals}f"
    widths = [(e.high - e.low) * (100 if percent else 1) for e in estimates]
    widths = [width for width in widths if isfinite(width) and width > 1e-9]
    decimals = min(3, max(0, -floor(log10(min(widths) / 5)))) if widths else 1
    return f".{min(decimals, 2)}%" if percent else f",.{decimals}f"


def whiskers(estimates: Sequence[Estimate], colour: str) -> dict[str, Any]:
    return {
        "array": [e.high - e.value for e in estimates],
        "arrayminus": [e.value - e.low for e in estimates],
        "color": colour,
        "thickness": 1.6,
        "width": 4,
    }


def hover_text(label: str, estimate: Estimate, spec: str) -> str:
    """The tooltip for an estimate."""
    sample = f"<br>n = {estimate.n:,}" if estimate.n else ""
    return f"{wrapped(label, 40)}<br>{estimate:{spec}}{sample}"


def ranked(
    rows: Sequence[Row],
    percent: bool,
    title: str,
    x: str,
    note: str,
    *,
    from_zero: bool = True,
    colours: Sequence[str] = (),
    mark: float | None = None,
    spec: str = "",
) -> Chart:
    """A chart with a line per row: a dot with its interval, on a bar if `from_zero`."""
    if not rows:
        raise CardlabError("There is nothing to draw: no rows were given.")
    ticks, estimates = [wrapped(label, 20, 4) for label, _ in rows], [found for _, found in rows]
    spec = spec or number_format(estimates, percent)
    figure, colours = go.Figure(), colours or [BLUE] * len(rows)
    for colour in dict.fromkeys(colours):
        places = [place for place in range(len(rows)) if colours[place] == colour]
        own = [estimates[place] for place in places]
        hover = [hover_text(*rows[place], spec) for place in places]
        shared = {"x": [e.value for e in own], "y": places, "hoverinfo": "text", "hovertext": hover}
        if from_zero:
            fill = translucent(colour, 0.35)
            figure.add_bar(**shared, orientation="h", width=0.66, marker_color=fill)
        dots = {"color": colour, "size": 8}
        figure.add_scatter(**shared, mode="markers", marker=dots, error_x=whiskers(own, colour))
    if mark is not None and isfinite(mark):
        figure.add_vline(mark, line={"color": GREY, "width": 1.5, "dash": "dot"})
    down = {
        "tickvals": list(range(len(rows))),
        "range": [len(rows) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "ticklabelstandoff": 6,
    }
    # The figures stand on an axis of their own, so that no width of page can cut them off.
    values = [format(e.value, spec) if isfinite(e.value) else "–" for e in estimates]
    figure.add_scatter(x=[None], y=[0], yaxis="y2", hoverinfo="skip")
    figure.update_layout(
        showlegend=False,
        barmode="overlay",
        xaxis={"tickformat": "~%" if percent else ",~f", "tickangle": 0},
        yaxis={**down, "ticktext": ticks},
        yaxis2=dict(down, ticktext=values, overlaying="y", side="right", tickmode="array"),
    )
    lines = max(2, *(tick.count("<br>") + 1 for tick in ticks))
    return styled(figure, title, x, "", note, 60 + 18 * lines * len(rows))


def games_range(sizes: Sequence[int]) -> str:
    """'40 games', or '12 to 40 games'."""
    fewest, most = min(sizes), max(sizes)
    return f"{fewest:,} to " * (fewest < most) + counted(most, "game")


def size_note(sizes: Sequence[int]) -> str:
    few = " That is too few to give a mean its interval." * (min(sizes) < FEWEST)
    return f"{games_range(sizes)}{' each' * (len(sizes) > 1)}, with 95% intervals.{few}"


def bars(
    estimates: Mapping[Any, Any],
    title: str = "",
    x: str = "",
    note: str = "",
    percent: bool = False,
    decimals: int | None = None,
) -> Chart:
    """A bar for each label. Its value is an Estimate, a (value, low, high) or an exact number."""
    try:
        labelled = dict(estimates)
    except (TypeError, ValueError):
        raise CardlabError(f"Give a dict from labels to values, not {quote(estimates)}.") from None
    rows = [(str(label), _estimate(found)) for label, found in labelled.items()]
    if rows and not title:
        label, top = max(rows, key=lambda row: np.nan_to_num(row[1].value, nan=-np.inf))
        title = f"The highest is {label}, at {top.value:{number_format([top], percent, decimals)}}"
    spec = number_format((found for _, found in rows), percent, decimals)
    return ranked(rows, percent, title, x or ("Chance" if percent else "Value"), note, spec=spec)


def _estimate(found: Any) -> Estimate:
    try:
        value, low, high, *n = [found] * 3 if np.ndim(found) == 0 else found
        return Estimate(float(value), float(low), float(high), int(n[0]) if n else 0)
    except (TypeError, ValueError):
        raise CardlabError(
            f"A bar needs a number, or a value with its low and high, not {quote(found)}."
        ) from None


def add_band(
    figure: go.Figure,
    x: Sequence[float],
    estimates: Sequence[Estimate],
    name: str,
    series: int = 0,
    **line: Any,
) -> None:
    """Draw a line, with its interval as a band."""
    colour, dash = COLOURS[series % len(COLOURS)], DASHES[series % len(DASHES)]
    known = [(at, e) for at, e in zip(x, estimates, strict=True) if isfinite(e.high - e.low)]
    edge = [(at, e.low) for at, e in known] + [(at, e.high) for at, e in reversed(known)]
    figure.add_scatter(
        x=[at for at, _ in edge],
        y=[y for _, y in edge],
        mode="none",
        fill="toself",
        fillcolor=translucent(colour),
        hoverinfo="skip",
        showlegend=False,
        legendgroup=plain(name),
    )
    figure.add_scatter(
        x=list(x),
        y=[e.value for e in estimates],
        name=wrapped(name, 36, 1),
        legendgroup=plain(name),
        line={"color": colour, "dash": dash, "width": 2.2},
        **{"mode": "lines", "hoverinfo": "text", **line},
    )


def check_frame(frame: object, maker: str, *columns: str) -> pd.DataFrame:
    """Return the frame, or raise if it is empty or lacks the columns of `cardlab.<maker>`."""
    if not isinstance(frame, pd.DataFrame) or not set(columns) <= set(frame.columns):
        raise CardlabError(f"This chart draws what cardlab.{maker} returns.")
    if frame.empty:
        raise CardlabError("There is nothing to draw: no rows were given.")
    return frame


def estimates_in(frame: pd.DataFrame, column: str) -> list[Estimate]:
    """A summary's column, with the ends of its interval."""
    stem = column.removesuffix("_rate").removesuffix("_if_won")
    sizes = frame["games"] * (frame["win_rate"] if column.endswith("_if_won") else 1)
    ends = frame[f"{stem}_low"], frame[f"{stem}_high"]
    return list(map(Estimate, frame[column], *ends, sizes.round().astype(int)))
