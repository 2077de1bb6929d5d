"""A class's bots, ranked."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import cloudpickle
import pandas as pd

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.game import Game, random_bot
from cardlab.experiments.comparison import paired
from cardlab.experiments.results import Results, origin_of, summarising
from cardlab.experiments.running import Runner
from cardlab.experiments.schedules import (
    Matchup,
    Player,
    Schedule,
    bot_name,
    check_size,
    deal_seeds,
    numbered,
    seated_by_side,
    sides,
)
from cardlab.experiments.summaries import each_game, estimate, spread_out, summary
from cardlab.experiments.tournaments.botfiles import BotFile, bot_files
from cardlab.experiments.tournaments.referee import FORFEIT, Entry, Referee
from cardlab.play.match import Match, check_game
from cardlab.play.seating import default_bot

Entrant = Player | os.PathLike[str]
MAX_MOVE_SECONDS = 3600


def tournament(
    game: Game,
    bots: Entrant | Iterable[Entrant] | Mapping[str, Entrant],
    games: int = 200,
    seed: int = 0,
    jobs: int = 1,
    *,
    move_seconds: float = 2,
    others: Player | None = None,
    seeds: Iterable[int] | None = None,
    progress: bool | None = None,
) -> Results:
    """Rank bots by mean payoff: a folder of .py files, a list, or a dict from names to bots.

    Each plays `games` games, in every seat of each deal. `others` fill any empty seats. A bot that
    raises, returns nonsense, exits or takes over `move_seconds` forfeits that game and no other.
    Bots run in another process, but with all your permissions: this is no sandbox.
    """
    limit: Any = move_seconds
    if not (isinstance(move_seconds, Real) and 0 < limit <= MAX_MOVE_SECONDS):
        raise CardlabError(
            f"move_seconds must be above 0 and {MAX_MOVE_SECONDS} at most, not {quote(limit)}."
        )
    given, places = list(_entrants(check_game(game), bots)), len(sides(game))
    if not given:
        raise CardlabError("A tournament needs at least one bot.")
    extra = list(_entrants(game, default_bot(game) if others is None else others))
    if len(extra) != 1:
        raise CardlabError(f"others is the one bot that fills empty seats, not {quote(others)}.")
    everyone = given + extra if len(given) < places else given
    names = list(numbered(name for name, _ in everyone))
    entries = {name: entry for name, (_, entry) in zip(names, everyone, strict=True)}
    ring = names + names[-1:] * (places - len(names))
    schedule = _by_lot(game, ring, deal_seeds(games, seed, seeds, places))
    with closing(Referee(_pickled("The game", game), entries, float(limit))) as referee:
        played = _settled(game, Runner(schedule).finish(jobs, progress, referee))
    return summarising(_standings(played, names[: len(given)]), played, "bot")


def _entrants(game: Game, bots: Any) -> Iterator[tuple[str, Entry]]:
    if isinstance(bots, Mapping):
        for name, bot in bots.items():
            yield from ((str(name), entry) for _, entry in _entrants(game, bot))
    elif _is_path(game, bots):
        path = Path(bots)
        is_file = path.suffix.lower() == ".py" and not path.is_dir()
        yield from ((p.stem, BotFile.read(p)) for p in ([path] if is_file else bot_files(path)))
    elif isinstance(bots, Iterable) and not isinstance(bots, str):
        for bot in bots:
            yield from _entrants(game, bot)
    elif isinstance(bots, str) and bots not in game.bots:
        raise unknown(f"folder here, and no bot for {game.title},", bots, game.bots)
    else:
        name = bot_name(game, bots)
        own = isinstance(bots, str) or game.bots.get(name) is bots
        yield name, name if own else _pickled(f"The bot {name}", bots)


def _is_path(game: Game, bot: object) -> bool:
    if not isinstance(bot, str) or bot in game.bots:
        return isinstance(bot, os.PathLike)
    return bot.lower().endswith(".py") or "/" in bot or "\\" in bot or os.path.isdir(bot)  # noqa: PTH112


def _pickled(what: str, thing: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(thing))
    except Exception as error:
        raise CardlabError(f"{what} cannot be sent to another process: {error}.") from error


def _by_lot(game: Game, ring: Sequence[str], seeds: Sequence[int]) -> Schedule:
    """For each deal the bots form a ring by lot, and each leads its next neighbours to a table.

    So every bot plays every deal once from every seat, however many bots there are.
    """
    check_size(len(ring) * len(seeds))
    lineups: dict[tuple[str, ...], int] = {}
    tables, places = [], len(sides(game))
    for seed in seeds:
        order = list(ring)
        Stream(seed, "draw").shuffle(order)
        for first in range(len(order)):
            lineup = tuple(order[(first + place) % len(order)] for place in range(places))
            tables.append(lineups.setdefault(lineup, len(lineups)))
    return Schedule([_by_name(game, lineup) for lineup in lineups], seeds, tables)


def _by_name(game: Game, lineup: Sequence[str]) -> Matchup:
    """The referee holds the bots, and the results hold their moves."""
    return replace(seated_by_side(game, [(name, name) for name in lineup]), bots=())


def _settled(game: Game, rows: Results) -> Results:
    """The rows with forfeits paid, and their moves put away for replays."""
    origin, tables = origin_of(rows), rows.pop("table")
    moves = {
        (origin.matchups[table].label, origin.matchups[table].lineup, seed): line
        for table, seed, line in zip(tables, rows["seed"], rows.pop("moves"), strict=True)
    }
    rows["error"] = rows.pop("error")
    forfeited = rows["reason"] == FORFEIT
    if forfeited.any():
        worst, best = _stakes(game, rows["payoff"].dropna())
        game_number = (rows["seat"] == 0).cumsum()
        rivals = rows["won"].groupby(game_number).transform("sum") / len(game.team(0))
        paid = worst + (best - worst) * rows["won"] / rivals.clip(lower=1)
        rows["payoff"] = paid.where(forfeited, rows["payoff"])
    return Results.of(rows, replace(origin, moves=moves))


def _stakes(game: Game, payoffs: Iterable[float]) -> tuple[float, float]:
    """The worst and best payoffs known. Random play shows how bad a game can be."""
    ends = (Match(game, seed).play_out(random_bot).outcome for seed in range(20))
    known = [*payoffs, *(payoff for end in ends for payoff in end.payoffs)]
    return min(known), max(known)


def _standings(played: Results, names: Sequence[str]) -> pd.DataFrame:
    rows = played[played["bot"].isin(names)]
    lines = []
    for name, own in rows.groupby("bot", sort=False):
        faults = each_game(own[own["error"].notna()])
        first = [f"Deal {row.seed}: {row.error}" for row in faults[:1].itertuples()]
        payoff = spread_out(estimate(own, "payoff"), "payoff")
        lines.append(
            {"bot": name, **payoff, "forfeits": len(faults), "error": next(iter(first), None)}
        )
    frame = pd.DataFrame(lines).merge(pd.DataFrame(summary(rows, "bot")), on="bot")
    frame = frame.sort_values(["payoff", "bot"], ascending=[False, True], ignore_index=True)
    frame.insert(
        0, "rank", frame["payoff"].round(9).rank(method="min", ascending=False).astype(int)
    )
    pairs = zip(frame["bot"], frame["bot"][1:], strict=False)
    leads = [paired(rows["payoff"], rows, "bot", pair)[1].low > 0 for pair in pairs]
    frame.insert(5, "clear_of_next", [*leads, False])
    frame["error"] = frame.pop("error")
    return frame
