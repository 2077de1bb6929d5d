"""Friends' rooms at one `cardlab serve`: python -m benchmarks.rooms [--rooms 50] [--seconds 40]

Four scripted players in each room play Strategic Trader, each at a socket of their own. A move is
timed from its message until each of the four has the frame that shows it.
"""

import argparse
import asyncio
import sys
import time
from random import Random

import psutil

from cardlab.stats.samples import quantile_interval
from tests.device import Device
from tests.servers import serve

THINKING = (0.2, 1.0)  # seconds between clicks: brisker than people are
LINK = "?game=strategic-trader&players=4"


async def seated(server, people: int, link: str = LINK, bot: str = "simple") -> list[Device]:
    host = Device(server)
    code = await host.host_a_room(link)
    guests = [await Device(server).enter(code, f"Guest {n}") for n in range(1, people)]
    await host.tell("set_up", options={}, bot=bot, grade="")
    await host.tell("start")
    for device in (host, *guests):
        await device.until(lambda device=device: device.frame)
    return [host, *guests]


async def play(devices: list[Device], rng: Random, waits: list[float], errors: list[str]) -> None:
    while True:
        await asyncio.sleep(rng.uniform(*THINKING))
        if devices[0].frame["end"]:
            await devices[0].tell("rematch")
        for mover in [device for device in devices if device.frame["deciding"]]:
            frame = mover.frame
            moves = [action["move"] for action in frame["actions"] if action["move"]]
            cards = [x["id"] for zone in frame["zones"] for x in zone["faces"] if x["pickable"]]
            if cards and (not moves or (moves == ["end"] and rng.random() < 0.8)):
                errors += filter(None, [await mover.tell("pick", card=rng.choice(cards))])
                continue
            start = time.perf_counter()

            async def seen(device: Device, before: int = frame["at"], start: float = start) -> None:
                await device.until(lambda: device.frame["at"] != before)
                waits.append(1000 * (time.perf_counter() - start))

            error, *_ = await asyncio.gather(mover.tell("act", move=moves[0]), *map(seen, devices))
            errors += filter(None, [error])


async def keep_asking(device: Device) -> None:
    """The coach's longest work, again and again."""
    while True:
        await device.tell("deal")
        await device.tell("ask", what="explorer")
        await device.until(lambda: device.parts["advice"].get("progress") == 1)


def megabytes(server) -> float:
    own = psutil.Process(server.process.pid)
    return sum(one.memory_info().rss for one in (own, *own.children())) / 1e6


async def main(rooms: int, seconds: float) -> bool:
    with serve() as server:
        tables = [await seated(server, 4) for _ in range(rooms)]
        waits: list[float] = []
        errors: list[str] = []
        tasks = [
            asyncio.create_task(play(x, Random(n), waits, errors)) for n, x in enumerate(tables)
        ]
        tails = []
        for label in ("alone", "beside 10 rooms of master bots", "beside those and 4 coaches"):
            if len(tails) == 1:
                eight = "?game=strategic-trader&players=8"
                for n in range(10):
                    table = await seated(server, 1, eight, "master")
                    tasks.append(asyncio.create_task(play(table, Random(n), [], errors)))
            elif tails:
                for _ in range(4):
                    tasks.append(asyncio.create_task(keep_asking(await Device(server).play(LINK))))
            waits.clear()
            await asyncio.sleep(seconds)
            median, tail = (quantile_interval(waits, share) for share in (0.5, 0.95))
            print(f"{4 * rooms} players, {label}: median {median:.0f} ms, 95th percentile", end=" ")
            print(f"{tail:.0f} ms, n = {tail.n}; server and workers {megabytes(server):.0f} MB")
            tails.append(tail.value)
        errors += [repr(task.exception()) for task in tasks if task.done()]
        print("against alone:", *(f"{tail / tails[0]:.2f}" for tail in tails[1:]))
        print(f"kernels: {len(server.kernels())}")
        print(f"errors: {errors}")
        for task in tasks:
            task.cancel()
        return not errors


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=40)
    asked = parser.parse_args()
    sys.exit(not asyncio.run(main(asked.rooms, asked.seconds)))
