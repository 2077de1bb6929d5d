"""From a tournament's games to a row for each bot."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from cardlab.core.game import Game
from cardlab.experiments.comparison import paired
from cardlab.experiments.results import Results, origin_of
from cardlab.experiments.summaries import as_columns, each_game, estimate, summary
from cardlab.stats.estimate import level_among
from cardlab.tournaments.referee import FORFEIT

_COLUMNS = ["rank", "bot", "payoff", "payoff_low", "payoff_high", "clear_of_next", "forfeits"]


def pay_forfeits(game: Game, rows: Results) -> Results:
    """The rows with a payoff for each forfeit. Their moves go into the origin, for replays."""
    origin, tables = origin_of(rows), rows.pop("table")
    if rows.empty:
        return Results.of(rows.assign(error=None), origin)
    moves = {
        (origin.matchups[table].label, origin.matchups[table].lineup, seed): line
        for table, seed, line in zip(tables, rows["seed"], rows.pop("moves"), strict=True)
    }
    rows["error"] = rows.pop("error")
    forfeited = rows["reason"] == FORFEIT
    if forfeited.any():
        known = [*rows["payoff"].dropna(), *origin.matchups[0].stakes]
        worst, best = min(known, default=0), max(known, default=1)
        game_number = (rows["seat"] == 0).cumsum()
        rivals = rows["won"].groupby(game_number).transform("sum") / len(game.team(0))
        paid = worst + (best - worst) * rows["won"] / rivals.clip(lower=1)
        rows["payoff"] = paid.where(forfeited, rows["payoff"])
    return Results.of(rows, replace(origin, moves=moves))


def standings(played: Results, errors: Mapping[str, str | None]) -> pd.DataFrame:
    """A row for each name of `errors`: the ranked, and then those that did not play."""
    rows = played[played["bot"].isin(list(errors))]
    frame = _ranked(rows) if len(rows) else pd.DataFrame(columns=[*_COLUMNS, "games", "error"])
    absent = [name for name in errors if name not in set(frame["bot"])]
    if not absent:
        return frame
    counts = frame.filter(regex="^(games|forfeits|lost|ended_.*)$").columns.tolist()
    why = [errors[name] or "had not played when the tournament was interrupted" for name in absent]
    rest = pd.DataFrame({"bot": absent, "error": why, "clear_of_next": False})
    rest[counts] = 0
    whole = pd.concat([frame, rest], ignore_index=True) if len(frame) else rest
    return whole.reindex(columns=frame.columns).astype({"rank": "Int64"})


def _ranked(rows: pd.DataFrame) -> pd.DataFrame:
    lines = []
    for name, own in rows.groupby("bot", sort=False):
        faults = each_game(own[own["error"].notna()])
        error = next((f"Deal {row.seed}: {row.error}" for row in faults.itertuples()), None)
        payoff = as_columns(estimate(own, "payoff"), "payoff")
        lines.append({"bot": name, **payoff, "forfeits": len(faults), "error": error})
    frame = pd.DataFrame(lines).merge(pd.DataFrame(summary(rows, "bot")), on="bot")
    frame = frame.sort_values(["payoff", "bot"], ascending=[False, True], ignore_index=True)
    ranks = frame["payoff"].round(9).rank(method="min", ascending=False)
    frame.insert(0, "rank", ranks.astype(int))
    # The results chose which bots are neighbours, out of every pair that there is.
    level = level_among(len(frame) * (len(frame) - 1) // 2)
    pairs = zip(frame["bot"], frame["bot"][1:], strict=False)
    both = ((pair, rows[rows["bot"].isin(pair)]) for pair in pairs)
    leads = [paired(own["payoff"], own, "bot", pair, level)[1].low > 0 for pair, own in both]
    frame.insert(5, "clear_of_next", [*leads, False])
    frame["error"] = frame.pop("error")
    return frame
