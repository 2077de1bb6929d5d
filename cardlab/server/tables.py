"""The play page and friends' rooms, which need no kernel: a page, and a socket to a table."""

import asyncio
import json
import time
from functools import cache, partial
from typing import Any

import msgspec
from tornado.web import HTTPError

from cardlab.core.errors import CardlabError, attempt
from cardlab.core.work import Fail, Job, Stop, Take
from cardlab.server.authentication import SiteHandler, browser_of, invitation
from cardlab.server.jupyter.base import BaseSocket
from cardlab.server.jupyter.kernels import Visit
from cardlab.server.lanes import Lane, Lanes
from cardlab.server.workers import Workers
from cardlab.storage.store import Store
from cardlab.tables.messages import Unreadable, decode
from cardlab.tables.permissions import Feature
from cardlab.tables.rooms.codes import CLOSED, Codes, TooManyGuesses, as_code
from cardlab.tables.rooms.connection import Connection
from cardlab.tables.rooms.record import RoomRecord
from cardlab.tables.rooms.room import Room
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.table import Table, awaiting_a_visit
from cardlab.tables.transport import Outbox, Runner, as_file
from cardlab.widgets.base import static
from cardlab.widgets.table.widget import SCRIPT, STYLE

MAX_SOCKETS, MAX_DEVICES = 1_000, 40  # on the server, and in one room
SILENCE = 10  # seconds after which a page has gone
MAX_BACKLOG = 10_000_000  # bytes of a page's messages that wait for its lane, each as 2 kB at least
_BEAT_PARTS = 20


class Rooms:
    """What the sockets of one server share."""

    def __init__(self, store: Store) -> None:
        self.store, self.workers = store, Workers()
        self.lanes = Lanes(self.workers)
        self.codes = Codes(
            store, self._room, lambda code, work: self.lane(code).post(work).result()
        )
        self.sockets: set[Socket] = set()

    def lane(self, code: str) -> Lane:
        return self.lanes[f"room {code}"]

    def _room(self, record: RoomRecord) -> Room:
        lane = self.lane(record.code)
        return Room(record, self.store, lane.run, lane.later)

    async def look_after(self) -> None:
        await asyncio.gather(self.lanes.keep_time(), self._beat(), self._tidy())

    async def _beat(self) -> None:
        """A beat each second lets both ends notice a network that fails without a word."""
        while True:
            sockets = list(self.sockets)
            for part in range(_BEAT_PARTS):  # all at once would hold up every move meanwhile
                for socket in self.sockets.intersection(sockets[part::_BEAT_PARTS]):
                    socket.beat()
                await asyncio.sleep(1 / _BEAT_PARTS)

    async def _tidy(self) -> None:
        while True:
            await asyncio.to_thread(attempt, self.codes.tidy, print)
            await asyncio.sleep(600)

    async def close(self) -> None:
        """Hanging up keeps each clock as it stands."""
        await asyncio.gather(*(x.hang_up("The server is stopping") for x in list(self.sockets)))
        self.workers.close()


class Asset(SiteHandler):
    def get(self, kind: str) -> None:
        self.set_header("Content-Type", f"text/{'javascript' if kind == 'js' else kind}")
        self.set_header("Cache-Control", "no-cache")
        self.finish(_script() if kind == "js" else STYLE)


@cache
def _script() -> str:
    return SCRIPT + static("table/remote.js", "table/socket.js")


class _ForFriends(SiteHandler):
    """An invitation leaves the token out, so a friend arrives without it."""

    no_token = "Ask your host for it. It is a password that links leave out."

    def _ask(self, status: int = 200, error: str = "", typed: str = "") -> None:
        self.set_status(status)
        self.show("room_code", "Join a room", "message", error=error, typed=typed)


class CodeForm(_ForFriends):
    """Where a code is typed."""

    def get(self) -> None:
        if code := as_code(self.get_argument("code", "")[:200])[:100]:
            self.redirect(f"{self.base_url}room/{code}")
        else:
            self._ask()


class RoomPage(_ForFriends):
    async def get(self, typed: str) -> None:
        try:
            code = await asyncio.to_thread(
                self.settings["rooms"].codes.find, typed, self.browser.user
            )
        except TooManyGuesses as refusal:
            self._ask(429, str(refusal), typed)
            return
        if code is None:
            error = "No room has that code. It may be mistyped, or the room may have closed."
            self._ask(404, error, typed)
        elif code != typed:
            self.redirect(f"{self.base_url}room/{code}")
        else:
            self.show("table", "Play with friends", "play", socket=f"socket/room/{code}")


