"""Who plays which deals, and where they sit."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

from cardlab.core.chance import check_seed, digest
from cardlab.core.errors import CardlabError, check_whole, quote
from cardlab.core.game import Bot, Game, random_bot
from cardlab.play.match import Match, by_seat, default_bot
from cardlab.search.playouts import LONGEST_GAME, endless

MAX_GAMES = 20_000_000
Player = str | Bot
Players = Player | Sequence[Player] | None  # one for all seats, one each, or the game's default


@dataclass(frozen=True, eq=False)
class Matchup:
    """A game with a bot in each seat. A row of results names it by `label` and `lineup`."""

    game: Game
    label: str
    bots: tuple[Player, ...]
    names: tuple[str, ...]

    @property
    def lineup(self) -> str:
        return ", ".join(self.names)

    @cached_property
    def stakes(self) -> tuple[float, ...]:
        """The worst and the best payoff in 20 games of random play, as bounds for intervals."""
        payoffs: list[float] = []
        with suppress(CardlabError):  # random play may never end
            for seed in range(20):
                match = Match(self.game, seed)
                while match.state.outcome is None:
                    if match.at == LONGEST_GAME:
                        raise endless(self.game)
                    match.play_bot(random_bot)
                payoffs += match.state.outcome.payoffs
        return (min(payoffs), max(payoffs)) if payoffs else ()


class Chunk(NamedTuple):
    """Some deals for one matchup. `numbers` are those games' places in the schedule."""

    table: int
    matchup: Matchup
    seeds: Sequence[int]
    numbers: range


@dataclass(frozen=True)
class Schedule:
    """The order of games. Every matchup plays each deal in turn, so a run cut short is fair.

    Where only some of them meet on a deal, `tables` has the index of each game's matchup.
    """

    matchups: Sequence[Matchup]
    seeds: Sequence[int]
    tables: Sequence[int] = ()

    def __post_init__(self) -> None:
        check_size(len(self))

    def __len__(self) -> int:
        return len(self.tables) or len(self.matchups) * len(self.seeds)

    def chunks(self, start: int, stop: int) -> list[Chunk]:
        """Games `start` to `stop`, gathered by matchup."""
        per_deal, chunks = len(self) // len(self.seeds), []
        step = len(self) if self.tables else per_deal
        for first in range(start, min(stop, start + step)):
            numbers, (deal, place) = range(first, stop, step), divmod(first, per_deal)
            table = self.tables[first] if self.tables else place
            seeds = self.seeds[deal : deal + len(numbers)]
            chunks.append(Chunk(table, self.matchups[table], seeds, numbers))
        return chunks


def check_size(games: int) -> None:
    if games > MAX_GAMES:
        raise CardlabError(f"One run plays {MAX_GAMES:,} games at most, not {games:,}.")


def deal_seeds(
    games: int, seed: int, seeds: Iterable[int] | None = None, each: int = 1
) -> Sequence[int]:
    """The deals named, or enough for `games` if every deal is played `each` times.

    They count up from a hash of `seed`. A spreadsheet shows their eleven digits unrounded.
    """
    if seeds is None:
        start = 10**10 + int.from_bytes(digest(1, check_seed(seed), "batch"), "little") % 8**12
        return range(start, start - (-check_whole("games", games, 1, MAX_GAMES) // each))
    if isinstance(seeds, str | bytes) or not isinstance(seeds, Iterable):
        raise CardlabError(f"seeds is a list of deal numbers, such as [7, 8], not {quote(seeds)}.")
    if isinstance(seeds, range) and seeds[MAX_GAMES:]:
        raise CardlabError(f"One run plays {MAX_GAMES:,} games at most, and seeds names more.")
    named = [check_seed(deal) for deal in islice(seeds, MAX_GAMES + 1)]
    if not named:
        raise CardlabError("seeds is empty, so there is no deal to play.")
    return named


def bot_names(game: Game, bots: Sequence[Player]) -> list[str]:
    """A name for each bot. Different bots never share one."""
    keys = [bot if isinstance(bot, str) else id(bot) for bot in bots]
    distinct = dict(zip(keys, bots, strict=True))
    names = dict(zip(distinct, numbered(bot_name(game, b) for b in distinct.values()), strict=True))
    return [names[key] for key in keys]


def bot_name(game: Game, bot: Player) -> str:
    function = game.bot(bot)
    if isinstance(bot, str):
        return bot
    for name, own in game.bots.items():
        if own is function:
            return name
    function = function if hasattr(function, "__name__") else getattr(function, "func", function)
    return str(getattr(function, "__name__", type(function).__name__))


def numbered(names: Iterable[str]) -> Iterator[str]:
    """The names, with a number after any that has come before."""
    taken = set()
    for name in names:
        tries = (name if n == 1 else f"{name} ({n})" for n in count(1))
        free = next(attempt for attempt in tries if attempt not in taken)
        taken.add(free)
        yield free


def seated(game: Game, bots: Players, label: str = "") -> Matchup:
    """The matchup with one bot in every seat, or with a list of bots by seat."""
    bots = default_bot(game) if bots is None else bots
    by_seat(game, bots)
    each = [bots] * game.players if isinstance(bots, str) or callable(bots) else list(bots)
    return Matchup(game, label or repr(game), tuple(each), tuple(bot_names(game, each)))


def sides(game: Game) -> list[tuple[int, ...]]:
    """The teams, or the single seats in a game without teams."""
    return sorted({tuple(sorted(game.team(seat))) for seat in range(game.players)})


def seated_by_side(game: Game, players: Sequence[tuple[str, Player]]) -> Matchup:
    """The matchup with a named bot for each side. Partners are copies of one bot."""
    at = {seat: player for side, player in zip(sides(game), players, strict=True) for seat in side}
    names, bots = zip(*(at[seat] for seat in range(game.players)), strict=True)
    return Matchup(game, repr(game), bots, names)
