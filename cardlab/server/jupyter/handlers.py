"""Every route that a user can reach. The rest of Jupyter's and Voila's API is left out."""

import asyncio
import json
import logging
import re
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nbformat
from jupyter_server.base.handlers import FileFindHandler, JupyterHandler
from jupyter_server.services.kernels.connection.base import deserialize_msg_from_ws_v1
from jupyter_server.services.kernels.handlers import KernelHandler
from tornado.web import HTTPError
from tornado.websocket import WebSocketClosedError
from voila.static_file_handler import MultiStaticFileHandler, TemplateStaticFileHandler
from voila.tornado.execution_request_handler import ExecutionRequestHandler
from voila.tornado.handler import TornadoVoilaHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from cardlab.core.errors import CardlabError
from cardlab.course.lessons import NOTEBOOKS, cells_of, page_in
from cardlab.server.authentication import SiteHandler, browser_of
from cardlab.server.jupyter.base import BaseSocket
from cardlab.server.jupyter.shared import SharingExecutor, is_shared, version_of
from cardlab.server.jupyter.site import HOME, prepare

_SILENT = logging.Logger("silent", logging.CRITICAL)
VISITOR_HEADER, DEVICE_HEADER = "X-Cardlab-Visitor", "X-Cardlab-Device"


def routes(app: Any, own: list[Any]) -> list[tuple[Any, ...]]:
    kernel = r"(?P<kernel_id>[0-9a-f-]{36})"
    page = {x: getattr(app, x) for x in ("voila_configuration", "template_paths", "config")}
    within: list[tuple[Any, ...]] = [
        (r"(?:/|/voila/?|/voila/render/?|/voila/tree/?|/([\w-]{1,100}\.ipynb))?", Home),
        (r"/voila/render/([\w-]{1,100}(?:\.new){0,9}\.ipynb)", Page, page),
        (rf"/voila/execution/{kernel}", Run),
        (rf"/voila/api/shutdown/{kernel}", Leave),
        (rf"/api/kernels/{kernel}", Kernel),
        (rf"/api/kernels/{kernel}/channels", Channels),
        (r"/voila/templates/(cardlab/static/[\w-]+\.\w+)", TemplateStaticFileHandler),
        (r"/voila/static/(.+)", MultiStaticFileHandler, {"paths": app.static_paths}),
        (r"/voila/labextensions/(.+)", FileFindHandler, {"path": app.labextensions_path}),
        *own,
    ]
    base = re.escape(app.base_url.rstrip("/"))
    return [*((base + path, *rest) for path, *rest in within), (r".*", Missing)]


class Home(SiteHandler):
    def get(self, page: str | None) -> None:
        query = f"?{self.request.query}" if page and self.request.query else ""
        self.redirect(f"{self.base_url}voila/render/{page or HOME}{query}")


class Missing(SiteHandler):
    async def prepare(self, **_: Any) -> None:
        raise HTTPError(404)


class Page(SiteHandler, TornadoVoilaHandler):  # type: ignore[misc]
    @property
    def contents_manager(self) -> Any:
        """Voila's own would read the notebook on the event loop."""
        return SimpleNamespace(
            root_dir=super().contents_manager.root_dir,
            get=lambda path: asyncio.to_thread(self._read, path),
        )

    def _read(self, path: str) -> dict[str, Any]:
        try:
            notebook = nbformat.read(
                page_in(Path(self.contents_manager.root_dir), path), as_version=4
            )  # type: ignore[no-untyped-call]
        except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
            raise CardlabError(f"{path} cannot be read as a notebook.") from error
        prepare(self, notebook, "")
        return {"type": "notebook", "path": path, "content": notebook}

    async def get(self, path: str) -> None:
        folder, browser = Path(self.contents_manager.root_dir), self.browser
        file = await asyncio.to_thread(page_in, folder, path)
        self.stamp = browser.stamp
        if not await asyncio.to_thread(file.is_file):
            raise HTTPError(404)
        if await asyncio.to_thread(is_the_play_page, file):
            self.show("table", "Play", "play", socket="socket/play")
            return
        # A header is the one thing that Voila will pass from a request to the kernel manager.
        self.request.headers[VISITOR_HEADER] = browser.user
        self.request.headers[DEVICE_HEADER] = browser.token
        # Voila would send it in hundreds of pieces, each of which holds up everyone's clicks.
        self.finish("".join([piece async for piece in self.get_generator(path)]))


def is_the_play_page(file: Path) -> bool:
    """Ours needs no kernel. One that a teacher has changed is run like any notebook."""
    sources = ([cell.source for cell in cells_of(x)] for x in (file, NOTEBOOKS / file.name))
    return file.name == "play.ipynb" and next(sources) == next(sources)


