"""A class at one `cardlab serve` on loopback, and how long its warm pages take to take a click.

python -m benchmarks.classroom [--visitors 30] [--trades 10] [--loads 3]
"""

import argparse
import asyncio
import os
import shutil
import statistics
import sys
import time
from random import Random

import psutil
from playwright.sync_api import sync_playwright

import cardlab
from cardlab.course.lessons import LESSONS
from cardlab.stats.samples import quantile_interval
from tests.browser.conftest import OFFLINE
from tests.device import Device
from tests.servers import eventually, serve

THINKING = (0.2, 1.0)  # seconds between one visitor's clicks: brisker than people are


async def play(visitor: Device, first_seed: int, trades: int) -> list[float]:
    """Click through trades, checking the table against a match of our own after each."""
    rng, waits, match = Random(first_seed), [], None

    async def click(kind: str, **message: object) -> None:
        await asyncio.sleep(rng.uniform(*THINKING))
        start = time.perf_counter()
        visitor.errors += filter(None, [await visitor.tell(kind, **message)])
        waits.append(time.perf_counter() - start)

    seeds = iter(range(first_seed, first_seed + 1000))
    for _ in range(trades):
        while match is None or match.state.outcome:
            match = cardlab.Match(cardlab.Merchant(), next(seeds))
            await click("visit", link=f"?game=merchant&seed={match.seed}")
        view = match.state.view(0)
        match.play_bot("simple")
        for card in view.picks(match.moves[-1]):
            await click("pick", card=card)
        await click("act", move=visitor.frame["actions"][0]["move"])
        if visitor.frame["log"] != match.narrate()[::-1]:
            visitor.errors.append("The table holds a game that this visitor did not play.")
    return waits


async def classroom(size: int, trades: int) -> bool:
    with serve() as server:
        start = time.perf_counter()
        visitors = await asyncio.gather(*(Device(server).play("") for _ in range(size)))
        print(f"{size} visitors arrived at once; all were seated in {since(start):.1f} s")
        games = (play(visitor, 1000 * at, trades) for at, visitor in enumerate(visitors))
        waits = [1000 * wait for waits in await asyncio.gather(*games) for wait in waits]
        for name, share in (("median", 0.5), ("95th percentile", 0.95)):
            value, low, high, n = quantile_interval(waits, share)
            print(f"click, {name}: {value:.0f} ms (95% interval {low:.0f} to {high:.0f}, n = {n})")
        own = psutil.Process(server.process.pid).memory_info().rss / 1e6
        errors = [error for visitor in visitors for error in visitor.errors]
        print(f"the server: {own:.0f} MB; kernels: {len(server.kernels())}; errors: {errors}")
        return not errors


def warm_pages(loads: int) -> None:
    """From asking for a page in Chromium until a click on a card has been answered."""
    pages = ["play.ipynb?game=merchant&seed=7"]
    pages += [lesson.file for lesson in LESSONS]
    with serve("--spare=1") as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        context = browser.new_context(reduced_motion="reduce")
        context.set_default_timeout(120_000)
        for at, name in enumerate([pages[0], *pages]):  # the first fills the browser's cache
            times = [first_click(server, context, name) for _ in range(loads if at else 1)]
            if at:
                spread = f"{min(times):.1f} to {max(times):.1f}, n = {loads}"
                print(f"{name}: takes a click after {statistics.median(times):.1f} s ({spread})")
        browser.close()


def first_click(server, context, name: str) -> float:
    eventually(lambda: len(server.kernels()) == 2 and is_resting(server), 300)
    page, start = context.new_page(), time.perf_counter()
    page.goto(server.page(name), wait_until="commit")
    page.locator("[data-card]:enabled[aria-pressed], .cl-form-choices button").first.click()
    page.wait_for_selector(':is([data-card], .cl-form-choices button)[aria-pressed="true"]')
    taken = since(start)
    page.goto("about:blank")
    page.close()
    return taken


def is_resting(server) -> bool:
    def spent() -> list[float]:
        return [kernel.cpu_times().user for kernel in server.kernels()]

    before = spent()
    time.sleep(1)
    after = spent()
    return len(before) == len(after) and sum(after) - sum(before) < 0.02


def since(start: float) -> float:
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30, choices=range(61), metavar="0..60")
    parser.add_argument("--trades", type=int, default=10, choices=range(1, 101), metavar="1..100")
    parser.add_argument("--loads", type=int, default=3, choices=range(21), metavar="0..20")
    asked = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f} at the start")
    held = not asked.visitors or asyncio.run(classroom(asked.visitors, asked.trades))
    if asked.loads:
        warm_pages(asked.loads)
    sys.exit(not held)
