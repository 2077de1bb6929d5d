"""A kernel for each open page: limited in number, warmed ahead of time, ended when left."""

import asyncio
import logging
import os
import time
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from weakref import WeakSet

import zmq
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from jupyter_server.utils import ApiPath
from tornado.web import HTTPError
from traitlets import Float, Int
from voila.tornado.execution_request_handler import ExecutionRequestHandler

from cardlab.core.children import ONE_THREAD
from cardlab.server.authentication import Browser
from cardlab.server.jupyter import forks
from cardlab.server.jupyter.shared import SharedResults
from cardlab.server.jupyter.site import LIGHT_PAGES
from cardlab.widgets.table.widget import SHARED_VARIABLE

# Where kernels cannot be forked, what a spare one imports while it waits, by kind of page.
WARM_UP = {
    "light": "import cardlab.widgets.home, cardlab.widgets.table.kinds",
    "heavy": "from cardlab.server.jupyter.fork_server import warm; warm()",
}
_IDLE_SECONDS = 2 * 3600


@dataclass
class Visit:
    """One open page."""

    browser: Browser = field(default_factory=Browser)
    page: str = ""  # its notebook's file
    sockets: WeakSet[Any] = field(default_factory=WeakSet)
    # A page has two minutes to connect, since a whole class may be starting kernels at once.
    expires_at: float = field(default_factory=lambda: time.monotonic() + 120)
    heard_at: float = field(default_factory=time.monotonic)
    owed: float = 0.0
    loading: bool = True  # until its cells have run

    def may_send(self, size: int) -> bool:
        """Count a message. Each costs 10 ms and a megabyte 1 s; a page may be 10 s ahead."""
        now = time.monotonic()
        self.owed = max(0.0, self.owed - (now - self.heard_at)) + 0.01 + size / 1e6
        self.heard_at = now
        return self.owed <= 10


class Kernels(AsyncMappingKernelManager):
    visitors = Int(40, config=True)
    spare = Int(1, config=True, help="Warm kernels kept for each kind of page.")
    grace = Float(90, config=True, help="Seconds for which a page may be out of touch.")

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)  # type: ignore[no-untyped-call]
        self.log.setLevel(logging.ERROR)  # or it builds, and drops, a record for every message
        self.context.set(zmq.MAX_SOCKETS, 1000 + 25 * self.visitors)
        self.visits: dict[str, Visit] = {}
        self._arriving = 0
        self._shared: dict[str, SharedResults] = {}
        self._spares: dict[str, list[str]] = {kind: [] for kind in WARM_UP}
        self._last_arrival = float("-inf")
        self._fork_server = forks.ForkServer(self.connection_dir) if forks.CAN_FORK else None

    def pre_start_kernel(self, kernel_name: str | None, kwargs: Any) -> Any:
        manager, name, kernel_id = super().pre_start_kernel(kernel_name, kwargs)
        if self._fork_server:
            how = {"kernel_id": kernel_id, "kernel_spec": manager.kernel_spec, "parent": manager}
            manager.provisioner = forks.ForkProvisioner(**how)
            manager.provisioner.fork_server = self._fork_server
        return manager, name, kernel_id

    async def shutdown_all(self, now: bool = False) -> None:  # type: ignore[override]
        await super().shutdown_all(now=now)
        if self._fork_server:
            self._fork_server.close()

    async def start_kernel(self, *, env: dict[str, str], **_: Any) -> str:  # type: ignore[override]
        if len(self.visits) + self._arriving >= self.visitors:
            raise HTTPError(503)
        browser = Browser(env.pop("HTTP_X_CARDLAB_DEVICE"), env["HTTP_X_CARDLAB_VISITOR"])
        self._arriving += 1
        self._last_arrival = time.monotonic()
        try:
            kernel_id = await self._take_spare(env) or await self._launch(env)
        finally:
            self._arriving -= 1
        self.visits[kernel_id] = Visit(browser, PurePosixPath(env["SCRIPT_NAME"]).name)
        return kernel_id

    async def end(self, kernel_id: str) -> None:
        """Kill a kernel with all that it started. It holds nothing that needs saving."""
        for socket in list(self.visits.pop(kernel_id, Visit()).sockets):
            socket.close()  # or its page would go on taking answers
        ExecutionRequestHandler._execution_data.pop(kernel_id, None)  # left if the page never ran
        if kernel_id in self:
            await self.shutdown_kernel(kernel_id, now=True)  # type: ignore[no-untyped-call]

    async def end_those_left(self) -> None:
        """Jupyter's own culling spares a kernel that is busy or has a timer running."""
        while True:
            await asyncio.sleep(1)
            for kernel_id, visit in list(self.visits.items()):
                now = time.monotonic()
                if self.sockets(kernel_id):
                    visit.expires_at = now + self.grace
                left = now > visit.expires_at or now - visit.heard_at > _IDLE_SECONDS
                if kernel_id in self.visits and (left or kernel_id not in self):
                    await self.end(kernel_id)

    async def keep_spares(self) -> None:
        if self._fork_server and self.spare:
            self._fork_server.warm()  # it makes spare kernels needless
        while not self._fork_server:
            for kind, spares in self._spares.items():
                if len(spares) < self.spare and not self._is_loading():
                    kernel_id = await self._launch(dict(os.environ))
                    await self._run(kernel_id, f"exec({WARM_UP[kind]!r}, {{}})")
                    spares.append(kernel_id)
            await asyncio.sleep(0.25)

    def _is_loading(self) -> bool:
        """A page that is still loading gets the processor first, for a while."""
        since = time.monotonic() - self._last_arrival
        return since < 2 or (since < 15 and any(visit.loading for visit in self.visits.values()))

    def shared_results(self, lesson: str, version: str) -> SharedResults:
        """Only the latest version of each lesson is kept."""
        if lesson not in self._shared or self._shared[lesson].version != version:
            self._shared[lesson] = SharedResults(lesson, version, self.connection_dir)
        return self._shared[lesson]

    def note_ready(self, kernel_id: str) -> None:
        """Jupyter would go on to decode each of its messages, for a culler that we do not use."""
        self._kernels[kernel_id].execution_state = "idle"
        self.stop_watching_activity(kernel_id)  # type: ignore[no-untyped-call]

    def sockets(self, kernel_id: str) -> int:
        return int(self._kernel_connections.get(kernel_id, 0))

    async def _take_spare(self, env: dict[str, str]) -> str | None:
        page = PurePosixPath(env["SCRIPT_NAME"]).name
        spares = self._spares["light" if page in LIGHT_PAGES else "heavy"]
        request = {str(k): v for k, v in env.items() if os.environ.get(k) != v}
        while spares:
            kernel_id = spares.pop()
            if await self._run(kernel_id, f"__import__('os').environ.update({request!r})"):
                return kernel_id
            await self.end(kernel_id)
        return None

    async def _launch(self, env: dict[str, str]) -> str:
        return await super().start_kernel(
            kernel_name="python3",
            path=ApiPath(""),
            env={**ONE_THREAD, **env, SHARED_VARIABLE: self.connection_dir},
            extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
        )

    async def _run(self, kernel_id: str, code: str) -> bool:
        """Run code of our own in a spare kernel. False if it does not answer."""
        if kernel_id not in self or not await self.get_kernel(kernel_id).is_alive():  # type: ignore[misc]
            return False
        client: Any = self.get_kernel(kernel_id).client()
        client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        try:
            await client.execute(code, silent=True, stop_on_error=False, reply=True, timeout=120)
        except TimeoutError:
            return False
        finally:
            client.stop_channels()
        return True
