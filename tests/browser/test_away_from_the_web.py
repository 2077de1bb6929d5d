"""A lesson in JupyterLab, saved and opened again, and as a handout."""

import subprocess
import sys
from datetime import date

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from cardlab.classroom.deals import deal_of_the_day
from cardlab.course.lessons import NOTEBOOKS
from tests.browser.conftest import run_all
from tests.browser.test_exercises import LESSON, click, trade
from tests.servers import jupyter_lab

TALL = {"viewport": {"width": 1280, "height": 2600}}
SECRET = new_code_cell(
    'say("Chart " + "secret")\ncardlab.charts.bars({"a": 1}, "Bars")', metadata={"tags": ["reveal"]}
)
CELLS = [*LESSON[:4], SECRET, new_code_cell(LESSON[10], metadata={"tags": ["reveal"]})]


def test_work_in_jupyterlab_outlives_its_server_and_the_saved_lesson_has_pictures(visit, tmp_path):
    # As on one person's machine: the work is in the folder, and Jupyter trusts what it saved.
    home = {"CARDLAB_DATA": "", "JUPYTER_DATA_DIR": str(tmp_path / ".jupyter")}
    with jupyter_lab(tmp_path, **home) as lab:
        page = visit(lab.notebook(*CELLS, name="small.ipynb"), **TALL)
        run_all(page)
        expect(page.get_by_text("This appears once you have made the prediction")).to_have_count(2)
        expect(page.get_by_text("Chart secret")).to_have_count(0)
        expect(page.locator(".main-svg")).to_have_count(0)
        click(page, "Often")
        expect(page.get_by_text("Chart secret")).to_be_visible()
        cells = page.get_by_role("feed", name="Cells")  # its picture is drawn outside them
        expect(cells.locator(".js-plotly-plot .gtitle")).to_have_text("Bars")
        expect(page.locator(".cl-still:visible")).to_have_count(0)
        trade(page, "4H 5C 7D")
        page.get_by_label("Your answer, in %").fill("1 in 8")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Right. That is 12.5%.")).to_be_visible()
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and "small" in reply.url
        ):
            page.get_by_role("menuitem", name="File", exact=True).click()
            page.locator(".lm-Menu").get_by_text("Save Notebook", exact=True).click()
    assert (tmp_path / ".cardlab/cardlab.sqlite").exists()

    with jupyter_lab(tmp_path, **home) as lab:
        page = visit(lab.page("small.ipynb"), **TALL)
        page.get_by_text("Python 3 (cardlab) | Idle").wait_for()
        expect(page.locator(".cl-still:visible")).to_have_count(3)
        expect(page.locator(".cl-still img")).to_be_visible()
        expect(page.locator(".cl-still").first).to_contain_text("Run All Cells")
        expect(page.get_by_text("model not found").locator("visible=true")).to_have_count(0)
        run_all(page)
        expect(page.get_by_text("Right. That is 12.5%.")).to_be_visible()
        expect(page.get_by_label("Your answer, in %")).to_have_value("1 in 8")
        expect(page.locator(".cl-task-challenge")).to_contain_text("Done.")
        expect(page.get_by_text("Chart secret")).to_be_visible()


def test_jupyterlabs_home_page_opens_the_game_that_it_names(visit, lab):
    page = visit(lab.page("index.ipynb"), **TALL)
    run_all(page)
    with page.expect_download() as file:
        click(page, "Download my work")
    assert file.value.suggested_filename == "cardlab-work.json"
    page.get_by_role("link", name="Speed Trader", exact=True).click()
    expect(page.get_by_role("tab", name="play.ipynb")).to_have_attribute("aria-selected", "true")
    expect(
        page.get_by_role("tabpanel", name="play.ipynb").get_by_text("Python 3 (cardlab)")
    ).to_be_visible()
    run_all(page)
    expect(page.locator('.cl-table [data-zone="centre"]')).to_be_visible()
    page.get_by_role("tab", name="index.ipynb").click()  # and again, now that the table is there
    game, seed = deal_of_the_day(date.today())
    page.get_by_role("link", name="Play today’s deal").click()
    for zone in game.deal(seed).scene().zones:
        for face in zone.faces if zone.name in ("hand", "shop") else ():
            expect(page.locator(f'.cl-table [data-card="{face.id}"]').first).to_be_visible()


# The page stands still for over two seconds just as it loads a table's script.
STALL = """() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => {
        const until = performance.now() + 2200 * (blob.size > 50_000);
        while (performance.now() < until);
        return createObjectURL(blob);
    };
}"""


def test_a_table_in_jupyterlab_survives_a_busy_machine_and_downloads_by_a_real_link(visit, lab):
    cells = (
        "import cardlab\n(table := cardlab.table(cardlab.Merchant(), 7))",
        "table.match.play_bot();",
    )
    page = visit(lab.notebook(*cells), **TALL)
    page.get_by_text("Python 3 (cardlab) | Idle").wait_for()
    page.evaluate(STALL)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 2})
    run_all(page)
    expect(page.locator(".cl-felt")).to_have_attribute("data-at", "1")  # sent during the stall
    click(page, "Undo")
    expect(page.locator(".cl-felt")).to_have_attribute("data-at", "0")
    page.evaluate("addEventListener('click', ({ target }) => (window.heard = target.download))")
    with page.expect_download():
        click(page, "Download")
    assert page.evaluate("heard") == "merchant-7.json"


def test_jupyterlab_folds_the_answer_under_a_prediction(visit, lab):
    cells = nbformat.read(NOTEBOOKS / "08-speed-or-luck.ipynb", 4).cells
    prose = next(cell for cell in cells if "Imagine dealing the centre card" in cell.source)
    page = visit(lab.notebook(prose, "1 + 1"))
    run_all(page)
    answer = page.locator("p", has_text="Imagine dealing the centre card")
    expect(answer).to_be_attached()
    expect(answer).to_be_hidden()
    page.locator("summary", has_text="This gives the answer away").click()
    expect(answer.locator("mjx-container").first).to_be_visible()


@pytest.mark.slow
def test_a_handout_reads_offline_and_keeps_the_answers_out(visit, tmp_path):
    command = [
        sys.executable,
        "-m",
        "nbconvert",
        "--to=html",
        "--execute",
        f"--output-dir={tmp_path}",
    ]
    subprocess.run([*command, NOTEBOOKS / "01-merchant-rules.ipynb"], check=True)
    page = visit((tmp_path / "01-merchant-rules.html").as_uri())
    expect(page.locator(".js-plotly-plot .gtitle")).to_have_count(3)
    expect(page.locator(".cl-still svg")).to_have_count(5)
    expect(page.locator("math mfrac").first).to_be_visible()
    text = page.inner_text("body")
    assert "Your choices matter." in text  # the summary, which is folded in JupyterLab
    assert "Which customer leaves you stuck?" in text and "☐ J♠ with the 2♦" in text
    for unwanted in ("answer=", "solution=", "= 220", "\\binom", "\\$", "Run All Cells"):
        assert unwanted not in text
    assert page.locator(".jupyter-widgets").count() == 0
