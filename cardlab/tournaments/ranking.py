"""A class's bots, ranked."""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.game import Game
from cardlab.experiments.results import Results, as_summary
from cardlab.experiments.running import Runner, Study, run_study, workers_for
from cardlab.experiments.schedules import (
    Player,
    Schedule,
    bot_name,
    check_size,
    deal_seeds,
    numbered,
    seated_by_side,
    sides,
)
from cardlab.play.match import check_game, default_bot
from cardlab.tournaments import authorship, confinement
from cardlab.tournaments.botfiles import is_code
from cardlab.tournaments.handins import HandIn, hand_ins
from cardlab.tournaments.processes import Entry
from cardlab.tournaments.referee import Referee
from cardlab.tournaments.standings import pay_forfeits, standings

Given = Player | os.PathLike[str] | HandIn
MAX_MOVE_SECONDS = 3600
CHECKED_GAMES = 10


class Entrant(NamedTuple):
    """A named bot. If it cannot play, `entry` is None and `why` gives the reason."""

    name: str
    entry: Entry | None
    files: tuple[str, ...] = ()
    why: str = ""
    hand_in: HandIn | None = None


class Rules(NamedTuple):
    """How one tournament is run."""

    deals: Sequence[int]
    move_seconds: float = 2
    jobs: int = 1
    check: bool = False
    trust: bool = False
    starters: Sequence[str] = ()


def tournament(
    game: Game,
    bots: Given | Iterable[Given] | Mapping[str, Given],
    games: int = 200,
    seed: int | None = None,
    jobs: int = 1,
    *,
    move_seconds: float = 2,
    others: Player | None = None,
    seeds: Iterable[int] | None = None,
    progress: bool | None = None,
    check: bool = False,
    trust: bool = False,
    starter: os.PathLike[str] | str | None = None,
) -> Results:
    """Rank bots by mean payoff: a folder or zip of hand-ins, a list, or a dict from names to bots.

    Each plays `games` games, in every seat of each deal. `others` fill any empty seats. A bot that
    raises, returns nonsense, exits or takes over `move_seconds` forfeits that game and no other.
    What cannot play has a row with no games, and an `error`. `check` only tries each bot briefly.
    Hand-ins are confined, unless you `trust` them, and play on deals from a secret `seed`.
    `evidence` says which may not be their sender's own work, leaving out the code in `starter`.
    """
    limit: Any = move_seconds
    if not (isinstance(move_seconds, Real) and 0 < limit <= MAX_MOVE_SECONDS):
        raise CardlabError(
            f"move_seconds must be above 0 and {MAX_MOVE_SECONDS} at most, not {quote(limit)}."
        )
    everyone = entrants_of(check_game(game), bots, others, check)
    handed = [one.entry for one in everyone if isinstance(one.entry, HandIn)]
    trust = _is_trusted(handed, trust, check)
    if seed is None and handed and seeds is None and not check:
        seed = secret_seed()
        print(f"The deals are secret. To play them again, give seed={seed}.", file=sys.stderr)
    seed = 0 if seed is None else seed
    deals = deal_seeds(CHECKED_GAMES if check else games, seed, seeds, len(sides(game)))
    starters = HandIn.of_file(Path(starter)).code() if starter else []
    rules = Rules(deals, float(limit), jobs, check, trust, starters)
    results = run_study(study(game, everyone, rules), jobs, progress)
    results.attrs["seed"] = seed
    return results


def secret_seed() -> int:
    return 10**11 + secrets.randbelow(9 * 10**11)


def _is_trusted(handed: list[HandIn], trust: bool, check: bool) -> bool:
    """Whether hand-ins run unconfined. One's own file may, where nothing can be confined."""
    if trust or not handed or not (why := confinement.why_unavailable()):
        return trust
    if check and len(handed) == 1 and handed[0].home:
        return True
    raise CardlabError(
        f"Hand-ins cannot be confined on this machine. {why} They could read and change your "
        "files. If you have read them and trust them, add --trust, or trust=True in Python."
    )


def study(game: Game, everyone: list[Entrant], rules: Rules) -> Study:
    deals, check, workers = rules.deals, rules.check, workers_for(rules.jobs)
    *given, filler = everyone
    check_size(len(deals) * sum(one.entry is not None for one in given))
    entries = {one.name: one.entry for one in everyone if one.entry is not None}
    referee = Referee(_pickled("The game", game), entries, rules.move_seconds, rules.trust)
    with closing(referee):
        referee.load_bots(workers)
        if why := referee.load_errors.get(filler.name):
            raise CardlabError(f"{filler.name}, for empty seats, {why}")
        fit = [one.name for one in given if one.name in entries.keys() - referee.load_errors]
        groups = [[name] for name in fit] if check else [fit] * bool(fit)
        schedule = _drawn_schedule(game, groups, filler.name, deals)
        played = pay_forfeits(game, (yield Runner(schedule, referee=referee)))
        handed = {one.name: one.entry for one in given if isinstance(one.entry, HandIn)}
        evidence = {}
        if handed and not (check or played.interrupted):
            evidence = authorship.evidence(game, referee, handed, deals, rules.starters, workers)
    reasons = ((one, referee.load_errors.get(one.name, one.why)) for one in given)
    frame = standings(played, {one.name: _as_sentence(why, one) or None for one, why in reasons})
    if any(one.files for one in given):
        files = {one.name: ", ".join(one.files) or None for one in given}
        frame["files"] = frame["bot"].map(files)
        notes = {one.name: _notes(one, referee) for one in given}
        ids = {x.name: x.hand_in.sender.id for x in given if x.hand_in and x.hand_in.sender}
        for column, values in (("id", ids), ("notes", notes), ("evidence", evidence)):
            frame[column] = [values.get(name) or None for name in frame["bot"]]
    if check:
        frame["slowest_move"] = frame["bot"].map(referee.slowest)
    return as_summary(frame, played, "bot", ranked=0 if check else len(fit))


