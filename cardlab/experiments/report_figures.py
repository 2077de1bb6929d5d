"""The figures of a designer's report."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cardlab.core.errors import check_whole
from cardlab.core.game import Game
from cardlab.core.state import State
from cardlab.experiments.comparison import comparison_study, head_to_head
from cardlab.experiments.results import Results, as_summary, origin_of
from cardlab.experiments.running import Study, dealt
from cardlab.experiments.schedules import MAX_GAMES, Matchup, Players, seated, sides
from cardlab.experiments.summaries import estimate, leads, mean_score_name, observed, scored_on_wins
from cardlab.experiments.sweeps import tests_the_seats
from cardlab.play.match import check_game, default_bot
from cardlab.stats.estimate import Estimate
from cardlab.stats.samples import (
    quantile_interval,
    rate_difference,
    rate_interval,
    ratio_interval,
    share_interval,
)

Line = tuple[str, str, Estimate, str, Any]  # section, measure, estimate, unit, a game that shows it
LEAD = "first seat's lead over the others"
CHANGE, ALL = "change in that lead, from", "all "
SHARE, NUMBER = "share", "number"


def figures_study(
    game: Game, bots: Players, games: int, seed: int, skill_games: int | None, ladder: bool = True
) -> Study:
    """A row per figure. `study` names the set of games it is from, and `seed` an example deal."""
    runner = dealt([matchup := seated(check_game(game), bots)], games, seed, watch=_watch)
    if skill_games not in (0, None):
        check_whole("skill_games", skill_games, 1, MAX_GAMES)
    played: Any = yield runner
    played = played.drop(columns="table").assign(study="play")
    rows = [(*line, "play") for line in (*_winning(game, played), *_course_of_play(game, played))]
    best = "expert" if "expert" in game.bots else default_bot(game)
    best = "master" if getattr(game, "trained_bot", None) else best  # which is also far quicker
    asked = {"games": len(played) // game.players, "seed": int(seed), "skill_games": 0}
    if skill_games != 0 and best != "random" and not played.interrupted:
        fast = game.players == 1 and game.batch(game.bot(best), [0]) is not None
        each = skill_games or (games if fast else -(-games // 10))
        try:
            gap = yield from comparison_study(head_to_head(game, best, "random", None), each, seed)
        except KeyboardInterrupt:
            played = Results.of(played, replace(origin_of(played), interrupted=True))
        else:
            rows += [(*line, study) for study, line in _skill(game, gap)]
            asked["skill_games"] = int(gap["games"].iloc[0])
            skill = gap.played.rename(columns={"contender": "study"})
            played = pd.concat([played, skill], ignore_index=True)
            if ladder and tests_the_seats(matchup):
                try:
                    lines, played = yield from _ladder(matchup, best, played, each, seed)
                    rows += lines
                except KeyboardInterrupt:
                    played = Results.of(played, replace(origin_of(played), interrupted=True))
    names = ["section", "measure", "value", "low", "high", "games", "unit", "seed", "study"]
    flat = [(section, measure, *found, *rest) for section, measure, found, *rest in rows]
    frame = pd.DataFrame(flat, columns=names).astype({"seed": "Int64"})
    return as_summary(frame, played, "study", **asked)


def _ladder(
    usual: Matchup, best: str, played: Any, games: int, seed: int
) -> Generator[Any, Any, Any]:
    """The first seat's lead among bots of each strength, all on the first of the same deals."""
    game, own = usual.game, usual.names[0]
    rungs = list(dict.fromkeys(["random", default_bot(game), best, own]))
    others = [seated(game, bot) for bot in rungs if bot != own]
    more = (yield dealt(others, games, seed)).drop(columns="table")
    more["study"] = ALL + more["bot"]
    every = pd.concat([played, more], ignore_index=True)
    by_deal = {}
    for bot in rungs:
        rows = every[every["study"] == ("play" if bot == own else ALL + bot)]
        by_deal[bot] = pd.Series(leads(game, rows), rows["seed"][rows["seat"] == 0])
    lines = [
        (
            "strength",
            f"{LEAD} among {bot} bots",
            rate_difference(found),
            SHARE,
            None,
            "play" if bot == own else ALL + bot,
        )
        for bot, found in by_deal.items()
    ]
    weaker, stronger = rungs[-2:]
    change = rate_difference((by_deal[stronger] - by_deal[weaker]).dropna() / 2).times(2)
    lines.append(
        ("strength", f"{CHANGE} {weaker} to {stronger}", change, SHARE, None, lines[-1][-1])
    )
    return lines, every


