"""From a click to the repaint that answers it, in Chromium: python -m benchmarks.repaint"""

from playwright.sync_api import Page, sync_playwright

import cardlab
from cardlab.core.cards import DECK, Cards
from cardlab.stats.samples import quantile_interval
from tests.browser.conftest import launch, ready
from tests.browser.playing import button
from tests.servers import serve

CLICKS = 60
# Nothing on the felt changes before Python answers, so its first change is the answer.
TIMED_CLICK = """target => new Promise((done) => {
    const start = performance.now();
    const painted = () => setTimeout(() => done(performance.now() - start));
    const watcher = new MutationObserver(() => {
        watcher.disconnect();
        requestAnimationFrame(painted);
    });
    const everything = {subtree: true, attributes: true, childList: true};
    watcher.observe(document.querySelector(".cl-felt"), everything);
    target.click();
})"""


def timed(page: Page, *selectors: str) -> str:
    waits = []
    for click in range(CLICKS):
        page.wait_for_timeout(750)  # the cards come to rest, as they do while a person thinks
        waits.append(page.locator(selectors[click % len(selectors)]).first.evaluate(TIMED_CLICK))
    return f"{quantile_interval(waits, 0.5):.0f} ms, n = {CLICKS}"


def main() -> None:
    twenty = Cards(card for card in DECK if card.rank in (2, 3, 6, 7, 8))
    big = cardlab.DeckBuilder().position(hand=twenty, lineup="9C 10D JH QS KC")
    saved = {"name": "big.json", "mimeType": "text/plain"}
    back_and_forth = ("button:text-is('Undo')", "button:text-is('Redo')")
    with serve() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_page(viewport={"width": 1366, "height": 800})
        page.goto(server.page("play.ipynb?game=merchant&seed=7"))
        ready(page)
        print("Merchant, a pick:", timed(page, '[data-card="4D"]'))
        for card in ("4D", "5C", "9S"):
            page.locator(f'[data-card="{card}"]').click()
        button(page, "Trade").click()
        print("Merchant, a trade undone or redone:", timed(page, *back_and_forth))
        record = cardlab.Match(big).to_json().encode()
        page.locator("input[type=file]").set_input_files({**saved, "buffer": record})
        print("Deck-builder, a pick with 20 in hand:", timed(page, '[data-zone="hand"] button'))


if __name__ == "__main__":
    main()
