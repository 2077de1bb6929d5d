"""The site inside someone else's Jupyter server, wherever its owner keeps the lessons.

Its pages have their own address, settings, files and kernel, all under `cardlab/`, so the
server's own Voila and kernels stay as they were.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.base.handlers import FileFindHandler, JupyterHandler
from tornado.httputil import HTTPServerRequest
from tornado.routing import PathMatches
from tornado.web import HTTPError, authenticated
from traitlets.config import Config
from voila.configuration import VoilaConfiguration
from voila.paths import collect_static_paths, collect_template_paths
from voila.tornado.execution_request_handler import ExecutionRequestHandler
from voila.tornado.handler import TornadoVoilaHandler

from cardlab.core.errors import CardlabError
from cardlab.course.copies import update_copies
from cardlab.course.lessons import LESSONS, PAGES, id_of, titled_in
from cardlab.server.jupyter import site
from cardlab.server.jupyter.site import HOME

_DEPTH = 4  # as deep as course/term/cardlab/notebooks
_PAGES = "cardlab/voila/render/"  # the table knows that it is on the site by the last two parts
_KERNEL = {"name": "cardlab-page", "display_name": "Python 3 (cardlab)", "language": "python"}
_BASE_TEMPLATE = (["voila", "nbconvert"], "lab")


def _load_jupyter_server_extension(server: Any) -> None:
    server.web_app.settings["cardlab_share"] = shared_address()
    _add_unlisted_kernel(server)
    base = re.escape(server.base_url)
    assets = [str(site.TEMPLATE / "static"), *collect_static_paths(*_BASE_TEMPLATE)]
    routes = [
        (rf"{base}cardlab(?:/|/([\w-]+\.ipynb))?", Entrance),
        (rf"{base}{_PAGES}(.+)", Page, _page_settings(server.base_url)),
        (rf"{base}cardlab/static/(.+)", Asset, {"path": assets}),
        # Voila has this only if its own rendering is progressive.
        (rf"{base}voila/execution/(?P<kernel_id>[0-9a-f-]+)", ExecutionRequestHandler),
        # Extensions load in the order of their names, so this is tried before Voila's route.
        (NamesOurPage(rf"{base}voila/render/(.+)", Path(server.root_dir)), Bookmark),
    ]
    server.web_app.add_handlers(".*", routes)


def _add_unlisted_kernel(server: Any) -> None:
    """Let a page start this environment's Python, by a name that is in no list of kernels."""
    ours = KernelSpecManager(parent=server, kernel_dirs=[str(site.SHARE / "kernels")])
    usual = server.kernel_manager.kernel_manager_factory

    def make_manager(*args: Any, **how: Any) -> Any:
        if how.get("kernel_name") == _KERNEL["name"]:
            how |= {"kernel_name": "python3", "kernel_spec_manager": ours}
        return usual(*args, **how)

    server.kernel_manager.kernel_manager_factory = make_manager


def _page_settings(base_url: str) -> dict[str, Any]:
    config = Config()  # not the server's, which is for its owner's notebooks
    site.configure_voila(config)
    voila = config.VoilaConfiguration
    voila.prelaunch_hook = _prepare
    voila.attempt_fix_notebook = False  # which would look for a kernel among the owner's
    voila.resources = {"asset_url": lambda path: f"{base_url}cardlab/{path}"}
    return {
        "config": config,
        "voila_configuration": VoilaConfiguration(config=config),
        "template_paths": [str(site.TEMPLATE), *collect_template_paths(*_BASE_TEMPLATE)],
    }


def _prepare(request: Any, notebook: Any, cwd: str) -> None:
    notebook.metadata["kernelspec"] = _KERNEL
    site.prepare(request, notebook, cwd)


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
        _redirect_to_page(self, within.as_posix())


class Bookmark(JupyterHandler):
    @authenticated
    def get(self, path: str) -> None:
        _redirect_to_page(self, path)


def _redirect_to_page(handler: JupyterHandler, path: str) -> None:
    query = f"?{handler.request.query}" if handler.request.query else ""
    handler.redirect(f"{handler.base_url}{_PAGES}{quote(path)}{query}")


class Page(TornadoVoilaHandler):  # type: ignore[misc]
    # An error gets Jupyter's page. Voila's would look for our template among the owner's.
    get_template = JupyterHandler.get_template
    render_template = JupyterHandler.render_template


class Asset(FileFindHandler):
    # FileFindHandler remembers files by name alone, for all its routes together.
    _static_paths = {}  # noqa: RUF012


class NamesOurPage(PathMatches):
    """Matches an address only if the path in it, from `root`, is one of cardlab's pages."""

    def __init__(self, pattern: str, root: Path) -> None:
        super().__init__(pattern)
        self.root = root

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        found = super().match(request)
        if found is None:
            return None
        path = Path(found["path_args"][0].decode(errors="replace"))
        is_within = not path.anchor and ".." not in path.parts
        return found if is_within and is_our_page(self.root / path) else None


def is_our_page(file: Path) -> bool:
    """Whether a copy of the lessons links to this notebook, and the notebook uses cardlab."""
    try:
        if not _holds_lessons(file.parent):
            return False
        linked = {*PAGES, *(lesson.name for lesson in titled_in(file.parent))}
        is_linked = file.suffix == ".ipynb" and id_of(file) in linked
        return is_linked and bool(re.search(rb"(import|from) cardlab", file.read_bytes()))
    except OSError:
        return False


def _holds_lessons(folder: Path) -> bool:
    return (folder / LESSONS[0].file).is_file() and (folder / HOME).is_file()


def lessons_under(root: Path) -> Path:
    """The copy of the lessons that is nearest to `root`, brought up to date or newly made."""
    for depth in range(_DEPTH + 1):
        for lesson in sorted(root.glob("[!.]*/" * depth + LESSONS[0].file)):
            if _holds_lessons(lesson.parent):
                with suppress(CardlabError):  # a folder that is read-only can still be read
                    update_copies(lesson.parent, restore=False)
                return lesson.parent
    update_copies(root / "cardlab-lessons")
    return root / "cardlab-lessons"
