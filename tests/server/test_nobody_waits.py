"""No route and no message holds the event loop, and no clock is charged for the server's delay."""

import asyncio
import base64
import re
import shutil
import signal
import sqlite3
import sys
import threading
import time
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import Workbook

from cardlab import Deck
from cardlab.core.workbooks import sheets_of
from cardlab.course.lessons import NOTEBOOKS
from cardlab.server import class_pages, lanes
from cardlab.storage.file import FILE
from cardlab.tables.clock import Stopwatch
from tests.device import Device
from tests.person import Person
from tests.servers import eventually, running
from tests.tables.pages import FIELDS, TYPES
from tests.visitor import Visitor

MERCHANT, WEALTH = "?game=merchant&seed=7", "?game=wealth-trader&seed=3"
LESSON = "from cardlab.widgets.exercises import Prediction\nPrediction('Which?', ['a', 'b'])"


def workbook_with_a_stray_cell():
    book, file = Workbook(), BytesIO()
    for line in Deck.stand_in().to_csv().decode("utf-8-sig").splitlines():
        book.active.append(line.split(","))
    book.active.cell(9_000, 200, "x")
    book.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("watched")
    shutil.copy(NOTEBOOKS / "play.ipynb", folder)
    command = [sys.executable, "-m", "tests.server.watched_server", folder]
    with running(command, folder, cwd=Path(__file__).parents[2]) as server:
        yield server


def logged(server, word):
    return re.findall(rf"^{word} (.*)", server.log.read_text(), re.M)


def test_a_stray_cell_is_not_read_as_millions_of_cells():
    (rows,) = sheets_of(workbook_with_a_stray_cell()).values()
    assert sum(map(len, rows)) < 1000 and rows[8999][199] == "x"


@pytest.mark.slow
def test_no_route_or_message_touches_the_store_a_lesson_or_a_workbook_on_the_loop(server):
    private, door, student = (teacher := Person(server)).make_a_class("Student A")
    upload = base64.b64encode(workbook_with_a_stray_cell()).decode()
    filled = FIELDS | {
        "options": {"deck": "upload"},
        "upload": upload,
        "bot": "simple",
        "grade": "",
    }

    async def send_everything():
        lesson = await Visitor(server.notebook(LESSON, name="lesson.ipynb")).open()
        await lesson.fetch(f"{server.url}/api/kernels/{lesson.kernel}")
        (await lesson.socket("/socket/page")).close()
        await lesson.leave()
        alone, host = await Device(server).play("?game=strategic-trader"), Device(server)
        await host.host_a_room("?game=strategic-trader")
        assert await host.tell("set_up", **filled) == await alone.tell("deal", **filled) == ""
        await host.tell("start")
        for kind in TYPES:
            for device in (alone, host):
                assert "message that could not" not in await device.tell(kind, **FIELDS)
        await host.leave()

    asyncio.run(send_everything())
    pages = [
        *("/", "/nothing", "/room", "/table.js", "/voila/templates/cardlab/static/icon.svg"),
        *("/voila/static/voila.js", "/voila/labextensions/anywidget/package.json"),
        *("/me", "/me/work.json", f"/me/{student.key()}", "/class", door, f"{door}/screen"),
        *(f"{door}/screen/lesson/x", private, f"{private}/student/1", f"{private}/gradebook.xlsx"),
    ]
    terms = {"title": "B", "points": "1", "due": "2026-01-01T09:00", "target": "simple"}
    assert teacher.send(f"{private}/assign", "assign", kind="bot", game="merchant", **terms) == 200
    pages += [
        f"{private}/{x}" for x in ("marks", "codes", "assignment/1", "assignment/1/student/1")
    ]
    for path in (*pages, f"{door}/assignment/1/standings"):
        assert teacher.get(path) in (200, 404)
    assert student.get(f"{door}/assignment/1") == 200
    assert [student.get(x) for x in ("/code", "/browser/none.js", "/code/work")] == [200, 404, 405]
    assert teacher.send("/me/work.json", "bring") == 403  # its token goes in a header
    forms = [
        (path, name.removeprefix("do_"))
        for path in (door, "/class", f"{private}/student/1", private, "/me")
        for pattern, handler in class_pages.ROUTES
        if re.fullmatch(pattern, path)
        for name in sorted(dir(handler), key=lambda name: name in ("do_delete", "do_new_link"))
        if name.startswith("do_")
    ]
    for path, do in forms:
        fields = {"name": "A", "title": "B", "game": "merchant", "deal": "merchant 7", "key": "C"}
        assert teacher.send(path, do, **fields) in (200, 400, 404)
    assert len(forms) > 15 and set(logged(server, "ROUTE")) == set(logged(server, "USED"))
    assert logged(server, "ON THE LOOP") == []
    assert "Traceback" not in server.log.read_text()


