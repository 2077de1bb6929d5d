"""Charts of what compare, tournament and sweep return."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from cardlab.charts.marks import (
    Row,
    add_band,
    check_frame,
    estimates_in,
    hover_text,
    number_format,
    ranked,
    size_note,
)
from cardlab.charts.template import BLUE, GREY, RED, SYMBOLS, Chart, styled
from cardlab.core.errors import CardlabError, check_known
from cardlab.core.words import counted
from cardlab.experiments.results import Results, game_of
from cardlab.experiments.summaries import mean_score_name, scored_on_wins
from cardlab.experiments.sweeps import NOTHING, gap_between
from cardlab.stats.estimate import Estimate, is_clear_of, is_settled_among, level_among
from cardlab.stats.samples import FEWEST


def comparison(results: pd.DataFrame, measure: str | None = None) -> Chart:
    """The paired difference in one measure: the win rate, unless named or a cost tells more."""
    rows = check_frame(results, "compare", "measure", "difference").set_index("measure", drop=False)
    if measure is None:
        costs = rows[rows["measure"].str.endswith("when both won") & (rows["games"] > 1)]
        measure = (costs if len(costs) and not rows["settled"].iloc[0] else rows).index[0]
    row: Any = rows.loc[check_known("measure", measure, rows.index)]
    percent = measure == "win rate" or measure.startswith("ended ")
    value, low, high = row[["difference", "low", "high"]] * (100 if percent else 1)
    gap = Estimate(value, low, high, row["games"])
    first, second, spec = row["first"], row["second"], number_format([gap], percent=False)
    size = f"{abs(gap.value):{spec}}" + " points" * percent
    if row["settled"]:
        side = "above" if gap.value > 0 else "below"
        title = f"{measure.capitalize()}: {first} is {size} {side} {second}"
    else:
        title = f"No clear difference in {measure} between {first} and {second}"
        if not pd.isna(row["games_to_settle"]):
            title += f": about {float(f'{row.games_to_settle:.2g}'):,.0f} games would settle it"
    if "first_lost" in row and not pd.isna(row["first_lost"]):
        title += f". They lose {row['first_lost']:,} and {row['second_lost']:,} games"
    shown = number_format([Estimate(0, row["low"], row["high"], 0)], percent)
    note = f"{first}: {row['first_mean']:{shown}}. {second}: {row['second_mean']:{shown}}. "
    if measure != "win rate" and "win rate" in rows.index:
        wins: Any = rows.loc["win rate"]
        note += f"They win {wins['first_mean']:.1%} and {wins['second_mean']:.1%}. "
    note += f"{counted(gap.n, 'game')} each on the same deals, with a 95% interval."
    x = f"{first} minus {second}" + " (points)" * percent
    lines = [("difference", gap)]
    chart = ranked(lines, False, title, x, note, from_zero=False, mark=0, spec=f"+{spec}")
    return chart.update_layout(height=chart.layout.margin.t + 150)  # type: ignore[no-any-return]


def standings(results: pd.DataFrame) -> Chart:
    """A tournament's bots in order, by the payoff that ranks them."""
    frame, game = check_frame(results, "tournament", "rank", "forfeits"), game_of(results)
    absent = (frame["games"] == 0).sum()
    frame = check_frame(frame[frame["games"] > 0], "tournament")
    percent = bool(((frame["payoff"] - frame["win_rate"]).abs() < 1e-9).all())
    rows, forfeits = list[Row](), frame["forfeits"].tolist()
    estimates = estimates_in(frame, "win_rate" if percent else "payoff")
    for row, found in zip(frame.itertuples(), estimates, strict=True):
        remarks = [f"wins {row.win_rate:.0%}"] * scored_on_wins(game)
        remarks += [counted(forfeits[len(rows)], "forfeit")] * bool(row.forfeits)
        rows.append((f"{row.rank}. {row.bot}\n{', '.join(remarks)}", found))
    best: Any = frame.sort_values("rank").iloc[0]
    title = f"{best['bot']} leads, winning {best['win_rate']:.0%} of its games"
    if len(frame) > 1 and not best["clear_of_next"]:
        title += f", but is not clear of {frame.sort_values('rank')['bot'].iloc[1]}"
    colours = [RED if count else BLUE for count in forfeits]
    note, bars = size_note(frame["games"].tolist()), bool(frame["payoff"].min() >= 0)
    note += f" Not drawn: {absent} that could not play." * bool(absent)
    x = "Games won" if percent else "Mean payoff (higher is better)"
    return ranked(rows, percent, title, x, note, from_zero=bars, colours=colours)


