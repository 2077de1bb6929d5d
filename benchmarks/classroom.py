"""A class at one `cardlab serve` on loopback, beside the same class at an earlier release.

python -m benchmarks.classroom [--rows cpu lesson play mixed] [--only today|release]

The cpu row takes two minutes for each. The release's mixed row is run only if --rows names it.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil
from tornado.httpclient import HTTPClientError

from benchmarks import rooms
from cardlab.core.children import ONE_THREAD
from cardlab.course.lessons import LESSONS
from cardlab.stats.samples import quantile_interval
from tests.device import Device
from tests.servers import eventually, serve
from tests.visitor import Visitor

ROOT = Path(__file__).resolve().parents[1]
DEAL = "?game=merchant&seed=7"
BARE_KERNEL = """
import time, ipykernel.kernelapp, cardlab, pandas, plotly.graph_objects, ipywidgets
print(time.process_time())
"""


class Reader(Visitor):
    """At a page that has a kernel. `times` says when it had the prose, a click's answer and all."""

    async def read(self):
        start, self.times = time.perf_counter(), {}

        async def reached(what: str) -> None:
            if what == "widget" and what not in self.times:
                await self.settle()  # this waits in the same queue as a click
            self.times.setdefault(what, since(start))

        await self.open(reached)
        self.times["all"] = since(start)
        return self

    async def pick(self) -> str:
        self.shown = next(key for key, x in self.widgets.items() if pickable(x.get("frame")))
        frame = self.state["frame"]
        await self.tell(type="pick", card=pickable(frame), version=frame["version"])
        return self.state["error"] or ("" if self.state["frame"] != frame else "Nothing happened.")


class Player(Device):
    async def pick(self) -> str:
        return await self.tell("pick", card=pickable(self.frame))


def pickable(frame) -> str | None:
    faces = [face for zone in (frame or {}).get("zones", ()) for face in zone["faces"]]
    return next((face["id"] for face in faces if face["pickable"]), None)


def lesson(server, number: int):
    return Reader(server.page(LESSONS[number - 1].file)).read()


def player(server):
    return Player(server).play(DEAL)


def bare_kernel() -> float:
    """The CPU seconds in which a new Python imports what a lesson's kernel must."""
    env = {**os.environ, **ONE_THREAD, "PYTHONDONTWRITEBYTECODE": ""}
    return float(subprocess.check_output([sys.executable, "-c", BARE_KERNEL], env=env))


async def cpu_row(server, asked) -> list:
    """Readers leave between measurements, since a kernel that ends takes its seconds with it."""
    bare = statistics.median(bare_kernel() for _ in range(5))
    print(f"  a bare kernel's imports: {bare:.2f} s of CPU")
    readers = []
    for number in asked.lessons:
        readers.append(await lesson(server, number))
        before = await asyncio.to_thread(rest, server)
        readers.append(await lesson(server, number))
        spent = await asyncio.to_thread(rest, server) - before
        print(f"  one more reader of lesson {number}: {spent:.2f} s, {spent / bare:.2f} times that")
        await asyncio.gather(*(reader.leave() for reader in readers[-2:]))
    return errors_of(readers)


async def lesson_row(server, asked) -> list:
    before = cpu(server)
    readers = await asyncio.gather(*(lesson(server, asked.lesson) for _ in range(asked.readers)))
    print(f"  {len(readers)} open lesson {asked.lesson}, of which nothing is cached:")
    for key, words in {"prose": "has the prose", "widget": "can click", "all": "has all"}.items():
        times = [reader.times[key] for reader in readers]
        print(f"    the last {words} at {max(times):.1f} s (median {statistics.median(times):.1f})")
    print(f"    {cpu(server) - before:.1f} s of CPU, {gigabytes(server):.2f} GB")
    return errors_of(readers)


async def play_row(server, asked) -> list:
    start = time.perf_counter()
    players = await asyncio.gather(*(player(server) for _ in range(asked.readers)))
    print(f"  {len(players)} open the play page: all are seated in {since(start):.1f} s")
    return errors_of(players) + list(filter(None, [await one.pick() for one in players]))


