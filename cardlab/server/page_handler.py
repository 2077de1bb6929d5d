"""What the pages about work and classes share: plain forms, with no kernel behind them."""

import asyncio
import re
from datetime import UTC, datetime
from typing import Any, NoReturn

from markupsafe import Markup
from tornado.web import Finish, HTTPError, stream_request_body

from cardlab.core.errors import CardlabError
from cardlab.core.words import counted
from cardlab.render import html
from cardlab.server.authentication import SiteHandler, browser_of, invitation


def _seconds(time: float | str) -> float:
    return datetime.fromisoformat(time).timestamp() if isinstance(time, str) else time


def _when(time: float | str, kind: str = "") -> Markup:
    """A time in UTC, which the page's script shows in the reader's own zone."""
    text = '<time class="{1}" datetime="{0:%Y-%m-%dT%H:%M:%SZ}">{0:%d %b %Y, %H:%M} UTC</time>'
    return Markup(text).format(datetime.fromtimestamp(_seconds(time), UTC), kind)


html.add_filters(
    counted=counted,
    plain=lambda markdown: re.sub(r"\*\*|`", "", markdown),
    when=_when,
    seconds=_seconds,
    points=lambda points: "–" if points is None else f"{points:g}",
)


class PageHandler(SiteHandler):
    """`view` draws the page. A form's `do` names a method, as "join" does `do_join`.

    Both run on a thread, so they may use the store, and they write a reply but never send one.
    """

    error = ""

    @property
    def user(self) -> str:
        return self.browser.user

    def is_stale(self) -> bool:
        """Whether the request comes from a page that was made for someone else."""
        stamp = self.get_argument("stamp", None)
        return stamp is not None and stamp != browser_of(self).stamp

    async def get(self, *parts: str) -> None:
        if self.is_stale():
            raise HTTPError(409)
        await asyncio.to_thread(self.view, *parts)

    def view(self, *parts: str) -> None:
        raise NotImplementedError

    async def post(self, *parts: str) -> None:
        if not (act := getattr(self, f"do_{self.typed('do')}", None)):
            raise HTTPError(400)
        if self.is_stale():
            raise HTTPError(409)
        try:
            place = await asyncio.to_thread(act, *parts)
        except CardlabError as error:
            self.error = str(error)
            self.set_status(400)
            await asyncio.to_thread(self.view, *parts)
        else:
            self.redirect(self.base_url + place if place else self.request.path, status=303)

    def typed(self, name: str) -> str:
        return str(self.get_body_argument(name, ""))

    def show(self, template: str, title: str, kind: str = "desk", **about: Any) -> None:
        stamp = Markup('<input type="hidden" name="stamp" value="{}">').format(self.browser.stamp)
        xsrf = Markup(self.xsrf_form_html()) + stamp
        super().show(template, title, kind, xsrf=xsrf, error=self.error, typed=self.typed, **about)

    def refuse(self, status: int, title: str, text: str) -> NoReturn:
        self.set_status(status)
        self.show("message", title, text=text)
        raise Finish

    def give(self, name: str, kind: str, data: bytes) -> None:
        self.set_header("Content-Type", kind)
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.write(data)

    def invitation(self, path: str) -> dict[str, Any]:
        link, picture = invitation(self, path)
        is_local = self.request.host_name in ("localhost", "127.0.0.1", "[::1]")
        return {
            "link": link,
            "qr": Markup(picture),
            "is_local": is_local,
            "needs_token": self.needs_a_token,
        }


@stream_request_body
class LargeRequest(PageHandler):
    """Its body may have `most_bytes`, which is more than a form's, once it is past the token."""

    most_bytes: int

    async def prepare(self, **_: Any) -> None:
        await super().prepare()
        self._chunks: list[bytes] = []
        self.request.connection.set_max_body_size(self.most_bytes)  # type: ignore[union-attr]

    def data_received(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def received(self) -> bytes:
        return b"".join(self._chunks)
