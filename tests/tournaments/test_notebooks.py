"""A notebook's bot is as Run All leaves it."""

import json
import sys
from random import Random

import pytest

from cardlab import tournament
from cardlab.tournaments import referee
from cardlab.tournaments.botfiles import BotFile
from tests.experiments.toys import Rolls
from tests.tournaments.test_hand_ins import ADDS, folder_of, notebook

START = """import cardlab
from cardlab import simulate as run
game, log = cardlab.Merchant(), []
class Agent:
    def fit(self, x):
        log.append(x)
        return 0.0
    def __call__(self, view, rng):
        log.append(len(view.moves()))
        return view.moves()[0]
agent = Agent()
def first(view, rng): return view.moves()[0]
def bot(view, rng): return log"""
LESSONS_IMPORT = "import cardlab.widgets.exercises"
STEPS = [
    "loss = agent.fit({n})",
    "%time agent.fit({n})",
    "%%time\nloss = agent.fit({n})",
    "%%capture out\nagent.fit({n})",
    "%timeit -n2 -r1 agent.fit({n})",
    "for i in range(2):\n    %time agent.fit(i)",
    "alias = log\nalias += [{n}]",
    "%%writefile part{n}.py\nN = {n}\0import part{n}\nlog.append(part{n}.N)",
    "if __name__ == '__main__':\n    agent.fit({n})",
    "import asyncio\nawait asyncio.sleep(0)\nagent.fit({n})",
    "print(run(game, agent, games=2, seed={n}).won.mean())",
    "r{n} = run(game, first, games=2)\0log.append(int(r{n}.score.sum()))",
    "s{n} = run(game, first, games=2)\0%time log.append(len(s{n}))",
    "run(game, 'random', games=2).score.map(agent.fit)",
    "run(game, 'random', games=2 + int(agent.fit({n})))",
    "run(game, games=2).to_csv('{n}.csv')\nlog.append(len(open('{n}.csv').read()))",
    "t{n} = cardlab.compare(game, first, 'random', games=5)\nprint(f'{{t{n}.low[0]:.2f}}')",
]


def loaded(folder, text):
    notes = []
    bot = BotFile(folder / "a.ipynb", text.encode()).load(lambda *told: notes.append(told))
    return bot(None, None), " ".join(what for kind, what in notes if kind == "note")


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.slow
def test_generated_notebooks_end_as_they_do_in_a_real_kernel(tmp_path):
    from jupyter_client.manager import run_kernel

    with run_kernel(kernel_name="python3", cwd=tmp_path) as kernel:
        for seed in range(2):
            steps = Random(seed).sample(STEPS, len(STEPS))
            cells = "\0".join(x.format(n=100 * seed + n) for n, x in enumerate(steps)).split("\0")
            for cell in (START, *cells, "import json; json.dump(log, open('log', 'w'))"):
                reply = kernel.execute_interactive(cell, timeout=60, output_hook=id)
                assert reply["content"]["status"] == "ok"
            (own := tmp_path / str(seed)).mkdir()
            log, _ = loaded(own, notebook(START, *cells))
            assert log == json.loads((tmp_path / "log").read_text())


def test_experiments_that_are_only_shown_are_left_out_and_named(tmp_path):
    cells = [
        "%pip install nothing\nimport seaborn as sns",
        "results = run(game, first, games=5000)\nlost = results[~results.won]",
        "print(f'{results.won.mean():.1%}', round(lost.score.mean() * 2, 1))\nsns.histplot(lost)",
        "%time cardlab.compare(game, 'simple', 'random', games=5000)",
    ]
    log, notes = loaded(tmp_path, notebook(START, *cells))
    assert log == [] and "cell 2: %pip" in notes
    assert "cell 3: simulate(…)" in notes and "cell 5: compare(…)" in notes


def test_an_error_that_its_author_had_too_ends_only_its_cell(tmp_path):
    book = json.loads(notebook(START, "agent.fit(1)\nagent.fit()\nagent.fit(2)", "agent.fit(3)"))
    book["cells"][1]["outputs"] = [{"output_type": "error", "ename": "TypeError"}]
    log, notes = loaded(tmp_path, json.dumps(book))
    assert log == [1, 3] and "cell 2: what follows its TypeError" in notes


@pytest.mark.slow
def test_a_notebook_plays_confined_and_a_slow_one_is_told_which_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(referee, "LOAD_SECONDS", 5)
    slow = notebook(ADDS, "import time; time.sleep(60)")
    folder = folder_of(
        tmp_path, {"a.ipynb": notebook("!pip list", LESSONS_IMPORT, ADDS), "b.ipynb": slow}
    )
    rows = tournament(Rolls(), folder, games=2, jobs=2).set_index("bot")
    assert rows.games["a"] == 2 and rows.notes["a"] == "Left out of code cell 1: !pip."
    assert "while it was being loaded, in code cell 2" in rows.error["b"]
