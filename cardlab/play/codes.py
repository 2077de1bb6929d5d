"""Rooms for friends, found by their codes."""

import secrets
import unicodedata
from collections.abc import Callable
from time import monotonic

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.play.lobby import Lobby, hand_out, invite
from cardlab.play.party import Party
from cardlab.play.seating import default_bot
from cardlab.play.store import Store

_SIGNS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # no 0, 1, I, L or O, which look alike
LENGTH = 8
MAX_ROOMS, MAX_HOSTED, IDLE_DAYS = 2_000, 50, 14
_GUESS_COST, _GUESS_CREDIT = 0.2, 20  # seconds: five wrong codes a second, and a hundred at once


def drawn_code(length: int) -> str:
    return "".join(secrets.choice(_SIGNS) for _ in range(length))


def as_code(typed: str) -> str:
    """A code in either case and with any spaces, or a whole link that ends in one."""
    last = typed.partition("?")[0].strip().rstrip("/").rpartition("/")[2]
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", last))).upper()


class TooManyGuesses(CardlabError):
    pass


class Codes:
    """`lobby(party)` makes the lobby of a party that nobody has open."""

    def __init__(self, store: Store, lobby: Callable[[Party], Lobby]) -> None:
        self._store, self._lobby = store, lobby
        self._open: dict[str, Lobby] = {}
        self._paid_up_at = 0.0

    def create(self, host: str, game: Game, grade: str = "") -> str:
        """A host who asks again before anyone else has come gets the same code."""
        hosted = self._store.all("party", host)
        for code, data in hosted.items():
            if not data["rooms"] and set(data["guests"]) <= {host}:
                self.lobby(code).change(game=game, bot=default_bot(game), grade=grade)
                return code
        if len(hosted) >= MAX_HOSTED or self._store.count("party") >= MAX_ROOMS:
            raise CardlabError(
                f"A person can host {MAX_HOSTED} rooms, and a server holds {MAX_ROOMS:,}. Go back "
                f"to one under My games. A room goes when it has been idle for {IDLE_DAYS} days."
            )
        code = drawn_code(LENGTH)
        with self._store.transaction():
            invite(self._store, Party(code, host, game, default_bot(game), grade))
        return code

    def find(self, typed: str, visitor: str) -> str | None:
        """The code that someone typed, if a room has it.

        Wrong codes are counted for the whole server, since a guesser can be anyone. Past the limit
        even a right one is refused, except to those who have joined its room.
        """
        code = as_code(typed)
        if self._store.get("invitation", f"{code}/{visitor}"):
            return code
        if self._paid_up_at - monotonic() > _GUESS_CREDIT:
            raise TooManyGuesses("Too many wrong codes have been tried. Wait a few seconds.")
        if code in self._open or self._store.get("party", code):
            return code
        self._paid_up_at = max(self._paid_up_at, monotonic()) + _GUESS_COST
        return None

    def lobby(self, code: str) -> Lobby:
        if code not in self._open:
            self._open[code] = self._lobby(Party.from_data(self._store.get("party", code)))
        return self._open[code]

    def tidy(self) -> None:
        """Close idle rooms. A game that was left unfinished goes to its players' own games."""
        self._open = {code: lobby for code, lobby in self._open.items() if lobby.present}
        for code, data in self._store.idle("party", IDLE_DAYS * 86_400).items():
            if code not in self._open:
                party = Party.from_data(data)
                with self._store.transaction():
                    if party.playing:
                        hand_out(self._store, party)
                    for visitor in {party.host, *party.guests}:
                        self._store.delete("invitation", f"{code}/{visitor}")
                    self._store.delete("party", code)
