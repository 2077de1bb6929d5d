"""Every page that ships, offline. Set CARDLAB_SCREENSHOTS to a folder to keep a picture of each."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from cardlab.course.lessons import LESSONS, NOTEBOOKS

STORED = sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))
PAGES = {
    "index.ipynb",
    "play.ipynb",
    "practice.ipynb",
    "dashboard.ipynb",
    *(lesson.file for lesson in LESSONS),
}
CHART = '[data-mime-type="application/vnd.plotly.v1+json"]'
WIDGET = '[data-mime-type="application/vnd.jupyter.widget-view+json"]'


@pytest.mark.parametrize("name", STORED)
def test_a_page_is_drawn_whole(visit, site, name):
    page = visit(site.page(name))
    skip = page.get_by_role("button", name="Just show me")
    made = page.locator('[data-predicted="true"]')
    while skip.count():
        before = made.count()
        skip.first.click()
        expect(made).to_have_count(before + 1)
        expect(page.locator(".site-cell:not([hidden]) > [aria-busy]")).to_have_count(0)
    expect(page.locator("[data-reveal][hidden], [aria-busy].site-outputs")).to_have_count(0)
    assert page.locator(".site-error").count() == 0, site.log.read_text()
    expect(page.locator(f"{CHART}:not(:has(.main-svg))")).to_have_count(0)
    expect(page.locator(f"{WIDGET}:not(:has(.jupyter-widgets, .cl))")).to_have_count(0)
    assert page.locator(f"{WIDGET}, .cl-home, .cl-felt").count()
    for chart in page.locator(CHART).all():  # none spills over the prose below it
        drawing = chart.locator(".main-svg").first
        assert chart.bounding_box()["height"] >= drawing.bounding_box()["height"] - 1
    check_mathematics(page, name)
    assert not re.search(
        "Error displaying|Loading widget|Javascript Error", page.inner_text("main")
    )
    for link in page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)"):
        if link.startswith(site.url):
            assert urlsplit(link).path.removeprefix("/voila/render/") in {
                *PAGES,
                "/me",
                "/class",
                "/code",
            }
    assert page.problems == []
    if folder := os.environ.get("CARDLAB_SCREENSHOTS"):
        page.screenshot(path=Path(folder, name).with_suffix(".png"), full_page=True)
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390", timeout=20_000)


def check_mathematics(page, name):
    cells = nbformat.read(NOTEBOOKS / name, 4).cells
    shown = [cell for cell in cells if "lab-only" not in cell.metadata.get("tags", ())]
    prose = "".join(cell.source for cell in shown if cell.cell_type == "markdown")
    if "$" in re.sub(r"\\\\\$|`[^`]*`", "", prose):
        expect(page.locator(".site-prose mjx-container").first).to_be_attached()
    assert page.locator("mjx-merror").count() == 0
    for text in page.locator(".site-prose p, .jp-RenderedMarkdown p").all_inner_texts():
        assert not re.search(r"\\(\$|frac|binom|times)", text)
