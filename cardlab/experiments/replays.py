"""From a row of results back to the game itself."""

import json
from collections.abc import Mapping
from typing import Any, cast

import pandas as pd

from cardlab.core.errors import CardlabError, quote
from cardlab.core.state import State
from cardlab.experiments.playing import GlobalRandom, states
from cardlab.experiments.results import Origin, Results, origin_of
from cardlab.experiments.schedules import Matchup
from cardlab.play.match import Match


def replay(results: pd.DataFrame, row: Any = None) -> Match:
    """The game of a row, rewound to its deal, so that `redo` steps through it.

    `row` is a label of the index, as `idxmax` gives, or the row itself, or by default the first.
    A row that sums up many games opens the one in its `seed`, else a forfeit, else the first.
    """
    if isinstance(results, pd.Series):
        raise CardlabError("A row alone does not remember its game. Write replay(results, row).")
    origin, found = origin_of(results), _row(results, row)
    if origin.played is not None:
        return replay(origin.played, _example(origin.played, origin.keys, found))
    if "seed" not in found:
        raise CardlabError("A row needs its seed column to be replayed.")
    for matchup in origin.matchups:
        if _fits(matchup, found) and (match := _played_again(origin, matchup, found)):
            match.go_to(0)
            return match
    raise not_replayed(found["seed"])


def ends_as(last: State, row: Mapping[str, Any]) -> bool:
    """Whether a finished game agrees with all that the row says of it."""
    assert last.outcome
    end, seat = last.outcome, int(row.get("seat", 0))
    found = {"decisions": len(last.steps), "won": seat in end.winners, "reason": end.reason}
    found |= {"score": float(end.scores[seat]), "payoff": float(end.payoffs[seat])}
    return all(row.get(name, value) == value for name, value in found.items())


def not_replayed(seed: int) -> CardlabError:
    return CardlabError(
        f"Deal {seed} does not end as this row says when it is played again. Has the bot "
        "changed since, or does it remember earlier games?"
    )


def _row(results: pd.DataFrame, row: Any) -> dict[Any, Any]:
    """A row's values by column, with any column that has been made the index."""
    if not (isinstance(row, pd.DataFrame | pd.Series | Mapping) or hasattr(row, "_asdict")):
        try:
            row = results.iloc[:1] if row is None else results.loc[[row]]
        except (KeyError, TypeError, ValueError):
            raise CardlabError(
                f"No row is labelled {quote(row)}. To go by place, give results.iloc[place]."
            ) from None
    if isinstance(row, pd.DataFrame):
        if len(row) != 1:
            raise CardlabError(f"Choose one row to replay. This is {len(row):,} rows.")
        label, cells = row.index[0], row.to_dict("records")[0]
    elif isinstance(row, tuple):
        cells = cast(Any, row)._asdict()
        label = cells.pop("Index", None)
    else:
        label, cells = getattr(row, "name", None), dict(row)
    labels = label if isinstance(label, tuple) else (label,)
    cells = dict(zip(results.index.names, labels, strict=False)) | cells
    return {name: value for name, value in cells.items() if pd.isna(value) is not True}


def _example(played: Results, keys: tuple[str, ...], row: dict[str, Any]) -> pd.DataFrame:
    rows: pd.DataFrame = played
    if missing := [key for key in keys if key not in row]:
        raise CardlabError(f"A row needs its {missing[0]} column to be replayed.")
    for name in (*keys, "seed"):
        if name in row:
            rows = rows[rows[name] == row[name]]
    if rows.empty:
        raise CardlabError("No game was played for this row.")
    forfeits = rows[rows["error"].notna()] if "error" in rows.columns else rows
    return (rows if forfeits.empty else forfeits).iloc[:1]


def _fits(matchup: Matchup, row: dict[str, Any]) -> bool:
    named = row.get("game", matchup.label), row.get("lineup", matchup.lineup)
    return named == (matchup.label, matchup.lineup) and (
        "bot" not in row or row["bot"] in matchup.names
    )


def _played_again(origin: Origin, matchup: Matchup, row: dict[str, Any]) -> Match | None:
    seed = int(row["seed"])
    match = Match(matchup.game, seed)
    # A tournament keeps its moves, so that its bots never run in this process.
    if (moves := origin.moves.get((matchup.label, matchup.lineup, seed))) is not None:
        for move in json.loads(moves):
            match.play(move)
        return match
    if not matchup.bots:
        return None
    with GlobalRandom().in_use():
        *_, last = states(matchup, seed)
    return Match(last) if ends_as(last, row) else None
