"""The site's one address in a Jupyter server, wherever its owner keeps the lessons."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import HTTPError, authenticated

from cardlab.app.lab import copy_lessons
from cardlab.app.site import HOME
from cardlab.core.errors import CardlabError
from cardlab.course.lessons import LESSONS

_DEPTH = 4  # as deep as course/term/cardlab/notebooks


def _load_jupyter_server_extension(server: Any) -> None:
    server.web_app.settings["cardlab_share"] = shared_address()
    route = rf"{server.base_url}cardlab(?:/|/([\w-]+\.ipynb))?"
    server.web_app.add_handlers(".*", [(route, Entrance)])


def shared_address() -> str:
    """The play page's address for someone who has no way into this server, if there is one."""
    if launch := os.environ.get("BINDER_REQUEST"):
        host = os.environ.get("BINDER_LAUNCH_HOST", "https://mybinder.org").rstrip("/")
        return f"{host}/{launch}?urlpath=cardlab/play.ipynb"
    if base := os.environ.get("JUPYTERHUB_BASE_URL"):
        return f"{os.environ.get('JUPYTERHUB_HOST', '')}{base}hub/user-redirect/cardlab/play.ipynb"
    return ""


class Entrance(JupyterHandler):
    @authenticated
    def get(self, page: str | None) -> None:
        root = Path(self.contents_manager.root_dir)
        try:
            within = lessons_under(root).relative_to(root) / (page or HOME)
        except CardlabError as error:
            raise HTTPError(500, "%s", error) from error
        query = f"?{self.request.query}" if self.request.query else ""
        self.redirect(f"{self.base_url}voila/render/{quote(within.as_posix())}{query}")


def lessons_under(root: Path) -> Path:
    """The copy of the lessons that is nearest to `root`. Someone who has none is given one."""
    for depth in range(_DEPTH + 1):
        for lesson in sorted(root.glob("[!.]*/" * depth + LESSONS[0].file)):
            if lesson.with_name(HOME).is_file():
                return lesson.parent
    copy_lessons(root / "cardlab-lessons")
    return root / "cardlab-lessons"
