"""Python in the browser: a lesson's exercise, the page for writing a bot, and an exported site."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import cardlab
from cardlab.browser import runtime
from tests.browser.conftest import faults, ready
from tests.browser.playing import button, make_move, wait_for_move
from tests.browser.test_class import PHONE
from tests.in_browser.test_files import GAME
from tests.servers import free_port, serve

CHEAPEST = """def my_bot(view, rng):  # <b>mine</b>
    return min(view.moves(), key=lambda trade: sum(prices[card.rank - 1] for card in trade))"""
ENDLESS = "def bot(view, rng):\n    while True:\n        print('again')"
FIRST = "def bot(view, rng):\n    return view.moves()[0]"
# What code in an editor can reach. The address is that of the test's own server.
REACHING = """import js
print("origin", js.origin)
for attempt in ("const x = new XMLHttpRequest(); x.open('GET', '{}', false); x.send()", "indexedDB.open('x')"):
    try:
        js.eval(attempt)
        print("reached")
    except Exception:
        print("refused")"""  # noqa: E501


@pytest.fixture(scope="module", autouse=True)
def fetched():
    runtime.fetch()


def run(page, code, outcome):
    page.get_by_label("Your code").fill(code)
    button(page, "Run").click()
    expect(status := page.locator(".cl-bench [role=status]")).to_contain_text(outcome)
    return status


def test_a_student_on_a_phone_writes_code_and_finds_it_after_a_restart(visit, tmp_path):
    options = f"--port={free_port()}", f"--data={tmp_path}"
    with serve(*options) as server:
        teacher = visit(f"{server.url}/class")
        teacher.get_by_label("Class name").fill("Bots")
        button(teacher, "Make a class").click()
        code = teacher.locator(".desk-key").inner_text()
        page = visit(f"{server.url}/class", **PHONE)
        page.get_by_label("Class code").fill(code)
        button(page, "Find my class").click()
        page.get_by_label("Your name").fill("Student A")
        button(page, "Join").click()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(lesson := server.page("04-beat-our-bot.ipynb"))
        starter = page.get_by_label("Your code").inner_text()
        assert not any("pyodide" in url for url in asked)  # until the editor is used
        run(page, starter, "does not count as a try")
        run(page, CHEAPEST, "Right. Your bot wins")
        expect(page.frame_locator(".cl-table-place iframe").locator(".cl-felt")).to_be_visible()

        page.get_by_role("link", name="Code", exact=True).click()
        run(page, REACHING.format(f"{server.url}/me"), "has no bot")
        expect(page.locator(".cl-printed")).to_have_text("origin null\nrefused\nrefused")
        run(page, "def bot(view, rng):\n    return view.movs()", "Line 2: AttributeError")
        expect(page.locator(".cl-faulty")).to_have_text("return view.movs()")
        run(page, ENDLESS, "Playing")
        expect(page.locator(".cl-printed")).to_contain_text("is not shown")
        button(page, "Stop").click()
        expect(page.locator(".cl-bench [role=status]")).to_have_text("Stopped.")
        page.get_by_label("expert").uncheck()
        page.locator("[name=games]").select_option("200")
        won = cardlab.simulate(cardlab.Merchant(), lambda view, rng: view.moves()[0], games=200).won
        run(page, FIRST, f"Games won: {won.mean():.1%}")
        button(page, "Hand in").click()
        expect(page.locator("#handed")).to_contain_text("Bots")
        with page.expect_download() as download:
            button(page, "Download").click()
        assert download.value.path().read_text() == FIRST
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert faults(page) == [] and [x for x in page.problems if "/me" not in x] == []

        teacher.get_by_role("link", name="Student A").first.click()
        expect(teacher.locator("pre")).to_have_text([CHEAPEST])
        expect(teacher.get_by_text("Checked in the student’s browser").first).to_be_visible()
        server.kill()
        page.get_by_label("Your code").fill(f"{FIRST}  # with no server")
        expect(page.locator(".cl-saved")).to_contain_text("Not saved yet")
        page.goto("about:blank")

    with serve(*options) as server:
        page.goto(f"{server.url}/code")
        expect(page.get_by_label("Your code")).to_contain_text("# with no server")
        expect(page.locator(".cl-saved")).to_have_text("Saved")
        page.goto("about:blank")
        other = visit("about:blank", storage_state={"cookies": page.context.cookies()})
        other.goto(f"{server.url}/code")
        expect(other.get_by_label("Your code")).to_contain_text("# with no server")
        expect(other.locator(".cl-versions")).to_contain_text(f"Games won: {won.mean():.1%}")
        other.goto(lesson)
        ready(other)
        expect(other.get_by_label("Your code")).to_contain_text("<b>mine</b>")
        expect(other.locator(".cl-bench [role=status]")).to_contain_text("Right.")


def test_without_the_runtime_the_page_says_what_to_run(visit, tmp_path):
    nowhere = {"CARDLAB_RUNTIME": str(tmp_path), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
    with serve(env=nowhere) as server:
        page = visit(f"{server.url}/code")
        expect(page.locator(".cl-bench [role=status]")).to_contain_text("cardlab runtime")
        page.goto(server.page("play.ipynb?game=merchant&seed=7"))
        wait_for_move(page, 0)


@contextmanager
def plain_files(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_an_exported_site_plays_under_any_path_and_then_offline(visit, tmp_path):
    (tmp_path / "cards.csv").write_text("name,count,rank\nCafé,5,1\n", encoding="cp1252")
    with_cards = GAME.replace("    players = 1", "    players, deck = 1, Path('cards.csv')")
    (own := tmp_path / "own.py").write_text(with_cards.format("from pathlib import Path"))
    command = [sys.executable, "-m", "cardlab", "export", tmp_path / "www/a b", "--game", own]
    assert b"HighCard is at index.html?game=" in subprocess.check_output(command)
    match = cardlab.Match(cardlab.Merchant(), 7)
    with plain_files(tmp_path / "www") as address:
        page = visit(f"{address}/a b/index.html?game=merchant&seed=7", **PHONE)
        make_move(page, match.state, match.branch().play_bot().steps[-1].move)
        match.play_bot()
        expect(page.get_by_text("Lessons and rooms of friends need")).to_be_visible()
        page.evaluate("navigator.serviceWorker.ready")

    page.reload()  # with the host gone
    wait_for_move(page, 1)
    while not (state := match.state).outcome:
        make_move(page, state, match.play_bot().steps[-1].move)
    expect(page.locator("[data-ending]")).to_be_visible()
    page.get_by_label("Game", exact=True).select_option(label="HighCard")
    expect(page.locator('[data-zone="row"] [data-card]')).to_have_count(3)
    expect(page.locator('[data-zone="row"]')).to_contain_text("Café")
    assert page.problems == []
    page.get_by_role("link", name="Code", exact=True).click()
    expect(page.get_by_label("Your code")).to_contain_text("def bot")
