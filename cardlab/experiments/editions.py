"""Which stored runs today's rules and bots would play differently.

A run keeps how its games ended, and not their moves. Another game can end in the same way, so a
run also keeps its edition. When you change a rule or a bot's play, raise `EDITION`, and add the
change to `_changed`.
"""

from collections.abc import Iterable

from cardlab.catalogue import EARLIER
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.games import StrategicTrader
from cardlab.kit.game import expert, simple

EDITION = 2  # from which a report also plays bots of each strength


def as_played(game: Game, bots: Iterable[str], edition: int) -> Game:
    """The game in which these bots play a stored run's moves again. It raises if there is none."""
    if bot := _changed(game, bots, edition):
        raise CardlabError(
            f"The {bot} bot has changed since this run was played, so its games cannot be shown "
            "again. The results stand. Press Run for games by today's bot."
        )
    return EARLIER[type(game)]() if edition < 1 and type(game) in EARLIER else game


def check_resumable(game: Game, bots: Iterable[str], edition: int) -> None:
    """Refuse to add games to a run that other rules or bots began."""
    bot = _changed(game, bots, edition)
    if bot or as_played(game, (), edition) != game:
        what = f"The {bot} bot has" if bot else f"The rules of {game.title} have"
        raise CardlabError(
            f"{what} changed since this run began, so it cannot go on. Press Run for a new one."
        )


def _changed(game: Game, bots: Iterable[str], edition: int) -> str | None:
    """The first of these bots whose play has changed since that edition."""
    changed = (StrategicTrader().bots["master"], simple, expert) if edition < 1 else ()
    return next((name for name in bots if game.bot(name) in changed), None)
