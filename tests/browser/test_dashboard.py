"""The dashboard as its visitors use it."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import cardlab
from tests.browser.conftest import PATIENCE, faults, ready, run_all


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def run(page, games):
    page.get_by_role("spinbutton", name="Games", exact=True).fill(str(games))
    button(page, "Run").click()


def wait_for_results(page, charts):
    page.locator(".cl-listing").wait_for()
    drawn = page.locator(".cl-dashboard-charts .js-plotly-plot:has(.main-svg)")
    expect(drawn).to_have_count(charts, timeout=PATIENCE)
    expect(page.locator(".cl-go")).to_have_text("Run")


def downloaded(page, name, within=None):
    with page.expect_download() as download:
        button(within or page, name).click()
    return download.value.path()


@pytest.fixture
def url(site):
    return site.page("dashboard.ipynb")


def test_a_run_is_watched_stopped_downloaded_and_replayed(visit, url):
    page = visit(url)
    run(page, 100_001)
    expect(page.get_by_role("alert")).to_contain_text("Games must be a whole number")
    run(page, 100_000)
    page.locator('[data-running="true"] .cl-settling .cl-interval').wait_for()
    button(page, "Stop").click()
    wait_for_results(page, charts=2)
    rows = pd.read_csv(downloaded(page, "Download the CSV"))
    expect(page.locator(".cl-played")).to_have_text(f"Stopped. {len(rows):,} of 100,000 games.")

    button(page, "Moves").click()
    expect(page.locator('th[data-column="decisions"]')).to_have_attribute("aria-sort", "ascending")
    button(page, "Next").click()
    expect(page.locator(".cl-pager")).to_contain_text("Page 2 of")
    ninth = rows.sort_values("decisions", kind="stable").index[8]
    button(page, f"Watch game {ninth + 1:,}").click()
    expect(page.locator(".cl-caption")).to_contain_text(f"Deal {rows.seed[ninth]}.")
    expect(page.locator('[data-zone="shop"]')).to_be_in_viewport()
    expect(page.locator("[data-ending]")).to_contain_text(f"{rows.score[ninth]} of 12")
    assert faults(page) == []
    assert page.problems == []


def test_an_uploaded_deck_is_compared_on_a_dark_phone(visit, url):
    page = visit(url, viewport={"width": 390, "height": 800}, color_scheme="dark")
    button(page, "Strategic Trader").click()
    expect(page.locator(".cl-caveat")).to_have_text(cardlab.StrategicTrader().notice)
    button(page, "Compare with another setting").click()
    second = page.get_by_role("group", name="Setting B", exact=True)
    deck = cardlab.Deck.read(downloaded(page, "Download it", second))

    def upload(data):
        file = {"name": "<b>mine.csv", "mimeType": "text/csv", "buffer": data}
        second.locator("input[type=file]").set_input_files(file)

    upload(b"name,count\nx,1\n")
    expect(second.get_by_role("alert")).to_contain_text("kind")
    upload(deck.without("veto").to_csv())
    expect(second.get_by_role("alert")).to_have_count(0)
    expect(second.get_by_role("combobox", name="Deck")).to_contain_text("<b>mine.csv")
    second.get_by_label("Player 1").select_option(label="random")
    second.get_by_label("Sets to win").fill("4")
    run(page, 40)
    wait_for_results(page, charts=4)
    expect(page.locator(".cl-tally h3").last).to_contain_text(
        re.compile(r"Player 1 random, against simple · Deck: <b>mine.csv \(....\) · Sets to win: 4")
    )
    expect(page.locator(".cl-finding h3").first).to_have_text("In B, Player 1 wins less often")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".cl-listing .cl-rows").evaluate(
        "rows => rows.scrollWidth <= rows.clientWidth"
    )
    assert faults(page) == []
    assert page.problems == []


def test_reload_and_back_keep_runs_and_the_report_downloads_and_opens(visit, url, tmp_path):
    page = visit(url + "?game=strategic-trader&bots=random&max_rounds=5")
    page.get_by_text("Edit or print its 96 cards").click()
    page.get_by_label("Count of Raid").fill("9")
    run(page, 12)
    page.locator(".cl-listing").wait_for()
    tally = page.locator(".cl-tally").inner_text()
    assert "raid count 9" in tally and "count.raid=9" in page.url
    assert "101 cards on 12 sheets of Letter" in downloaded(page, "Print on Letter").read_text()

    button(page, "Design report").click()
    expect(page.locator(".cl-notice")).to_contain_text("earlier setup")
    run(page, 10)
    expect(page.locator(".cl-study-figures h3")).to_contain_text("first seat")
    verdict = page.locator(".cl-study-figures h3").inner_text()
    page.reload()
    ready(page)
    expect(page.locator(".cl-study-figures h3")).to_have_text(verdict)
    saved = downloaded(page, "Download the report").rename(tmp_path / "report.html")
    page.go_back()
    expect(page.locator(".cl-tally")).to_have_text(tally, use_inner_text=True)
    page.get_by_text("Your runs (2)").click()
    assert faults(page) == []
    assert page.problems == []

    sent = visit(saved.as_uri(), offline=True)
    expect(sent.locator(".verdict")).to_have_text(verdict)
    sent.locator(".js-plotly-plot .main-svg").first.wait_for()
    sent.set_viewport_size({"width": 390, "height": 664})
    assert sent.get_by_label("All the figures").evaluate("at => at.scrollWidth <= at.clientWidth")
    assert sent.problems == [f"online: {saved.as_uri()}"]


def test_it_works_in_jupyterlab(visit, lab):
    page = visit(lab.notebook("from cardlab.widgets import dashboard\ndashboard()"))
    run_all(page)
    page.get_by_role("spinbutton", name="Games", exact=True).fill("100")
    button(page, "Does skill matter?").click()
    wait_for_results(page, charts=2)
    expect(page.locator(".cl-finding h3").first).to_have_text("B wins more often")
    button(page, "Longest").first.click()
    page.locator('[data-zone="shop"]').wait_for()
