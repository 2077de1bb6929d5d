"""The two charts that the probability lessons and the labs draw again and again."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import plotly.graph_objects as go

from cardlab.charts.template import DASHES, RED, Chart, styled
from cardlab.stats.samples import rate_interval


def distribution(
    results: Iterable[float], exact: Mapping[float, float], title: str, x: str, name: str = "Exact"
) -> Chart:
    """Bars for the share of `results` at each value of `exact`, and a mark for its chance."""
    counts, values = Counter(results), sorted(exact)
    shares = [rate_interval(counts[value], counts.total()) for value in values]
    whiskers = {
        "array": [share.high - share.value for share in shares],
        "arrayminus": [share.value - share.low for share in shares],
        "width": 0,
    }
    figure = go.Figure()
    figure.add_bar(x=values, y=[each.value for each in shares], error_y=whiskers, name="Simulated")
    marker = {"symbol": "diamond", "size": 9, "color": RED}
    figure.add_scatter(
        x=values, y=[exact[x] for x in values], mode="markers", marker=marker, name=name
    )
    figure.update_layout(
        yaxis_tickformat=".0%", xaxis_tickvals=values if len(values) < 13 else None
    )
    note = f"{counts.total():,} simulated results, with 95% intervals."
    return styled(figure, title, x, "Chance", note, height=320)


def curves(
    lines: Mapping[str, Mapping[float, float]], title: str, x: str, y: str, note: str, **layout: Any
) -> Chart:
    """A line for each name, through its points. `layout` is plotly's."""
    figure = go.Figure(layout=layout)
    for (name, points), dash in zip(lines.items(), DASHES, strict=False):
        places = {"x": list(points), "y": list(points.values())}
        figure.add_scatter(**places, name=name, mode="lines", line_dash=dash)
    return styled(figure, title, x, y, note, height=320)
