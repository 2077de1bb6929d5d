"""The frame round the pages: navigation, themes, waiting and notices."""

import re

import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

import cardlab
from cardlab.course.lessons import LESSONS
from tests.browser.conftest import faults, ready, run_all
from tests.servers import eventually


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def test_the_root_leads_to_a_home_page_for_everyone(visit, site):
    page = visit(site.url, color_scheme="dark")
    assert page.url == site.page("index.ipynb")
    for kind in cardlab.GAMES.values():
        tile = page.locator(".cl-tiles li", has=link(page, kind.title))
        assert tile.locator("svg [data-card]").count()
        assert tile.locator("a").get_attribute("href") == f"play.ipynb?game={kind.name}"
    listed = page.eval_on_selector_all(
        ".cl-course a", "all => all.map(a => a.getAttribute('href'))"
    )
    assert set(listed) == {lesson.file for lesson in LESSONS}
    expect(page.locator(".cl-course h3")).to_have_text(["Probability", "Game AI"])
    eventually(lambda: not site.kernels())  # reading it takes up no seat

    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    assert faults(page) == []
    page.get_by_role("button", name="Dark theme").click()
    assert faults(page) == []
    expect(page.locator(".site-lost")).to_be_hidden()

    seed = re.search(r"deal (\d+)", page.inner_text(".cl-daily"))[1]
    link(page, "Play today’s deal").click()
    page.wait_for_selector(".cl-table [data-card]")
    assert f"seed={seed}" in page.url
    assert page.get_attribute("body", "data-jp-theme-light") == "true"  # the choice is remembered
    assert site.kernels() == []  # and neither does playing
    assert page.evaluate("performance.getEntries().every((got) => !got.name.includes('plotly'))")


def test_a_lesson_can_be_read_and_clicked_while_its_last_cell_runs(visit, scratch_site):
    for lesson in (LESSONS[0], LESSONS[2]):
        scratch_site.notebook(new_markdown_cell(f"# {lesson.title}"), name=lesson.file)
    url = scratch_site.notebook(
        new_markdown_cell("# Read me\n\nWith $x^2$."),
        "from cardlab.widgets.exercises import *\nPrediction('Well?', ['Yes', 'No'])",
        *["import time\ntime.sleep(0.5)"] * 400,
        name=LESSONS[1].file,
    )
    page = visit(url, wait=False)
    expect(page).to_have_title("Read me · cardlab")
    assert page.get_attribute("[rel=prev]", "href") == LESSONS[0].file
    assert page.get_attribute("[rel=next]", "href") == LESSONS[2].file
    page.get_by_role("button", name="Yes").click()
    expect(page.get_by_text("Your prediction is in.")).to_be_visible()
    expect(page.get_by_text("Shuffling…")).to_be_visible()
    page.wait_for_function(
        "[...document.fonts].some((font) => /MJXTEX/.test(font.family) && font.status == 'loaded')"
    )
    assert page.problems == []
    before = scratch_site.log.read_text()
    page.goto("about:blank")
    eventually(lambda: not scratch_site.kernels())
    assert scratch_site.log.read_text() == before  # leaving early is no error


def test_charts_and_widgets_all_appear_on_a_slow_machine(visit, scratch_site):
    chart = "go.Figure(go.Scatter(y=list(range(500))), {'title': 'A line', 'height': 250})"
    start = "import ipywidgets, plotly.graph_objects as go"
    page = visit("about:blank", color_scheme="dark")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 2})
    page.goto(scratch_site.notebook(start, *[chart, "ipywidgets.Button(description='Here')"] * 5))
    ready(page)
    expect(page.get_by_role("button", name="Here")).to_have_count(5)
    expect(page.locator(".gtitle")).to_have_count(5)
    ink = page.evaluate("getComputedStyle(document.body).color")
    expect(page.locator(".gtitle").first).to_have_css("fill", ink)
    first = page.locator(".js-plotly-plot").first
    height = first.bounding_box()["height"]
    page.set_viewport_size({"width": 390, "height": 800})
    expect(first.locator(".main-svg").first).to_have_attribute("width", re.compile(r"^3\d\d"))
    assert first.bounding_box()["height"] == height
    assert page.problems == []


def test_a_widget_appears_even_if_its_model_comes_seconds_after_its_cell(visit, scratch_site):
    late = """
import asyncio, ipywidgets
asyncio.get_running_loop().call_later(3, lambda: ipywidgets.Label("At last", model_id="late"))
display({"application/vnd.jupyter.widget-view+json": {"model_id": "late"}}, raw=True)
"""
    page = visit(scratch_site.notebook(late, "1 / 0"))
    expect(page.get_by_text("At last")).to_be_visible()
    expect(page.locator(".site-error")).to_contain_text("This part of the page failed.")
    assert "ZeroDivisionError" in scratch_site.log.read_text()


def test_the_manuals_link_opens_its_deal_from_the_sites_root(visit, site):
    page = visit(f"{site.url}/play.ipynb?game=partner-trader&seed=7&players=6")
    expect(page.locator(".cl-seat")).to_have_count(6)
    expect(page.get_by_label("Deal number")).to_have_value("7")


@pytest.mark.parametrize("path", ["/voila/render/nothing.ipynb", "/no/such/thing"])
def test_a_wrong_address_gets_a_page_of_the_site(visit, site, path):
    page = visit(site.url + path, wait=False)
    expect(page.get_by_role("heading")).to_have_text("There is no such page")
    assert link(page, "Play").get_attribute("href") == "/voila/render/play.ipynb"
    assert page.problems == [f"404: {site.url}{path}"]


def test_home_links_open_notebooks_in_jupyterlab(visit, lab):
    page = visit(lab.page("index.ipynb"))
    run_all(page)
    link(page, "Play today’s deal").click()
    expect(page.get_by_role("tab", name="play.ipynb")).to_be_visible()
    assert page.get_by_text("Jupyter news").count() == 0
    assert not [problem for problem in page.problems if problem.startswith("online")]


def test_an_answer_given_in_a_silent_gap_brings_a_notice_and_then_counts(visit, scratch_site):
    lesson = "from cardlab.widgets.exercises import *\nPrediction('Well?', ['Yes', 'No'])"
    page = visit(scratch_site.notebook(lesson))
    page.context.set_offline(True)
    page.get_by_role("button", name="Yes").click()
    expect(page.locator(".site-lost")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator(".site-lost")).to_be_hidden()
    expect(page.get_by_text("Your prediction is in.")).to_be_visible()
