"""One small lesson with every kind of exercise, read on the web and in JupyterLab."""

from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tests.browser.conftest import faults, run_all

MONEY = r"Cells: \\$5 and \\$10, but $x^2$."
LESSON = [
    new_markdown_cell(f"# A small lesson\n\n{MONEY}"),
    """import cardlab
from cardlab.widgets.exercises import *
HELP = {"hint": "Try $4 and $5.", "explanation": "It is $4 + 5 + 7 = 16$."}
say("Said: $5 and $10, but $y^2$.")""",
    """start = cardlab.Merchant().position(shop="4H 5C 7D 2H 9D 3C", customer="KS", item="3S")
Challenge("Serve the King, and keep the 9♦.", cardlab.table(start, compact=True, coach=False),
    goal=lambda match: "9D" in match.state.view(0).shop, moves=1, solution=["4H 5C 7D"], **HELP)""",
    'guess = Prediction("How often does it win?", ["Seldom", "Half the time", "Often"])\nguess',
    'guess.reveal("The first secret.")',
    new_markdown_cell("The second secret.", metadata={"tags": ["reveal"]}),
    new_code_cell('cardlab.charts.bars({"a": 1, "b": 2}, "Bars")', metadata={"tags": ["reveal"]}),
    'Prediction("How many, then?", unit="deals")',
    new_markdown_cell("The third secret.", metadata={"tags": ["reveal"]}),
    'Choice("Which suit?", {"Hearts": "", "Clubs": "Clubs are free."}, answer="Hearts", **HELP)',
    'Estimation("What chance?", answer=12.5, within=1, unit="%", **HELP)',
    """def endless():
    yield 0.1, "Under way.", cardlab.charts.bars({"a": 1}, "So far")
    while True:
        yield 0.5
LongRun("Run for ever", endless)""",
    new_code_cell("def listed_here():\n    return 7", metadata={"tags": ["show-code"]}),
    new_code_cell(
        """def double(n):
    return 2 * n
task = Coding("Write double.", test=lambda f: f(2) == 4, solution=double, wrong=abs, **HELP)
task""",
        metadata={"tags": ["lab-only"]},
    ),
    new_code_cell("task.check(abs)", metadata={"tags": ["lab-only"]}),
]


def click(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def trade(page, cards):
    for card in cards.split():
        page.click(f'[data-zone="shop"] [data-card="{card}"]')
    click(page, "Trade")


def check_dollars(page):
    for start in ("Cells", "Said"):
        line = page.locator(f'p:has-text("{start}:")')
        expect(line.locator("mjx-container")).to_have_count(1)
        expect(line).to_contain_text(f"{start}: $5 and $10, but")


def test_a_lesson_on_the_web(visit, scratch_site):
    page = visit(scratch_site.notebook(*LESSON))
    check_dollars(page)
    expect(page.get_by_text("listed_here")).to_be_visible()
    assert "Write double" not in page.content()
    assert "guess.reveal" not in page.content()

    expect(page.get_by_text("How many, then?")).to_be_visible()
    assert "secret" not in page.inner_text("main")
    click(page, "Often")
    expect(page.get_by_text("The first secret.")).to_be_visible()
    expect(page.get_by_text("The second secret.")).to_be_visible()
    assert page.locator("[data-reveal] .main-svg").first.bounding_box()["width"] == 736
    expect(page.get_by_text("The third secret.")).to_be_hidden()
    click(page, "Just show me")
    expect(page.get_by_text("The third secret.")).to_be_visible()

    click(page, "Run for ever")  # everything below is answered while this runs
    expect(page.locator(".cl-task-run .gtitle")).to_have_text("So far")
    trade(page, "9D 4H 3C")
    expect(page.locator(".cl-task-challenge")).to_contain_text("Hint. Try $4 and $5.")
    click(page, "Try again")
    expect(page.locator('[data-zone="shop"] [data-card="9D"]')).to_be_visible()
    trade(page, "4H 5C 7D")
    expect(page.locator(".cl-task-challenge")).to_contain_text("Done.")
    expect(page.locator(".cl-task-challenge mjx-container")).to_have_count(1)
    click(page, "Clubs")
    expect(page.get_by_text("Not that one. Clubs are free.")).to_be_visible()
    page.get_by_label("Your answer, in %").fill("1/8")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Answer: 12.5%")).to_be_visible()
    click(page, "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    assert page.problems == []
    assert faults(page) == []


def test_a_lesson_in_jupyterlab(visit, lab):
    page = visit(lab.notebook(*LESSON[:2], *LESSON[-5:]), viewport={"width": 1280, "height": 2400})
    run_all(page)
    check_dollars(page)
    expect(page.get_by_text("Not yet. That is not the answer.")).to_be_visible()
    task = page.locator(".cl-task-coding")
    click(task, "Hint")
    click(task, "Show the answer")
    expect(task).to_contain_text("return 2 * n")
    page.get_by_label("Your answer, in %").fill("13")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Right: 13% is close enough.")).to_be_visible()
    click(page, "Run for ever")
    expect(page.locator(".cl-task-run .gtitle")).to_have_text("So far")
    click(page, "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
