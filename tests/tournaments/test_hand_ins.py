"""Hand-ins as course sites give them, and bots that would spoil one another's games."""

import io
import json
import os
import re
import sys
import zipfile
from random import Random

import cloudpickle
import psutil
import pytest

import cardlab
from cardlab import CardlabError, Merchant, charts, simulate, tournament
from cardlab.core.turn import bot_move
from cardlab.tournaments import downloads
from cardlab.tournaments.botfiles import BotFile
from cardlab.tournaments.handins import hand_ins
from tests.experiments import toys
from tests.experiments.toys import Rolls
from tests.servers import eventually, is_alive

slow = pytest.mark.slow
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
ADDS = "def bot(view, rng):\n    return 'add'\n"
HELPED = "from helpers import MOVE\ndef bot(view, rng):\n    return MOVE\n"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def folder_of(root, files):
    for name, content in files.items():
        (path := root / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root / "class"


def zip_of(root, files):
    (path := root / "class.zip").write_bytes(zipped(files))
    return path


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def sorted_out(path):
    return {x.name: x.why or str(x.main) for x in hand_ins(path)}


def moves_of(results):
    """The moves that each bot made, from its scores."""
    rows = results.played.dropna(subset="score")
    added = [row.score - Rolls().deal(row.seed).rolls[row.seat] for row in rows.itertuples()]
    return rows.assign(added=added).groupby("bot").added.agg(set).to_dict()


@pytest.mark.parametrize("packed", [folder_of, zip_of])
@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (
            {"a.py": ADDS, "b.PY.txt": ADDS, "c.txt": ADDS},
            {"a": "a.py", "b": "b.PY.txt", "c": "c.txt"},
        ),
        (
            {"all/week 3/A/x.py": ADDS, "all/week 3/B/src/y.py": ADDS},
            {"A": "x.py", "B": "src/y.py"},
        ),
        ({"A/bot.py": ADDS, "A/train.py": "import bot"}, {"A": "bot.py"}),
        ({"A_7_assignsubmission_file/x.zip": zipped({"x/bot.py": ADDS})}, {"A": "x/x/bot.py"}),
        ({"A_7_assignsubmission_file_bot.py": ADDS}, {"A": "bot.py"}),
        ({"a_LATE_123_4567_bot-1.py": HELPED, "a_123_4568_helpers.py": ""}, {"a": "bot-1.py"}),
        ({"Task_a_attempt_2026-01-02-03-04-05_mine.py": ADDS}, {"a": "mine.py"}),
        ({"a.py": HELPED, "helpers.py": "", "__MACOSX/._a.py": "", ".DS_Store": ""}, {"a": "a.py"}),
        (
            {"a.py": ADDS + "open('w.json')", "w.json": "", "b.pdf": ""},
            {"a": "a.py", "b.pdf": "not a bot"},
        ),
        (
            {"A/bot.py": ADDS, "A/old/v1.py": ADDS, "z.py": ADDS},
            {"A": "bot.py", "A/old/v1.py": "bot.py is its", "z": "z.py"},
        ),
        (
            {"A/bot.py": ADDS, "A/bot (2).py": ADDS, "z.py": ADDS},
            {"A": "bot (2).py", "A/bot.py": "not entered", "z": "z.py"},
        ),
        (
            {"1/A/bot.py": ADDS, "1/B/bot.py": ADDS, "c.py": ADDS},
            {"1/A": "bot.py", "1/B": "bot.py", "c": "c.py"},
        ),
        ({"all/bot.py": ADDS, "all/b.py": ADDS}, {"bot": "bot.py", "b": "b.py"}),
        (
            {"A/a.py": ADDS, "A/a.ipynb": notebook(ADDS), "z.py": ADDS},
            {"A": "a.py", "A/a.ipynb": "not entered", "z": "z.py"},
        ),
        ({"A/essay.docx": "", "b.zip": "?"}, {"A/essay.docx": "not a bot", "b.zip": "damaged"}),
        ({"d/" * 13 + "a.py": ADDS, "b.py": ADDS}, {"b": "b.py", "d/": "12 folders deep"}),
    ],
)
def test_everything_is_entered_or_listed(files, wanted, packed, tmp_path):
    found = sorted_out(packed(tmp_path, files))
    assert len(found) == len(wanted)
    for name, told in wanted.items():
        assert told in (found.get(name) or next(v for k, v in found.items() if k.startswith(name)))