class OwnKernel(JupyterHandler):
    """Lets only the browser that opened a page reach that page's kernel."""

    kernel_manager: Any

    async def prepare(self, **_: Any) -> None:
        await JupyterHandler.prepare(self, _redirect_to_login=False)
        self.visit = self.kernel_manager.visits.get(self.path_kwargs["kernel_id"])
        if not (self.current_user and self.visit and self.visit.browser == browser_of(self)):
            raise HTTPError(404)

    write_error = BaseSocket.write_error


class Kernel(OwnKernel, KernelHandler):
    SUPPORTED_METHODS = ("GET",)


class Leave(OwnKernel):
    async def post(self, kernel_id: str) -> None:
        """An answer that was sent just before leaving is given a moment to be stored."""
        await asyncio.sleep(self.visit.heard_at + 1.5 - time.monotonic())
        await self.kernel_manager.end(kernel_id)


class Run(OwnKernel, ExecutionRequestHandler):  # type: ignore[misc]
    """Runs a page's cells, once, and stops when the reader leaves."""

    _executor: SharingExecutor | None = None
    _running: asyncio.Task[None] | None = None

    @property
    def log(self) -> Any:
        """A cell that is cut short because its reader has left is no error."""
        is_visited = self.path_kwargs["kernel_id"] in self.kernel_manager.visits
        return super().log if self.ws_connection and is_visited else _SILENT

    def on_message(self, message: str | bytes) -> None:
        if self._running is None and self._kernel_id in self._execution_data:
            self._running = asyncio.create_task(self._run())
        else:
            self.close()

    async def _run(self) -> None:
        try:
            await self._run_cells(self._execution_data.pop(self._kernel_id))
        except WebSocketClosedError:
            pass
        except Exception:  # such as a kernel that has died
            self.log.exception("%s could not be run to its end.", self.visit.page)
            self.close()

    async def _run_cells(self, page: dict[str, Any]) -> None:
        cells, results = page["nb"].cells, None
        if any(map(is_shared, cells)):
            version = await asyncio.to_thread(version_of, cells, Path(self.kernel_manager.root_dir))
            results = self.kernel_manager.shared_results(self.visit.page, version)
        self._executor = executor = SharingExecutor(
            page["nb"],
            results,
            self,
            km=self.kernel_manager.get_kernel(self._kernel_id),
            log=self.kernel_manager.log,
            config=page["config"],
            show_tracebacks=page["show_tracebacks"],
        )
        await executor.async_start_new_kernel_client()
        self.kernel_manager.note_ready(self._kernel_id)
        for place, cell in enumerate(cells):
            outputs = await executor.outputs_of(place) if cell.cell_type == "code" else []
            if is_last := place + 1 == len(cells):
                await executor.load_names()  # a click may need them
            if cell.cell_type == "code" or is_last:
                done = {"cell_index": place, "total_cell": len(cells)}
                payload = {"output_cell": {"outputs": outputs}, **done}
                await self.write_message({"action": "execution_result", "payload": payload})

    def on_close(self) -> None:
        self.visit.loading = False
        if self._running:
            self._running.cancel()
        if self._executor and self._executor.kc:
            self._executor.kc.stop_channels()


class Channels(OwnKernel, VoilaKernelWebsocketHandler):  # type: ignore[misc]
    """Passes on what a page's widgets say, at a pace that a person could cause."""

    async def pre_get(self) -> None:
        if self.kernel_manager.sockets(self.kernel_id) >= 3:
            raise HTTPError(429)
        await super().pre_get()
        self.visit.sockets.add(self)

    def on_message(self, message: str | bytes) -> None:
        if not self.visit.may_send(len(message)):
            self.close(1008, "Too many messages")
        elif isinstance(message, bytes) and self.selected_subprotocol and is_harmless(message):
            super().on_message(message)


def is_harmless(message: bytes) -> bool:
    """Voila would also let a browser make any kind of widget in the kernel, with any state."""
    try:
        if int.from_bytes(message[:8], "little") > 64:  # parts, which the reader takes on trust
            return False
        channel, (header, _, _, content, *_) = deserialize_msg_from_ws_v1(message)  # type: ignore[no-untyped-call]
        kind = json.loads(header)["msg_type"]
        if kind == "comm_open":
            return bool(json.loads(content)["target_name"] == "jupyter.widget.control")
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
    allowed = ("comm_msg", "comm_close", "comm_info_request", "kernel_info_request")
    return channel == "shell" and kind in allowed
