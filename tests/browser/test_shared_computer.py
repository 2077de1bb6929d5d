"""Three students take turns at one computer, through a killed server and a restored backup."""

import shutil

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

import cardlab
from cardlab.course.lessons import NOTEBOOKS
from cardlab.storage.file import FILE
from tests.browser.conftest import faults, ready
from tests.browser.test_class import PHONE, answer, go
from tests.browser.test_exercises import LESSON, click, trade
from tests.server.test_served_store import cardlab as command
from tests.servers import eventually, free_port, serve

CELLS = [*LESSON[:2], *LESSON[9:11]]  # a choice, and a chance
DEAL = "play.ipynb?game=merchant&seed=7"


def confirm(page, url, fold, button):
    page.bring_to_front()
    page.goto(url)
    page.get_by_text(fold, exact=True).click()
    with page.expect_navigation():
        click(page, button)


def join(page, door, name):
    page.goto(door)
    page.get_by_label("Your name").fill(name)
    click(page, "Join")
    expect(page.get_by_role("status")).to_contain_text(name)


def key_on(page, server):
    page.goto(f"{server.url}/me")
    return page.locator(".desk-key").first.inner_text()


def type_key(page, server, key):
    page.goto(f"{server.url}/me")
    page.get_by_label("Key from another device").fill(key)
    click(page, "Carry on")
    expect(page.get_by_role("status")).to_contain_text("now has your work")


def hand_over(page, server):
    fold = "Hand this computer to the next person"
    confirm(page, f"{server.url}/me", fold, "I have my key: hand it over")


def another_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    if "/voila/" in url:
        ready(tab)
    return tab


def has_stopped(page, *secrets):
    expect(page.get_by_role("alert").filter(has_text="This page has stopped")).to_be_visible()
    assert [secret for secret in secrets if secret in page.content()] == []


def play_the_deal(page, server, bot):
    page.bring_to_front()  # a tab behind another draws once a second
    go(page, server.page(DEAL))
    match = cardlab.Match(cardlab.Merchant(), seed=7)
    match.play_out(bot)
    for at, move in enumerate(match.moves, 1):
        trade(page, str(move))
        expect(page.locator(".cl-felt")).to_have_attribute("data-at", str(at))