def _notes(entrant: Entrant, referee: Referee) -> str:
    sorting = entrant.hand_in.notes if entrant.hand_in else ()
    return " ".join([*sorting, *referee.notes.get(entrant.name, ())])


def _as_sentence(why: str, entrant: Entrant) -> str:
    """A reason as a sentence. Those that come from a file begin with its name already."""
    named = any(why.startswith(Path(file).name) for file in entrant.files)
    return why if named or not why or entrant.entry is None else f"It {why}"


def entrants_of(game: Game, bots: Any, others: Player | None, check: bool) -> list[Entrant]:
    """The entrants and then the filler, with unique names. The game's own bots keep theirs."""
    given = list(_entrants(game, bots, check))
    if not given:
        raise CardlabError("A tournament needs at least one bot.")
    extra = list(_entrants(game, default_bot(game) if others is None else others))
    if len(extra) != 1 or extra[0].entry is None:
        raise CardlabError(f"others is the one bot that fills empty seats, not {quote(others)}.")
    everyone = given + extra
    order = sorted(range(len(everyone)), key=lambda at: everyone[at].name != everyone[at].entry)
    for at, name in zip(order, list(numbered(everyone[at].name for at in order)), strict=True):
        everyone[at] = everyone[at]._replace(name=name)
    return everyone


def _entrants(game: Game, bots: Any, check: bool = False) -> Iterator[Entrant]:
    if isinstance(bots, Mapping):
        for name, bot in bots.items():
            yield from (one._replace(name=str(name)) for one in _entrants(game, bot, check))
    elif isinstance(bots, HandIn):
        name = bots.name + " (handed in)" * (bots.name.strip().casefold() in game.bots)
        yield Entrant(name, None if bots.why else bots, bots.used, bots.why, bots)
    elif _is_path(game, bots):
        path = Path(bots)
        is_file = not path.expanduser().is_dir() and path.suffix.lower() != ".zip"
        is_file = is_file and (is_code(path) or path.expanduser().is_file())
        yield from _entrants(game, [HandIn.of_file(path)] if is_file else hand_ins(path, check))
    elif isinstance(bots, Iterable) and not isinstance(bots, str):
        for bot in bots:
            yield from _entrants(game, bot, check)
    elif isinstance(bots, str) and bots not in game.bots:
        raise unknown(f"folder here, and no bot for {game.title},", bots, game.bots)
    else:
        name = bot_name(game, bots)
        own = isinstance(bots, str) or game.bots.get(name) is bots
        yield Entrant(name, name if own else _pickled(f"The bot {name}", bots))


def _is_path(game: Game, bot: object) -> bool:
    if not isinstance(bot, str) or bot in game.bots:
        return isinstance(bot, os.PathLike)
    named = is_code(Path(bot)) or bot.lower().endswith(".zip")
    return named or "/" in bot or "\\" in bot or os.path.isdir(bot)  # noqa: PTH112


def _pickled(what: str, thing: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(thing))
    except Exception as error:
        raise CardlabError(f"{what} cannot be sent to another process: {error}.") from error


def _drawn_schedule(
    game: Game, groups: list[list[str]], filler: str, seeds: Sequence[int]
) -> Schedule:
    """For each deal, shuffle each group into a circle, and seat each bot with those after it.

    So every bot plays every deal once from every seat, however many bots there are.
    """
    lineups: dict[tuple[str, ...], int] = {}
    tables, places = [], len(sides(game))
    for seed in seeds:
        for group in groups:
            order = group + [filler] * (places - len(group))
            Stream(seed, "draw").shuffle(order)
            for first in range(len(order)):
                lineup = tuple(order[(first + place) % len(order)] for place in range(places))
                tables.append(lineups.setdefault(lineup, len(lineups)))
    seats = ([(name, name) for name in lineup] for lineup in lineups or [[filler] * places])
    # They have names but no bots, because only the referee's processes may run those.
    matchups = [replace(seated_by_side(game, named), bots=()) for named in seats]
    return Schedule(matchups, seeds if tables else (), tables)