def test_a_zip_keeps_within_its_limits_and_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILE", 5_000)
    monkeypatch.setattr(downloads, "MAX_BYTES", 20_000)
    deep = zipped({"b.zip": zipped({"c.zip": zipped({"bot.py": ADDS})})})
    many = {f"{n}.py": " " * 4_000 for n in range(6)}
    files = {"../up.py": ADDS, "/root.py": ADDS, "big.py": " " * 6_000, "a.zip": deep}
    assert sorted_out(zip_of(tmp_path, files | {"many.zip": zipped(many)})) == {
        "up.py": "up.py points outside its zip.",
        "root.py": "root.py points outside its zip.",
        "big.py": "big.py is larger than 0 MB.",
        "a/b/c.zip": "c.zip is a zip inside 3 others.",
        "many.zip": "many.zip is too large unpacked.",
    }
    with pytest.raises(CardlabError, match="too large"):
        hand_ins(zip_of(tmp_path, many))
    (tmp_path / "class.zip").write_bytes(zipped(files)[:-30])
    with pytest.raises(CardlabError, match="not a zip, or is damaged"):
        hand_ins(tmp_path / "class.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\nimport not_installed\n!ls", ADDS, "1 / 0", "view = x = 1 / 0"],
        ["def bot(view, rng): return 'keep'", "this is no Python", "%%time\n" + ADDS],
        ["T = {}\nfor n in range(3):\n    T[n] = 'add'", "def my_bot(view, rng): return T[2]"],
        ["T = []\ndef train(): T.append('add')", "train()", "def a(view, rng): return T[0]"],
        ["def fill(t): t[0] = 'add'\nT = {}\nfill(T)", "bot = lambda view, rng: T[0]"],
        ["%%writefile mine.py\n" + ADDS],
        ["class Mine:\n    def choose(self, view, rng): return 'add'"],
    ],
)
def test_a_notebook_plays_despite_what_cannot_matter(cells, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    assert BotFile(tmp_path / "a.ipynb", notebook(*cells).encode()).load()(None, None) == "add"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (notebook("x = 1", "\ndef bot(view, rng)"), "line 2 of a.ipynb, code cell 2"),
        (notebook(ADDS, "open('weights')"), "FileNotFoundError.*code cell 2"),
        (notebook("x = 1"), "has no bot"),
        (ADDS, "not a notebook"),
    ],
)
def test_a_faulty_notebook_says_where(text, said, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CardlabError, match=said):
        BotFile(tmp_path / "a.ipynb", text.encode()).load()


@slow
def test_each_hand_in_has_its_own_helpers_and_files_and_its_own_page(tmp_path):
    reads = "class Bot:\n    def __call__(self, view, rng): return open('move.txt').read()"
    files = {
        "A_1_assignsubmission_file/bot.py": HELPED,
        "A_1_assignsubmission_file/helpers (1).py": "MOVE = 'add'",
        "B/bot.py": HELPED,
        "B/helpers.py": "MOVE = 'keep'",
        "<i>C/my bot.py": reads,
        "<i>C/move.txt": "keep",
        "random.py": ADDS,
        "typo.py": "def bot(view, rng)",
    }
    results = tournament(Rolls(), [zip_of(tmp_path, files), "random"], games=20, seed=0)
    assert moves_of(results) == {
        "A": {1}, "B": {0}, "<i>C": {0}, "random (handed in)": {1}, "random": {0, 1},
    }  # fmt: skip
    assert "forfeit" not in set(results.played.reason)
    assert list(results.iloc[-1][["bot", "games"]]) == ["typo", 0]
    assert "1 that could not play" in re.sub(
        "(<.*?>)+", " ", charts.standings(results).layout.title.text
    )
    pages = {p.stem: p.read_text("utf-8") for p in charts.write_pages(results, tmp_path / "pages")}
    assert set(pages) == {"a", "b", "i-c", "random-handed-in", "typo"}
    assert "syntax error" in pages["typo"] and "<i>" not in pages["i-c"]
    assert "handed in" not in pages["b"], "A page names no classmate."
    row = results.set_index("bot").loc["B"]
    assert f"Rank {row['rank']} of 5" in pages["b"] and f"{row.win_rate:.1%}" in pages["b"]
    deal = int(re.search(r"Deal (\d+), as your bot saw it", pages["b"])[1])
    assert not results.played.query(f"bot == 'B' and seed == {deal}").won.all()


