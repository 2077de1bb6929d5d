"""What the pages about work and classes share: plain forms, with no kernel behind them."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from tornado.web import HTTPError
from voila.utils import create_include_assets_functions

from cardlab.app.door import Door, invitation, visitor_of
from cardlab.core.errors import CardlabError
from cardlab.core.words import counted

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "share/voila/templates/cardlab"),
    autoescape=True,
)
_TEMPLATES.filters["counted"] = counted
_TEMPLATES.filters["plain"] = lambda text: text.replace("**", "").replace("`", "")


class Desk(Door):
    """A form's `do` names a method, as "join" does `do_join`, which may say where to go next."""

    trouble = _me = ""

    def set_default_headers(self) -> None:
        super().set_default_headers()
        # Back must not show the next person at this computer what the last one saw.
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")

    @property
    def folder(self) -> Path:
        return Path(self.contents_manager.root_dir)

    def visitor(self) -> str:
        """A page that refreshes itself must not put back a cookie that has just been changed."""
        self._me = self._me or visitor_of(self) or super().visitor()
        return self._me

    def get(self, *parts: str) -> None:
        raise NotImplementedError

    async def post(self, *parts: str) -> None:
        if not (act := getattr(self, f"do_{self.typed('do')}", None)):
            raise HTTPError(400)
        try:
            place = act(*parts)
        except CardlabError as error:
            self.trouble = str(error)
            self.set_status(400)
            self.get(*parts)
        else:
            await self.settle()
            self.redirect(self.base_url + place if place else self.request.path, status=303)

    async def settle(self) -> None:
        """Whatever must have happened before the browser is sent on."""

    def typed(self, name: str) -> str:
        return str(self.get_body_argument(name, ""))

    def show(self, template: str, title: str, kind: str = "desk", **about: Any) -> None:
        self.finish(
            _TEMPLATES.get_template(f"desk/{template}.html").render(
                page={"kind": kind, "title": title},
                root=self.base_url,
                pages=f"{self.base_url}voila/render/",
                url=create_include_assets_functions("cardlab", self.base_url)["include_url"],
                xsrf=Markup(self.xsrf_form_html()),
                trouble=self.trouble,
                typed=self.typed,
                **about,
            )
        )

    def tell(self, status: int, title: str, text: str) -> None:
        self.set_status(status)
        self.show("message", title, text=text)

    def give(self, name: str, kind: str, data: bytes) -> None:
        self.set_header("Content-Type", kind)
        self.set_header("Content-Disposition", f'attachment; filename="{name}"')
        self.finish(data)

    def invitation(self, path: str) -> dict[str, Any]:
        link, picture = invitation(self, path)
        is_local = self.request.host_name in ("localhost", "127.0.0.1", "[::1]")
        token = bool(self.identity_provider.token)
        return {"link": link, "qr": Markup(picture), "is_local": is_local, "needs_token": token}
