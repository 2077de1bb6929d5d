"""Rooms on a real server of our own, on loopback."""

import asyncio
import subprocess
import sys
import threading
from functools import partial
from queue import Queue

import psutil
import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError, websocket_connect

from cardlab.server.jupyter.application import MAX_MESSAGE_BYTES
from cardlab.server.workers import Workers
from cardlab.storage.file import FILE
from tests.device import Device
from tests.servers import eventually, is_alive, running, serve

pytestmark = pytest.mark.slow
LINK, DEAL = "?game=strategic-trader", "?game=deckbuilder&seed=7"


@pytest.fixture(scope="module")
def server():
    with serve() as server:
        yield server


async def started(server):
    host = Device(server)
    code = await host.host_a_room(LINK)
    guest = await Device(server).enter(code, "Guest")
    await host.tell("start")
    for device in (host, guest):
        await device.until(lambda device=device: device.frame)
    return code, host, guest


def test_rooms_want_the_token_and_this_sites_own_pages():
    async def scenario(server):
        host = Device(server)
        await host.fetch(f"{server.url}/?token=open-sesame")
        code = await host.host_a_room(LINK)
        stranger = Device(server)
        for page in ("/room", f"/room/{code}", "/voila/render/play.ipynb", "/table.js"):
            assert (await stranger.fetch(server.url + page)).code == 401
        for query, wrong in (("", False), ("?token=a-guess", True)):
            told = (await stranger.fetch(f"{server.url}/room/{code}{query}")).body.decode()
            assert ("Ask your host" in told, "not the token" in told) == (True, wrong)
        stranger.cookies["cardlab-visitor"] = host.cookies["cardlab-visitor"]
        for path in ("/socket/play", f"/socket/room/{code}"):
            address = f"ws://{host.host}{path}"
            elsewhere = host._request(address, headers={"Origin": "http://other.test"})
            for request in (stranger._request(address), elsewhere):
                with pytest.raises(HTTPClientError, match="403"):
                    await websocket_connect(request)
        assert "open-sesame" not in str(host.parts)
        assert server.kernels() == []

    with serve("--token=open-sesame") as server:
        asyncio.run(scenario(server))


def test_a_socket_is_refused_under_another_sites_name(server):
    async def scenario():
        device = await Device(server).play(LINK)
        with pytest.raises(HTTPClientError, match="403"):
            await device.connect("/room", "/socket/play", Host="other.test")

    asyncio.run(scenario())


def test_bad_messages_cost_only_their_sender(server):
    async def scenario():
        code, host, guest = await started(server)
        for text in (
            "{",
            "[]",
            "7",
            "{}",
            '{"type": []}',
            '{"type": "act", "upload": 7}',
            "[" * 9999,
        ):
            guest.channel.write_message(text)
        guest.channel.write_message(b"\xff", binary=True)
        await guest.tell("attend", on=False)
        assert "could not be read" in guest.parts["error"]
        with pytest.raises(ConnectionError):
            await guest.tell("join", name="x" * MAX_MESSAGE_BYTES)
        await guest.enter(code)
        with pytest.raises((ConnectionError, WebSocketClosedError)):
            for _ in range(5000):
                guest.channel.write_message('{"type": "nothing"}')
            await guest.tell("nothing")
        assert await host.tell("act", move="end") == ""
        await guest.enter(code)
        await guest.until(lambda: guest.frame)
        assert guest.frame["deciding"]
        missing = await guest.fetch(f"{server.url}/room/%3Cb%3E")
        assert (missing.code, b"<b>" in missing.body.split(b"<main")[1]) == (404, False)

    asyncio.run(scenario())
    assert "Traceback" not in server.log.read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="It limits a file's size")
def test_a_disk_that_fills_refuses_the_move_and_keeps_the_rest(tmp_path):
    script = """
import resource, sys
from cardlab.server.main import Hosting, serve
resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
serve(Hosting(port=0, spare=0, data=sys.argv[1]))
"""

    async def fill(server):
        device, error = await Device(server).play(DEAL), ""
        for _ in range(500):
            if error := await device.tell("act", move="end") or await device.tell("again"):
                break
        assert "disk is full" in error
        return device

    async def reopen(server, old):
        device = Device(server)
        device.cookies = old.cookies
        await device.play(DEAL)
        await device.tell("list", pages=1)
        assert (device.frame["at"], device.frame["deal"]) == (old.frame["at"], old.frame["deal"])
        assert len(device.parts["shelf"]["games"]) > 3

    with running([sys.executable, "-c", script, tmp_path]) as server:
        device = asyncio.run(fill(server))
    with serve(f"--data={tmp_path}") as server:
        asyncio.run(reopen(server, device))


def test_a_damaged_store_stops_the_server_with_a_message_and_is_left_alone(tmp_path):
    (tmp_path / FILE).write_bytes(b"not a database" * 100)
    command = [sys.executable, "-m", "cardlab", "serve", "--no-browser", "--port=0"]
    done = subprocess.run([*command, f"--data={tmp_path}"], capture_output=True, text=True)
    assert (done.returncode, "is damaged" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr
    assert (tmp_path / FILE).read_bytes() == b"not a database" * 100


def test_workers_go_with_a_killed_server():
    async def scenario(server):
        await started(server)

    with serve() as server:
        asyncio.run(scenario(server))
        (worker,) = psutil.Process(server.process.pid).children()
        server.kill()
        eventually(lambda: not is_alive(worker))


def test_a_bot_that_never_stops_thinking_holds_up_no_other_and_a_dead_worker_is_replaced():
    def for_ever():
        while threading.main_thread().is_alive():
            pass
        yield

    workers, heard = Workers(), Queue()
    run = partial(workers.start, take=heard.put, fail=heard.put, urgent=True)
    try:
        run(for_ever)
        run(lambda: iter([print("a bot may print") or 7]))
        assert heard.get(timeout=120) == 7
        workers._urgent[0].process.kill()
        assert "worker stopped" in heard.get(timeout=120)
        run(lambda: iter([8]))
        eventually(lambda: heard.get(timeout=120) == 8)
    finally:
        workers.close()
