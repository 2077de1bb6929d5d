"""A learner's own page: how far they have got, their key, and what they may do with their work."""

import asyncio
import secrets
from functools import partial

from tornado.web import stream_request_body

from cardlab.app.desk import Desk
from cardlab.core.errors import CardlabError
from cardlab.course import classes, learner, work, work_file
from cardlab.course.outline import outlines
from cardlab.play.codes import as_code


class MyWork(Desk):
    _left = ""  # the learner whose open lessons no longer show what is so

    def get(self, *parts: str) -> None:
        me = self.visitor()
        self.show(
            "me",
            "My work",
            lessons=outlines(self.folder),
            work=work.work_of(me),
            key=(key := learner.key_of(me)),
            invitation=self.invitation(f"me/{key}"),
            joined=[(each, each.name_of(me)) for each in classes.joined_by(me)],
            most_bytes=work_file.MAX_BYTES,
            done=self.get_query_argument("done", ""),
        )

    def do_afresh(self, *_: str) -> str:
        self._left = self.visitor()
        learner.start_afresh(self._left, self.typed("lesson") or "?")
        return "me?done=afresh"

    def do_key(self, *_: str) -> str:
        if not learner.with_key(self.typed("key")):
            raise CardlabError(_UNKNOWN)
        if learner.has_anything(self.visitor()):
            return f"me/{as_code(self.typed('key'))}"
        return self.do_carry_on(self.typed("key"))

    def do_carry_on(self, key: str = "") -> str:
        if not (owner := learner.with_key(key)):
            raise CardlabError(_UNKNOWN)
        self._become(owner)
        return "me?done=carry_on"

    def do_hand_over(self, *_: str) -> str:
        self._become(secrets.token_hex(16))
        return "me?done=hand_over"

    def do_delete(self, *_: str) -> str:
        self._left = self.visitor()
        learner.delete(self._left)
        return "me?done=delete"

    def _become(self, other: str) -> None:
        if other != self.visitor():
            self._left = self.visitor()
            self.know_as(other)

    async def settle(self) -> None:
        """A tab that was left open would go on writing as before, so its kernel ends."""
        for socket in list(self.settings["rooms"].sockets):
            if socket.visitor == self._left:
                socket.hang_up("This browser has changed hands")
        kernels = self.kernel_manager
        theirs = [name for name, visit in kernels.visits.items() if visit.visitor == self._left]
        await asyncio.gather(*map(kernels.end, theirs))


class CarryOn(MyWork):
    """Where a key's link leads. Following a link alone changes nobody's browser."""

    def get(self, *parts: str) -> None:
        me, owner = self.visitor(), learner.with_key(parts[0])
        if owner is None:
            self.tell(404, "That key opens nothing", _UNKNOWN)
        elif owner == me:
            self.redirect(f"{self.base_url}me")
        else:
            old_key = learner.key_of(me) if learner.has_anything(me) else ""
            names = [each.name_of(owner) for each in classes.joined_by(owner)]
            self.show("carry_on", "Carry on here", old_key=old_key, names=names)


@stream_request_body
class MyFile(Desk):
    """The only request that may be large, and only once it is past the token."""

    async def prepare(self) -> None:
        await super().prepare()
        self._data = bytearray()
        self.request.connection.set_max_body_size(work_file.MAX_BYTES)

    def data_received(self, chunk: bytes) -> None:
        self._data += chunk

    def get(self, *_: str) -> None:
        self.give(work_file.NAME, "application/json", work_file.copy_for(self.visitor()))

    async def post(self, *_: str) -> None:
        """Every game is played again, which a worker does so that no room waits."""
        answer: asyncio.Future[dict[str, str]] = asyncio.Future()
        self.settings["rooms"].workers(
            partial(work_file.bringing_in, self.visitor(), bytes(self._data), self.folder),
            lambda news: answer.set_result({"news": news}),
            lambda trouble: answer.set_result({"trouble": trouble}),
        )
        self.finish(await answer)


_UNKNOWN = "No work has that key. It has twelve letters and digits, and is shown under My work."