def sweep(results: pd.DataFrame, column: str | None = None) -> Chart:
    """One column of a sweep across its variants: "win_rate", "lead", "decisions" or the score."""
    frame, game = check_frame(results, "sweep", "games", "game", "win_rate"), game_of(results)
    frame = frame[frame["games"] > 0]
    axes = list(frame.columns[: list(frame.columns).index("games")])
    score = "score_if_won" if "score_if_won" in frame.columns else "score"
    several = game is not None and game.players > 1
    column = column or ("decisions" if several else score if scored_on_wins(game) else "win_rate")
    nouns = {
        "win_rate": "first seat's win rate" if several else "win rate",
        score: mean_score_name(game),
        "decisions": "mean decisions a game",
    } | ({"lead": "first seat's lead"} if "lead" in frame.columns else {})
    column = check_known("column to draw", score if column == "score" else column, nouns)
    if frame.empty or not axes:
        raise CardlabError("There are no variants to draw.")
    refused = results["game"][results["refused"].notna()].tolist() if "refused" in results else []
    note = size_note(frame["games"].tolist())
    note += f" The rules refuse {'; '.join(refused)}." * bool(refused)
    if axes == ["without"] and column in ("win_rate", "decisions") and len(frame) > 1:
        return _removals(frame, column, nouns[column], note)
    across, wins_only = frame[axes[0]], column == "score_if_won"
    as_lines = not wins_only and across.dtype.kind in "if" and len(frame) / across.nunique() <= 7
    # Where the axis names the only option, its values can stand alone.
    names = [f"{value:g}" for value in across] if as_lines and len(axes) == 1 else frame["game"]
    unit = ""
    if column == "lead":  # a gap between two rates is in points, as in the tables
        unit, ends = " points", ("lead", "lead_low", "lead_high")
        frame = frame.assign(**{end: 100 * frame[end] for end in ends})
    rows = list(zip(names, estimates_in(frame, column), strict=True))
    percent, y = column == "win_rate", nouns[column].capitalize() + " (points)" * bool(unit)
    differ = partial(_differ, results, list(frame["game"]), column)
    title = _range_of(rows, nouns[column], percent, differ, unit)
    if as_lines:
        spec = game.options.get(axes[0]) if game else None
        label = spec.label if spec else frame["game"].iloc[0].partition("=")[0].capitalize()
        return styled(_lines(frame, axes, column), title, label, y, note, 320)
    if wins_only:
        lost = (frame["games"] * (1 - frame["win_rate"])).round().astype(int)
        rows = [(f"{a}\n{n:,} lost", e) for (a, e), n in zip(rows, lost, strict=True)]
        flat = [(a.replace("\n", " (") + ")", e) for a, e in rows]
        title = _range_of(flat, nouns[column], False, differ)
    return ranked(rows, percent, title, y, note, from_zero=column == "win_rate")


