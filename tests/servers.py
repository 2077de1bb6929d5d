"""cardlab's commands as running servers, on loopback."""

import itertools
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_notebook

from cardlab.storage.store import Store

KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
SERVERS = {}  # the latest at each address
_numbers = itertools.count()


def eventually(test, seconds=90):
    """The first true value of `test()`."""
    deadline = time.monotonic() + seconds
    while not (value := test()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    url: str  # without the closing slash
    folder: Path | None
    route: str

    def page(self, path):
        """The URL of a notebook, as in page("play.ipynb?seed=7")."""
        return self.url + self.route.format(path)

    def notebook(self, *cells, name=None):
        """Write a notebook of cells, or of code as text, and return its URL."""
        name = name or f"scratch-{next(_numbers)}.ipynb"
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
        nbformat.write(notebook, self.folder / name)
        return self.page(name)

    def kernels(self):
        """Each is a child of the server, or of the stock that it was forked from."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                found += (
                    child.children()
                    if "cardlab.server.jupyter.fork_server" in child.cmdline()
                    else [child]
                )
        return [process for process in found if _is_a_kernel(process)]

    @property
    def store(self):
        return Store(Path(re.search("work in (.*)", self.log.read_text())[1]).parent)

    def kill(self):
        self.process.kill()
        self.process.wait()


def _is_a_kernel(process):
    try:
        return is_alive(process) and "cardlab.server.workers" not in process.cmdline()
    except psutil.NoSuchProcess:
        return False


@contextmanager
def running(command, folder=None, route="/voila/render/{}", env=None, cwd=None):
    with tempfile.TemporaryDirectory() as home:
        log = Path(home, "log")
        own = {f"JUPYTER_{kind}_DIR": f"{home}/{kind}" for kind in ("CONFIG", "DATA", "RUNTIME")}
        own["CARDLAB_DATA"] = f"{home}/store"  # a server that is to be restarted is given --data
        with log.open("w") as out:
            env = {**os.environ, **own, **(env or {})}
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=out, stderr=out, env=env, cwd=cwd
            )

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text())

        try:
            url = eventually(address)[0]
            SERVERS[url] = Server(process, log, url, folder, route)
            yield SERVERS[url]
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait(60)


def serve(*options, folder=None, **how):
    """`cardlab serve` on a free port. It keeps no spare kernel unless the options ask for one."""
    command = [sys.executable, "-m", "cardlab", "serve", "--no-browser", "--port=0", "--spare=0"]
    return running([*command, *([f"--folder={folder}"] if folder else []), *options], folder, **how)


def jupyter_lab(folder, **env):
    command = [sys.executable, "-m", "cardlab", "lab", str(folder), "--no-browser"]
    command.append(f"--port={free_port()}")
    route = "/lab/tree/{}?reset&token=for-the-tests"
    return running(command, folder, route, env={"JUPYTER_TOKEN": "for-the-tests", **env})
