"""What readers of a lesson share, and what they must not. The oracle is a run with no tags."""

import asyncio
import json
import re
import sys

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell
from traitlets.config import Config
from voila.exporter import VoilaExporter

from cardlab.course.lessons import LESSONS, NOTEBOOKS
from cardlab.server.jupyter.site import TEMPLATE, CompiledOnce
from tests.servers import eventually, is_alive, serve
from tests.visitor import Visitor

pytestmark = pytest.mark.slow
LEFT_OUT = {"_esm", "_css", "advice", "thoughts"}  # the last two are still being worked out
KERNEL = "import os\nprint(os.getpid())"  # says which kernel really ran a cell


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, game = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("games") / "one.py"
    game.write_text("import cardlab\nclass One(cardlab.Merchant):\n    name = 'one'\n")
    with serve(f"--game={game}", folder=folder) as server:
        server.game_file = game
        yield server


def shared(code):
    return new_code_cell(code, metadata={"tags": ["shared"]})


async def visit(url):
    reader = await Visitor(url).open()
    await reader.leave()
    return reader


def read(url):
    return asyncio.run(visit(url))


def printed(reader):
    return "".join(output.get("text", "") for output in reader.outputs).split()


def seen(reader):
    """Every output and every widget's state, without the ids that each kernel makes up."""
    outputs = [{**output, "execution_count": None} for output in reader.outputs]
    states = [
        {key: state[key] for key in state.keys() - LEFT_OUT} for state in reader.widgets.values()
    ]
    return json.loads(re.sub(r'(?<=["_])[0-9a-f]{16,}(?=")', "", json.dumps([*outputs, *states])))


def second_and_fresh(server, notebook, name):
    nbformat.write(notebook, server.folder / name)
    read(server.page(name))
    second = read(server.page(name))
    for cell in notebook.cells:
        cell.metadata["tags"] = [tag for tag in cell.metadata.get("tags", ()) if tag != "shared"]
    nbformat.write(notebook, server.folder / name)
    fresh = read(server.page(name))
    assert second.errors == fresh.errors == []
    return seen(second), seen(fresh)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_second_reader_sees_what_a_fresh_run_shows(server, lesson):
    notebook = nbformat.read(NOTEBOOKS / lesson.file, 4)
    second, fresh = second_and_fresh(server, notebook, lesson.file)
    assert not re.findall(f"{lesson.file} is not shared.*", server.log.read_text())
    for ours, right in zip(second, fresh, strict=True):
        assert ours == right


def test_that_comparison_catches_a_wrong_hit(server):
    notebook = nbformat.read(NOTEBOOKS / LESSONS[0].file, 4)
    planted = [shared("pid = __import__('os').getpid()"), new_code_cell("print(pid)")]
    notebook.cells = notebook.cells[:4] + planted
    second, fresh = second_and_fresh(server, notebook, "planted.ipynb")
    assert sum(a != b for a, b in zip(second, fresh, strict=True)) == 1


def test_those_who_arrive_together_run_a_tagged_cell_once_and_any_other_each(server):
    async def together():
        return await asyncio.gather(*(visit(url) for _ in range(4)))

    slow = shared("time.sleep(0.5)\nfirst = os.getpid()\nprint(first)")
    url = server.notebook("import os, time", slow, "print(first)", KERNEL)
    shown, named, own = zip(*map(printed, asyncio.run(together())), strict=True)
    assert (len({*shown, *named}), len(set(own))) == (1, 4)


GAME = """
import os, cardlab
class Own(cardlab.Merchant):
    name = "own"
def bot(view, rng):
    return view.moves()[0]
game = Own()
"""


def test_a_result_refers_to_each_readers_own_games_and_bots(server):
    cell = shared("rows, same = cardlab.simulate(game, bot, 9, progress=False), [game, bot]")
    check = "print(type(cardlab.experiments.replay(rows.head(1)).game) is Own, same[1] is bot)"
    url = server.notebook(GAME, cell, shared("print(os.getpid())"), check)
    first, second = printed(read(url)), printed(read(url))
    assert first == second and second[1:] == ["True", "True"]


def test_an_edit_to_the_code_a_file_beside_it_or_a_game_file_runs_it_again(server):
    def runner(setup="import os"):
        url = server.notebook(setup, shared("print(os.getpid())"), name="edited.ipynb")
        return printed(read(url))[0]

    runners = [runner(), runner()]
    for text in "ab":
        (server.folder / "deck.csv").write_text(text)
        runners.append(runner())
    server.game_file.write_text(server.game_file.read_text() + "\n")
    runners += [runner(), runner("import os, math")]
    assert runners[0] == runners[1] and len(set(runners)) == 5


