"""What every page of the site begins with: the site's token, and knowing a browser again."""

import re
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import urlencode

import segno
from tornado.web import HTTPError, RequestHandler

from cardlab.core.errors import CardlabError
from cardlab.render import html
from cardlab.server.devices import Devices, new_token
from cardlab.server.hosting import is_loopback
from cardlab.server.jupyter.base import BaseHandler

COOKIE = "cardlab-visitor"
_PAGES = "server/jupyter/share/voila/templates/cardlab/pages"  # beside the frame that lessons have


class Browser(NamedTuple):
    """Who has sent a request. Both parts are empty for a browser that is new or signed out."""

    token: str = ""
    user: str = ""

    @property
    def stamp(self) -> str:
        """What a page carries, to show whom it was made for. It gives away neither part."""
        return sha256(f"page for {self.token} {self.user}".encode()).hexdigest()[:16]


def cookie_of(handler: RequestHandler) -> str:
    # The first is this site's own. Tornado would give the last, of a site higher up the same host.
    cookies = handler.request.headers.get("Cookie", "")
    found = re.search(rf"(?:^|; *){COOKIE}=([0-9A-Za-z]{{32}})(?:;|$)", cookies)
    return found[1] if found else ""


def browser_of(handler: RequestHandler) -> Browser:
    user = handler.settings["devices"].user_of(token := cookie_of(handler))
    return Browser(token, user) if user else Browser()


def invitation(handler: Any, path: str) -> tuple[str, str]:
    """A page's link and its QR code. It leaves the token out, as every shared link does."""
    link = f"{handler.request.protocol}://{handler.request.host}{handler.base_url}{path}"
    return link, segno.make(link, error="m").svg_inline(border=3, light="#fff", omitsize=True)


class SiteHandler(BaseHandler):
    """Asks for the token, if there is one, and keeps secrets out of the address."""

    no_token = "Whoever runs it can give you the token, or a link that holds it."
    _browser: Browser | None = None

    def set_default_headers(self) -> None:
        super().set_default_headers()
        # Back must not show the next person at this computer what the last one saw.
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")
        is_teachers = self.request.path.startswith(f"{self.base_url}teach/")
        if (sites := self.settings.get("embed_in")) and not is_teachers:
            self.set_header("Content-Security-Policy", f"frame-ancestors 'self' {' '.join(sites)}")

    def set_cookie(self, name: str, value: str | bytes, *place: Any, **how: Any) -> None:
        """Another site's frame is sent only such cookies, which need HTTPS or this very machine."""
        is_secure = self.request.protocol == "https" or is_loopback(self.request.host_name)
        if self.settings.get("embed_in") and is_secure:
            how |= {"samesite": "None", "secure": True}
        super().set_cookie(name, value, *place, **how)

    async def prepare(self, **_: Any) -> None:
        is_let_in = await self.has_the_token()
        # First, or the page that asks for the site's token would have the secret in its address.
        if self.request.method == "GET" and (place := await self.exchange_secret()):
            self.redirect(self.base_url + place)
        elif not is_let_in:
            raise HTTPError(401)
        elif "token" in self.request.query_arguments:
            query = urlencode(self._query())
            self.redirect("/" + self.request.path.lstrip("/\\") + (f"?{query}" if query else ""))

    async def exchange_secret(self) -> str:
        """Put a secret that is in the address into a cookie, and say where to go without it."""
        return ""

    @property
    def devices(self) -> Devices:
        devices: Devices = self.settings["devices"]
        return devices

    @property
    def browser(self) -> Browser:
        """This browser, which gets a token now if need be. Each visit keeps it for another year."""
        if self._browser is None:
            known = browser_of(self)
            self._browser = known if known.user else Browser(*[new_token()] * 2)
            # A page that refreshes itself must not put back a cookie that has just been changed.
            if "stamp" not in self.request.query_arguments:
                self.know_as(self._browser)
        return self._browser

    def know_as(self, browser: Browser) -> None:
        self._browser = browser
        self.keep_cookie(COOKIE, browser.token)

    def keep_cookie(self, name: str, value: str, seconds: int = 365 * 86_400) -> None:
        where: dict[str, Any] = {"path": self.base_url, "secure": self.request.protocol == "https"}
        self.set_cookie(name, value, max_age=seconds, httponly=True, samesite="Lax", **where)

    def drop_cookie(self, name: str) -> None:
        self.clear_cookie(name, path=self.base_url)

    def show(self, template: str, title: str, kind: str, **about: Any) -> None:
        """Write a page that is made for this browser, and so stops if it changes hands."""
        page = {"kind": kind, "title": title, "stamp": self.browser.stamp}
        self._write_page(template, page=page, **about)

    def _write_page(self, template: str, **about: Any) -> None:
        places = {"root": self.base_url, "pages": f"{self.base_url}voila/render/"}
        self.write(
            html.from_file(f"{_PAGES}/{template}.html", url=self.asset_url, **places, **about)
        )

    def write_error(self, status_code: int, **how: Any) -> None:
        error = how.get("exc_info", [None, None])[1]
        cause = str(error) if isinstance(error, CardlabError) else ""
        if status_code == 401:
            cause = "That is not the token. " * ("token" in self.request.arguments) + self.no_token
        self._write_page("error", status_code=status_code, query=self._query(), cause=cause)

    def log_exception(self, *about: Any) -> None:
        """Tornado's would log the address, which may hold a key or a private link."""
        if isinstance(about[1], CardlabError):
            self.log.error("%s", about[1])
        elif not isinstance(about[1], HTTPError):
            self.log.error("%s failed", type(self).__name__, exc_info=about)

    def _query(self) -> list[tuple[str, str]]:
        given = self.request.query_arguments.items()
        return [(k, v.decode(errors="replace")) for k, vs in given if k != "token" for v in vs]
