"""The web server: Voila, with our pages, our kernels and nothing else."""

import asyncio
import errno
import gc
import hashlib
import ipaddress
import logging
import mimetypes
import os
import re
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import FileLock, Timeout
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application
from traitlets.config import Config
from voila.app import Voila

from cardlab.classroom import classes
from cardlab.core.errors import CardlabError
from cardlab.server.devices import Devices
from cardlab.server.jupyter import handlers, site
from cardlab.server.jupyter.kernels import Kernels
from cardlab.server.marking import Marker
from cardlab.server.open_pages import MAX_PAGES
from cardlab.server.rooms import MAX_SOCKETS, Rooms
from cardlab.storage import file
from cardlab.storage.store import (
    FOLDER_VARIABLE,
    SERVED_VARIABLE,
    StoreError,
    data_folder,
    open_store,
)

MAX_MESSAGE_BYTES = 4_000_000
MAX_THREADS = 400
# Windows' registry may call these plain text, which a browser then refuses to use.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_EXTENSIONS = [
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
    "anywidget",
    "jupyterlab-plotly",
]


@dataclass(frozen=True)
class Hosting:
    host: str = "127.0.0.1"
    port: int = 8866
    token: str = ""
    visitors: int = 40
    spare: int = 1
    grace: float = 90
    folder: Path = site.NOTEBOOKS
    data: Path | None = None
    base_url: str = "/"

    def address(self, port: int) -> str:
        name = socket.gethostname() if self.host in ("", "0.0.0.0", "::") else self.host
        query = f"?token={quote(self.token, safe='')}" if self.token else ""
        return f"http://{f'[{name}]' if ':' in name else name}:{port}{self.base_url}{query}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def choose_token(host: str, token: str | None, open_to_anyone: bool) -> str:
    """Beyond this machine there is always a token, unless the host has said otherwise."""
    if open_to_anyone and token:
        raise CardlabError("Give --token or --open-to-anyone, not both.")
    if token and len(token) < 8:
        raise CardlabError("A token needs at least 8 characters, or it could be guessed.")
    return token or ("" if open_to_anyone or is_loopback(host) else secrets.token_hex(12))


def read_base_url(typed: str) -> str:
    """With a slash at each end, however it was typed."""
    parts = [part for part in typed.split("/") if part]
    if not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in parts):
        raise CardlabError(
            "--base-url is only the path of the address, such as /cards/. "
            "It may hold letters, digits and - _ . ~ between its slashes."
        )
    return "/".join(["", *parts, ""])


def warn_of_old_widgets() -> None:
    """Version 7 is allowed for Colab, which draws widgets its own way."""
    if version("ipywidgets").startswith("7."):
        advice = "Lessons and the dashboard need ipywidgets 8 here. Run: pip install -U ipywidgets"
        print(advice, file=sys.stderr)


def serve(hosting: Hosting, *, browser: bool = False) -> None:
    """Serve until interrupted."""
    warn_of_old_widgets()
    _allow_open_files(
        1000 + 2 * MAX_SOCKETS + MAX_PAGES + 100 * (hosting.visitors + 2 * hosting.spare)
    )
    if hosting.data:
        os.environ[FOLDER_VARIABLE] = str(hosting.data)  # where the kernels look too
    with _the_only_server_of(data_folder()):
        kept = _open_the_store()
        sockets = listen(hosting.host, hosting.port)
        # Windows will not remove a file that a dying kernel still has open.
        scratch = tempfile.TemporaryDirectory(prefix="cardlab-", ignore_cleanup_errors=True)
        with scratch as private, suppress(KeyboardInterrupt):
            asyncio.run(_serve(hosting, sockets, private, kept, browser))
        with suppress(StoreError), open_store().connected():
            pass  # which undoes a write that a kernel was killed in the middle of