EARLIER = """
import os, random, ipywidgets, numpy
notes, rng, slider = [], random.Random(0), ipywidgets.IntSlider()
def note():
    notes.append(1)
"""


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("notes.append(1)", "changes notes"),
        ("note()", "changes note"),
        ("rng.random()", "changes rng"),
        ("del notes", "changes notes"),
        ("random.random()", "changes random's state"),
        ("numpy.random.random()", "changes NumPy's state"),
        ("chosen = slider.value", "uses a widget"),
        ("ipywidgets.Label()", "makes or changes a widget"),
        ("def bot(): pass", "defines bot"),
        ("class Own: pass", "defines Own"),
        ("import math", "cannot pickle 'module'"),
    ],
)
def test_a_cell_that_cannot_be_shared_is_run_by_each_reader_as_is_the_rest(server, code, reason):
    who = "print(os.getpid())"
    url = server.notebook(EARLIER, shared(f"{who}\n{code}"), shared(who), who)
    first, second = printed(read(url)), printed(read(url))
    assert len(set(first)) == len(set(second)) == 1 and first != second
    (warning,) = re.findall(f"{url.rpartition('/')[2]} is not shared.*", server.log.read_text())
    assert reason in warning


@pytest.mark.parametrize("is_tagged", [True, False])
def test_a_reader_whose_cell_fails_leaves_nothing_for_the_next(server, is_tagged):
    code = "n = 1\nassert not os.environ['QUERY_STRING']\nn = 2"
    url = server.notebook("import os", shared(code) if is_tagged else code, shared("print(n)"))
    readers = [read(url + query) for query in ("?fail", "")]
    assert [(printed(x), bool(x.errors)) for x in readers] == [(["1"], True), (["2"], False)]


def test_when_the_first_reader_leaves_half_way_the_next_runs_the_cell(server, tmp_path):
    async def scenario():
        first = Visitor(url + "?600")
        loading = asyncio.create_task(first.open())
        await asyncio.to_thread(eventually, started.exists)
        second = asyncio.create_task(visit(url + "?0"))
        await first.leave()
        reader = await asyncio.wait_for(second, 60)
        loading.cancel()
        await asyncio.gather(loading, return_exceptions=True)
        return reader

    started = tmp_path / "started"
    cell = f"open({str(started)!r}, 'w').close()\ntime.sleep(n := int(os.environ['QUERY_STRING']))"
    url = server.notebook("import os, time", shared(cell), "print(n)")
    assert printed(asyncio.run(scenario())) == ["0"]


def test_a_template_is_compiled_once_for_all_pages():
    def environment():
        return VoilaExporter(config=config, template_paths=[str(TEMPLATE)]).environment

    config = Config({"VoilaExporter": {"extra_loaders": [CompiledOnce()]}})
    environment().get_template("index.html.j2")
    second = environment()
    second.compile = lambda *_: pytest.fail("It was compiled again.")
    second.get_template("index.html.j2")


PROBE = """
import os, random, ipywidgets, numpy, a_teachers_helpers
from cardlab.storage.store import current_user
print(current_user(), os.environ["QUERY_STRING"], random.random(), numpy.random.random())
"""


def test_names_that_were_lost_are_worked_out_again(tmp_path):
    with serve(folder=tmp_path, env={"TMPDIR": str(tmp_path)}) as server:
        url = server.notebook("n = 1", shared("n = n + 1"), shared("n = n * 5"), "print(n)")
        read(url)
        files = sorted(tmp_path.glob("cardlab-*/tmp*/*"), key=lambda x: x.stat().st_mtime_ns)
        assert len(files) == 2
        files[1].write_bytes(files[1].read_bytes()[:5])
        assert printed(read(url)) == ["10"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only on Linux are kernels forked.")
def test_forked_kernels_are_each_their_own_and_end_with_a_killed_server(tmp_path):
    async def scenario(server):
        url = server.notebook(PROBE)
        (tmp_path / "a_teachers_helpers.py").touch()
        one, other = await asyncio.gather(Visitor(url + "?a").open(), Visitor(url + "?b").open())
        assert [a == b for a, b in zip(printed(one), printed(other), strict=True)] == [False] * 4
        kernels = server.kernels()
        (fork_server,) = {kernel.parent() for kernel in kernels}
        assert len(kernels) == 2 and fork_server.num_threads() == 1
        assert all(file.fd < 3 for file in fork_server.open_files())
        fork_server.suspend()  # as if it were still warming: the prose does not wait for it
        page = await asyncio.wait_for(Visitor(url).fetch(url), 60)
        assert "Shuffling" in page.body.decode() and server.kernels() == kernels
        fork_server.kill()
        eventually(lambda: not is_alive(fork_server))
        assert len(printed(await Visitor(url + "?c").open())) == 4
        assert all(map(is_alive, kernels))
        return [*kernels, *psutil.Process(server.process.pid).children(recursive=True)]

    with serve(folder=tmp_path, env={"TMPDIR": str(tmp_path)}) as server:
        started = asyncio.run(scenario(server))
        server.kill()
        eventually(lambda: not any(map(is_alive, started)), 30)
        assert "Traceback" not in server.log.read_text()
