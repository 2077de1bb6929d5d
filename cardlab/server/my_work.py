"""A user's own page: how far they have got, their key, and what they may do with their work."""

import asyncio
from concurrent.futures import Future
from functools import partial
from typing import Any

from cardlab.classroom import classes, keys, users, work_file
from cardlab.core.errors import CardlabError
from cardlab.course import work
from cardlab.course.outline import outlines
from cardlab.server.authentication import Browser
from cardlab.server.devices import new_token
from cardlab.server.jupyter.site import HOME
from cardlab.server.open_pages import AFRESH, SIGNED_OUT, stop_pages
from cardlab.server.page_handler import LargeRequest, PageHandler
from cardlab.storage.records import FirstWork, Work
from cardlab.storage.store import open_store
from cardlab.tables.rooms.codes import as_code

TEACHES = "cardlab-teaches-"  # begins the name of a cookie that a private link has given
_OFFERED, _OFFER_SECONDS = "cardlab-key", 300  # the cookie of a key that is yet to be confirmed
_UNKNOWN = (
    "No work has that key. It has twelve letters and digits, is shown under My work, and works "
    "once you have answered, played or joined something. "
    f"A code from your teacher works once, within {keys.CODE_HOURS} hours."
)


class MyWork(PageHandler):
    def view(self, *parts: str) -> None:
        me, kept = self.user, open_store().all(Work, self.user)
        self.show(
            "me",
            "My work",
            lessons=outlines(self.folder),
            work=work.by_lesson(kept),
            has_first=bool(open_store().count(FirstWork, me)),
            unreadable=[key.partition("/")[2] for key in kept.unreadable],
            key=(key := keys.key_of(me)),
            invitation=self.invitation(f"me/{key}"),
            joined=classes.joined_by(me),
            taught=classes.taught_by(me),
            codes=keys.codes_for(me),
            devices=self.devices.count(me),
            most_bytes=work_file.MAX_BYTES,
            done=self.get_query_argument("done", ""),
        )

    def do_afresh(self, *_: str) -> str:
        me, lesson = self.user, self.typed("lesson") or "?"

        file = users.start_afresh(me, lesson, self.folder)
        self._stop(AFRESH, user=me, pages=(file, HOME, "me"))
        return "me?done=afresh"

    def do_key(self, *_: str) -> str:
        if not (owner := keys.user_with(self.typed("key"))):
            raise CardlabError(_UNKNOWN)
        if owner != self.user and users.has_anything(self.user):
            return self._offer(self.typed("key"))
        return self.do_carry_on(self.typed("key"))

    def _offer(self, key: str) -> str:
        self.keep_cookie(_OFFERED, as_code(key).encode("ascii", "ignore").decode(), _OFFER_SECONDS)
        return "me/carry-on"

    def do_carry_on(self, key: str = "") -> str:
        with open_store().transaction():  # a one-time code is used up only if it lets someone in
            if not (owner := keys.use(key or self.get_cookie(_OFFERED, ""))):
                raise CardlabError(_UNKNOWN)
            token = "" if owner == self.user else self.devices.sign_in(owner)
        if token:
            self._become(Browser(token, owner))
        self.drop_cookie(_OFFERED)
        return "me?done=carry_on"

    def do_cancel(self, *_: str) -> str:
        self.drop_cookie(_OFFERED)
        return "me"

    def do_hand_over(self, *_: str) -> str:
        self._become(Browser(*[new_token()] * 2))
        return "me?done=hand_over"

    def do_new_key(self, *_: str) -> str:
        keys.change_key(self.user)
        self._stop("Your key has changed.", user=self.user, pages=("me",))
        return "me?done=new_key"

    def do_sign_out_others(self, *_: str) -> str:
        """This browser gets a new token too, for another may have a copy of its present one."""
        old, me = self.browser
        token = self.devices.sign_in(me)
        self.devices.sign_out_everywhere(me, but=token)
        self.know_as(Browser(token, me))
        self._stop("You have signed in again.", token=old)
        self._stop(SIGNED_OUT, user=me)
        return "me?done=sign_out_others"

    def do_delete(self, *_: str) -> str:
        me = self.user

        self._stop(None, user=me)  # so that nothing is written after it
        self.settings["rooms"].codes.remove_user(me)
        users.delete(me)
        self.devices.sign_out_everywhere(me)
        self._stop("This work has been deleted.", user=me)
        self.do_hand_over()
        return "me?done=delete"

    def _become(self, other: Browser) -> None:
        """End all that this browser was, and start it as another."""
        token = self.browser.token
        self.devices.sign_out(token)
        for name in self.cookies:
            if name == _OFFERED or name.startswith(TEACHES):
                self.drop_cookie(name)
        self.know_as(other)
        self._stop(SIGNED_OUT, token=token)

    def _stop(self, why: str | None, **whose: Any) -> None:
        stopping = stop_pages(self.settings, why, **whose)
        asyncio.run_coroutine_threadsafe(stopping, self.settings["loop"]).result()


class CarryOn(MyWork):
    """Asks before a key takes this browser over. Following a link alone changes nobody's."""

    def view(self, *parts: str) -> None:
        me, owner = self.user, keys.user_with(self.get_cookie(_OFFERED, ""))
        if owner is None:
            self.refuse(404, "That key opens nothing", _UNKNOWN)
        if owner == me:
            self.drop_cookie(_OFFERED)
            self.set_status(302)
            self.set_header("Location", f"{self.base_url}me")
        else:
            old_key = keys.key_of(me) if users.has_anything(me) else ""
            names = [member.name for _, member in classes.joined_by(owner)]
            self.show("carry_on", "Carry on here", old_key=old_key, names=names)


class KeyLink(CarryOn):
    async def exchange_secret(self) -> str:
        return self._offer(self.path_args[0])


class MyFile(LargeRequest):
    most_bytes = work_file.MAX_BYTES

    def view(self, *_: str) -> None:
        self.give(work_file.NAME, "application/json", work_file.copy_for(self.user))

    async def post(self, *_: str) -> None:
        self.finish({"trouble": SIGNED_OUT} if self.is_stale() else await self._brought_in())

    async def _brought_in(self) -> dict[str, str]:
        """Every game is played again, which a worker does so that no room is slowed."""
        answer, user = Future[dict[str, str]](), self.user
        await asyncio.to_thread(
            lambda: self.settings["rooms"].workers.start(
                partial(work_file.bringing_in, user, self.received(), self.folder),
                lambda news: answer.set_result({"news": news}),
                lambda error: None if answer.done() else answer.set_result({"trouble": error}),
            )
        )
        return await asyncio.wrap_future(answer)
