"""The play page and friends' rooms, which need no kernel: a page, and a socket to a window."""

import asyncio
import base64
import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from cardlab.app.door import Door, invitation, visitor_of
from cardlab.app.kernels import Visit
from cardlab.app.workers import Workers
from cardlab.coach.coaching import Coach
from cardlab.coach.practice import Practice
from cardlab.coach.thinking import Thinking
from cardlab.core.errors import CardlabError
from cardlab.games import GAMES
from cardlab.play.codes import Codes, TooManyGuesses, as_code
from cardlab.play.guests import Guest
from cardlab.play.keeping import KeptWindow
from cardlab.play.lobby import Lobby
from cardlab.play.match import Match
from cardlab.play.messages import Job, Message, Stop, attempt
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.shelf import Shelf
from cardlab.play.store import Store
from cardlab.widgets.base import static
from cardlab.widgets.table.widget import SCRIPT, STYLE, between_clicks

MAX_SOCKETS, MAX_DEVICES = 1_000, 40  # on the server, and in one room
SILENCE = 10  # seconds after which a page has gone


class Rooms:
    """What the sockets of one server share."""

    def __init__(self, store: Store) -> None:
        self.store, self.workers = store, Workers()
        self.codes = Codes(store, lambda party: Lobby(party, store, self.workers, _later))
        self.sockets: set[Socket] = set()

    async def look_after(self) -> None:
        """A beat each second lets both ends notice a network that fails without a word."""
        for second in range(2**62):
            if second % 600 == 0:
                attempt(self.codes.tidy, print)
            for socket in list(self.sockets):
                socket.beat()
            await asyncio.sleep(1)

    def close(self) -> None:
        for socket in list(self.sockets):
            socket.hang_up("The server is stopping")  # which keeps each clock as it stands
        self.workers.close()


def routes(voila: dict[str, Any]) -> list[tuple[Any, ...]]:
    return [
        (r"/room/?", Doorstep, voila),
        (r"/room/([^/]{1,100})/?", RoomPage, voila),
        (r"/socket/room/(\w{1,100})", RoomSocket),
        (r"/socket/play", PlaySocket),
        (r"/table\.(js|css)", Asset, voila),
    ]


class Asset(Door):
    def get(self, kind: str) -> None:
        self.set_header("Content-Type", f"text/{'javascript' if kind == 'js' else kind}")
        self.set_header("Cache-Control", "no-cache")
        self.finish(_script() if kind == "js" else STYLE)


@cache
def _script() -> str:
    return SCRIPT + static("table/socket.js")


class _ForFriends(Door):
    """An invitation leaves the token out, so a friend arrives without it."""

    no_token = "Ask your host for it. It is a password that links leave out."


class Doorstep(_ForFriends):
    """Where a code is typed."""

    def get(self) -> None:
        if code := as_code(self.get_argument("code", "")[:200])[:100]:
            self.redirect(f"{self.base_url}room/{code}")
        else:
            self.page("code.html")


class RoomPage(_ForFriends):
    def get(self, typed: str) -> None:
        try:
            code = self.settings["rooms"].codes.find(typed, self.visitor())
        except TooManyGuesses as refusal:
            self.set_status(429)
            self.page("code.html", trouble=refusal, typed=typed)
            return
        if code is None:
            self.set_status(404)
            trouble = "No room has that code. It may be mistyped, or the room may have closed."
            self.page("code.html", trouble=trouble, typed=typed)
        elif code != typed:
            self.redirect(f"{self.base_url}room/{code}")
        else:
            self.page("table.html", title="Play with friends", socket=f"socket/room/{code}")


