"""Playtests: a designer's version of a game, and the finished games that people send back."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from cardlab.catalogue import game_named
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.play.record import game_from_data, options_data
from cardlab.storage.records import ListedGame, Playtest, PlaytestGame
from cardlab.storage.store import Store
from cardlab.tables.client import Client, Panel
from cardlab.tables.live_match import LiveMatch

MAX_COMMENT = 200


def version(store: Store, key: str) -> tuple[Game, str]:
    """The game that a playtest's link names, and the bot for its empty seats."""
    if not (found := key.isalnum() and store.get(Playtest, key)):
        raise CardlabError("That playtest has ended, or is not on this server.")
    return game_from_data(game_named(found.game), found.options), found.bot


def key_of(store: Store, user: str, game: Game, bot: str) -> str:
    """The user's own open playtest of this version, if any. Of several, the one with this bot."""
    wanted, own = (game.name, options_data(game)), store.all(Playtest, user)
    keys = (key for key, one in own.items() if (one.game, one.options) == wanted)
    return max(keys, key=lambda key: own[key].bot == bot, default="")


def notice(store: Store, key: str) -> dict[str, str] | None:
    """What a page tells its player, for as long as the designer is collecting games."""
    found = store.get(Playtest, key) if key else None
    return {"name": found.name, "key": key} if found else None


def note_game(store: Store, user: str, listed: ListedGame, live: LiveMatch) -> None:
    """Send a game to its designer when it first ends. No name goes with it."""
    if not (live.playtest and listed.end and listed.people and listed.moves):
        return
    if store.get(Playtest, live.playtest) and not store.get(PlaytestGame, _name(user, live)):
        saved, outcome = live.saved(), live.match.line[-1].outcome
        game = replace(saved, names=[""] * len(saved.names))
        seats = listed.people if listed.seat is None else [listed.seat]
        sent = PlaytestGame(live.key, seats, list(outcome.winners), listed.played, game)
        store.put(_name(user, live), sent, user)


def comment(store: Store, user: str, live: LiveMatch, text: str) -> None:
    text = " ".join(
        "".join(x if x.isprintable() else " " for x in text[: 10 * MAX_COMMENT]).split()
    )
    if len(text) > MAX_COMMENT:
        raise CardlabError(f"A comment has {MAX_COMMENT} characters at most.")
    with store.transaction():
        if not (sent := store.get(PlaytestGame, _name(user, live))):
            raise CardlabError("A comment goes with a finished game of a playtest that is open.")
        store.put(_name(user, live), replace(sent, comment=text), user)


def commented(store: Store, user: str, live: LiveMatch) -> str | None:
    """The user's comment on this game. None unless the game has gone to its designer."""
    sent = store.get(PlaytestGame, _name(user, live))
    return sent.comment if sent else None


def _name(user: str, live: LiveMatch) -> str:
    return f"{live.playtest}/{live.key}/{user}"


class PlaytestPanel(Panel):
    """Tells a player of the playtest, and offers a comment once the designer has their game."""

    def __init__(self, client: Client, find: Callable[[], tuple[Store, str]]) -> None:
        self._client, self._find = client, find

    def refresh(self) -> dict[str, Any]:
        if not (live := self._client.live).playtest:
            return {}
        store, user = self._find()
        said = commented(store, user, live) if live.over else None
        return {"playtest": notice(store, live.playtest), "comment": said}
