"""A bot at /code in Chromium, beside the same work in CPython: python -m benchmarks.in_browser"""

import statistics
import subprocess
import sys
import time

from playwright.sync_api import sync_playwright

from cardlab.browser import runtime
from tests.browser.conftest import launch
from tests.servers import serve

RUNS = 5
BOT = """def bot(view, rng):
    return min(view.moves(), key=lambda trade: sum(card.rank == 1 for card in trade))"""
# It prints the seconds from its start to a first result, and then those of 1,000 games.
IN_CPYTHON = f"""
import sys, time
import cardlab
from cardlab.browser.race import Race
{BOT}
next(filter(None, Race(cardlab.Merchant(), bot, ["random", "simple", "expert"], 1000, 0).reports()))
print(time.time() - float(sys.argv[1]))
began = time.time()
list(Race(cardlab.Merchant(), bot, [], 1000, 0).reports())
print(time.time() - began)
"""


def in_chromium(context, url):
    page, began = context.new_page(), time.perf_counter()
    page.goto(url)
    page.get_by_label("Your code").fill(BOT)
    page.get_by_role("button", name="Run", exact=True).click()
    page.locator(".cl-results").wait_for()
    first = time.perf_counter() - began
    page.get_by_role("button", name="Stop").click()
    for rival in ("random", "simple", "expert"):
        page.get_by_label(rival).uncheck()
    began = time.perf_counter()
    page.get_by_role("button", name="Run", exact=True).click()
    page.wait_for_function("document.querySelector('.cl-outcome').textContent.includes('1,000')")
    thousand = time.perf_counter() - began
    page.close()
    return first, thousand


def in_cpython():
    command = [sys.executable, "-c", IN_CPYTHON, str(time.time())]
    return tuple(map(float, subprocess.check_output(command).split()))


def spread(values):
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


if __name__ == "__main__":
    runtime.fetch()
    with serve() as server, sync_playwright() as playwright:
        context = launch(playwright).new_context()
        in_chromium(context, f"{server.url}/code")  # the first visit
        runs = [(in_chromium(context, f"{server.url}/code"), in_cpython()) for _ in range(RUNS)]
    for at, what in enumerate(["A first result on a later visit", "1,000 Merchant games"]):
        browser, native = ([run[side][at] for run in runs] for side in (0, 1))
        ratios = [one / other for one, other in zip(browser, native, strict=True)]
        print(f"{what}: {spread(browser)} s, CPython {spread(native)} s, ratio {spread(ratios)}")
    print(f"Medians and ranges of {RUNS} runs.")
