"""A visitor without a browser, at a page that has a socket and no kernel."""

import asyncio
import json
import random
from contextlib import suppress

from tornado.websocket import WebSocketClosedError, websocket_connect

from cardlab import Match
from cardlab.tables import settings
from tests.visitor import PATIENCE, Visitor


class Device(Visitor):
    """`parts` is what the page would be showing. `on_frame(frame)` hears each new one."""

    def __init__(self, server):
        super().__init__(server.url)
        self.server, self.parts, self.on_frame = server, {}, lambda frame: None
        self._news = asyncio.Event()

    async def connect(self, page, socket, **headers):
        (await self.fetch(self.server.url + page)).rethrow()
        request = self._request(f"ws://{self.host}{socket}", headers=headers)
        self.channel, self.parts, self.closed = await websocket_connect(request), {}, False
        self._listening = asyncio.create_task(self._listen())
        await self.until(lambda: "now" in self.parts)
        return self

    async def play(self, link):
        await self.connect("/voila/render/play.ipynb", "/socket/play")
        await self.tell("visit", link=link)
        return self

    async def enter(self, code, name=None):
        await self.connect(f"/room/{code}", f"/socket/room/{code}")
        if name:
            await self.tell("join", name=name)
        return self

    async def host_a_room(self, link, name="Host"):
        await self.play(link)
        await self.tell("invite")
        code = self.parts["invited"]
        await self.leave()
        await self.enter(code, name)
        return code

    @property
    def frame(self):
        return self.parts.get("frame", {})

    async def tell(self, kind, **message):
        """Send a message, wait until it has been dealt with, and return its error."""
        ticket = random.random()
        stamps = {"type": kind, "version": self.frame.get("version"), "ticket": ticket}
        self.channel.write_message(json.dumps(stamps | message))
        await self.until(lambda: self.parts.get("answered") == ticket)
        return self.parts["error"]

    async def finish(self, bot):
        """Play a solitaire from its first move to its end, as a bot would."""
        match = Match(*settings.from_link(self.parts["about"]["link"]))
        match.play_out(bot)
        for state, move in zip(match.states, match.moves, strict=False):
            for card in state.view(0).picks(move):
                await self.tell("pick", card=card)
            assert await self.tell("act", move=str(move)) == ""

    async def until(self, test):
        async with asyncio.timeout(PATIENCE):
            while not test():
                if self.closed:
                    raise ConnectionError(f"The server hung up: {self.channel.close_reason}")
                self._news.clear()
                await self._news.wait()

    async def leave(self):
        self.channel.close()
        await self._listening

    async def _listen(self):
        while text := await self.channel.read_message():
            news = json.loads(text)
            self.parts.update(news)
            if "beat" in news:
                with suppress(WebSocketClosedError):
                    self.channel.write_message("")
            if news.get("frame"):
                self.on_frame(news["frame"])
            self._news.set()
        self.closed = True
        self._news.set()