def _differ(results: Any, labels: list[str], column: str, high: int, low: int) -> bool | None:
    """Whether two variants clearly differ on the deals that both played. None without the games."""
    if not (
        isinstance(results, Results) and results._origin and results._origin.played is not None
    ):
        return None
    level = level_among(len(labels) * (len(labels) - 1) // 2)  # any two might have been picked
    gap = gap_between(results, column, (labels[high], labels[low]), level)
    return gap.n >= FEWEST and gap.low > 0


def _range_of(
    rows: Sequence[Row],
    noun: str,
    percent: bool,
    differ: Callable[[int, int], bool | None],
    unit: str = "",
) -> str:
    known = sorted(
        (at for at, row in enumerate(rows) if row[1].n), key=lambda at: rows[at][1].value
    )
    if not known:
        return f"No game was won, so there is no {noun}"
    (first, low), (last, high) = rows[known[0]], rows[known[-1]]
    clear = len(known) > 1 and differ(known[-1], known[0])
    spec = number_format([low, high], percent)
    least, most = f"{low.value:{spec}}", f"{high.value:{spec}}{unit}"
    if not (is_clear_of(high, low, len(known)) if clear is None else clear):
        return f"No clear change in {noun}: {least} to {most}"
    return f"{noun.capitalize()}: from {least}{unit} at {first} to {most} at {last}"


def _lines(frame: pd.DataFrame, axes: Sequence[str], column: str) -> go.Figure:
    figure, percent = go.Figure(), column == "win_rate"
    spec = number_format(estimates_in(frame, column), percent)
    labels = [", ".join(f"{axis}={row[axis]}" for axis in axes[1:]) for _, row in frame.iterrows()]
    for series, (label, part) in enumerate(frame.groupby(pd.Index(labels), sort=False)):
        part = part.sort_values(axes[0])
        found = estimates_in(part, column)
        hover = [hover_text(name, e, spec) for name, e in zip(part["game"], found, strict=True)]
        marker = {"symbol": SYMBOLS[series % len(SYMBOLS)], "size": 8}
        look = {"mode": "lines+markers", "marker": marker, "hovertext": hover}
        add_band(figure, part[axes[0]].tolist(), found, str(label), series, **look)
    if frame[axes[0]].nunique() <= 12:
        figure.update_xaxes(tickvals=frame[axes[0]].unique())
    return figure.update_layout(showlegend=len(axes) > 1, yaxis_tickformat="~%" if percent else "")


def _size(change: Estimate) -> Estimate:
    value, low, high, n = change
    return change if value > 0 else Estimate(-value, -high, -low, n)


def _removals(frame: pd.DataFrame, column: str, noun: str, note: str) -> Chart:
    percent, cut = column == "win_rate", frame[frame["without"] != NOTHING]
    changes = estimates_in(cut, "win_change" if percent else "decisions_change")
    for whole in frame[column][frame["without"] == NOTHING]:
        note = f"The whole deck gives {whole:{number_format(changes, percent)}}. {note}"
    return removals(list(zip(cut["without"], changes, strict=True)), noun, percent, note)


def removals(rows: Sequence[Row], noun: str, percent: bool, note: str) -> Chart:
    """What taking out each card changes. Those that clearly change it are blue."""
    rows = [(kind, change.times(100 if percent else 1)) for kind, change in rows]
    rows.sort(key=lambda row: -row[1].value)
    clear = [row for row in rows if is_settled_among(row[1], len(rows))]
    spec = number_format([change for _, change in rows], percent=False)
    title = f"No kind of card clearly changes {noun}"
    if clear:
        kind, most = max(clear, key=lambda row: abs(row[1].value))
        way = "up" if most.value > 0 else "down"
        size = f"{abs(most.value):{spec}}" + " points" * percent
        rest = (_size(change) for other, change in rows if other != kind)
        alone = all(is_clear_of(_size(most), other, len(rows)) for other in rest)
        title = f"Removing {kind} cards matters{' most' * alone}: {noun} {way} {size}"
    colours = [BLUE if row in clear else GREY for row in rows]
    rows = [(f"no {kind}", change) for kind, change in rows]
    x, spec = f"Change in {noun}" + " (points)" * percent, f"+{spec}"
    return ranked(rows, False, title, x, note, from_zero=False, colours=colours, mark=0, spec=spec)
