"""What the site's own handlers take from Jupyter: its check of the token, and Voila's files."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError, WebSocketHandler
from voila.utils import create_include_assets_functions


class BaseHandler(JupyterHandler):
    async def has_the_token(self) -> bool:
        """Whether the site has no token, or the request has it. A foreign host name is refused."""
        await JupyterHandler.prepare(self, _redirect_to_login=False)
        return bool(self.current_user)

    @property
    def needs_a_token(self) -> bool:
        return bool(self.identity_provider.token)

    @property
    def folder(self) -> Path:
        """Where the lessons are."""
        return Path(self.contents_manager.root_dir)

    @property
    def asset_url(self) -> Callable[[str], str]:
        return create_include_assets_functions("cardlab", self.base_url)["include_url"]  # type: ignore[no-any-return]


class BaseSocket(WebSocketHandler, BaseHandler):  # type: ignore[misc]  # tornado's origin rule
    async def prepare(self, **_: Any) -> None:
        if not await self.has_the_token():
            raise HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.finish({"status": status_code})

    def send(self, text: str | bytes) -> None:
        """A page that has gone is no error."""
        with suppress(WebSocketClosedError):
            self.write_message(text).add_done_callback(lambda x: x.cancelled() or x.exception())