def test_three_students_at_one_computer(visit, tmp_path):
    (tmp_path / "pages").mkdir()
    shutil.copy(NOTEBOOKS / "play.ipynb", tmp_path / "pages")
    data = f"--data={tmp_path / 'data'}"
    options, pages = (f"--port={free_port()}", data), tmp_path / "pages"
    with serve(*options, folder=pages) as server:
        lesson, me = server.notebook(*CELLS, name="small.ipynb"), f"{server.url}/me"
        teacher = visit(f"{server.url}/class")
        teacher.get_by_label("Class name").fill("Year 9")
        click(teacher, "Make a class")
        door = f"{server.url}/class/{teacher.locator('.desk-key').inner_text()}"
        teacher.get_by_label("Deal number").fill("7")
        click(teacher, "Set this deal")

        # A answers one question here and one on a phone, and leaves three tabs open.
        computer = visit(door)
        join(computer, door, "Student A")
        tab = another_tab(computer, lesson)
        answer(tab, "12.6")
        expect(tab.get_by_text("Right: 12.6%")).to_be_visible()
        key_a = key_on(computer, server)
        phone = visit(f"{me}/{key_a}", **PHONE)
        assert key_a not in phone.url
        click(phone, "Carry on here")
        go(phone, lesson)
        tabs = [tab, another_tab(computer, me), another_tab(computer, server.page(DEAL))]
        hand_over(computer, server)
        for each in tabs:
            has_stopped(each, key_a, "12.6", "Student A", "data-card")
        assert faults(tab) == []
        click(phone, "Hearts")
        expect(phone.get_by_text("Right.", exact=True)).to_be_visible()

        # B asks for an answer and loses the deal, and then tries to wipe out both.
        join(computer, door, "Student B")
        click(tab, "Reload")
        ready(tab)
        expect(tab.get_by_label("Your answer, in %")).to_have_value("")
        chance = tab.locator(".cl-task", has_text="What chance?")
        for button in ("Hint", "Show the answer"):
            click(chance, button)
        expect(chance).to_contain_text("Answer: 12.5%")
        confirm(computer, me, "Start afresh", "Clear this lesson")
        has_stopped(tab, "Answer: 12.5%")
        go(tab, lesson)
        answer(tab, "12.5")
        expect(tab.get_by_text("Right.", exact=True)).to_be_visible()
        play_the_deal(computer, server, "random")
        for button in ("My games", "Delete", "Delete for good"):
            click(computer, button)
        expect(computer.get_by_text("Every game that you begin")).to_be_visible()
        play_the_deal(computer, server, "expert")
        hand_over(computer, server)

        # C gets one wrong. After the backup C gets it right, which the backup cannot know.
        join(computer, door, "Student C")
        go(computer, lesson)
        click(computer, "Clubs")
        expect(computer.get_by_text("Not that one.")).to_be_visible()
        assert command("backup", tmp_path / "backup", data).returncode == 0
        click(computer, "Hearts")
        expect(computer.get_by_text("Right.", exact=True)).to_be_visible()
        server.kill()

    with serve(*options, folder=pages) as server:
        expect(teacher.locator("#grid tbody tr")).to_contain_text(["2/2", "1/2", "1/2"])
        server.kill()

    shutil.copy(tmp_path / "backup", tmp_path / "data" / FILE)
    with serve(*options, folder=pages) as server:
        expect(teacher.locator("#stuck")).to_contain_text("Student C")
        go(computer, lesson)
        click(computer, "Hearts")
        expect(computer.get_by_text("Right.", exact=True)).to_be_visible()
        hand_over(computer, server)
        teacher_page = teacher.url
        with teacher.expect_download() as file:
            teacher.get_by_role("link", name="Download the gradebook").click()
        file.value.save_as(tmp_path / "book.xlsx")
        headings, *rows = load_workbook(tmp_path / "book.xlsx").active.values
        wanted = ["Name", "Questions done", "Exercises right", "Right at once"]
        wanted += [f"Merchant Solitaire, deal 7: {part}" for part in ("won", "score")]
        assert [[row[headings.index(name)] for name in wanted] for row in rows] == [
            ["Student A", 2, 2, 2, None, None],
            ["Student B", 1, 0, 0, False, 7],
            ["Student C", 1, 1, 0, None, None],
        ]

        # A deletes it all at the computer, and the phone is then nobody's, whoever comes next.
        type_key(computer, server, key_a)
        phone.goto(me)
        confirm(computer, me, "Delete my work", "Delete it all, for good")
        has_stopped(phone, key_a, "Student A")
        join(computer, door, "Student D")
        assert key_on(phone, server) != key_on(computer, server)
        assert "Student" not in phone.content()
        teacher.goto(teacher_page)
        expect(teacher.locator("#grid tbody th")).to_have_text([f"Student {x}" for x in "BCD"])
        assert [
            x for page in (teacher, computer, phone) for x in page.problems if "script" in x
        ] == []


@pytest.mark.parametrize("address", ["/me", "/voila/render/" + DEAL])
def test_a_page_that_was_out_of_touch_or_is_gone_back_to_shows_nothing_of_the_last_student(
    visit, site, address
):
    page = visit(f"{site.url}/me")
    key = key_on(page, site)
    cut = []
    away = page.context.new_page()
    away.route_web_socket(
        "**/socket/page*", lambda socket: socket.connect_to_server() if cut else socket.close()
    )
    away.goto(site.url + address)
    hand_over(page, site)
    cut.append("mended")
    has_stopped(away, key)
    page.go_back()
    assert key not in page.content()


def test_an_answer_that_is_sent_as_the_page_is_left_is_kept(visit, scratch_site):
    slow = "Estimation._judge = lambda *a, f=Estimation._judge: (time.sleep(0.5), f(*a))"
    page = visit(url := scratch_site.notebook(*CELLS, "import time", slow))
    answer(page, "12.6")
    page.goto(f"{scratch_site.url}/me")
    eventually(lambda: page.reload() and page.get_by_text("1 of 2 done").count(), 30)
    assert url.rpartition("/")[2] in page.content()


def test_a_lesson_whose_kernel_has_been_ended_says_so(visit, scratch_site):
    page = visit(scratch_site.notebook(*CELLS))
    page.evaluate(
        """() => {
            const { kernelId } = JSON.parse(document.getElementById("jupyter-config-data").text);
            const body = new URLSearchParams({ _xsrf: document.cookie.match(/_xsrf=([^;]*)/)[1] });
            return fetch(`/voila/api/shutdown/${kernelId}`, { method: "POST", body }).then(Boolean);
        }"""
    )
    eventually(lambda: page.get_by_role("alert").filter(has_text="lost touch").is_visible(), 30)
