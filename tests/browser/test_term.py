"""A whole term, from the class list to the course site's files, through a server that is killed."""

import csv
import io
import os
import re
import threading
import zipfile
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zoneinfo import ZoneInfo

import psutil
import pytest
from playwright.sync_api import expect

import cardlab
from cardlab.classroom import bots, classes
from cardlab.course import practice, work
from cardlab.storage.records import Question, Try
from cardlab.storage.store import FOLDER_VARIABLE, open_store
from tests.browser.conftest import faults, ready
from tests.browser.test_class import CELLS, PHONE, answer, go
from tests.browser.test_exercises import click, trade
from tests.person import Person
from tests.servers import eventually, free_port, is_alive, serve
from tests.tournaments.test_confinement import confines

NAMES = ["Twin, Sam", "Twin, Sam", "Bé, Zoë", *(f"Pupil{n}, A" for n in range(3, 30))]
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section,Essay (9)\n    Points Possible,,,,,10\n"
CANVAS += "".join(f'"{name}",{100 + n},{n:04},u{n},S1,7.25\n' for n, name in enumerate(NAMES))
MOODLE = "Identifier,Full name,ID number,Grade,Maximum Grade,Last modified (grade)\n"
MOODLE += "".join(f'Participant {500 + n},"{x}",{n:04},,80.00,-\n' for n, x in enumerate(NAMES))
LOW, HIGH = (f"def bot(view, rng): return view.moves()[{at}]" for at in (0, -1))
ACES = "def bot(view, rng): return min(view.moves(), key=lambda t: sum(c.rank == 1 for c in t))"
LONDON, GAMES = ZoneInfo("Europe/London"), 80