@contextmanager
def _the_only_server_of(folder: Path) -> Iterator[None]:
    """Two would each hold their own copy of a room, and write over the other's."""
    lock = FileLock(folder / "server.lock", timeout=0, mode=0o600)
    with file.explained(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise CardlabError(
                f"Another cardlab server is already using the store in {folder}. "
                "Stop that one, or give this one another folder with --data."
            ) from None
    try:
        yield
    finally:
        os.environ.pop(SERVED_VARIABLE, None)
        lock.release()


def _open_the_store() -> str:
    """Returns what the host should be told of it."""
    is_new = not (data_folder() / file.FILE).exists()
    store = open_store()
    store.check()
    os.environ[SERVED_VARIABLE] = "1"
    with suppress(StoreError):  # a class can be read even if its disk is full
        for taught in classes.every_class():
            classes.mark_its_deals(taught)  # those set by an earlier cardlab
    told = f"It keeps games and work in {store.path}"
    if os.name == "posix" and store.path.stat().st_mode & 0o077:
        told += "\nOther users of this machine can read that file, and it cannot be made private."
    return told + "\nThere was no store there, so this is a new, empty one." * is_new


def listen(host: str, port: int) -> list[socket.socket]:
    try:
        return bind_sockets(port, host)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CardlabError(
                f"Port {port} is taken, perhaps by another cardlab. "
                f"Stop that, or choose another port, as in --port {port + 1}."
            ) from error
        raise CardlabError(f"Could not listen on {host}, port {port}: {error.strerror}.") from error


async def _serve(
    hosting: Hosting, sockets: list[socket.socket], private: str, kept: str, browser: bool
) -> None:
    voila = _Voila(config=_config(hosting), connection_dir=private)
    # Pages are made on threads. With enough of them, those that wait for the store stop no other.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MAX_THREADS, "page"))
    sys.setswitchinterval(0.001)  # so that a busy thread soon lets the loop pass a click on
    rooms = Rooms(open_store())
    rooms.workers.warm()
    server = HTTPServer(_application(voila, hosting, rooms), max_body_size=10_000, xheaders=True)
    server.add_sockets(sockets)
    # Every room waits for a full collection, so spare it the imports and make it rare.
    gc.freeze()
    gc.set_threshold(20_000)
    kernels = voila.kernel_manager
    chores = asyncio.gather(kernels.keep_spares(), kernels.end_those_left(), rooms.look_after())
    # Before anyone has the address: Voila's own SIGTERM handler fails outside Voila's own loop.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        with suppress(NotImplementedError, AttributeError):  # Windows has only Ctrl-C
            asyncio.get_running_loop().add_signal_handler(getattr(signal, name), chores.cancel)
    address = hosting.address(sockets[0].getsockname()[1])
    print(f"cardlab is at {address}\n{kept}\nPress Ctrl-C to stop.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    try:
        with suppress(asyncio.CancelledError):
            await chores
    finally:
        server.stop()
        await rooms.close()
        await kernels.shutdown_all(now=True)


def _allow_open_files(wanted: int) -> None:
    """A visitor takes a few dozen, and the usual limit is 256 or 1,024 in all."""
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard)
            )


class _Voila(Voila):  # type: ignore[misc]
    def load_config_file(self, *_: Any, **__: Any) -> None:
        """A stray voila.json must not open what we keep shut."""


def _config(hosting: Hosting) -> Config:
    config = Config()
    site.configure_own_server(config)
    config.Voila.root_dir = str(hosting.folder)
    config.Voila.base_url = hosting.base_url
    config.Voila.token = hosting.token
    config.Voila.log_level = logging.ERROR
    if hosting.token:  # so that visitors are still let in after a restart
        config.Voila.cookie_secret = hashlib.sha256(hosting.token.encode()).digest()
    config.VoilaConfiguration.prelaunch_hook = None  # each page calls it, off the event loop
    config.VoilaConfiguration.multi_kernel_manager_class = Kernels
    config.VoilaConfiguration.extension_allowlist = _EXTENSIONS
    config.VoilaConfiguration.http_header_envs = [handlers.VISITOR_HEADER, handlers.DEVICE_HEADER]
    config.VoilaExporter.extra_loaders = [site.CompiledOnce()]
    config.VoilaExporter.optimistic_validation = True  # check a notebook once, not at every step
    config.Kernels.visitors = hosting.visitors
    config.Kernels.spare = hosting.spare
    config.Kernels.grace = hosting.grace
    # A restarted kernel would have none of the page's widgets, so the page offers a reload.
    config.KernelRestarter.restart_limit = 0
    return config


def _application(voila: Any, hosting: Hosting, rooms: Rooms) -> Application:
    voila.initialize([])
    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    settings = voila.init_settings() | {
        # On loopback, refuse a web site that has pointed its own name at this machine.
        "allow_remote_access": bool(hosting.token) or not is_loopback(hosting.host),
        "allow_unauthenticated_access": True,  # our handlers check, and ask for the token
        "rooms": rooms,
        "devices": Devices(rooms.store),
        "marker": Marker(rooms.lanes["marks"]),
        "pages": set(),
        "loop": asyncio.get_running_loop(),
        "xsrf_cookies": True,
        "websocket_max_message_size": MAX_MESSAGE_BYTES,
        "log_function": lambda handler: None,
    }
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    return Application(handlers.routes(voila), **settings)