@pytest.mark.slow
def test_a_table_goes_on_while_others_wait_for_a_slow_disk_and_a_slow_file(server):
    private, door, student = (teacher := Person(server)).make_a_class("Student A")
    upload = base64.b64encode(workbook_with_a_stray_cell()).decode()
    form = student.hidden_fields() | {"do": "join", "name": "Student B"}

    async def scenario():
        mover, designer, other = [
            await Device(server).play(link)
            for link in ("?game=deckbuilder&seed=7", "?game=strategic-trader", MERCHANT)
        ]
        (server.folder / "slow").touch()
        try:
            waiting = asyncio.gather(
                mover.tell("act", move="end"),
                designer.tell("deal", options={"deck": "upload"}, upload=upload),
                asyncio.to_thread(teacher.get, private),
                asyncio.to_thread(student.get, door, form),
            )
            await asyncio.to_thread(eventually, lambda: len(logged(server, "WAITING")) >= 4, 30)
            await asyncio.wait_for(other.tell("pick", card="4D"), 30)
            assert (await other.fetch(f"{server.url}/room")).code == 200
            assert (other.frame["picked"], mover.frame["at"]) == (["4D"], 0)
        finally:
            (server.folder / "slow").unlink()
        assert await waiting == ["", "", 200, 200]

    asyncio.run(scenario())


async def lock_the_store(server, seconds):
    with closing(sqlite3.connect(server.folder / "data" / FILE, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        await asyncio.sleep(seconds)


async def suspend(server, seconds):
    server.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(seconds)
    server.process.send_signal(signal.SIGCONT)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It suspends a process")
@pytest.mark.parametrize("hold_up", [lock_the_store, suspend])
def test_time_that_the_server_lost_is_not_charged_in_a_room(server, hold_up):
    async def scenario():
        host = Device(server)
        await host.host_a_room(WEALTH)
        began = time.monotonic()
        await host.tell("start")
        await host.until(lambda: host.frame)
        await hold_up(server, 4)
        await host.tell("pause", on=True)
        assert host.frame["spent"] < time.monotonic() - began - 1.5

    asyncio.run(scenario())


def test_a_lane_keeps_its_order_and_its_clock_leaves_out_its_own_delays(monkeypatch, wait):
    monkeypatch.setattr(lanes, "monotonic", lambda: wait.now)

    def run_for(seconds):
        for _ in range(round(seconds / lanes.BEAT)):
            wait(lanes.BEAT)
            uptime.beat()

    uptime = lanes.Uptime()
    lane, other, gate = (
        lanes.Lane(uptime, None, None),
        lanes.Lane(uptime, None, None),
        threading.Event(),
    )
    watch = lane.post(Stopwatch).result()
    lane.post(lambda: watch.run(True)).result()
    run_for(2)
    lane.post(lambda: gate.wait() and run_for(10))  # as when the store is locked
    spent = lane.post(lambda: watch.spent)
    assert other.post(lambda: 7).result() == 7 and not spent.done()
    gate.set()
    assert spent.result() == pytest.approx(2.05)
    wait(20)  # with no beat, as when the server is suspended
    assert lane.post(lambda: (watch.spent, watch.lost)).result() == pytest.approx((2.3, 29.7))
