"""Results as text, for the terminal, the dashboard and pages alike."""

from collections.abc import Mapping
from math import isfinite, isnan
from typing import Any

import pandas as pd

from cardlab.core.game import Game
from cardlab.experiments.summaries import mean_score_name
from cardlab.stats.estimate import Estimate


def estimate_text(found: Estimate, spec: str) -> str:
    if isnan(found.value):
        return "–"
    return f"{found:{spec}}" + " (too few games to tell)" * (not isfinite(found.reach))


def figures(game: Game, row: Mapping[Any, Any]) -> dict[str, str]:
    """A summary's row as text, by each figure's label."""

    def cell(column: str, stem: str, spec: str, scale: int = 1) -> str:
        found = Estimate(row[column], row[f"{stem}_low"], row[f"{stem}_high"], 0)
        return estimate_text(found.times(scale), spec)

    endings = {k.removeprefix("ended_"): n for k, n in row.items() if k.startswith("ended_")}
    found = {"payoff": cell("payoff", "payoff", ".3f")} if "payoff" in row else {}
    found["win rate"] = cell("win_rate", "win", ".1%")
    if "lead" in row:
        found["first seat's lead"] = cell("lead", "lead", "+.1f", 100)
    if "score_if_won" in row:
        left_out = f", leaving out {row['lost']:,.0f} lost"
        found[mean_score_name(game)] = cell("score_if_won", "score", ".2f") + left_out
    else:
        found[mean_score_name(game)] = cell("score", "score", ".2f")
    found["mean decisions"] = cell("decisions", "decisions", ".1f")
    found["endings"] = ", ".join(f"{n:,} {reason}" for reason, n in endings.items() if n)
    return found


def standing_figures(game: Game, row: Mapping[Any, Any]) -> dict[str, str]:
    found = {"games": f"{row['games']:,}", **figures(game, row)}
    del found["mean decisions"]
    return found


def sweep_table(game: Game, frame: pd.DataFrame) -> pd.DataFrame:
    """A line for each variant that was played."""
    rows = frame[frame["games"] > 0].to_dict("records")
    return pd.DataFrame({"variant": row["game"], **figures(game, row)} for row in rows)


def refusals(frame: pd.DataFrame, label: str) -> list[str]:
    rows = frame.dropna(subset="refused").to_dict("records") if "refused" in frame else []
    return [f"Not played, {row[label]}: {row['refused']}" for row in rows]
