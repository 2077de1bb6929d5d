"""Two bots, or two rule sets, on the same deals."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.experiments.results import Results, as_summary, game_of
from cardlab.experiments.running import Runner, Seeds, Study, run_study
from cardlab.experiments.schedules import (
    Matchup,
    Player,
    Players,
    Schedule,
    bot_name,
    deal_seeds,
    numbered,
    seated,
    seated_by_side,
    sides,
)
from cardlab.experiments.summaries import is_rate, limits_of, observed, score_name, scored_on_wins
from cardlab.play.match import check_game, default_bot
from cardlab.stats.estimate import LEVEL, Estimate, is_settled
from cardlab.stats.samples import FEWEST, rate_difference, sample_to_settle, surprise_in, wary_mean

Watched = tuple[str, Matchup, int]  # a contender's name, a table, and the seat that is watched


def compare(
    game: Game,
    first: Player | Game,
    second: Players = None,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    *,
    others: Player | None = None,
    bot: Players = None,
    seeds: Iterable[int] | None = None,
    progress: bool | None = None,
) -> Results:
    """`compare(game, my_bot, "simple")`, or `compare(game, other_game, bot="simple")`.

    Each bot plays `games` games, in every seat of each deal, among `others` ("simple" unless
    named). Rule sets are compared as the first seat finds them. There is a row per measure, with
    the paired difference, first minus second, and its 95% interval.
    """
    check_game(game)
    if isinstance(first, Game) or (isinstance(first, type) and issubclass(first, Game)):
        if others is not None or not (second is None or bot is None):
            raise CardlabError("To compare two rule sets, name who plays both just once, as bot=.")
        watched = _rule_sets(game, check_game(first), second if bot is None else bot)
    elif bot is not None:
        raise CardlabError("bot= is for two rule sets. For bots, compare(game, first, second).")
    else:
        watched = head_to_head(game, first, second, others)
    return run_study(comparison_study(watched, games, seed, seeds), jobs, progress)


def comparison_study(watched: list[Watched], games: int, seed: int, seeds: Seeds = None) -> Study:
    matchups, deals = (
        [one for _, one, _ in watched],
        deal_seeds(games, seed, seeds, len(watched) // 2),
    )
    played, game = _watched((yield Runner(Schedule(matchups, deals))), watched), matchups[0].game
    names = watched[0][0], watched[-1][0]
    lines = [_line(name, values, played, names) for name, values in _measures(game, played)]
    frame = pd.DataFrame(lines).astype({"games_to_settle": "Int64"})
    frame["seed"] = pd.array([line["seed"] for line in lines], "UInt64")
    return as_summary(frame, played)


def head_to_head(game: Game, *bots: Any) -> list[Watched]:
    """Two bots in each seat in turn, among a third. None is the game's usual bot."""
    *rivals, others = (default_bot(game) if bot is None else bot for bot in bots)
    names = list(numbered(bot_name(game, bot) for bot in rivals))
    extra = bot_name(game, others)
    if any(name == extra and bot != others for name, bot in zip(names, rivals, strict=True)):
        *_, extra = numbered([*names, extra])
    watched = []
    for name, bot in zip(names, rivals, strict=True):
        for side in sides(game):
            players = [(name, bot) if one == side else (extra, others) for one in sides(game)]
            watched.append((name, seated_by_side(game, players), side[0]))
    return watched


def _rule_sets(one: Game, other: Game, bots: Players) -> list[Watched]:
    if one.measure != other.measure:
        raise CardlabError(f"{one.title} and {other.title} are not scored in the same terms.")
    first, second = numbered([_difference(one, other), _difference(other, one)])
    return [(first, seated(one, bots, first), 0), (second, seated(other, bots, second), 0)]


def _difference(game: Game, other: Game) -> str:
    """A label for `game`: the options in which it differs from `other`, or else its title."""
    if type(game) is not type(other):
        return game.title
    theirs = other.settings
    changed = [f"{k}={value!r}" for k, value in game.settings.items() if value != theirs[k]]
    return ", ".join(changed) or game.title


def _watched(rows: Results, watched: Sequence[Watched]) -> Any:
    """The contenders' own rows, of the deals that both have played in full."""
    table = rows.pop("table").to_numpy()
    rows.insert(0, "contender", np.array([name for name, _, _ in watched], object)[table])
    own = rows[rows["seat"] == np.array([seat for _, _, seat in watched])[table]]
    whole = own.groupby("seed")["seed"].transform("size") % len(watched) == 0
    if not whole.any():
        raise KeyboardInterrupt  # it came before there was a pair to hand back
    return own[whole].reset_index(drop=True)


def _measures(game: Game, played: Results) -> Iterator[tuple[str, "pd.Series[Any]"]]:
    yield "win rate", played["won"]
    yield score_name(game) + " when both won" * scored_on_wins(game), observed(played, "score")
    if (played["payoff"] != played["won"]).any():
        yield "payoff", played["payoff"]
    yield "decisions", played["decisions"]
    for reason in sorted(played["reason"].unique()):
        yield f"ended {reason}", played["reason"] == reason


def paired(
    values: "pd.Series[Any]",
    played: pd.DataFrame,
    label: str,
    names: Sequence[str],
    level: float = LEVEL,
) -> tuple[pd.DataFrame, Estimate]:
    """Each deal's mean for the two `names` in column `label`, and the first minus the second."""
    means = values.astype(float).groupby([played["seed"], played[label]], sort=False).mean()
    pairs = means.unstack().reindex(columns=list(names)).dropna()
    gaps = pairs.iloc[:, 0] - pairs.iloc[:, 1]
    if is_rate(values):
        return pairs, rate_difference(gaps, level)
    stakes = limits_of(played, values.name)
    limits = [stakes[0] - stakes[1], stakes[1] - stakes[0]] if stakes else []
    return pairs, wary_mean(gaps, None, level, surprise_in(values), limits, FEWEST)


def _losses(played: Results, names: tuple[str, str], values: "pd.Series[Any]") -> dict[str, Any]:
    """The columns that count each contender's losses, where a score is averaged over wins."""
    if not scored_on_wins(game_of(played)):
        return {}
    lost = (~played["won"]).groupby(played["contender"]).sum()
    counts = [lost[name] if values.name == "score" else pd.NA for name in names]
    return dict(zip(("first_lost", "second_lost"), counts, strict=True))


def _line(
    measure: str, values: "pd.Series[Any]", played: Results, names: tuple[str, str]
) -> dict[str, Any]:
    pairs, gap = paired(values, played, "contender", names)
    each = len(played) // (2 * played["seed"].nunique())
    # Where a measure needs a win, more games must be played than are counted.
    needed = sample_to_settle(gap) * len(played) / 2 / max(gap.n, 1)
    return {
        "measure": measure,
        "first": names[0],
        "second": names[1],
        "first_mean": pairs[names[0]].mean(),
        "second_mean": pairs[names[1]].mean(),
        **_losses(played, names, values),
        "difference": gap.value,
        "low": gap.low,
        "high": gap.high,
        "games": gap.n * each,
        "settled": is_settled(gap),
        "games_to_settle": np.ceil(needed) if needed < 1e15 else np.nan,
        "seed": int(pairs.index[np.abs(np.diff(pairs)).argmax()]) if gap.n else None,
    }
