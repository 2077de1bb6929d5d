"""What a visitor to `cardlab serve` cannot do. Every server here is our own, on loopback."""

import asyncio
import signal
import subprocess
import sys

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClosedError

from cardlab.server.jupyter.application import MAX_MESSAGE_BYTES
from cardlab.server.jupyter.kernels import WARM_UP
from tests.servers import eventually, running, serve
from tests.visitor import Visitor

pytestmark = pytest.mark.slow

COUNT_WIDGETS = """
import os, sys, ipywidgets
from ipywidgets.widgets.widget import _instances
label = ipywidgets.Label(f"{os.getpid()} {sys.executable} {os.environ['QUERY_STRING']}")
label.on_msg(lambda *_: setattr(label, "value", f"{len(_instances)} {os.environ.get('RAN')}"))
label
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    above = tmp_path_factory.mktemp("host")
    folder = above / "pages"
    folder.mkdir()
    for place in (above, folder):
        for name in ("secret.txt", "secret.png", "secret.ipynb.txt"):
            (place / name).write_text("the marks for the exam")
    with serve(folder=folder) as server:
        server.probe = server.notebook(COUNT_WIDGETS)
        yield server


def visiting(server, scenario):
    async def visit():
        visitor = await Visitor(server.probe).open()
        try:
            await scenario(visitor)
        finally:
            await visitor.leave()

    asyncio.run(visit())


def test_a_visitor_can_neither_run_code_nor_make_widgets(server):
    async def scenario(visitor):
        await visitor.tell()
        before = visitor.state["value"]
        code = "__import__('os').environ.update(RAN='yes')"
        for channel in ("shell", "control"):
            visitor.send("execute_request", {"code": code, "silent": False}, channel)
            visitor.send("shutdown_request", {"restart": False}, channel)
        visitor.channels.write_message('{"header": {"msg_type": "execute_request"}}')
        visitor.channels.write_message(b"\xff" * 100, binary=True)
        state = {k: v for k, v in visitor.state.items() if k.startswith(("_model", "_view"))}
        widget = {"comm_id": "new", "target_name": "jupyter.widget", "data": {"state": state}}
        visitor.send("comm_open", widget)
        await visitor.tell()
        assert visitor.state["value"] == before == "3 None"

    visiting(server, scenario)


def test_no_address_gives_a_file_or_the_rest_of_jupyter(server):
    outside = f"{'%2e%2e/' * 20}{server.folder}/secret.txt"
    paths = [
        *("/voila/files/secret.png", "/voila/render/secret.png", "/voila/render/secret.ipynb.txt"),
        *("/voila/render/%2e%2e%2fsecret.txt", "/voila/api/contents/", "/voila/tree/x"),
        *("/api/contents/secret.txt", "/files/secret.txt", "/api/kernels", "/api/terminals"),
        *(f"/voila/{root}/{outside}" for root in ("static", "labextensions", "api/themes")),
        *(f"/voila/{root}/{server.folder}/secret.txt" for root in ("static", "labextensions")),
        f"/voila/templates/cardlab/static/{outside}",
    ]

    async def scenario():
        for path in paths:
            response = await Visitor(server.url).fetch(server.url + path)
            assert response.code in (403, 404), path
            assert b"marks" not in response.body
            assert b"Traceback" not in response.body

    asyncio.run(scenario())


def test_a_kernel_answers_only_the_browser_that_opened_it(server):
    async def scenario(owner):
        other = await Visitor(server.probe).open()
        own, other.kernel = other.kernel, owner.kernel
        assert (await owner.fetch(f"{server.url}/api/kernels/{owner.kernel}")).code == 200
        assert (await other.fetch(f"{server.url}/api/kernels/{owner.kernel}")).code == 404
        for path in (f"/api/kernels/{owner.kernel}/channels", f"/voila/execution/{owner.kernel}"):
            with pytest.raises(HTTPClientError, match="404"):
                await other.socket(path)
        await other.leave()
        await owner.settle()
        other.kernel = own
        await other.leave()

    visiting(server, scenario)


def test_a_page_that_floods_its_kernel_is_cut_off(server):
    async def scenario(visitor):
        with pytest.raises(ConnectionError):
            await visitor.tell(text="x" * MAX_MESSAGE_BYTES)
        path = f"/api/kernels/{visitor.kernel}/channels?session_id=again"
        visitor.channels = await visitor.socket(path)
        await visitor.tell(text="x" * 2_500_000)  # the largest saved game gets through
        with pytest.raises((ConnectionError, WebSocketClosedError)):
            for _ in range(5000):
                visitor.send("is_complete_request", {})
            await visitor.settle()

    visiting(server, scenario)


def test_another_site_cannot_pose_as_this_machine(server):
    async def scenario():
        response = await Visitor(server.url).fetch(server.probe, headers={"Host": "evil.test"})
        assert response.code == 403
        assert b"This address is not served" in response.body

    asyncio.run(scenario())


def test_a_seat_is_refused_when_full_and_freed_when_its_page_is_gone(tmp_path):
    ticking = """
