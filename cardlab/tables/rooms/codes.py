"""Rooms for friends, found by their codes."""

import secrets
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from msgspec.structs import replace

from cardlab.core.errors import CardlabError, attempt
from cardlab.core.game import Game
from cardlab.play.match import default_bot
from cardlab.storage.records import Invitation, SavedRoom
from cardlab.storage.store import Store
from cardlab.tables.rooms.record import RoomRecord, users_of, without
from cardlab.tables.rooms.room import Room, hand_out, invite

_SIGNS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # no 0, 1, I, L or O, which look alike
LENGTH = 8
CLOSED = "This room has closed. Its games are under My games."
MAX_ROOMS, MAX_HOSTED, IDLE_DAYS = 2_000, 50, 14
_GUESS_COST, _GUESS_CREDIT = 0.2, 20  # seconds: five wrong codes a second, and a hundred at once
_NAMING_USERS = ("host", "maker", "guests", "chosen", "players", "finished", "replaced", "helped")


def drawn_code(length: int) -> str:
    return "".join(secrets.choice(_SIGNS) for _ in range(length))


def code_from(number: int, length: int) -> str:
    return "".join(_SIGNS[number // len(_SIGNS) ** at % len(_SIGNS)] for at in range(length))


def as_code(typed: str) -> str:
    """A code in either case and with any spaces, or a whole link that ends in one."""
    last = typed.partition("?")[0].strip().rstrip("/").rpartition("/")[2]
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", last))).upper()


class TooManyGuesses(CardlabError):
    pass


class Codes:
    """`room(record)` opens a room that nobody is in yet.

    `within(code, work)` does work on a room when nothing else is, and returns its result.
    """

    def __init__(
        self,
        store: Store,
        room: Callable[[RoomRecord], Room],
        within: Callable[[str, Callable[[], object]], object] = lambda code, work: work(),
    ) -> None:
        self._store, self._room, self._within = store, room, within
        self._open: dict[str, Room] = {}
        self._paid_up_at = 0.0

    def create(
        self, host: str, game: Game, grade: str = "", bot: str = "", playtest: str = ""
    ) -> str:
        """A host who asks again before anyone else has come gets the same code."""
        hosted, bot = self._store.all(SavedRoom, host), bot or default_bot(game)
        for code, saved in hosted.items():
            if not saved.matches and users_of(saved) == {host}:
                with suppress(CardlabError):  # as when its game is no longer loaded
                    self._within(code, partial(self._set_up, code, game, grade, bot, playtest))
                    return code
        if len(hosted) >= MAX_HOSTED or self._store.count(SavedRoom) >= MAX_ROOMS:
            raise CardlabError(
                f"A person can host {MAX_HOSTED} rooms, and a server holds {MAX_ROOMS:,}. Go back "
                f"to one under My games. A room goes when it has been idle for {IDLE_DAYS} days."
            )
        code = drawn_code(LENGTH)
        with self._store.transaction():
            invite(self._store, RoomRecord(code, host, game, bot, grade, playtest=playtest))
        return code

    def _set_up(self, code: str, game: Game, grade: str, bot: str, playtest: str) -> None:
        self.room(code).change(game=game, bot=bot, grade=grade, chosen={}, playtest=playtest)

    def find(self, typed: str, user: str) -> str | None:
        """The code that someone typed, if a room has it.

        Wrong codes are counted for the whole server, since a guesser can be anyone. Past the limit
        even a right one is refused, except to those who have joined its room.
        """
        code = as_code(typed)
        if f"{code}/{user}" in self._store.all(Invitation, user):
            return code
        if self._paid_up_at - monotonic() > _GUESS_CREDIT:
            raise TooManyGuesses("Too many wrong codes have been tried. Wait a few seconds.")
        if self._store.get(SavedRoom, code):
            return code
        self._paid_up_at = max(self._paid_up_at, monotonic()) + _GUESS_COST
        return None

    def room(self, code: str) -> Room:
        if code not in self._open:
            if not (saved := self._store.get(SavedRoom, code)):
                raise CardlabError(CLOSED)
            self._open[code] = self._room(RoomRecord.from_saved(saved))
        return self._open[code]

    def remove_user(self, user: str) -> None:
        """Take someone who is deleting their work out of every room."""
        for code in self._store.mentioning(SavedRoom, user):
            self._within(code, partial(self._remove_from, code, user))

    def _remove_from(self, code: str, user: str) -> None:
        """It works on the stored room, so that one whose game is not loaded is no exception."""
        if not (saved := self._store.get(SavedRoom, code)):
            return
        record = without(saved, user)
        if room := self._open.get(code):
            room.change(**{name: getattr(record, name) for name in _NAMING_USERS})
        with self._store.transaction():
            self._store.put(code, record, record.maker or record.host)
            for key, listed in self._store.under(Invitation, code).items():
                names = [*record.guests.values()]
                self._store.put(key, replace(listed, names=names), key.partition("/")[2])
            if not users_of(record):
                self._store.delete(SavedRoom, code)

    def tidy(self) -> None:
        """Close idle rooms. One that cannot be read stays, for its game may be loaded again."""
        idle = self._store.idle(SavedRoom, IDLE_DAYS * 86_400)
        for code in {*self._open, *idle}:
            closing = partial(self._within, code, partial(self._close, code, idle.get(code)))
            attempt(closing, lambda error: None)

    def _close(self, code: str, idle: SavedRoom | None) -> None:
        """A game that was left unfinished goes to its players' own games."""
        if code in self._open and self._open[code].present:
            return
        self._open.pop(code, None)
        if idle and idle == self._store.get(SavedRoom, code):
            record = RoomRecord.from_saved(idle)
            with self._store.transaction():
                if record.playing:
                    hand_out(self._store, record)
                for user in record.users:
                    self._store.delete(Invitation, f"{code}/{user}")
                self._store.delete(SavedRoom, code)
