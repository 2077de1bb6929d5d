"""What every page of the site begins with: the token, and knowing a browser again."""

import re
import secrets
from typing import Any
from urllib.parse import urlencode

import segno
from tornado.web import HTTPError, RequestHandler
from voila.handler import BaseVoilaHandler
from voila.utils import create_include_assets_functions

from cardlab.core.errors import CardlabError

COOKIE = "cardlab-visitor"


def visitor_of(handler: RequestHandler) -> str:
    """The id that a browser's games and work are kept under, or "" if it has none yet."""
    # The first is this site's own. Tornado would give the last, of a site higher up the same host.
    cookies = handler.request.headers.get("Cookie", "")
    found = re.search(rf"(?:^|; *){COOKIE}=([0-9A-Za-z]{{32}})(?:;|$)", cookies)
    return found[1] if found else ""


def invitation(handler: Any, path: str) -> tuple[str, str]:
    """A page's link and its QR code. It leaves the token out, as every shared link does."""
    link = f"{handler.request.protocol}://{handler.request.host}{handler.base_url}{path}"
    return link, segno.make(link, error="m").svg_inline(border=3, light="#fff", omitsize=True)


class Door(BaseVoilaHandler):  # type: ignore[misc]
    """Asks for the token, if there is one, and keeps it out of the address that is shared."""

    no_token = "Whoever runs it can give you the token, or a link that holds it."

    async def prepare(self) -> None:
        await super().prepare(_redirect_to_login=False)
        if not self.current_user:
            raise HTTPError(401)
        if "token" in self.request.query_arguments:
            query = urlencode(self._query())
            self.redirect("/" + self.request.path.lstrip("/\\") + (f"?{query}" if query else ""))

    def visitor(self) -> str:
        """This browser's id, made now if need be. Each visit keeps it for another year."""
        visitor = visitor_of(self) or secrets.token_hex(16)
        self.know_as(visitor)
        return visitor

    def know_as(self, visitor: str) -> None:
        where = {"path": self.base_url, "secure": self.request.protocol == "https"}
        self.set_cookie(COOKIE, visitor, expires_days=365, httponly=True, samesite="Lax", **where)

    def page(self, template: str, **about: Any) -> None:
        # Not render_template, which fails for a request that was refused before sign-in.
        assets = create_include_assets_functions("cardlab", self.base_url)
        self.finish(self.get_template(template).render(**about, **assets, base_url=self.base_url))

    def write_error(self, status_code: int, **how: Any) -> None:
        error = how.get("exc_info", [None, None])[1]
        cause = str(error) if isinstance(error, CardlabError) else ""
        if status_code == 401:
            cause = "That is not the token. " * ("token" in self.request.arguments) + self.no_token
        self.page("error.html", status_code=status_code, query=self._query(), cause=cause)

    def _query(self) -> list[tuple[str, str]]:
        given = self.request.query_arguments.items()
        return [(k, v.decode(errors="replace")) for k, vs in given if k != "token" for v in vs]
