"""Charts as a reader meets them: in a saved report, in the web app and in JupyterLab."""

import cardlab
from tests.browser.conftest import faults, run_all

NAME = "<i>Ada</i> $5 or $6"
CELL = f"""
import cardlab
results = cardlab.simulate(cardlab.Merchant(), "random", 300, progress=True)
cardlab.charts.win_rates(results.assign(bot={NAME!r}))
"""
LIGHT_TEXT = """() => [...document.querySelectorAll('.js-plotly-plot text')].every(
    (text) => getComputedStyle(text).fill.match(/\\d+/g).slice(0, 3).every((part) => part > 150)
)"""
CUT_TITLES = """() => [...document.querySelectorAll('.gtitle')].filter((title) => {
    const [own, room] = [title, title.closest('svg')].map((e) => e.getBoundingClientRect());
    return own.right > room.right || own.top < room.top;
}).map((title) => title.textContent)"""


def test_a_saved_report_reads_offline_on_a_dark_phone(chromium, tmp_path):
    def bot(view, rng):
        return rng.choice(view.moves())

    bot.__name__ = NAME
    game = cardlab.StrategicTrader()
    report = cardlab.report(game, bot, games=10, skill_games=0)
    page = chromium.new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    asked, address = [], report.save(tmp_path / "report.html").as_uri()
    page.route(lambda url: url != address, lambda route: asked.append(route) or route.abort())
    page.goto(address, timeout=90_000)
    assert page.locator(".gtitle").count() == len(report.charts()) and not asked
    assert NAME in page.inner_text("header") and game.notice in page.inner_text("header")
    assert page.evaluate(LIGHT_TEXT) and page.evaluate(CUT_TITLES) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert faults(page) == []
    page.close()


def test_the_web_app_shows_a_name_as_text_and_no_trace_of_the_progress_bar(scratch_site, visit):
    page = visit(scratch_site.notebook(CELL), viewport={"width": 390, "height": 800})
    assert NAME in page.locator(".gtitle").text_content()
    assert page.evaluate(CUT_TITLES) == [] and page.locator(".jp-Cell progress").count() == 0


def test_a_charts_text_follows_jupyterlabs_dark_theme(lab, visit):
    page = visit(lab.notebook(CELL), color_scheme="dark")
    run_all(page)
    assert NAME in page.locator(".gtitle").text_content()
    # The theme itself would be saved, and change the pages of other tests.
    page.add_style_tag(content=":root {--jp-content-font-color1: white !important}")
    assert page.evaluate(LIGHT_TEXT)