class Socket(BaseSocket):
    """A table's transport.

    The table lives in the socket's lane. Nothing but the passing of text happens on the loop.
    """

    patience = 3.0
    receiver: Table | Connection | None = None
    _is_cut_off = _has_spoken = False

    async def prepare(self, **_: Any) -> None:
        await super().prepare()
        self.rooms: Rooms = self.settings["rooms"]
        self.browser = browser_of(self)
        if not self.browser.user:
            raise HTTPError(403)
        if len(self.rooms.sockets) >= MAX_SOCKETS:
            raise HTTPError(503)
        self.lane, self._visit, self._backlog = self.choose_lane(), Visit(), 0
        self._outbox = Outbox()

    def choose_lane(self) -> Lane:
        raise NotImplementedError

    def admit(self) -> Table | Connection:
        raise NotImplementedError

    # On the event loop

    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self.rooms.sockets.add(self)
        self.lane.post(self._enter)

    def on_message(self, text: str | bytes) -> None:
        if not self._visit.may_send(len(text)) or self._backlog > MAX_BACKLOG:
            self.hang_up("Too many messages")
        elif text:  # an empty one answers a beat
            self._backlog += max(len(text), 2000)
            self.lane.post(partial(self._receive, text))

    def _served(self, size: int, seconds: float) -> None:
        self._backlog -= max(size, 2000)
        self._visit.owed += seconds  # of the processor, which everyone shares

    def beat(self) -> None:
        if time.monotonic() - self._visit.heard_at > SILENCE:
            self.hang_up("Silent for too long")
        elif self._has_spoken:  # the page draws its table from the first message
            self._write(_as_json({"beat": time.time()}))

    def hang_up(self, why: str) -> asyncio.Future[None]:
        """The result comes when the table has closed."""
        self._is_cut_off = True
        self.close(1008, why)
        self.rooms.sockets.discard(self)
        return asyncio.wrap_future(self.lane.post(self._close))

    def on_close(self) -> None:
        self.rooms.sockets.discard(self)
        self.lane.post(self._close)

    def _write(self, text: bytes) -> None:
        self._has_spoken = True
        self.send(text)

    # In the lane

    def _enter(self) -> None:
        self.show(error="")
        try:
            self.receiver = self.admit()
        except CardlabError as refusal:
            self.show(error=str(refusal))
        self.show(now=time.time())

    def _receive(self, text: str | bytes) -> None:
        began = time.thread_time()
        try:
            message = decode(json.loads(text))
        except (ValueError, RecursionError):
            message = Unreadable("The page sent a message that could not be read.")
        if self.receiver and not self._is_cut_off:
            self.receiver.receive(message)
        self.lane.on_loop(partial(self._served, len(text), time.thread_time() - began))

    def _close(self) -> None:
        receiver, self.receiver = self.receiver, None
        if receiver:
            receiver.close()

    def show(self, **parts: Any) -> None:
        if not self._outbox.unsent:
            self.lane.then(self._send)
        self._outbox.put(parts)

    def give(self, name: str, data: bytes) -> None:
        self.show(file=as_file(name, data))

    @property
    def run(self) -> Runner:
        return self.lane.run

    def run_here(self, job: Job, take: Take, fail: Fail) -> Stop:
        """All at once, since only this table waits for it."""

        def work() -> None:
            for result in job():
                if result is not None:
                    take(result)

        return self.lane.later(0, partial(attempt, work, fail))

    def _send(self) -> None:
        if news := self._outbox.changes():
            self.lane.on_loop(partial(self._write, _as_json(news)))


def _as_json(news: dict[str, Any]) -> bytes:
    try:
        return msgspec.json.encode(news)
    except (TypeError, UnicodeError):  # NumPy's floats, or half a character
        return json.dumps(news).encode()  # a tenth as fast


class PlaySocket(Socket):
    def choose_lane(self) -> Lane:
        """A user's tabs can show one game, so they share a lane."""
        return self.rooms.lanes[f"user {self.browser.user}"]

    def admit(self) -> Table:
        user = self.browser.user
        return awaiting_a_visit(
            self,
            ~Feature.NONE,
            saved_games=partial(SavedGames, self.rooms.store, user),
            invite=partial(self.rooms.codes.create, user),
        )


class RoomSocket(Socket):
    def choose_lane(self) -> Lane:
        return self.rooms.lane(as_code(self.path_args[0]))

    def admit(self) -> Connection:
        user = self.browser.user
        if (code := self.rooms.codes.find(self.path_args[0], user)) is None:
            raise CardlabError(CLOSED)
        room = self.rooms.codes.room(code)
        known = user in room.record.users
        others = [one for one in room.present if not known or one.user == user]
        if len(others) >= MAX_DEVICES:
            raise CardlabError(f"A room takes {MAX_DEVICES} devices at most.")
        link, picture = invitation(self, f"room/{code}")
        token = "needed" * self.needs_a_token
        self.show(invitation={"link": link, "qr": picture, "token": token})
        return Connection(room, user, self)


ROUTES = [
    (r"/room/?", CodeForm),
    (r"/room/([^/]{1,100})/?", RoomPage),
    (r"/socket/room/(\w{1,100})", RoomSocket),
    (r"/socket/play", PlaySocket),
    (r"/table\.(js|css)", Asset),
]
