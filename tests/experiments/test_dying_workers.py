"""What a run keeps, and leaves behind, when a worker or its parent is killed or interrupted."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import psutil
import pytest
from pandas.testing import assert_frame_equal

from cardlab import CardlabError, Merchant, compare, simulate, sweep
from tests.experiments import toys
from tests.experiments.toys import Rolls
from tests.servers import eventually, is_alive

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="it sends signals")]
CARDLAB = [sys.executable, "-m", "cardlab"]
# A huge power holds the interpreter's lock, so no thread of the worker could end it.
STUCK = """
import os, pathlib
def bot(view, rng):
    if pathlib.Path("tried").exists() or {at_once}:
        pathlib.Path("stuck").touch()
        10 ** 10 ** 9
    pathlib.Path("tried").touch()
    return view.moves()[0]
"""


@pytest.mark.parametrize(
    ("command", "how"),
    [
        ("simulate merchant --bot a.py", "SIGTERM"),
        ("simulate merchant --bot a.py", "SIGKILL"),
        ("tournament merchant a.py --move-seconds 600 --trust", "SIGKILL"),
    ],
)
def test_no_worker_outlives_a_killed_command(command, how, tmp_path):
    (tmp_path / "a.py").write_text(STUCK.format(at_once="simulate" in command))
    with psutil.Popen([*CARDLAB, *command.split(), "--jobs=2"], cwd=tmp_path) as run:
        try:
            eventually((tmp_path / "stuck").exists)
            children = run.children(recursive=True)
        finally:
            run.send_signal(getattr(signal, how))
    try:
        assert children
        assert eventually(lambda: not any(map(is_alive, children)), 5)
    finally:
        for child in children:
            with suppress(psutil.Error):
                child.kill()


@pytest.mark.parametrize(
    "study",
    [
        lambda bot, jobs: simulate(Rolls(), bot, 100, jobs=jobs),
        lambda bot, jobs: compare(Rolls(), bot, "random", 100, jobs=jobs),
        lambda bot, jobs: sweep(Rolls(), bot, 50, jobs=jobs, players=[2, 3]),
    ],
    ids=["simulate", "compare", "sweep"],
)
def test_the_games_of_a_killed_worker_are_played_again(study, tmp_path):
    (fuse := tmp_path / "fuse").touch()

    def bot(view, rng):
        if view.roll == 6:
            with suppress(FileNotFoundError):
                fuse.unlink()
                os.kill(os.getpid(), signal.SIGKILL)
        return rng.choice(view.moves())

    disturbed = study(bot, 2)
    assert not fuse.exists() and not disturbed.interrupted
    undisturbed = study(bot, 1)
    assert_frame_equal(disturbed, undisturbed, check_exact=True)
    assert_frame_equal(disturbed.played, undisturbed.played, check_exact=True)


def test_a_bot_that_always_kills_its_worker_ends_in_an_error_that_holds_the_earlier_games():
    safe = [seed for seed in range(36) if 6 not in Rolls().deal(seed).rolls]
    with pytest.raises(CardlabError, match="ended abruptly each time that it played deal 5") as end:
        compare(Rolls(), toys.dies_on_six, "random", seeds=[*safe, 5, 36], jobs=2)
    assert end.value.results.interrupted
    assert_frame_equal(end.value.results, compare(Rolls(), toys.dies_on_six, "random", seeds=safe))


def test_the_command_writes_the_games_before_the_one_that_kills_its_worker(tmp_path):
    whole = simulate(Merchant(), toys.first_move, 20)
    last = max(at for at, moves in enumerate(whole.decisions) if moves)
    fatal = repr(Merchant().deal(int(whole.seed[last])).view(0))
    bot = f"lambda view, rng: os._exit(1) if repr(view) == {fatal!r} else view.moves()[0]"
    (tmp_path / "a.py").write_text(f"import os\nbot = {bot}", "utf-8")
    command = [*CARDLAB, "simulate", "merchant", "--bot=a.py", "--jobs=2", "--out=a.csv"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1 and f"deal {whole.seed[last]}" in run.stderr
    assert "Traceback" not in run.stderr and "win rate" in run.stdout
    assert list(pd.read_csv(tmp_path / "a.csv").score) == list(whole.score[:last])


@pytest.fixture
def ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def pressing(ctrl_c, at_move):
    moves = iter(range(10**9))

    def bot(view, rng):
        if next(moves) == at_move:
            ctrl_c()
        return "add"

    return bot


def test_a_second_ctrl_c_keeps_the_finished_games(ctrl_c, monkeypatch):
    build, pressed = pd.DataFrame.__init__, []

    def interrupted(*args, **options):  # whenever a table of results is being made
        pressed.append(ctrl_c())
        build(*args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(pd.DataFrame, "__init__", interrupted)
        try:
            results = compare(Rolls(), pressing(ctrl_c, 50), "random")
        except KeyboardInterrupt:
            pytest.fail("the second Ctrl-C threw the games away")
    assert pressed and results.interrupted and results.games[0] > 0


def test_a_bot_that_swallows_ctrl_c_cannot_keep_the_run_going(ctrl_c):
    def swallowed():
        with suppress(KeyboardInterrupt):
            ctrl_c()

    assert simulate(Rolls(), pressing(swallowed, 50), games=50_000).interrupted
