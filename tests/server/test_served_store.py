"""Ordinary acts around a running server's store: stopping, copying, restoring and deleting."""

import asyncio
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from io import BytesIO

import psutil
import pytest
from openpyxl import load_workbook

from cardlab.storage.file import FILE
from tests.device import Device
from tests.person import Person
from tests.servers import eventually, is_alive, serve
from tests.storage.test_store import die_in_a_write
from tests.visitor import Visitor

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Signals")]
TABLE = "import cardlab\ncardlab.table(cardlab.Merchant(), 7)"


def cardlab(*words):
    command = [sys.executable, "-m", "cardlab", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def stored(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return str(db.execute("SELECT * FROM documents").fetchall())


def kill_and_wait_for_its_children(server):
    children = psutil.Process(server.process.pid).children(recursive=True)
    server.kill()
    eventually(lambda: not any(map(is_alive, children)))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_after_any_stop_a_copy_of_the_file_that_it_named_is_the_whole_store(tmp_path, stop):
    with serve(f"--data={tmp_path / 'data'}", folder=tmp_path) as server:
        Person(server).make_a_class("Student A")
        asyncio.run(open_a_lesson(server))
        server.process.send_signal(stop)
        server.process.wait()
    assert "Student A" in stored(shutil.copy(tmp_path / "data" / FILE, tmp_path / "copy"))


async def open_a_lesson(server):
    page = await Visitor(server.notebook(TABLE)).open()
    await page.tell(type="resume", place="here")
    return page


def test_a_kill_in_the_middle_of_a_write_is_undone_before_the_last_process_ends(tmp_path):
    with serve(f"--data={tmp_path}") as server:
        Person(server).make_a_class("Student A")
        die_in_a_write(tmp_path / FILE, "DELETE")
        kill_and_wait_for_its_children(server)
    assert "Student A" in stored(shutil.copy(tmp_path / FILE, tmp_path / "copy"))


def test_a_backup_of_a_running_server_is_put_back_whole_and_unmixed(tmp_path):
    data = f"--data={tmp_path / 'data'}"
    with serve(data) as server:
        private, door, student = Person(server).make_a_class("Student A")
        assert cardlab("backup", tmp_path / "backup", data).returncode == 0
        key = student.key()  # first looked at after the backup
        Person(server).send(door, "join", name="Student B")
        kill_and_wait_for_its_children(server)
    shutil.copy(tmp_path / "backup", tmp_path / "data" / FILE)
    with serve(data) as server:
        (teacher := Person(server)).get(private)
        assert "Student A" in teacher.text and "Student B" not in teacher.text
        assert Person(server).send("/me", "key", key=key) == 200


def test_a_deleted_name_leaves_a_private_store_that_one_server_has(tmp_path):
    async def host_a_room(server, student):
        host = Device(server)
        host.cookies = {each.name: f"{each.name}={each.value}" for each in student.jar}
        code = await host.host_a_room("?game=strategic-trader", "Student A")
        guest = await Device(server).enter(code, "Guest")
        await host.tell("start")
        await guest.until(lambda: guest.frame)
        await asyncio.to_thread(student.send, "/me", "delete")
        return guest

    async def plays_on(server, student):
        guest = await host_a_room(server, student)
        await guest.until(lambda: guest.frame["names"] == ["Someone 1", "Guest"])

    tmp_path.chmod(0o755)
    with serve(f"--data={tmp_path}") as server:
        assert "a new, empty one" in server.log.read_text()
        *_, student = Person(server).make_a_class("Student A")
        asyncio.run(asyncio.wait_for(plays_on(server, student), 60))
        second = cardlab("serve", "--no-browser", "--port=0", f"--data={tmp_path}")
        assert (second.returncode, "Another cardlab server" in second.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir() if b"Student A" in path.read_bytes()] == []
    assert (tmp_path / FILE).stat().st_mode & 0o077 == 0


def test_an_emptied_store_stops_the_server_with_a_message(tmp_path):
    (tmp_path / FILE).touch()
    done = cardlab("serve", "--no-browser", "--port=0", f"--data={tmp_path}")
    assert (done.returncode, "is empty" in done.stderr) == (1, True)


def test_nothing_is_accepted_once_the_folder_is_removed(tmp_path):
    with serve(f"--data={tmp_path / 'data'}", folder=tmp_path) as server:
        _, door, student = Person(server).make_a_class("Student A")
        form = student.hidden_fields() | {"do": "join", "name": "Student B"}
        shutil.rmtree(tmp_path / "data")
        assert student.get(door, form) == 500 and "removed or replaced" in student.text
        assert "Could not open" in asyncio.run(open_a_lesson(server)).state["error"]
    assert not (tmp_path / "data" / FILE).exists()


def test_a_visit_that_does_nothing_stores_nothing(tmp_path):
    async def look_around(server):
        await open_a_lesson(server)
        await (await Device(server).play("?game=deckbuilder")).leave()

    with serve(f"--data={tmp_path / 'data'}", folder=tmp_path) as server:
        shutil.copy("notebooks/play.ipynb", tmp_path)
        Person(server).send("/me", "hand_over")
        asyncio.run(look_around(server))
    assert stored(tmp_path / "data" / FILE) == "[]"


def test_with_a_full_disk_a_teacher_reads_the_class_and_a_student_can_leave(tmp_path):
    async def finish_the_deal(server, student):
        device = Device(server)
        device.cookies = {each.name: f"{each.name}={each.value}" for each in student.jar}
        await device.play("?game=merchant&seed=7")
        await device.finish("random")

    with serve(f"--data={tmp_path}") as server:
        private, door, student = (teacher := Person(server)).make_a_class("Student A")
        teacher.send(private, "set_deal", game="merchant", seed="7")
        asyncio.run(finish_the_deal(server, student))
        psutil.Process(server.process.pid).rlimit(
            psutil.RLIMIT_FSIZE, (0, 0)
        )  # temporary files too
        assert Person(server).send(door, "join", name="Student B") == 400
        elsewhere = Person(server)
        for path in (private, f"{private}/student/1", f"{private}/gradebook.csv"):
            assert elsewhere.get(path) == 200 and "Student A" in elsewhere.text
        elsewhere.get(f"{private}/gradebook.xlsx")
        row = dict(zip(*load_workbook(BytesIO(elsewhere.data)).active.values, strict=True))
        assert (row["Name"], row["Merchant Solitaire, deal 7: score"]) == ("Student A", 7)
        assert student.send("/me", "hand_over") == 200 and "Student A" not in student.text