@slow
@forks
def test_no_bot_spoils_another_whatever_it_patches_prints_or_leaves_running(tmp_path):
    spoilers = {
        "patches": "from tests.experiments import toys\ntoys.RollsState.resolve = None\n"
        "toys.RollsView.moves = lambda view: ['add']\n" + ADDS,
        "lies": "from tests.experiments import toys\ntoys.RollsView.check = lambda v, m: m\n"
        "def bot(view, rng): return 'win'",
        "prints": "import os\ndef bot(view, rng):\n    os.write(1, b'x' * 10**6)\n    return 'add'",
        "writes": "open('helpers.py', 'w').write('1 / 0')\n" + ADDS,
        "spawns": "import subprocess\ndef bot(view, rng):\n"
        f"    child = subprocess.Popen(['sleep', '60'], start_new_session=rng.random() < 0.5)\n"
        f"    print(child.pid, file=open({str(tmp_path / 'pids')!r}, 'a'))\n    return 'add'",
        "threads": "import threading, time\n"
        "threading.Thread(target=time.sleep, args=[60]).start()\n" + ADDS,
    }
    files = {f"{name}.py": text for name, text in spoilers.items()}
    folder = folder_of(tmp_path, files | {"zed.py": HELPED, "helpers.py": "MOVE = 'keep'"})
    results = tournament(Rolls(), folder, games=12, jobs=2, move_seconds=20, trust=True)
    assert moves_of(results) == {"zed": {0}} | {n: {1} for n in spoilers if n != "lies"}
    assert set(results.bot[results.forfeits > 0]) == {"lies"}
    assert (folder / "helpers.py").read_text() == "MOVE = 'keep'"
    left = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
    assert eventually(
        lambda: not any(p.pid in left and is_alive(p) for p in psutil.process_iter()), 9
    )


@slow
@forks
def test_a_bots_process_is_stopped_while_another_thinks(tmp_path):
    ticks = str(tmp_path / "ticks")
    files = {
        "busy.py": "import threading, time\ndef tick():\n    while True:\n"
        f"        open({ticks!r}, 'a').write('x'); time.sleep(0.002)\n"
        f"open({ticks!r}, 'a'); threading.Thread(target=tick).start()\n" + ADDS,
        "calm.py": "import os, time\ndef bot(view, rng):\n    time.sleep(0.1)\n"
        f"    before = os.path.getsize({ticks!r})\n    time.sleep(0.1)\n"
        f"    return 'add' if os.path.getsize({ticks!r}) == before else 'keep'",
    }
    folder = folder_of(tmp_path, files)
    assert moves_of(tournament(Rolls(), folder, games=2, trust=True))["calm"] == {1}


@slow
@forks
def test_a_bot_holds_no_state_and_remembers_no_other_seat_of_the_deal():
    seen = []

    def peeks(view, rng):
        import gc

        seen.append(view)
        states = [thing for thing in gc.get_objects() if isinstance(thing, toys.RollsState)]
        return "add" if states or len(seen) > 2 else "keep"  # one view was for practice

    assert moves_of(tournament(Rolls(), [peeks, toys.keeps], games=8))["peeks"] == {0}