def _watch(line: Sequence[State]) -> dict[str, Any]:
    widths = [len(state.moves()) for state in line[:-1]]
    standings = [state.view(None).standing() for state in line if state.game.players > 1]
    return {
        "forced": widths.count(1),
        "choices": len(widths) - widths.count(1),
        "moves_offered": sum(width for width in widths if width > 1),
        "lead_changes": _lead_changes(line[0].game, standings),
    }


def _lead_changes(game: Game, standings: Sequence[Sequence[float] | None]) -> float:
    """How often the lead passes from one side to another. Drawing level is not yet a change."""
    known = [standing for standing in standings if standing is not None]
    if not known:
        return np.nan
    teams, leaders = sides(game), []
    for standing in known:
        totals = [sum(standing[seat] for seat in team) for team in teams]
        if totals.count(max(totals)) == 1:
            leaders.append(totals.index(max(totals)))
    return float(sum(before != after for before, after in pairwise(leaders)))


def _share(section: str, measure: str, rows: pd.DataFrame, happened: Any) -> Line:
    example = next(iter(rows["seed"][np.asarray(happened)]), None)
    return section, measure, rate_interval(happened), SHARE, example


def _nearest(rows: pd.DataFrame, column: str, value: float) -> int | None:
    gaps: Any = (observed(rows, column) - value).abs().dropna()
    return int(rows["seed"][gaps.idxmin()]) if len(gaps) else None


def _mean(section: str, measure: str, rows: pd.DataFrame, column: str) -> Line:
    found = estimate(rows, column)
    return section, measure, found, NUMBER, _nearest(rows, column, found.value)


def _winning(game: Game, played: Any) -> Iterator[Line]:
    if len(sides(game)) == 1:
        played = played[played["seat"] == 0]
        yield _share("winning", "win rate", played, played["won"])
        yield _mean("winning", mean_score_name(game), played, "score")
        if scored_on_wins(game):
            yield _share("winning", "lost, and left out of that mean", played, ~played["won"])
        return
    teams, games = sides(game), played[played["seat"] == 0]
    won = played["won"].to_numpy().reshape(-1, game.players)[:, [team[0] for team in teams]]
    for place, team in enumerate(teams):
        who = f"Player{'s' * (len(team) > 1)} {' and '.join(str(seat + 1) for seat in team)}"
        yield _share("winning", f"win rate of {who}", games, won[:, place])
    lead = rate_difference(leads(game, played))
    yield "winning", LEAD, lead, SHARE, None
    yield _share("endings", "ties", games, won.sum(axis=1) > 1)


def _course_of_play(game: Game, played: Results) -> Iterator[Line]:
    games = played[played["seat"] == 0]
    for reason in games["reason"].value_counts().index:
        yield _share("endings", f"ended {reason}", games, games["reason"] == reason)
    yield _mean("length", "mean decisions", games, "decisions")
    for measure, share in (("median", 0.5), ("90th percentile", 0.9), ("99th percentile", 0.99)):
        found = quantile_interval(games["decisions"], share)
        yield "length", measure, found, NUMBER, _nearest(games, "decisions", found.value)
    most = float(games["decisions"].max())
    longest = Estimate(most, np.nan, np.nan, len(games))
    yield "length", "longest game", longest, NUMBER, _nearest(games, "decisions", most)
    forced = share_interval(games["forced"], games["decisions"])
    yield "choices", "forced moves", forced, SHARE, _nearest(games, "forced", games["forced"].max())
    yield _mean("choices", "real choices a game", games, "choices")
    width = ratio_interval(games["moves_offered"], games["choices"])
    yield "choices", "moves to choose from", width, NUMBER, None
    if games["lead_changes"].notna().any():
        yield _mean("lead", "lead changes a game", games, "lead_changes")
        yield _share("lead", "games in which the lead changes", games, games["lead_changes"] > 0)


def _skill(game: Game, gap: Results) -> Iterator[tuple[str, Line]]:
    wins = gap.iloc[0]
    for name in (wins["first"], wins["second"]):
        rows = gap.played[gap.played["contender"] == name]
        yield name, ("skill", f"win rate of {name}", estimate(rows, "won"), SHARE, None)
        if scored_on_wins(game):
            yield name, _mean("skill", f"{mean_score_name(game)} by {name}", rows, "score")
            yield name, _share("skill", f"lost by {name}, and left out of that", rows, ~rows["won"])
    found = Estimate(wins["difference"], wins["low"], wins["high"], wins["games"])
    measure = f"{wins['first']} minus {wins['second']}"
    yield wins["first"], ("skill", measure, found, SHARE, int(wins["seed"]))