import asyncio, ipywidgets
clock = ipywidgets.IntText()
async def tick():
    while True:
        clock.value += 1
        await asyncio.sleep(0.1)
task = asyncio.get_running_loop().create_task(tick())
"""
    script = """
import resource, sys
from cardlab.server.main import Hosting, serve
_, most = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (24, most))  # too few for one visitor, unless raised
serve(Hosting(port=0, visitors=1, spare=0, grace=1, folder=sys.argv[1]))
"""

    async def scenario(server):
        url = server.notebook(ticking)
        first = await Visitor(url).open()
        await asyncio.sleep(2.5)  # a page that stays in touch outlasts the grace
        refusal = await Visitor(url).fetch(url)
        assert refusal.code == 503
        assert b"Every seat is taken" in refusal.body
        assert len(server.kernels()) == 1
        first.channels.close()  # with no goodbye, as when a laptop is shut
        await asyncio.to_thread(eventually, lambda: not server.kernels())
        assert (await Visitor(url).fetch(url)).code == 200

    with running([sys.executable, "-c", script, tmp_path], tmp_path) as server:
        asyncio.run(scenario(server))


def test_without_fork_a_spare_kernel_is_ours_gets_the_query_and_goes_on_ctrl_c(tmp_path):
    theirs = tmp_path / "jupyter" / "kernels" / "python3"
    theirs.mkdir(parents=True)
    (theirs / "kernel.json").write_text('{"argv": ["false"], "language": "python"}')
    env = {"JUPYTER_PATH": str(tmp_path / "jupyter")}
    script = """
import sys
from cardlab.server.jupyter import forks
from cardlab.server import main as server
forks.CAN_FORK = False
server.serve(server.Hosting(port=0, spare=1, folder=sys.argv[1]))
"""
    with running([sys.executable, "-c", script, tmp_path], tmp_path, env=env) as server:
        server.notebook(COUNT_WIDGETS, name="play.ipynb")
        eventually(lambda: len(server.kernels()) == 2)  # the second starts once the first is warm
        spares = server.kernels()
        visitor = asyncio.run(Visitor(server.page("play.ipynb?it's=%22odd%22")).open())
        answers = [f"{spare.pid} {sys.executable} it's=%22odd%22" for spare in spares]
        assert visitor.state["value"] in answers
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        assert not any(kernel.is_running() for kernel in spares)
        assert "Traceback" not in server.log.read_text()


def test_the_code_that_warms_a_spare_kernel_runs():
    for code in WARM_UP.values():
        subprocess.run([sys.executable, "-c", f"exec({code!r}, {{}})"], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere kernels use TCP")
def test_a_kernel_needs_no_port_that_another_program_could_take_first(tmp_path):
    with serve(folder=tmp_path) as server:
        asyncio.run(Visitor(server.notebook("1 + 1")).open())
        (kernel,) = server.kernels()
        # ipykernel picks one port by itself, for the output of processes that it forks.
        assert len([x for x in kernel.net_connections("tcp") if x.status == "LISTEN"]) <= 1