@pytest.mark.parametrize("run", [simulate, pytest.param(tournament, marks=slow)])
def test_the_global_generators_do_not_hold_the_deal_number(run):
    def reads_back(view, rng):
        import random

        import numpy as np

        numpys, plain = np.random.get_state()[1][0], random.getstate()
        return "add" if numpys == 7 or plain == Random(7).getstate() else "keep"

    assert moves_of(run(Rolls(), reads_back, seeds=[7]))["reads_back"] == {0}


@slow
@pytest.mark.parametrize("game", [Merchant(), cardlab.PartnerTrader()], ids=repr)
def test_a_bot_that_uses_its_rng_plays_as_in_a_simulation(game):
    def any_move(view, rng):
        return rng.choice(view.moves())

    rows = tournament(game, any_move, seeds=[3, 4], others="random").played
    same = simulate(game, "random", seeds=[3, 4])
    assert set(zip(rows.seed, rows.decisions, strict=True)) == set(
        zip(same.seed, same.decisions, strict=True)
    )


def test_a_student_checks_their_own_folder_as_the_tournament_will_see_it(tmp_path):
    folder = folder_of(tmp_path, {"bot.py": ADDS, "train.py": "1 / 0", "notes.md": ""})
    (own,) = hand_ins(folder, maybe_own=True)
    assert (own.name, str(own.main), len(own.files)) == ("class", "bot.py", 3)


@pytest.mark.parametrize("kind", cardlab.GAMES.values())
def test_what_is_sent_to_a_bot_does_not_hold_the_deal_number(kind):
    seed, sent = 61_705_039_033, []
    state = kind().deal(seed)
    for _ in range(3):
        bot_move(lambda *given: sent.append(cloudpickle.dumps(given)), state)
        state = state.play(state.moves()[0])
    number = seed.to_bytes(5, "little")
    assert number in cloudpickle.dumps(state)
    assert not any(number in data or str(seed).encode() in data for data in sent)


@slow
@forks
@pytest.mark.parametrize("paused_late", [False, True])
def test_no_bot_outlives_a_referee_that_is_killed(tmp_path, paused_late):
    thinking = tmp_path / "thinking"
    waits = f"def bot(view, rng):\n    open({str(thinking)!r}, 'a').write('x')\n    return 'add'"
    if paused_late:  # as on a busy machine, where a pause can take hold after the referee's end
        waits = f"""
import os, signal, time
referee = os.getppid()
open({str(thinking)!r}, 'a').write('xxxx')
while os.getppid() == referee:
    time.sleep(0.01)
os.killpg(0, signal.SIGSTOP)
"""
    folder = folder_of(tmp_path, {"a.py": ADDS, "b.py": ADDS, "c.py": waits})
    code = "import cardlab, sys, tests.experiments.toys as t; "
    code += "cardlab.tournament(t.Rolls(), sys.argv[1], 10**4, trust=True)"
    scratch = os.environ | {"TMPDIR": str(tmp_path)}
    with psutil.Popen([sys.executable, "-c", code, folder], env=scratch) as referee:
        eventually(lambda: thinking.exists() and thinking.stat().st_size > 3)
        bots = referee.children(recursive=True)
        referee.kill()
    assert len(bots) >= 3
    assert eventually(lambda: not any(map(is_alive, bots)), 9)


def test_a_late_report_does_not_make_a_bot_late_and_a_later_bot_is_noted(tmp_path):
    two = "def my_bot(view, rng): ...\ndef better(view, rng): ..."
    files = {"ada_41_881_bot.py": two, "ada_LATE_41_882_report.pdf": "x", "bea_42_883_bot.py": two}
    ada = hand_ins(zip_of(tmp_path, files))[0]
    assert (ada.name, ada.sender.late) == ("ada", False)
    assert ada.notes == ("my_bot plays, by its name, though better is defined after it.",)