def look(page, name, closely=False):
    assert not (closely and faults(page))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("CARDLAB_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def upload(field, name, data):
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        follow(page, name)
    return list(csv.reader(io.StringIO(download.value.path().read_text("utf-8"))))


def typed(days):
    return f"{datetime.now(LONDON) + timedelta(days):%Y-%m-%dT%H:%M}"


def assign(teacher, title, points, kind, due):
    follow(teacher, "Set an assignment")
    for label, text in (("Title", title), ("Points", points), ("Due", due)):
        teacher.get_by_label(re.compile(f"^{label}")).fill(text)
    teacher.get_by_role("radio", name=kind).check()


@confines
def test_a_term(visit, tmp_path, monkeypatch):
    (tmp_path / "pages").mkdir()
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "data"))
    options = f"--port={free_port()}", f"--data={tmp_path / 'data'}"
    how = {"folder": tmp_path / "pages", "env": {"TMPDIR": str(tmp_path)}}
    with serve(*options, **how) as server:
        lesson = server.notebook(*CELLS, name="small.ipynb")
        teacher = visit(f"{server.url}/class", timezone_id=LONDON.key)
        teacher.get_by_label("Class name").fill("Cards 101")
        click(teacher, "Make a class")
        home, (taught,) = teacher.url, classes.every_class()
        for text in (MOODLE, CANVAS):
            upload(teacher.get_by_label("Class list"), "list.csv", text.encode())
            click(teacher, "Add students")
        expect(teacher.locator("#listed")).to_contain_text("0 of the 30")
        follow(teacher, "Print the join codes")
        look(teacher, "codes")
        slips = teacher.locator(".desk-slips > div").all_inner_texts()
        codes = {int(re.search(r"(\d{4}) ·", x)[1]): x.split()[-1] for x in slips}

        # Sam works in a browser, and the rest join with their codes, but for one who gives a name.
        sam = visit(f"{server.url}/class", timezone_id="America/New_York", **PHONE)
        sam.get_by_label("Class code").fill(codes[1].lower())
        click(sam, "Find my class")
        expect(sam.get_by_role("status")).to_contain_text("Twin, Sam")
        door, thief = f"/class/{taught.code}", Person(server)
        assert thief.send(door, "use_code", code=codes[1]) == 400 and "Pupil" not in thief.text
        for n in (0, *range(3, 8)):
            assert Person(server).send(door, "use_code", code=codes[n]) == 200
        assert Person(server).send(door, "join", name="Zoe") == 200
        teacher.goto(home)
        teacher.locator("#listed").get_by_role("link", name="Zoe", exact=True).click()
        teacher.get_by_label("On the list, this is").select_option(label="Bé, Zoë (0002)")
        click(teacher, "Match")
        users = {student.number - 1: student.user for student in classes.students(taught)}

        go(sam, lesson)
        click(sam, "Often")
        assign(teacher, "Reading", "6", "Some lessons", typed(1))
        teacher.get_by_role("checkbox").check()
        look(teacher, "assign", closely=True)
        click(teacher, "Set it")
        assign(teacher, "Drill", "4", "Practice", typed(-1))
        teacher.get_by_label("Questions to get right").fill("2")
        teacher.get_by_label("Late work earns").fill("50")
        click(teacher, "Set it")
        assign(teacher, "First bot", "10", "A bot", typed(-1))
        click(teacher, "Set it")
        assign(teacher, "Summer", "5", "A deal", "2099-07-01T17:00")
        click(teacher, "Set it")

        # Sam goes on from a second device. The others' work is put in as of the times given.
        sam.goto(f"{server.url}/me")
        laptop = visit(f"{server.url}/me", color_scheme="dark")
        laptop.get_by_label("Key from another device").fill(
            sam.locator(".desk-key").first.inner_text()
        )
        click(laptop, "Carry on")
        go(laptop, lesson)
        answer(laptop, "0,125")
        trade(laptop, "4H 5C 7D")
        sam.goto(server.url + door)
        expect(sam.get_by_role("row", name="Reading")).to_contain_text("6 of 6")
        expect(sam.get_by_role("row", name="Summer")).to_contain_text("1 Jul 2099, 12:00 GMT-4")

        def work_on(days, n, *solved, bot=None):
            then = datetime.now(UTC) + timedelta(days)
            with monkeypatch.context() as patch:
                patch.setattr(work, "datetime", type("Then", (), {"now": lambda zone: then}))
                patch.setattr(bots, "time", type("Then", (), {"time": then.timestamp}))
                for name in solved:
                    asked = Question(name, "exercise", f"Question {name}", [], "")
                    work.note(
                        users[n], practice.filed_under("counting"), asked, Try("1", "1", "", True)
                    )
                if bot:
                    bots.hand_in(open_store(), users[n], "merchant", bot)

        work_on(-2, 0, "a", "b", "c", bot=ACES)
        work_on(0, 0, bot=LOW)  # too late to take its place
        work_on(-2, 2, "a", bot=HIGH)
        work_on(0, 2, "b")
        work_on(0, 3, "a", "b", bot=ACES)
        work_on(-0.8, 4, "a", "b")
        work_on(-2, 5, bot="def bot(view, rng)")

        teacher.goto(f"{home}/assignment/2")
        follow(teacher, "Pupil4, A")
        teacher.get_by_label("More time").fill(typed(-0.5))
        click(teacher, "Give more time")
        teacher.goto(f"{home}/assignment/2")
        follow(teacher, "Pupil29, A")
        teacher.get_by_label("Mark", exact=True).fill("3,5")
        teacher.get_by_label("Note").fill("Done on paper")
        click(teacher, "Overrule")
        teacher.goto(f"{home}/assignment/1")
        teacher.get_by_label(re.compile("^Due")).fill(f"{datetime.now(LONDON):%Y-%m-%dT%H:%M}")
        click(teacher, "Change it")
        teacher.goto(f"{home}/assignment/1/student/2")
        expect(teacher.locator("#mark")).to_contain_text("12.5%")
        teacher.get_by_label("Mark", exact=True).fill("9")
        teacher.get_by_label("Note").fill("Too many")
        click(teacher, "Overrule")
        expect(teacher.get_by_role("alert")).to_contain_text("from 0 to 6")
        teacher.get_by_label("More time").fill(typed(3))
        click(teacher, "Give more time")
        look(teacher, "mark", closely=True)

        with zipfile.ZipFile(sent := io.BytesIO(), "w") as archive:
            archive.writestr("twinsam_101_7001_bot.py", LOW)
            archive.writestr(
                "pupil9a_109_7002_mine.py", "def bot(v, r): return v.game.bots['simple'](v, r)"
            )
            archive.writestr("pupil10a_LATE_110_7003_bot.py", ACES)
        teacher.goto(f"{home}/assignment/3")
        upload(teacher.get_by_label("A course site’s zip"), "submissions.zip", sent.getvalue())
        teacher.get_by_label("Games for each bot").fill("10000")
        click(teacher, "Run the tournament")
        click(teacher, "Stop")
        expect(teacher.locator("#run")).to_contain_text("You stopped it")
        teacher.get_by_label("Games for each bot").fill(str(GAMES))
        click(teacher, "Run the tournament")
        eventually(lambda: len(list(tmp_path.glob("cardlab-bots-*/*/*.py"))) >= 6)
        processes = psutil.Process(server.process.pid).children(recursive=True)
        server.kill()
        eventually(lambda: not any(map(is_alive, processes)))

    with serve(*options, **how) as server:
        teacher.reload()
        expect(teacher.locator("#run")).to_contain_text("on seed", timeout=300_000)
        assert not list(tmp_path.glob("cardlab-bots-*/*"))
        seed = int(re.search(r"seed (\d+)", teacher.locator("#run").inner_text())[1])
        expect(teacher.get_by_role("row", name="Pupil9, A")).to_contain_text("called our simple")
        look(teacher, "assignment", closely=True)
        screen = visit(f"{server.url}/class", storage_state=teacher.context.storage_state())
        screen.goto(f"{server.url}{door}/assignment/3/standings")
        assert screen.get_by_role("row").count() == 9 and "Twin" not in screen.content()
        follow(screen, "Show the names")
        expect(screen.get_by_role("row", name="Twin, Sam #2")).to_be_visible()
        look(screen, "standings")
        sam.reload()
        look(sam, "student")
        follow(sam, "First bot")
        look(sam, "own-mark")
        with sam.expect_popup() as opened:
            follow(sam, "Open the bot’s page")
        expect(opened.value.get_by_role("heading", name="A game that it lost")).to_be_visible()
        assert sam.goto(f"{server.url}{door}/assignment/3?page=0").status == 404
        assert sam.goto(f"{home}/assignment/3/student/1").status == 404
        teacher.goto(f"{home}/marks")
        look(teacher, "marks")
        teacher.goto(home)
        look(teacher, "teacher")
        canvas, moodle = (downloaded(teacher, f"Marks for {x}") for x in ("Canvas", "Moodle"))
        assert "Traceback" not in server.log.read_text() and not teacher.problems[1:]

    def payoff(bot):
        exec(bot if "def" in bot else f"bot = {bot!r}", names := {})
        return cardlab.simulate(cardlab.Merchant(), names["bot"], GAMES, seed).payoff.mean()

    least, most = payoff("random"), payoff("simple")
    wanted = [[0, 0, 0] for _ in NAMES]
    for n, bot in ((0, ACES), (1, LOW), (2, HIGH), (9, "simple")):
        wanted[n][2] = round(10 * min(1, max(0, (payoff(bot) - least) / (most - least))), 2)
    for n, points in {0: 4, 2: 3, 3: 2, 4: 4, 29: 3.5}.items():
        wanted[n][1] = points
    wanted[1][0] = None  # Sam has more time, so it is not yet due
    assert canvas[0][4:] == ["Section", "Drill", "First bot", "Reading", "Summer"]
    assert canvas[1][5:] == ["4.00", "10.00", "6.00", "5.00"]
    assert [row[:5] for row in canvas[2:]] == [x[:5] for x in csv.reader(CANVAS.splitlines()[2:])]
    assert [[float(row[at]) if row[at] else None for at in (7, 5, 6, 8)] for row in canvas[2:]] == [
        [*row, None] for row in wanted
    ]
    assert [row[0] for row in moodle[1:]] == [f"Participant {500 + n}" for n in range(30)]
    totals = [80 * sum(filter(None, row)) / (14 if None in row else 20) for row in wanted]
    assert [float(row[2]) for row in moodle[1:]] == pytest.approx(totals, abs=0.006)


@contextmanager
def course_site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_a_lesson_works_inside_a_site_that_is_named_and_in_no_other(visit, tmp_path):
    with (
        course_site(tmp_path) as named,
        course_site(tmp_path) as other,
        serve(f"--embed-in={named}/courses/7", folder=tmp_path) as server,
    ):
        frame = f'<iframe src="{server.notebook(*CELLS)}" width="900" height="800"></iframe>'
        (tmp_path / "index.html").write_text(frame)
        page = visit(f"{server.url}/class")
        page.get_by_label("Class name").fill("Framed")
        click(page, "Make a class")
        assert named not in page.reload().headers["content-security-policy"]
        assert {cookie["sameSite"] for cookie in page.context.cookies()} == {"None"}
        page.goto(named)
        ready(inside := page.frames[1])
        click(inside, "Often")
        expect(inside.get_by_role("link", name="open it in a tab")).to_be_visible()
        eventually(lambda: server.store.count(work.FirstWork))
        page.goto(other)
        assert page.frames[1].url.startswith("chrome-error")
