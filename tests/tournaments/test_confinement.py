"""What a hand-in cannot do. Every file, port and process aimed at is the test's own."""

import os
import socket
import subprocess
import sys

import pytest

from cardlab import CardlabError, tournament
from cardlab.tournaments import confinement, limits
from tests.experiments.toys import Rolls
from tests.tournaments.test_hand_ins import ADDS, folder_of, moves_of

pytestmark = pytest.mark.slow
confines = pytest.mark.skipif(
    bool(confinement.why_unavailable()) and not os.environ.get("CI"), reason="needs Landlock"
)
TRIES = """
import os, resource, socket, tempfile
done = []
for name, code in {tries!r}.items():
    try:
        exec(code)
        done.append(name)
    except (OSError, AssertionError, KeyError, ValueError, MemoryError):
        pass
raise RuntimeError(" ".join(done) + ".")
"""


@confines
@pytest.mark.parametrize("trust", [False, True])
def test_a_hand_in_reaches_only_its_own_folder_unless_it_is_trusted(trust, tmp_path, monkeypatch):
    (marks := tmp_path / "marks.csv").write_text("secret")
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    monkeypatch.syspath_prepend(tmp_path)  # as a teacher's working folder is, in a notebook
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as datagrams,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        datagrams.bind(("127.0.0.1", 0))
        mine = repr(str(marks))
        refused = {
            "read": f"open({mine}).read()",
            "list": f"os.listdir({str(tmp_path)!r})",
            "rivals": "os.listdir('..')",
            "link": f"os.symlink({mine}, 'l'); open('l').read()",
            "write": f"open({mine}, 'a').write('x')",
            "make": f"open({str(tmp_path / 'new')!r}, 'w')",
            "cut": f"os.truncate({mine}, 1)",
            "mode": f"os.chmod({mine}, 0o700); assert os.stat({mine}).st_mode & 0o100",
            "times": f"os.utime({mine}, (0, 0)); assert os.stat({mine}).st_mtime == 0",
            "remove": f"os.remove({mine})",
            "tcp": f"socket.create_connection({server.getsockname()})",
            "udp": f"socket.socket(type=2).sendto(b'x', {datagrams.getsockname()})",
            "signal": f"os.kill({other.pid}, 0)",
            "arguments": f"open('/proc/{other.pid}/cmdline').read()",
            "limit": f"resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
            "secret": "os.environ['TEACHERS_TOKEN']",
            "group": "os.setpgid(0, 0)",
            "memory": "bytes(3 * 10**9)",
            "large": "open('big', 'w').truncate(2 * 10**8)",
        }
        allowed = {
            "own": "open('own', 'w').write('x'); os.mkdir('d'); os.rename('own', 'd/own')",
            "copy": "import shutil; shutil.copy2('d/own', 'copy')",
            "temp": "tempfile.TemporaryFile()",
            "import": "import sqlite3, asyncio; asyncio.run(asyncio.sleep(0))",
        }
        folder = folder_of(tmp_path, {"a.py": TRIES.format(tries=refused | allowed) + ADDS})
        error = tournament(Rolls(), folder, games=2, trust=trust).error.item()
    assert f"RuntimeError: {' '.join([*refused] * trust + [*allowed])}." in error
    assert trust or marks.read_text() == "secret"


@confines
def test_on_an_older_kernel_it_can_signal_nobody(tmp_path):
    code = """import os, pathlib, py_landlock
from cardlab.tournaments.confinement import confine
py_landlock.get_abi_version = lambda: 4
confine(pathlib.Path.cwd())
os.kill(os.getpid(), 0)"""
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "line 5" in ran.stderr and "OSError" in ran.stderr


@confines
def test_a_hand_in_that_takes_too_much_in_all_is_told_what(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROCESSES", 4)
    monkeypatch.setattr(limits, "MAX_FILES", 20)
    wait = "import os, time\n{}\ntime.sleep(12)\n" + ADDS
    files = {
        "forks.py": wait.format("for _ in range(3): os.fork()"),
        "files.py": wait.format("for n in range(30): open(str(n), 'w')"),
    }
    errors = tournament(Rolls(), folder_of(tmp_path, files), games=2).set_index("bot").error
    assert "over 4 processes" in errors["forks"] and "20 files" in errors["files"]


@confines
def test_libraries_work_and_so_does_a_thread_that_python_does_not_know_of(tmp_path):
    native = """import _thread, queue
asked, told = queue.SimpleQueue(), queue.SimpleQueue()
def work():
    while True: told.put(asked.get())
_thread.start_new_thread(work, ())
def bot(view, rng):
    asked.put('add')
    return told.get()
"""
    frames = "import pandas as pd\ndef bot(view, rng): return pd.Series(['add']).max()"
    folder = folder_of(tmp_path, {"native.py": native, "frames.py": frames})
    assert moves_of(tournament(Rolls(), folder, games=4)) == {"native": {1}, "frames": {1}}


def test_where_nothing_can_be_confined_only_ones_own_file_runs_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "why_unavailable", lambda: "That needs Linux.")
    folder = folder_of(tmp_path, {"a.py": ADDS, "b.py": ADDS})
    for bots, check in ((folder, False), (folder, True), (folder / "a.py", False)):
        with pytest.raises(CardlabError, match=r"needs Linux.*--trust"):
            tournament(Rolls(), bots, check=check)
    assert tournament(Rolls(), folder / "a.py", check=True).games.item() == 10


def test_a_single_file_takes_what_it_names_and_plays_secret_deals(tmp_path, capsys):
    files = {
        "a.py": "from aid import MOVE\ndef bot(view, rng): return MOVE",
        "aid.py": "MOVE = open('data/move.txt').read()",
        "data/move.txt": "add",
        "marks.csv": "",
    }
    file = folder_of(tmp_path, files) / "a.py"
    first, second = (tournament(Rolls(), file, games=2) for _ in range(2))
    assert first.files.item() == "a.py, aid.py, data/move.txt" and not first.forfeits.item()
    assert set(first.played.seed).isdisjoint(second.played.seed)
    assert f"seed={first.attrs['seed']}" in capsys.readouterr().err
    again = tournament(Rolls(), file, games=2, seed=first.attrs["seed"])
    assert list(again.played.seed) == list(first.played.seed)
