"""What the machine does to a bot is not the bot's fault."""

import os
import signal
import subprocess
import sys
import time

import pytest

from cardlab import Merchant, tournament
from cardlab.tournaments.scratch import Scratch
from tests.servers import eventually

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs signals")]
COUNTS = """
import os, pathlib
log = pathlib.Path({log!r})
def maybe_die():
    log.open('a').write('x')
    if log.stat().st_size in {deaths}: os.kill(os.getpid(), 9)
maybe_die()
seen = []
def bot(view, rng):
    maybe_die()
    seen.append(view)
    return view.moves()[len(seen) % len(view.moves())]
"""


def test_a_bot_that_is_killed_again_and_again_plays_the_same_games(tmp_path):
    def played(name, deaths):
        (file := tmp_path / "a.py").write_text(COUNTS.format(log=name, deaths=deaths))
        return tournament(Merchant(), file, games=2, seed=1, trust=True).played

    # As it first loads, in the middle of a game, and twice as its replacement loads.
    troubled = played("troubled", [1, 5, 6, 7])
    assert troubled.equals(played("calm", [])) and troubled.error.isna().all()
    assert (tmp_path / "troubled").stat().st_size > (tmp_path / "calm").stat().st_size + 4


def test_a_referee_that_is_suspended_costs_nobody_a_game(tmp_path):
    """The bot is stopped with it, as when a laptop sleeps. No second try is needed."""
    (file := tmp_path / "a.py").write_text(
        "import os, time\nopen('loads', 'a').write('x')\ndef bot(view, rng):\n"
        "    print(os.getpid(), file=open('pid', 'a'))\n    time.sleep(0.3)\n    return 'add'"
    )
    code = "import cardlab, sys, tests.experiments.toys as t; sys.exit(int(cardlab.tournament("
    code += "t.Rolls(), sys.argv[1], 2, move_seconds=1, trust=True).forfeits.item()))"
    with subprocess.Popen([sys.executable, "-c", code, file]) as referee:
        pids = tmp_path / "pid"
        assert eventually(lambda: pids.exists() and len(pids.read_text().split()) > 1)
        both = referee.pid, int(pids.read_text().split()[-1])
        for pid in both:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(1.5)
        for pid in both:
            os.kill(pid, signal.SIGCONT)
    assert referee.returncode == 0 and (tmp_path / "loads").read_text() == "x"


def test_the_next_run_removes_what_a_killed_one_left_and_not_a_live_ones(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    code = "from cardlab.tournaments.scratch import *; import os; s = Scratch(); "
    code += "(s.new_folder() / 'bot.py').touch(); os._exit(0)"
    live = Scratch()
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert list(tmp_path.rglob("bot.py"))
    Scratch().close()
    assert live.path.is_dir() and not list(tmp_path.rglob("bot.py"))
    live.close()
    assert not list(tmp_path.iterdir())
