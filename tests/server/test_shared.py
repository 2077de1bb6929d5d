"""What readers of a lesson share, and what they must not."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from time import sleep

import psutil
import pytest

import cardlab
from tests.servers import eventually, is_alive, serve
from tests.visitor import Visitor

if sys.platform != "linux":
    pytest.skip("Only on Linux are kernels forked.", allow_module_level=True)

from cardlab.server.jupyter import shared

BOT = """
def pick(moves):
    return moves[PLACE]
def bot(view, rng):
    return pick(view.moves())
PLACE = 0
"""


def cell(code):
    exec(code, names := {"__name__": "__main__"})
    return names


@pytest.fixture
def simulate(tmp_path):
    def counted(bot, seed=0, **options):
        sharing.runs += 1
        sleep(0.02)
        return cardlab.simulate(cardlab.Merchant(**options), bot, 20, seed, progress=False)

    sharing = shared.shared(counted, tmp_path)
    sharing.runs = 0
    return sharing


def test_those_who_arrive_together_work_a_result_out_once(simulate):
    with ThreadPoolExecutor(8) as readers:
        results = list(readers.map(simulate, ["simple"] * 8))
    assert simulate.runs == 1
    true = simulate.__wrapped__("simple")
    assert all(one.equals(true) for one in results)
    assert cardlab.experiments.replay(simulate("simple").head(1)).seed == true.seed[0]


def test_an_edited_lesson_gets_its_own_figures(simulate):
    codes = [BOT, BOT + "PLACE = -1", BOT.replace("[PLACE]", "[-1 - PLACE]")]
    for code in codes * 2:
        bot = cell(code)["bot"]
        assert simulate(bot).equals(cardlab.simulate(cardlab.Merchant(), bot, 20, progress=False))
    assert simulate.runs == 3
    simulate("simple"), simulate("simple", 1), simulate("simple", customers=3)
    assert simulate.runs == 6


@pytest.mark.parametrize(
    "code",
    [
        "seen = []\ndef pick(moves): seen.append(1); return moves[0]",
        "def pick(moves): global last; last = 1; return moves[0]",
        "import os\ndef pick(moves): return moves['NOBODY' in os.environ]",
        "def pick(moves): import os; return moves[0]",
        "from cardlab.storage.store import current_user\ndef pick(moves): return moves[not current_user()]",
        "def pick(moves): print(end=''); return moves[0]",
        "from random import choice as pick",
        "from functools import cache\nzero = cache(lambda: 0)\npick = lambda moves: moves[zero()]",
        "class Own:\n  place = 0\ndef pick(moves): return moves[Own.place]",
        "pick.__module__ = 'a_teachers_helpers'",
        f"pick.file = {__file__!r}",
    ],
)
def test_a_bot_that_reaches_outside_itself_always_plays(simulate, code):
    for _ in range(2):
        simulate(cell(BOT + code)["bot"])
    assert simulate.runs == 2


GAME = """
import cardlab
class Base(cardlab.PileGame):
    def moves(self, table):
        return ["turn", "stop"]
class Tens(Base):
    goal, deck, piles = "high score", "AS 2S 3S 4S 5S 6S", {"stock": "nobody", "row": "everyone"}
    limit = cardlab.option(10, "Limit", 1, 20)
    def play(self, table, move):
        if move == "turn":
            table.row.draw(table.stock)
        total = sum(card.rank for card in table.row)
        if move == "stop" or total > self.limit:
            table.end([total if total <= self.limit else BUST])
BUST = 0
"""


def test_a_lessons_own_game_is_shared_until_it_is_edited_and_stays_each_readers_own(tmp_path):
    def counted(game):
        runs.append(game)
        return cardlab.simulate(game, "random", 30, progress=False)

    runs, sharing = [], shared.shared(counted, tmp_path)
    edits = {"BUST = 0": "BUST = -5", '"turn", "stop"': '"turn"', "(10,": "(9,", " 6S": " 9S"}
    codes = [GAME, *(GAME.replace(*edit) for edit in edits.items())]
    for code in codes * 2:
        game = cell(code)["Tens"]()
        results = sharing(game)
        assert results.equals(cardlab.simulate(game, "random", 30, progress=False))
        assert cardlab.experiments.replay(results.head(1)).game == game
    assert len(runs) == len(codes)


def test_a_half_written_result_and_a_full_folder_cost_only_time(simulate, tmp_path, monkeypatch):
    monkeypatch.setattr(shared, "MAX_RESULTS", 1)
    first = simulate("simple")
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:200])
    assert simulate("simple").equals(first) and not simulate("random").equals(first)
    assert list(tmp_path.iterdir()) == [file]


PROBE = """
import os, random, ipywidgets, numpy, cardlab, a_teachers_helpers
from cardlab.storage.store import current_user
own = [current_user(), os.environ["QUERY_STRING"], random.random(), numpy.random.random()]
def bot(view, rng):
    return view.moves()[0]
won = cardlab.simulate(cardlab.Merchant(), bot, 50).won.sum()
ipywidgets.Label(" ".join(map(str, [won, *own])))
"""


@pytest.mark.slow
def test_forked_kernels_share_results_only_and_end_with_a_killed_server(tmp_path):
    async def read(url):
        return (await Visitor(url).open()).state["value"].split()

    async def scenario(server):
        url = server.notebook(PROBE)
        (tmp_path / "a_teachers_helpers.py").touch()
        one, other = await asyncio.gather(read(url + "?a"), read(url + "?b"))
        assert [a == b for a, b in zip(one, other, strict=True)] == [True] + [False] * 4
        kernels = server.kernels()
        (stock,) = {kernel.parent() for kernel in kernels}
        assert len(kernels) == 2 and stock.num_threads() == 1
        assert all(file.fd < 3 for file in stock.open_files())
        assert len(list(tmp_path.glob("cardlab-*/tmp*/*"))) == 1
        stock.suspend()  # as if it were still warming: the prose does not wait for it
        page = await asyncio.wait_for(Visitor(url).fetch(url), 60)
        assert "Shuffling" in page.body.decode() and server.kernels() == kernels
        stock.kill()
        eventually(lambda: not is_alive(stock))
        assert (await read(url))[0] == one[0]
        assert all(map(is_alive, kernels))
        return [*kernels, *psutil.Process(server.process.pid).children(recursive=True)]

    with serve(folder=tmp_path, env={"TMPDIR": str(tmp_path)}) as server:
        started = asyncio.run(scenario(server))
        server.kill()
        eventually(lambda: not any(map(is_alive, started)), 30)
        assert "Traceback" not in server.log.read_text()
