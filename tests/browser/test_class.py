"""A teacher and three students, each in a browser of their own, through a server that is killed."""

import shutil

from openpyxl import load_workbook
from playwright.sync_api import expect

import cardlab
from cardlab.course.lessons import NOTEBOOKS
from tests.browser.conftest import faults, ready
from tests.browser.test_exercises import LESSON, click, trade
from tests.servers import free_port, serve

CELLS = [*LESSON[:4], LESSON[5], LESSON[10]]
PHONE = {"viewport": {"width": 390, "height": 664}}


def answer(page, typed):
    page.get_by_label("Your answer, in %").fill(typed)
    page.keyboard.press("Enter")


def go(page, url):
    page.goto(url)
    ready(page)


def test_a_class_through_a_restart(visit, tmp_path):
    (tmp_path / "pages").mkdir()
    shutil.copy(NOTEBOOKS / "play.ipynb", tmp_path / "pages")
    options = f"--port={free_port()}", f"--data={tmp_path / 'data'}"
    with serve(*options, folder=tmp_path / "pages") as server:
        lesson = server.notebook(*CELLS, name="small.ipynb")
        home = server.notebook(
            "from cardlab.widgets.home import home_page\nhome_page()", name="index.ipynb"
        )
        teacher = visit(f"{server.url}/class")
        teacher.get_by_label("Class name").fill("Year 9 <b>")
        click(teacher, "Make a class")
        code = teacher.locator(".desk-key").inner_text()

        first, twin, third = students = [visit(f"{server.url}/class", **PHONE) for _ in range(3)]
        for page, name in zip(students, ["Student A", "Student A", "=1+1"], strict=True):
            page.get_by_label("Class code").fill(f" {code.lower()}")
            click(page, "Find my class")
            page.get_by_label("Your name").fill(name)
            click(page, "Join")
            expect(page.get_by_role("status")).to_contain_text(name)
        for page in (first, twin):
            go(page, lesson)
        click(first, "Often")
        answer(first, "0,125")
        trade(first, "4H 5C 7D")
        click(twin, "Seldom")
        answer(twin, "1")
        click(twin, "100%")

        expect(teacher.locator("#stuck tbody tr")).to_contain_text(["100%"])
        expect(teacher.get_by_role("row", name="Student A #1")).to_contain_text("✓ 3/3")
        with teacher.expect_popup() as opened:
            teacher.get_by_role("link", name="Project the predictions").click()
        chart = opened.value
        expect(chart.get_by_role("row")).to_have_text(["Seldom1", "Half the time0", "Often1"])
        secret = teacher.locator("details a").first.get_attribute("href")[-32:]
        assert "Student A" not in chart.content() and secret not in chart.content()
        assert third.goto(chart.url).status == 403
        server.kill()
        expect(teacher.get_by_role("alert")).to_contain_text("lost touch")

    with serve(*options, folder=tmp_path / "pages") as server:
        expect(teacher.get_by_role("alert")).to_be_hidden()
        go(twin, lesson)
        expect(twin.get_by_text("100% is too high.")).to_be_visible()
        expect(twin.get_by_text("Hint. Try $4 and $5.")).to_be_visible()
        expect(twin.get_by_text("The second secret.")).to_be_visible()
        answer(twin, "one in eight")
        expect(teacher.locator("#stuck")).to_contain_text("Nobody")
        go(twin, home)
        expect(twin.get_by_role("link", name="Go on with")).to_have_attribute("href", "small.ipynb")

        first.goto(f"{server.url}/me")
        key = first.locator(".desk-key").first.inner_text()
        assert faults(first) == []
        first.get_by_text("Hand this computer to the next person").click()
        click(first, "I have my key: hand it over")
        expect(first.get_by_text("You have answered nothing yet.")).to_be_visible()
        first.go_back()
        assert key not in first.content()
        first.get_by_label("Key from another device").fill(key.lower().replace("-", " "))
        click(first, "Carry on")
        expect(first.get_by_role("status")).to_contain_text("now has your work")
        go(first, lesson)
        expect(first.locator(".cl-task-challenge")).to_contain_text("Done.")
        expect(first.get_by_label("Your answer, in %")).to_have_value("0,125")

        teacher.get_by_label("Deal number").fill("6")
        click(teacher, "Set this deal")
        go(third, home)
        third.get_by_role("link", name=f"{cardlab.Merchant.title}, deal 6").click()
        match = cardlab.Match(cardlab.Merchant(), seed=6)
        match.play_out("random")
        for move in match.moves:
            trade(third, str(move))
            expect(third.locator(f'[data-zone="shop"] [data-card="{move[0]}"]')).to_have_count(0)
        cost = 100 * sum(each.cost for each in cardlab.coach.Review(match).advance().decisions())
        expect(teacher.locator("#marks tbody tr")).to_contain_text([f"{cost:.1f} ("])

        assert faults(teacher) == []
        with teacher.expect_download() as file:
            teacher.get_by_role("link", name="Download the gradebook").click()
        file.value.save_as(tmp_path / "book.xlsx")
        sheet = load_workbook(tmp_path / "book.xlsx").active
        assert [row[:5] for row in sheet.values][1:] == [
            ("=1+1", 3, 0, 0, 0),
            ("Student A", 1, 1, 3, 2),
            ("Student A", 2, 0, 2, 1),
        ]
        assert sheet["A2"].data_type == "s"
        teacher.set_viewport_size(PHONE["viewport"])
        assert teacher.evaluate("document.documentElement.scrollWidth") <= 390
        assert [p for p in teacher.problems if "script error" in p or "online" in p] == []


def test_a_lesson_gives_nothing_away_before_its_predictions(visit, site):
    page = visit(site.page("02-which-trade.ipynb"))
    assert page.locator(".js-plotly-plot").count() == 0
    assert not any(words in page.inner_text("main") for words in ("Summary", "suit of a ten"))
    click(page, "Show it now")
    expect(page.get_by_role("heading", name="Summary")).to_be_visible()
    assert page.locator(".site-prose details").count() == 0
