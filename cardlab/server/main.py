"""Starting and stopping the web server."""

import asyncio
import errno
import gc
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from cardlab.classroom import classes
from cardlab.core.errors import CardlabError
from cardlab.server import class_pages, code_pages, tables, term_pages
from cardlab.server.devices import Devices
from cardlab.server.hosting import Hosting
from cardlab.server.jupyter.application import application
from cardlab.server.marking import Marker
from cardlab.server.open_pages import MAX_PAGES, PageSocket
from cardlab.server.tables import MAX_SOCKETS, Rooms
from cardlab.server.tournaments import Tournaments
from cardlab.storage import file
from cardlab.storage.file import StoreError
from cardlab.storage.store import FOLDER_VARIABLE, SERVED_VARIABLE, data_folder, open_store

MAX_THREADS = 400
ROUTES = [
    (r"/socket/page", PageSocket),
    *tables.ROUTES,
    *class_pages.ROUTES,
    *term_pages.ROUTES,
    *code_pages.ROUTES,
]


def warn_of_old_widgets() -> None:
    """Version 7 is allowed for Colab, which draws widgets its own way."""
    if version("ipywidgets").startswith("7."):
        advice = "Lessons and the dashboard need ipywidgets 8 here. Run: pip install -U ipywidgets"
        print(advice, file=sys.stderr)


def serve(hosting: Hosting, *, browser: bool = False) -> None:
    """Serve until interrupted."""
    warn_of_old_widgets()
    kernels = hosting.visitors + 2 * hosting.spare
    _allow_open_files(1000 + 2 * MAX_SOCKETS + MAX_PAGES + 100 * kernels)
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
    # Pages are made on threads. With enough of them, those that wait for the store stop no other.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MAX_THREADS, "page"))
    rooms = Rooms(open_store())
    rooms.workers.warm()
    tournaments = Tournaments(hosting.folder)
    tournaments.resume()
    app = application(
        hosting,
        private,
        ROUTES,
        rooms=rooms,
        devices=Devices(rooms.store),
        marker=Marker(rooms.lanes["marks"]),
        tournaments=tournaments,
        embed_in=hosting.embed_in,
        pages=set(),
        supply=(supply := code_pages.Supply()),
        loop=asyncio.get_running_loop(),
    )
    server = HTTPServer(app, max_body_size=10_000, xheaders=True)
    server.add_sockets(sockets)
    # Every room waits for a full collection, so spare it the imports and make it rare.
    gc.freeze()
    gc.set_threshold(20_000)
    kernels = app.settings["kernel_manager"]
    chores = asyncio.gather(
        kernels.keep_spares(), kernels.end_those_left(), rooms.look_after(), supply.get_ready()
    )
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
        tournaments.close()
        await rooms.close()
        await kernels.shutdown_all(now=True)


def _allow_open_files(wanted: int) -> None:
    """A visitor takes a few dozen, and the usual limit is 256 or 1,024 in all."""
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            allowed = wanted if hard < 0 else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
