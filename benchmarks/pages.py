"""How long each page takes to take a click in Chromium: python -m benchmarks.pages [--loads 3]"""

import argparse
import statistics
import time

from playwright.sync_api import sync_playwright

from benchmarks.classroom import rest, since
from cardlab.course.lessons import LESSONS
from tests.browser.conftest import launch
from tests.servers import serve


def warm_pages(loads: int) -> None:
    """From asking for a page in Chromium until a click on a card has been answered."""
    pages = ["play.ipynb?game=merchant&seed=7"]
    pages += [lesson.file for lesson in LESSONS]
    with serve("--spare=1") as server, sync_playwright() as playwright:
        browser = launch(playwright)
        context = browser.new_context(reduced_motion="reduce")
        context.set_default_timeout(120_000)
        for at, name in enumerate([pages[0], *pages]):  # the first fills the browser's cache
            times = [first_click(server, context, name) for _ in range(loads if at else 1)]
            if at:
                spread = f"{min(times):.1f} to {max(times):.1f}, n = {loads}"
                print(f"{name}: takes a click after {statistics.median(times):.1f} s ({spread})")
        browser.close()


def first_click(server, context, name: str) -> float:
    rest(server)
    context.clear_cookies()  # a new reader, whose questions are still open
    page, start = context.new_page(), time.perf_counter()
    page.goto(server.page(name), wait_until="commit")
    page.locator("[data-card]:enabled[aria-pressed], .cl-form-choices button").first.click()
    page.wait_for_selector(':is([data-card], .cl-form-choices button)[aria-pressed="true"]')
    taken = since(start)
    page.goto("about:blank")
    page.close()
    return taken


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loads", type=int, default=3, choices=range(1, 21), metavar="1..20")
    warm_pages(parser.parse_args().loads)
