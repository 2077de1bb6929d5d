"""The longest that one player waits while others do slow things: python -m benchmarks.stalls

A scripted player picks a card every 20 ms, and each pick is timed from its message to its answer.
"""

import asyncio
import base64
import json
import os
import sqlite3
import tempfile
import time
from contextlib import closing
from statistics import median

import psutil

import cardlab
from benchmarks.teacher import STUDENTS, fill
from tests.device import Device
from tests.server.test_nobody_waits import workbook_with_a_stray_cell
from tests.servers import serve

SECONDS = 10  # for which each load is repeated


async def picks(player: Device, waits: list[float]) -> None:
    while True:
        began = time.perf_counter()
        await player.tell("pick", card="4D")
        waits.append(1000 * (time.perf_counter() - began))
        await asyncio.sleep(0.02)


def loads(server, private: str, other: Device) -> dict:
    workbook = base64.b64encode(workbook_with_a_stray_cell()).decode()
    long = cardlab.Match(cardlab.DeckBuilder(max_turns=1000), 1)
    for _ in range(999):
        long.play("end")
    saved = base64.b64encode(long.to_json().encode()).decode()
    lists = json.dumps({"format": "cardlab work", "version": 1, "games": "?"}).encode()
    lists = lists.replace(b'"?"', b"[" + b"[]," * 16_000_000 + b"[]]")

    async def fetch(path: str) -> None:
        place = (await other.fetch(server.url + private)).headers["Location"]
        (await other.fetch(server.url + place + path)).rethrow()

    async def upload_workbooks() -> None:
        async def one() -> None:
            designer = await Device(server).play("?game=strategic-trader")
            assert await designer.tell("deal", options={"deck": "upload"}, upload=workbook) == ""
            await designer.leave()

        await asyncio.gather(*(one() for _ in range(5)))

    async def write_to_a_locked_store() -> None:
        with closing(sqlite3.connect(server.store.path, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            assert "locked" in await other.tell("deal", seed="7")

    async def open_a_long_game() -> None:
        assert await other.tell("open", upload=saved) == ""
        await asyncio.sleep(0.5)

    async def bring_in_lists() -> None:
        await other.fetch(f"{server.url}/me")
        headers = {"X-XSRFToken": other.cookies["_xsrf"].partition("=")[2]}
        address = f"{server.url}/me/work.json"
        reply = await other.fetch(address, method="POST", body=lists, headers=headers)
        assert b"at most" in reply.body

    return {
        "Nothing": lambda: asyncio.sleep(1),
        "Five workbooks at once, each with a far stray cell": upload_workbooks,
        "A write to a locked store": write_to_a_locked_store,
        "Opening a game of 999 moves": open_a_long_game,
        f"The teacher's page of {STUDENTS} students": lambda: fetch(""),
        "Their gradebook": lambda: fetch("/gradebook.xlsx"),
        "Their marks": lambda: fetch("/marks"),
        "A 48 MB work file of empty lists": bring_in_lists,
    }


def peak_megabytes(process: psutil.Process) -> float:
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000


async def main(data: str, secret: str) -> None:
    with serve(f"--data={data}") as server:
        player = await Device(server).play("?game=merchant&seed=7")
        other, usual = await Device(server).play("?game=deckbuilder"), 0.0
        for name, load in loads(server, f"/teach/{secret}", other).items():
            waits: list[float] = []
            picking, end = asyncio.create_task(picks(player, waits)), time.monotonic() + SECONDS
            while time.monotonic() < end:
                await load()
            picking.cancel()
            usual = usual or max(waits)
            figures = f"median {median(waits):.0f} ms, worst {max(waits):.0f} ms"
            print(f"{name}: {figures} ({max(waits) / usual:.1f} times idle), n = {len(waits)}")
        workers = psutil.Process(server.process.pid).children()
        print(f"The largest worker's peak: {max(map(peak_megabytes, workers)):.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CARDLAB_DATA"] = folder
        asyncio.run(main(folder, fill().secret))
