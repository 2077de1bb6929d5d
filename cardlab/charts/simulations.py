"""Charts of simulated games. Each takes one set of results, or several to set side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from cardlab.charts.marks import (
    Row,
    add_band,
    hover_text,
    number_format,
    ranked,
    size_note,
    whiskers,
)
from cardlab.charts.template import COLOURS, GREY, PATTERNS, Chart, styled, translucent, wrapped
from cardlab.core.errors import CardlabError
from cardlab.core.words import counted, listed
from cardlab.experiments.results import game_of
from cardlab.experiments.summaries import (
    each_game,
    estimate,
    games_of,
    groups_of,
    observed,
    running_estimate,
    score_name,
    scored_on_wins,
)
from cardlab.stats.estimate import Estimate, is_clear_of
from cardlab.stats.samples import rate_interval

By = str | Sequence[str] | None
Groups = list[tuple[str, pd.DataFrame]]
MAX_BARS, MAX_GROUPS = 20, 100
_OF_THE_GAME = ("decisions", "reason", "choices", "lead_changes")  # the same for every seat


def win_rates(*results: pd.DataFrame, by: By = None) -> Chart:
    """How often each bot or seat wins."""
    groups = _groups(results, by)
    rows = [(label, estimate(group, "won")) for label, group in groups]
    return ranked(rows, True, who_wins(rows), "Games won", sample_note(groups))


def who_wins(rows: Sequence[Row]) -> str:
    spec = number_format([found for _, found in rows], percent=True)
    (best, top), *others = sorted(rows, key=lambda row: -row[1].value)
    if not others:
        return f"{best} wins {top.value:{spec}} of games"
    (second, close), (last, bottom) = others[0], others[-1]
    if not is_clear_of(top, bottom, len(rows)):
        return f"No clear leader: win rates run from {bottom.value:{spec}} to {top.value:{spec}}"
    rival, theirs = (second, close) if is_clear_of(top, close, len(rows)) else (last, bottom)
    return f"{best} wins {top.value:{spec}} of games, and {rival} {theirs.value:{spec}}"


def endings(*results: pd.DataFrame, by: By = None) -> Chart:
    """How the games end, as the share of each reason."""
    groups = _groups(results, by, "reason")
    reasons = pd.concat([group["reason"] for _, group in groups]).value_counts().index
    rows, colours = [], []
    for series, (label, group) in enumerate(groups):
        for reason in reasons:
            share = rate_interval(group["reason"] == reason, deals=group["seed"])
            rows.append((f"{label}: {reason}" if len(groups) > 1 else reason, share))
            colours.append(COLOURS[series % len(COLOURS)])
    usual = [e for _, e in rows[:: len(reasons)]]
    shares = [format(share.value, number_format(usual, True)) for share in usual]
    title = f"{shares[0]} of games end as “{reasons[0]}”"
    if len(groups) > 1:
        each = [f"{share} for {label}" for share, (label, _) in zip(shares, groups, strict=True)]
        title = f"Games that end as “{reasons[0]}”: {listed(each[:3])}"
    return ranked(rows, True, title, "Share of games", sample_note(groups), colours=colours)


def outcomes(
    *results: pd.DataFrame, column: str = "score", by: By = None, x: str = "", title: str = ""
) -> Chart:
    """The distribution of the score, or of another column such as "decisions". `x` names it."""
    groups = _groups(results, by, column)
    samples = [observed(group, column).astype(float) for _, group in groups]
    edges = _edges(pd.concat(samples).dropna())
    middles, figure = (edges[1:] + edges[:-1]) / 2, go.Figure()
    for series, ((label, group), values) in enumerate(zip(groups, samples, strict=True)):
        colour, bins = COLOURS[series % len(COLOURS)], np.digitize(values, edges) - 1
        deals = group["seed"] if group["seed"].duplicated().any() else None
        shares = [rate_interval(bins == at, deals=deals) for at in range(len(middles))]
        spec = number_format(shares, percent=True)
        # An empty bin gets no whisker.
        drawn = [share if share.value else share._replace(value=np.nan) for share in shares]
        figure.add_bar(
            x=middles,
            y=[share.value for share in shares],
            name=wrapped(label, 36, 1),
            marker_color=translucent(colour, 0.55),
            marker_pattern={"shape": PATTERNS[series % len(PATTERNS)], "fillmode": "overlay"},
            error_y={**whiskers(drawn, colour), "width": 0, "thickness": 1.4},
            hoverinfo="text",
            hovertext=[
                hover_text(f"{label}: {at:g}", share, spec)
                for at, share in zip(middles, shares, strict=True)
            ],
        )
    figure.update_layout(showlegend=len(groups) > 1, bargap=0.15, yaxis_tickformat="~%")
    figure.update_yaxes(rangemode="nonnegative")
    if len(middles) <= 14:
        figure.update_xaxes(tickvals=middles, tickangle=0)
    finding, note = _averages(groups, column, x)
    return styled(figure, title or finding, _axis(groups, column, x), "Share of games", note, 320)


def _edges(values: "pd.Series[float]") -> Any:
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    # No bar holds both gains and losses, so each is drawn on its own side of zero.
    if low < high and np.any(values % 1):
        if low < 0 < high:
            width = (high - low) / (MAX_BARS - 1)
            return np.arange(low // width, high // width + 2) * width
        return np.linspace(low, np.nextafter(high, np.inf), MAX_BARS + 1)
    width = (high - low) // MAX_BARS + 1
    if low < 0 < high:
        low -= (low - 1) % width
    return np.arange(low, high + width + 0.5, width) - 0.5


def settling(
    *results: pd.DataFrame, column: str = "won", by: By = None, exact: float | None = None
) -> Chart:
    """An estimate narrowing as games are added. `exact` draws the true value, where it is known."""
    groups, figure = _groups(results, by, column), go.Figure()
    percent = observed(groups[0][1], column).dtype == bool
    rows = [(label, estimate(group, column)) for label, group in groups]
    spec, seen = number_format([found for _, found in rows], percent), []
    for series, (label, group) in enumerate(groups):
        steps = running_estimate(group, column)
        steps = steps[steps["games"] >= min(10, steps["games"].max() // 4)]
        path = [Estimate(value, low, high, n) for n, value, low, high in steps.itertuples(False)]
        hover = [hover_text(label, step, spec) for step in path]
        add_band(figure, [step.n for step in path], path, label, series, hovertext=hover)
        seen += path
    if exact is not None:
        figure.add_hline(exact, line={"color": GREY, "dash": "dot", "width": 1.5})
    digits = (1, 2, 5) if max(step.n for step in seen) < 2000 else (1,)
    ticks = [digit * 10**power for power in range(10) for digit in digits]
    figure.update_xaxes(type="log", tickvals=ticks, tickformat=",")
    figure.update_layout(showlegend=len(groups) > 1, yaxis_tickformat="~%" if percent else None)
    (label, found), games = rows[0], counted(len(each_game(groups[0][1])), "game")
    if column == "won":
        title = f"After {games}, {label} wins {found:{spec}}" if len(rows) == 1 else who_wins(rows)
        y, note = "Games won so far", ""
    else:
        title, note = _averages(groups, column, "")
        y = f"{_axis(groups, column, '')}: mean so far"
    note = note or "Bands are 95% intervals."
    note += "" if exact is None else f" The dotted line is the exact value, {exact:{spec}}."
    return styled(figure, title, "Games played (log scale)", y, note, 320)


def _wins_only(groups: Groups, column: str) -> bool:
    return column == "score" and scored_on_wins(game_of(groups[0][1]))


def _noun(groups: Groups, column: str) -> str:
    return score_name(game_of(groups[0][1])) if column == "score" else column.replace("_", " ")


def _axis(groups: Groups, column: str, given: str) -> str:
    return given or _noun(groups, column).capitalize() + " to win" * _wins_only(groups, column)


def _averages(groups: Groups, column: str, given: str) -> tuple[str, str]:
    """A chart's title and note for the means. A mean over won games comes with the win rate."""
    means = [estimate(group, column) for _, group in groups]
    spec, note = number_format(means, percent=False), sample_note(groups)
    noun, parts = given[:1].lower() + given[1:] or _noun(groups, column), []
    for (label, group), mean in zip(groups, means, strict=True):
        if _wins_only(groups, column):
            taken = f", in {mean.value:{spec}} {noun} on average" if mean.n else ""
            parts.append(f"{label} wins {group['won'].mean():.1%}{taken}".replace(".0%", "%"))
        else:
            parts.append(f"{mean.value:{spec}} for {label}")
    if _wins_only(groups, column):
        lost = pd.concat([group["reason"][~group["won"]] for _, group in groups]).value_counts()
        left_out = listed(f"{games:,} {reason}" for reason, games in lost.items())
        return "; ".join(parts[:3]), note + f" Not drawn: {left_out}." * (len(lost) > 0)
    if len(parts) > 3:
        values = [mean.value for mean in means]
        return f"Mean {noun}: from {min(values):{spec}} to {max(values):{spec}}", note
    return f"Mean {noun}: {listed(parts)}", note


