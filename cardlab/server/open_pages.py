"""Every open page has a socket, by which it is stopped when what it shows is no longer so."""

import asyncio
from typing import Any

from tornado.web import HTTPError

from cardlab.server.authentication import Browser, browser_of
from cardlab.server.jupyter.base import BaseSocket

MAX_PAGES = 3_000
SIGNED_OUT = "This browser has been handed over or signed out, so the page is no longer shown."
AFRESH = "A lesson has been started afresh, so the page is out of date."


class PageSocket(BaseSocket):
    """The only message is the server's, which says why the page has stopped."""

    ping_interval, max_message_size = 30, 100

    async def prepare(self, **_: Any) -> None:
        await super().prepare()
        if len(self.settings["pages"]) >= MAX_PAGES:
            raise HTTPError(503)

    def open(self, *_: str, **__: str) -> None:
        self.browser, self.name = browser_of(self), self.get_argument("page", "")
        self.settings["pages"].add(self)
        if self.get_argument("stamp", "") != self.browser.stamp:  # it changed while out of touch
            self.stop(SIGNED_OUT)

    def on_message(self, message: str | bytes) -> None:
        self.close()

    def on_close(self) -> None:
        self.settings["pages"].discard(self)

    def stop(self, why: str) -> None:
        self.send(why)
        self.close()
        self.on_close()


async def stop_pages(
    settings: dict[str, Any], why: str | None, user: str = "", token: str = "", pages: Any = ()
) -> None:
    """End a user's or a browser's tables and kernels, and wait until they can write no more.

    With a `why`, each page gives way to that sentence. `pages` limits it to those of these names.
    """

    def chosen(browser: Browser, page: str) -> bool:
        is_theirs = browser.user == user if user else browser.token == token
        return is_theirs and (not pages or page in pages)

    for page in list(settings["pages"]):
        if why and chosen(page.browser, page.name):
            page.stop(why)
    tables = [socket for socket in settings["rooms"].sockets if chosen(socket.browser, "")]
    kernels = settings["kernel_manager"]
    theirs = [name for name, visit in kernels.visits.items() if chosen(visit.browser, visit.page)]
    await asyncio.gather(*(x.hang_up("Stopped") for x in tables), *map(kernels.end, theirs))
