"""New games for a table: deals, set-up and files."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from cardlab.core.chance import fresh_seed, read_seed
from cardlab.core.game import Game
from cardlab.play import record
from cardlab.play.match import Match
from cardlab.tables import settings
from cardlab.tables.client import Client
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.messages import Deal
from cardlab.tables.seating import Seating

_TRIES = 1000  # at some options nearly every deal is lost at once
Begin = Callable[[LiveMatch], None]


def playable_seed(game: Game, grade: str = "", fresh: Callable[[], int] | None = None) -> int:
    """A fresh deal that has a move to make, and is of this grade if one is named."""
    if grade:
        return game.graded_seed(grade, random.SystemRandom())
    for _ in range(_TRIES):
        if not game.deal(seed := (fresh or fresh_seed)()).outcome:
            break
    return seed


def finding_a_seed(game: Game, grade: str, fresh: Callable[[], int] | None = None) -> Iterator[int]:
    """`playable_seed` as a job, since a winnable deal takes a solver to find."""
    yield playable_seed(game, grade, fresh)


def deal(client: Client, asked: Deal, grade: str, begin: Begin) -> None:
    old = client.live
    game, seating = old.match.game, old.seating
    if asked.options is not None:
        game = settings.adjusted(game, asked.options, asked.upload)
        seating = Seating.saved(game, asked.seats, asked.names, seating)
    if asked.seed:
        seed = read_seed(asked.seed)
        is_the_same = (game, seed) == (old.match.game, old.match.seed)
        begin(LiveMatch(Match(game, seed), seating, old.grade * is_the_same))
    else:
        job = partial(finding_a_seed, game, grade)
        client.after_job(job, lambda seed: begin(LiveMatch(Match(game, seed), seating, grade)))


def open_file(client: Client, file: bytes, begin: Begin) -> None:
    saved, old = record.loads(file), client.live

    def opened(match: Match) -> None:
        if "seats" not in saved:
            return begin(at_the_same_seats(match, old))
        seating = Seating.saved(match.game, saved["seats"], saved.get("names"), old.seating)
        return begin(LiveMatch(match, seating))

    client.after_slices(Match._reading(saved, type(old.match.game)), opened)


def at_the_same_seats(match: Match, old: LiveMatch) -> LiveMatch:
    """Another match, with the old one's seats if they suit it."""
    game = old.match.game
    fits = type(match.game) is type(game) and match.game.players == game.players
    return LiveMatch(match, old.seating if fits else Seating.of(match.game, None))


def download(live: LiveMatch, option: str | None = None) -> tuple[str, bytes]:
    """The name and bytes of the saved game, or of one of its file options."""
    if option is not None:
        return settings.option_file(live.match.game, option)
    return f"{live.match.game.name}-{live.match.seed}.json", record.dumps(live.data()).encode()
