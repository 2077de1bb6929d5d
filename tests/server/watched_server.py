"""`cardlab serve`, which prints any slow kind of work that it does on its event loop.

    python -m tests.server.watched_server FOLDER

The store and the lessons are in FOLDER. While a file called "slow" is there too, every use of
either, and every reading of a workbook, waits for that file to go.
"""

import asyncio
import sys
import time
from pathlib import Path

from tornado.web import RequestHandler

from cardlab.server import main as server
from cardlab.server.jupyter import handlers

FOLDER = Path(sys.argv[1])
SLOW = ("open", "os.scandir", "os.listdir", "sqlite3.connect", "subprocess.Popen")
routes, prepare = handlers.routes, RequestHandler.__init__
is_serving = False


def say(*words):
    sys.stdout.write(" ".join(map(str, words)) + "\n")
    sys.stdout.flush()


def watch(event, about):
    if event in SLOW and any(x in str(about[:2]) for x in (str(FOLDER), "workbooks.py")):
        if is_serving and asyncio._get_running_loop():
            say("ON THE LOOP", event, about[0])
        if (FOLDER / "slow").exists():
            say("WAITING", event)
        while (FOLDER / "slow").exists():
            time.sleep(0.02)


def listed_routes(*given):
    for _, handler, *_ in (found := routes(*given)):
        say("ROUTE", handler.__name__)
    return found


def noted(handler, *how, **more):
    global is_serving
    is_serving = True
    say("USED", type(handler).__name__)
    prepare(handler, *how, **more)


handlers.routes, RequestHandler.__init__ = listed_routes, noted
sys.addaudithook(watch)
server.serve(server.Hosting(port=0, spare=0, folder=FOLDER, data=FOLDER / "data"))