def sample_note(groups: Groups) -> str:
    return size_note([len(each_game(sample)) for _, sample in groups])


def _groups(results: Sequence[pd.DataFrame], by: By, column: str = "") -> Groups:
    """The rows to set side by side, each with its label."""
    parts = [games_of(part) for part in results]
    if not any(len(part) for part in parts):
        raise CardlabError("There are no games to draw.")
    rows = pd.concat(parts, ignore_index=True)
    keys = groups_of(rows, by)
    if column in _OF_THE_GAME and by is None and "lineup" in rows.columns:
        rows, keys = each_game(rows), [key for key in keys if key == "game"]
    elif by is None and "seat" in keys and rows.groupby("bot")["seat"].nunique().min() > 1:
        # Bots that have sat in several seats are the contrast, unless there is only one.
        keys = [key for key in keys if key != "seat" or rows["bot"].nunique() == 1]
    elif by is None and _one_seat_of_several(rows):
        return [(f"{rows['bot'].iloc[0]} as {_label('seat', rows['seat'].iloc[0])}", rows)]
    keys = [key for key in keys if rows[key].nunique() > 1] or keys
    if not keys:
        return [(listed(rows["bot"].unique()) if rows["lineup"].nunique() < 2 else "all", rows)]
    grouped = rows.groupby(keys, sort=False)
    if grouped.ngroups > MAX_GROUPS:
        raise CardlabError(f"A chart shows {MAX_GROUPS} groups at most, not {grouped.ngroups:,}.")
    return [(", ".join(map(_label, keys, values)), group) for values, group in grouped]


def _one_seat_of_several(rows: pd.DataFrame) -> bool:
    """Whether the rows are all of one bot in one seat, in a game with several seats."""
    game, named = game_of(rows), rows.filter(["game", "bot", "seat"])
    return bool(game and game.players > 1 and named.nunique().tolist() == [1, 1, 1])


def _label(key: str, value: Any) -> str:
    if key == "seat":
        return f"Player {value + 1}"
    return str(value) if isinstance(value, str) else f"{key}={value}"
