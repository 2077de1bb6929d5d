"""The process that imports everything once, and then becomes each page's kernel by a fork.

It runs no lesson and hears of no user, so every copy starts from the same clean state. It must
start no thread and open no store, for neither survives a fork.
"""

import gc
import json
import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module

import ipywidgets
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from ipykernel.kernelapp import IPKernelApp

import cardlab
from cardlab import charts
from cardlab.course.numbers import read_number

_MODULES = """
cardlab.coach cardlab.course.own_work cardlab.widgets.dashboards cardlab.widgets.exercises
cardlab.widgets.home cardlab.search.solving ipykernel.debugger IPython.core.completerlib
IPython.extensions.storemagic nbformat scipy.special cardlab.server.jupyter.shared_names
IPython.core.debugger IPython.core.logger IPython.core.oinspect faulthandler plotly.io._renderers
tornado.platform.asyncio tqdm zmq.utils.garbage
"""
_NICENESS = 4  # the server passes on every click, so it goes first


def warm() -> None:
    for name in _MODULES.split():
        import_module(name)
    for package in (cardlab, cardlab.experiments):
        for name in package.__all__:
            getattr(package, name)
    # plotly loads each part of a figure when it is first used.
    results = cardlab.simulate(cardlab.Merchant(), "simple", games=20, progress=False)
    lines = charts.styled(go.Figure(go.Scatter(x=results.seed, y=results.score)), "a", "b", "c")
    for chart in (lines, charts.outcomes(results), charts.bars({"a": (2, 1, 3, 9)}, title="a")):
        chart.to_json()
    read_number("1.5", "%")  # which builds its parser
    pd.set_option("display.max_columns", 20)  # as pandas does when it is imported in a kernel


def next_fork(requests: socket.socket) -> socket.socket:
    """Returns only in a new process, with its socket to the server."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that none is left a zombie
    while sockets := socket.recv_fds(requests, 1, 1)[1]:
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.set_inheritable(sockets[0], False)
            return socket.socket(fileno=sockets[0])
        os.close(sockets[0])
    sys.exit()


def run_kernel(server: socket.socket) -> None:
    os.setpgid(0, 0)
    os.nice(_NICENESS)
    try:
        request = json.loads(server.makefile("rb").readline())
        server.sendall(b"%d" % os.getpid())
    except (OSError, ValueError):  # its reader has left already
        os._exit(0)
    threading.Thread(target=_exit_when_closed, args=[server], daemon=True).start()
    os.environ.update(request["env"])
    os.chdir(request["cwd"])
    np.random.seed()  # Python's own generator does this by itself
    app = IPKernelApp.instance()
    app.initialize(request["arguments"])  # type: ignore[no-untyped-call]
    app.log.setLevel(app.log_level)  # or it builds, and drops, a record for every message
    ipywidgets.register_comm_target()  # there was no kernel when it was imported
    app.start()  # type: ignore[no-untyped-call]


def _exit_when_closed(server: socket.socket) -> None:
    with suppress(OSError):
        server.recv(1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # it may write to the server's terminal
    warm()
    gc.freeze()  # or each copy's collector would touch, and so copy, all of this memory
    gc.set_threshold(20_000)  # loading a lesson makes many objects and little garbage
    with requests:
        server = next_fork(requests)
    run_kernel(server)
