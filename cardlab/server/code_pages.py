"""Code on the site: the page for writing a bot, the browser's Python, and keeping what is typed."""

import asyncio
import gzip
import json
import mimetypes
import sys
import threading
import time
from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec
from tornado.iostream import StreamClosedError
from tornado.web import HTTPError

from cardlab.browser import runtime
from cardlab.classroom import bots, classes
from cardlab.core.errors import CardlabError
from cardlab.course import drafts
from cardlab.server import browser_files
from cardlab.server.authentication import SiteHandler
from cardlab.server.browser_files import LASTING, MANIFEST, Package, zipped
from cardlab.server.open_pages import SIGNED_OUT
from cardlab.server.page_handler import LargeRequest, PageHandler
from cardlab.storage.store import open_store

_HEAD_START = 10  # seconds that a new server has to itself
_RETRY = 60  # seconds before a fetch that failed is tried again
_PIECE = 256_000  # bytes sent at a time, so that a class's downloads hold up no click
_FETCHING = "The server is fetching Python for the browser, which it does once."
_MISSING = (
    "This server could not fetch Python for the browser. Whoever runs it should run "
    "`cardlab runtime` there, with a connection to the internet, and then reload this page."
)


class Supply:
    """One server's files for the browser, in gzip. Each is made on first use, on a thread."""

    def __init__(self) -> None:
        self._making, self._starting = threading.RLock(), threading.Lock()
        self._fetcher: threading.Thread | None = None
        self._failed_at = -float(_RETRY)
        self._package: Package | None = None
        self._files: dict[str, bytes] = {}

    async def get_ready(self) -> None:
        """Fetch the runtime unasked, so that it is there when the internet no longer is."""
        await asyncio.sleep(_HEAD_START)
        await asyncio.to_thread(self._missing)

    def _missing(self) -> dict[str, Any]:
        """What a page should say of the runtime, if it is not there. This starts a fetch."""
        if runtime.folder().is_dir():
            return {}
        with self._starting:
            if not self._fetcher and time.monotonic() > self._failed_at + _RETRY:
                self._fetcher = threading.Thread(target=self._fetch, daemon=True)
                self._fetcher.start()
            return {"missing": _FETCHING, "wait": True} if self._fetcher else {"missing": _MISSING}

    def _fetch(self) -> None:
        try:
            runtime.fetch()
        except CardlabError as error:
            self._failed_at = time.monotonic()
            advice = "All else works. For code in the browser, run `cardlab runtime` when you can."
            print(f"{error}\n{advice}", file=sys.stderr, flush=True)
        finally:
            self._fetcher = None

    @property
    def package(self) -> Package:
        with self._making:
            self._package = self._package or Package(lambda why: print(why, file=sys.stderr))
            return self._package

    def file(self, name: str) -> bytes | None:
        if name == MANIFEST and (missing := self._missing()):
            return zipped(json.dumps(missing).encode())
        with self._making:
            if name not in self._files:
                self._files |= self._made(name)
            return self._files.get(name)

    def _made(self, name: str) -> dict[str, bytes]:
        folder, _, file = name.rpartition("/")
        if folder == runtime.version() and runtime.folder().is_dir():
            is_there = file in browser_files.runtime_names()
            return {name: browser_files.runtime_file(file)} if is_there else {}
        if name == MANIFEST:
            return {name: zipped(browser_files.manifest(self.package))}
        if name.startswith(LASTING):
            return {name: zipped(self.package.data)} if name == self.package.name else {}
        return {name: zipped(own)} if (own := browser_files.scripts().get(name)) else {}


class BrowserFile(SiteHandler):
    async def get(self, name: str) -> None:
        if (data := await asyncio.to_thread(self.settings["supply"].file, name)) is None:
            raise HTTPError(404)
        lasts = "private, max-age=31536000, immutable" if name.startswith(LASTING) else "no-cache"
        self.set_header("Cache-Control", lasts)
        self.set_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
        self.set_header("Vary", "Accept-Encoding")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
        else:
            data = await asyncio.to_thread(gzip.decompress, data)
        self.set_header("Content-Length", len(data))
        with suppress(StreamClosedError):
            for start in range(0, len(data), _PIECE):
                self.write(data[start : start + _PIECE])
                await self.flush()


class CodePage(PageHandler):
    def view(self, *parts: str) -> None:
        games, joined = self.settings["supply"].package.games, classes.joined_by(self.user)
        self.show("write_a_bot", "Write a bot", "code", games=games, in_a_class=bool(joined))


class _Asked(msgspec.Struct):
    do: Literal["load", "save", "keep", "hand_in"]
    place: Annotated[str, msgspec.Meta(pattern=r"^[^/]{1,200}/[^/]{1,200}\Z")]
    text: str = ""
    writer: Annotated[str, msgspec.Meta(max_length=40)] = ""
    base: float = 0
    note: str = ""


class CodeWork(LargeRequest):
    """An editor's requests."""

    SUPPORTED_METHODS = ("POST",)
    most_bytes = 10 * drafts.LONGEST

    async def post(self, *_: str) -> None:
        try:
            if self.is_stale():
                raise CardlabError(SIGNED_OUT)
            asked = msgspec.json.decode(self.received(), type=_Asked)
            self.finish(msgspec.to_builtins(await asyncio.to_thread(self._answer, asked)))
        except (CardlabError, msgspec.DecodeError) as error:
            self.finish({"trouble": str(error)})

    def _answer(self, asked: _Asked) -> dict[str, Any]:
        store, user, place, text, news = open_store(), self.user, asked.place, asked.text, ""
        match asked.do:
            case "save":
                return {"at": drafts.save(store, user, place, text, asked.writer, asked.base).at}
            case "keep":
                drafts.keep(store, user, place, text, asked.note)
            case "hand_in":
                news = bots.hand_in(store, user, place.removeprefix("code/"), text)
        draft, versions = drafts.load(store, user, place)
        return {"draft": draft, "versions": versions, "news": news}


ROUTES = [
    (r"/code/?", CodePage),
    (r"/code/work", CodeWork),
    (r"/browser/((?:[\w-]{1,40}/)?[\w.-]{1,60})", BrowserFile),
]