async def mixed_row(server, asked) -> list:
    """A third each at lessons, in rooms and at the play page, and two with long work in hand."""
    third, waits, errors = asked.visitors // 3, {"lessons": [], "play": [], "rooms": []}, []
    tables = [await rooms.seated(server, 4) for _ in range(third // 4)]
    readers = await asyncio.gather(*(lesson(server, 1 + n % 2) for n in range(third)))
    alone = asked.visitors - third - 4 * len(tables)
    players = await asyncio.gather(*(player(server) for _ in range(alone)))
    busy = await lesson(server, 11)
    button = "Play 6,000 games"
    busy.shown = next(key for key, x in busy.widgets.items() if button in x.get("buttons", ()))
    await busy.tell(type="press", button=button, value="")

    async def click(visitor, rng: Random, waits: list[float]) -> None:
        while True:
            await asyncio.sleep(rng.uniform(*rooms.THINKING))
            start = time.perf_counter()
            errors.extend(filter(None, [await visitor.pick()]))
            waits.append(1000 * since(start))

    jobs = [click(x, Random(n), waits["lessons"]) for n, x in enumerate(readers)]
    jobs += [click(x, Random(-n), waits["play"]) for n, x in enumerate(players)]
    jobs += [rooms.play(x, Random(n), waits["rooms"], errors) for n, x in enumerate(tables)]
    jobs.append(rooms.keep_asking(await Device(server).play(rooms.LINK)))
    tasks = list(map(asyncio.create_task, jobs))
    await asyncio.sleep(asked.seconds)
    errors += [repr(task.exception()) for task in tasks if task.done()]
    for task in tasks:
        task.cancel()
    await busy.settle()
    if not busy.state["progress"]:
        errors.append("The long run was not under way.")
    print(f"  {asked.visitors} visitors in {gigabytes(server):.2f} GB; a click's 95th percentile:")
    for name, some in {"all": [x for part in waits.values() for x in part], **waits}.items():
        if some:
            value, low, high, n = quantile_interval(some, 0.95)
            print(f"    {name}: {value:.0f} ms (95% interval {low:.0f} to {high:.0f}, n = {n})")
    return errors + errors_of([*readers, *players, busy])


ROWS = {"cpu": cpu_row, "lesson": lesson_row, "play": play_row, "mixed": mixed_row}


def errors_of(visitors) -> list:
    return [error for visitor in visitors for error in visitor.errors]


def total(server, measure) -> float:
    own, found = psutil.Process(server.process.pid), 0.0
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            found += measure(process)
    return found


def cpu(server) -> float:
    return total(server, lambda process: sum(process.cpu_times()[:2]))


def gigabytes(server) -> float:
    return total(server, lambda process: process.memory_full_info().pss) / 1e9


def rest(server) -> float:
    """Wait until the server has nothing left to do, and return the CPU time that it has used."""

    def is_resting() -> bool:
        before = cpu(server)
        time.sleep(0.5)
        return cpu(server) - before < 0.03

    eventually(is_resting, 300)
    return cpu(server)


def since(start: float) -> float:
    return time.perf_counter() - start


@contextmanager
def copy_of(release: str):
    with TemporaryDirectory() as scratch:
        if Path(release).is_dir():
            for part in ("cardlab", "notebooks"):
                shutil.copytree(Path(release, part), Path(scratch, part))
        else:
            archive = Path(scratch, "release.zip")
            subprocess.run(["git", "archive", f"--output={archive}", release], cwd=ROOT, check=True)
            shutil.unpack_archive(archive, scratch)
        yield Path(scratch)


def measure(row: str, code: Path, asked) -> list:
    """Each row has a new server, with the default of one spare except where CPU is counted."""
    options = f"--spare={int(row != 'cpu')}", "--visitors=120"
    env = {"PYTHONPATH": str(code), "PYTHONDONTWRITEBYTECODE": ""}
    with serve(*options, env=env, cwd=code) as server:
        rest(server)
        try:
            errors = asyncio.run(ROWS[row](server, asked))
        except (HTTPClientError, ConnectionError) as refusal:  # the other rows still count
            errors = [f"A visitor was turned away: {refusal}."]
        return errors + ["The log has a traceback."] * ("Traceback" in server.log.read_text())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS)
    parser.add_argument("--only", choices=["today", "release"])
    parser.add_argument("--release", default="b25ee44", help="a commit or a folder")
    every = range(1, len(LESSONS) + 1)
    parser.add_argument("--lessons", type=int, nargs="+", default=every, help="for cpu")
    parser.add_argument("--lesson", type=int, default=1, help="the one that all open")
    parser.add_argument("--readers", type=int, default=30)
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=15, help="of clicking, for mixed")
    asked, failed = parser.parse_args(), False
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f} at the start")
    with copy_of(asked.release) as release:
        for row in asked.rows or ROWS:
            for name, code in {"today": ROOT, "release": release}.items():
                if asked.only in (None, name) and (
                    asked.rows or (row, name) != ("mixed", "release")
                ):
                    print(f"{row}, {name}")
                    errors = measure(row, code, asked)
                    print(f"  errors: {len(errors)}", *errors[:3])
                    failed |= bool(errors)
    sys.exit(failed)
