"""The same rows from one process, from several, from a notebook and from a cluster."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from types import ModuleType

import psutil
import pytest
from pandas.testing import assert_frame_equal

from cardlab import CardlabError, Merchant, compare, report, simulate, sweep, tournament
from tests.experiments import toys
from tests.experiments.toys import Rolls
from tests.servers import eventually, is_alive

pytestmark = pytest.mark.slow
BOTS = [toys.uses_global_chance, toys.raises_on_six, lambda view, rng: rng.choice(view.moves())]
STUDIES = [
    lambda jobs: simulate(Merchant(), "random", 3000, jobs=jobs),
    lambda jobs: simulate(Rolls(), BOTS[::2], 300, jobs=jobs),
    lambda jobs: compare(Rolls(players=3), BOTS[0], "random", 200, jobs=jobs),
    lambda jobs: sweep(Rolls(), games=50, jobs=jobs, players=[2, 3, 5]),
    lambda jobs: report(Rolls(), games=100, jobs=jobs),
    lambda jobs: tournament(Rolls(), BOTS, 12, jobs=jobs),
]


def assert_same(one, other):
    assert_frame_equal(one, other, check_exact=True)
    assert_frame_equal(one.played, other.played, check_exact=True)


@pytest.mark.parametrize("study", STUDIES)
def test_results_are_the_same_for_any_jobs(study):
    assert_same(study(1), study(2))


def test_the_same_calls_run_on_a_dask_cluster(tmp_path):
    import joblib
    from dask.distributed import Client, LocalCluster

    def signs(view, rng):
        (tmp_path / str(os.getpid())).touch()
        return "add"

    studies = STUDIES[1], lambda jobs: tournament(Rolls(), BOTS[:2], seeds=[0, 5], jobs=jobs)
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **local) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            found = [study(-1) for study in studies]
            simulate(Rolls(), signs, games=20, jobs=-1)
        workers = set(client.run(os.getpid).values())
    assert set() < {int(path.name) for path in tmp_path.iterdir()} <= workers
    for results, study in zip(found, studies, strict=True):
        assert_same(results, study(1))


def test_an_error_in_a_worker_comes_back_with_its_traceback():
    class Broken(Rolls):
        def setup(self, seed):
            return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        simulate(Broken(), toys.adds, jobs=2)
    assert "in setup" in raised.value.__notes__[-1]


def test_a_bot_that_cannot_travel_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "only_here", only_here := ModuleType("only_here"))
    with pytest.raises(CardlabError, match=r"could not load .* 'only_here'"):
        simulate(Rolls(), lambda view, rng: only_here and "add", jobs=2)
    lock = threading.Lock()
    with pytest.raises(CardlabError, match="cannot be sent to a worker"):
        simulate(Rolls(), lambda view, rng: lock and "add", jobs=2)


def test_a_notebooks_own_game_and_bot_work_with_workers():
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    cells = [
        Path(toys.__file__).read_text(),
        """
game = Rolls(players=3)
assert cardlab.simulate(game, adds, 50, jobs=2).equals(cardlab.simulate(game, adds, 50))
assert list(cardlab.tournament(game, [keeps, adds], 30).bot) == ["adds", "keeps"]
""",
        "cardlab.simulate(game, raises_on_six, jobs=2)",
        "_ = cardlab.simulate(game, adds, progress=True)",
    ]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, allow_errors=True).execute()
    _, quiet, failed, watched = (cell.outputs for cell in notebook.cells)
    assert [output for output in quiet if output.output_type != "display_data"] == []
    assert "[view.roll // 6 * 2]" in failed[-1].evalue
    assert [output.data["text/html"] for output in watched] == [""]  # a bar came, and went


@pytest.mark.skipif(os.name == "nt", reason="Windows has no process groups to signal")
@pytest.mark.parametrize("call", ["simulate(game, 'random', 10**7", "tournament(game, bots, 10**4"])
def test_ctrl_c_hands_back_the_finished_games_and_leaves_no_process(call):
    code = f"""
import signal, cardlab
from cardlab.experiments.progress import Progress
from tests.experiments.toys import Rolls, adds
signal.signal(signal.SIGINT, signal.default_int_handler)
Progress.show = lambda self, done: done > 100 and print("under way", flush=True)
game, bots = Rolls(), ["random", adds]
results = cardlab.{call}, jobs=2)
print("kept", results.interrupted, len(results.played) > 200)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as run:
        assert run.stdout.readline() == "under way\n"
        children = psutil.Process(run.pid).children()
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate(timeout=60)
    assert out.endswith("kept True True\n")
    assert err.startswith("Interrupted.") and "Traceback" not in err
    assert eventually(lambda: not any(map(is_alive, children)), 30)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no process groups to signal")
def test_a_worker_is_outside_the_process_group_that_a_terminal_interrupts():
    ours = os.getpgrp()
    results = simulate(Rolls(), lambda view, rng: os.getpgrp() != ours and "add", 4, jobs=2)
    assert len(results) == 8
