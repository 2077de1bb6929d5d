"""What a set of games shows, with intervals."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np
import pandas as pd

from cardlab.core.errors import CardlabError, check_whole, quote, unknown
from cardlab.core.game import Game
from cardlab.experiments.results import Results, as_summary, game_of, matchup_of
from cardlab.experiments.schedules import MAX_GAMES, sides
from cardlab.stats.estimate import Estimate
from cardlab.stats.samples import FEWEST, rate_interval, wary_mean

SAME_GAME = ("seed", "game", "lineup")


def games_of(results: object) -> pd.DataFrame:
    """The rows per game and seat: `results` itself, or those that it summarises."""
    if isinstance(results, Results) and results._origin and results._origin.played is not None:
        return results.played
    if not isinstance(results, pd.DataFrame):
        raise CardlabError(f"Give the results of a simulation, not {quote(results)}.")
    for name in ("seed", "seat", "bot", "won", "score", "reason", "decisions"):
        if name not in results.columns:
            raise CardlabError(f"These rows are not a simulation's: they have no column {name!r}.")
    return results


def scored_on_wins(game: Game | None) -> bool:
    """Whether the score is a cost, like turns taken, which a lost or capped game does not have."""
    return game is not None and not game.measure.higher_is_better


def score_name(game: Game | None) -> str:
    return game.measure.name.removeprefix("expected ") if game and scored_on_wins(game) else "score"


def mean_score_name(game: Game | None) -> str:
    return f"mean {score_name(game)}" + " in a win" * scored_on_wins(game)


def observed(rows: pd.DataFrame, column: str) -> "pd.Series[Any]":
    """A column as it should be averaged: missing where a game has no such number."""
    if column not in list(rows.columns) or rows[column].dtype.kind not in "biuf":
        raise unknown("column of numbers", column, map(str, rows.select_dtypes(["number", bool])))
    if column == "score" and scored_on_wins(game_of(rows)):
        return rows[column].where(rows["won"])
    return rows[column]


def estimate(rows: pd.DataFrame, column: str) -> Estimate:
    return _estimate(observed(rows, column), rows["seed"], limits_of(rows, column))


def _estimate(values: Any, deals: Any, limits: Sequence[float]) -> Estimate:
    if is_rate(values):
        return rate_interval(values, deals=deals)
    found = wary_mean(values, deals, limits=limits, fewest=FEWEST)
    return found if values.name in ("score", "payoff") or values.min() < 0 else found.within(0, inf)


def limits_of(rows: pd.DataFrame, column: object) -> Sequence[float]:
    """Bounds for a payoff's interval, which a small run with no rare loss would understate."""
    wanted = column == "payoff" and not is_rate(rows["payoff"])
    return matchup.stakes if wanted and (matchup := matchup_of(rows)) else ()


def is_rate(values: "pd.Series[Any]") -> bool:
    """Whether the values are wins, or payoffs that are shares of a win."""
    return bool(values.dtype == bool or (values.name == "payoff" and values.between(0, 1).all()))


def as_columns(found: Estimate, name: str, stem: str = "") -> dict[str, float]:
    """An estimate as three columns."""
    stem = stem or name
    return {name: found.value, f"{stem}_low": found.low, f"{stem}_high": found.high}


def each_game(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each game, whichever of its seats comes first."""
    if "lineup" not in rows.columns or rows["seat"].nunique() == 1:
        return rows
    return rows.drop_duplicates([name for name in SAME_GAME if name in rows.columns])


def leads(game: Game, rows: pd.DataFrame) -> Any:
    """For each game, the first side's win less the mean of the other sides'."""
    won = rows["won"].to_numpy().reshape(-1, game.players)[:, [team[0] for team in sides(game)]]
    return won[:, 0] - won[:, 1:].mean(axis=1)


def groups_of(rows: pd.DataFrame, by: str | Sequence[str] | None) -> list[str]:
    """The columns to group by: by default the bot, and the game and seat where they differ."""
    if by is None:
        names = [name for name in ("game", "bot", "seat") if name in rows.columns]
        return [name for name in names if name == "bot" or rows[name].nunique() > 1]
    keys = list(by) if pd.api.types.is_list_like(by) else [str(by)]
    for key in keys or [""]:
        if key not in list(rows.columns):
            raise unknown("column", key, map(str, rows.columns))
    return keys


def summary(results: pd.DataFrame, by: str | Sequence[str] | None = None) -> Results:
    """A row per bot and seat, or per value of the columns `by`, with 95% intervals.

    It gives the win rate, mean score and mean length, and counts the games by how they ended.
    Where a lower score is better, as with turns, the mean is of wins only: `score_if_won`,
    with the games that it leaves out, `lost`, beside it.
    """
    rows = games_of(results)
    keys = groups_of(rows, by)
    score = "score_if_won" if scored_on_wins(game_of(rows)) else "score"
    reasons = sorted(rows["reason"].unique())
    lines = []
    for values, group in rows.groupby(keys, sort=False, dropna=False):
        games = each_game(group)
        endings = games["reason"].value_counts()
        line: dict[str, Any] = dict(zip(keys, values, strict=True), games=len(games))
        line |= as_columns(estimate(group, "won"), "win_rate", "win")
        line |= as_columns(estimate(group, "score"), score, "score")
        line |= {"lost": int((~group["won"]).sum())} if score != "score" else {}
        line |= as_columns(estimate(games, "decisions"), "decisions")
        lines.append(line | {f"ended_{reason}": endings.get(reason, 0) for reason in reasons})
    return as_summary(pd.DataFrame(lines), rows, *keys)


def running_estimate(results: pd.DataFrame, column: str = "won", points: int = 80) -> pd.DataFrame:
    """The estimate as it stood after more and more games: games, value, low, high."""
    rows, points = games_of(results), check_whole("points", points, 1, MAX_GAMES)
    values, deals = observed(rows, column), rows["seed"].to_numpy()
    shared = rows["seed"].duplicated().any()
    ends = np.flatnonzero(np.append(deals[1:] != deals[:-1], True))[: len(deals)] + 1
    counted = each_game(rows.reset_index(drop=True)).index.to_numpy()
    stops: Any = np.geomspace(1, len(ends), points).round().astype(int) if len(ends) else []
    lines, limits = [], limits_of(rows, column)
    for end in (ends[stop - 1] for stop in np.unique(stops)):
        found = _estimate(values.iloc[:end], deals[:end] if shared else None, limits)
        lines.append((np.searchsorted(counted, end), *found[:3]))
    return pd.DataFrame(lines, columns=["games", "value", "low", "high"])