class Socket(WebSocketHandler, JupyterHandler):  # type: ignore[misc]  # tornado's origin rule
    """A window's host. Parts go down when they change, and a card's art only once."""

    patience = 3.0
    window: KeptWindow | Guest | None = None

    async def prepare(self, **_: Any) -> None:
        await JupyterHandler.prepare(self, _redirect_to_login=False)
        self.rooms: Rooms = self.settings["rooms"]
        self.visitor = visitor_of(self)
        if not (self.current_user and self.visitor):
            raise HTTPError(403)
        if len(self.rooms.sockets) >= MAX_SOCKETS:
            raise HTTPError(503)
        self._visit = Visit()
        self._sent: dict[str, Any] = {"art": {}}
        self._unsent: dict[str, Any] = {}

    def write_error(self, status_code: int, **_: Any) -> None:
        self.finish({"status": status_code})

    def open(self, *args: str, **_: str) -> None:
        self.set_nodelay(True)
        self.rooms.sockets.add(self)
        self.show(error="", now=time.time())
        try:
            self.window = self.admit(*args)
        except CardlabError as refusal:
            self.show(error=str(refusal))

    def admit(self, *args: str) -> KeptWindow | Guest:
        raise NotImplementedError

    def on_message(self, text: str | bytes) -> None:
        if not self._visit.may_send(len(text)):
            self.hang_up("Too many messages")
        elif text and self.window:  # an empty one answers a beat
            began = time.process_time()
            try:
                message = json.loads(text)
                upload = base64.b64decode(message["upload"]) if "upload" in message else None
                message["type"]
            except (ValueError, TypeError, KeyError, RecursionError):
                self.show(error="The page sent a message that could not be read.")
            else:
                self.window.receive(message, upload)
            self._visit.owed += 2 * (time.process_time() - began)  # others wait while it is served

    def beat(self) -> None:
        if time.monotonic() - self._visit.heard_at > SILENCE:
            self.hang_up("Silent for too long")
        else:
            self.show(beat=time.time())

    def hang_up(self, why: str) -> None:
        self.close(1008, why)
        self.on_close()

    def on_close(self) -> None:
        self.rooms.sockets.discard(self)
        window, self.window = self.window, None
        if window:
            window.close()

    def show(self, **parts: Any) -> None:
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._send)
        self._unsent.update(parts)

    def give(self, name: str, data: bytes) -> None:
        self.show(file={"name": name, "data": base64.b64encode(data).decode()})

    def run(
        self,
        job: Job,
        take: Callable[[Any], object],
        fail: Callable[[str], object] | None = None,
        *,
        urgent: bool = False,
    ) -> Stop:
        fail = fail or (lambda trouble: self.show(error=trouble))
        return self.rooms.workers(job, take, fail, urgent=urgent)

    run_here = staticmethod(between_clicks)

    def _send(self) -> None:
        parts, sent, self._unsent = self._unsent, self._sent, {}
        art = {key: x for key, x in parts.pop("art", {}).items() if key not in sent["art"]}
        news = {name: x for name, x in parts.items() if name not in sent or sent[name] != x}
        sent["art"].update(art)
        sent.update(news)
        sent.pop("file", None)
        if art or news:
            with suppress(WebSocketClosedError):
                written = self.write_message(json.dumps({**news, **({"art": art} if art else {})}))
                written.add_done_callback(lambda done: done.cancelled() or done.exception())


class PlaySocket(Socket):
    def admit(self, *_: str) -> KeptWindow:
        game = next(iter(GAMES.values()))()
        unseen = Room(Match(game, 0), Seating.of(game, None))  # until the page names its link
        window = _PlayWindow(unseen, self, partial(Shelf, self.rooms.store, self.visitor))
        window.offer_games()
        window.facts["friends"] = True
        Coach(window)
        Practice(window)
        Thinking(window)
        self.show(about=window.about())
        return window


class _PlayWindow(KeptWindow):
    host: PlaySocket

    def _paint(self) -> None:
        if self in self.room.watchers:
            super()._paint()

    def _on_invite(self, message: Message) -> None:
        game, grade = self.room.match.game, self.room.grade
        self.host.show(invited=self.host.rooms.codes.create(self.host.visitor, game, grade))


class RoomSocket(Socket):
    def admit(self, *args: str) -> Guest:
        code = self.rooms.codes.find(args[0], self.visitor)
        if code is None:
            raise CardlabError("This room has closed. Its games are under My games.")
        lobby = self.rooms.codes.lobby(code)
        known = self.visitor in (lobby.party.host, *lobby.party.guests)
        others = [one for one in lobby.present if not known or one.visitor == self.visitor]
        if len(others) >= MAX_DEVICES:
            raise CardlabError(f"A room takes {MAX_DEVICES} devices at most.")
        link, picture = invitation(self, f"room/{code}")
        token = "needed" * bool(self.identity_provider.token)
        self.show(invitation={"link": link, "qr": picture, "token": token})
        return Guest(lobby, self.visitor, self, lambda window: (Coach(window), Thinking(window)))


def _later(seconds: float, work: Callable[[], None]) -> Stop:
    return asyncio.get_running_loop().call_later(seconds, work).cancel
