import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import cardlab
from cardlab.cli.main import main


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command in a fresh folder, and gives its status or error, and what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(command, *more):
        monkeypatch.setattr(sys, "argv", ["cardlab", *command.split(), *more])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().out

    return run


def test_simulate_prints_and_writes_what_python_gives(run):
    status, out = run("simulate merchant --bot random --games 200 --seed 3 --out a.csv")
    results = cardlab.simulate(cardlab.Merchant(), "random", 200, seed=3)
    assert status == 0 and f"{cardlab.experiments.rate_interval(results.won):.1%}" in out
    assert_frame_equal(pd.read_csv("a.csv"), pd.DataFrame(results))


def test_options_and_a_bot_for_each_seat(run, tmp_path):
    (tmp_path / "ada.py").write_text("def bot(view, rng): return view.moves()[0]")
    options = "--option window=None --option Players=2 --option reflexes=slow,quick"
    status, out = run(f"simulate speed-trader --games 2 --bot ada.py --bot random {options}")
    assert status == 0 and "ada, as Player 1" in out and "window=None" in out and "'slow'" in out


def test_turns_come_with_the_win_rate_and_the_capped_games(run):
    _, out = run("simulate deckbuilder --games 10 --option max-turns=13")
    assert "win rate" in out and "mean turns in a win" in out and " capped" in out


def test_a_stand_in_deck_is_owned_up_to(run):
    assert cardlab.StrategicTrader().notice in run("simulate strategic-trader --games 1")[1]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("simulate merchnt", "Did you mean 'merchant'"),
        ("simulate merchant --bot gone.py", "Could not read gone.py"),
        ("simulate merchant --option shop_size", "name=value"),
        ("simulate merchant --option shop_size=ten", "shop_size must be a whole number"),
        ("simulate merchant --games 20000000 --out no/a.csv", "Could not write no/a.csv"),
        ("tournament merchant .", "no .py files"),
    ],
)
def test_a_mistake_gets_one_plain_message(run, command, said):
    assert said in run(command)[0]


def test_an_interrupt_still_writes_the_finished_games(run, tmp_path):
    (tmp_path / "ada.py").write_text(
        "from tests.experiments.toys import interrupting\nbot = interrupting(after=100)"
    )
    status, out = run("simulate merchant --bot ada.py --out a.csv")
    assert status == 130 and f"{len(pd.read_csv('a.csv'))} games" in out


@pytest.mark.slow
def test_a_tournament_prints_standings_and_errors_and_writes_both_files(run, tmp_path):
    (tmp_path / "=1+1.py").write_text("def bot(view, rng): raise ValueError('\\x1b[2J')")
    status, out = run("tournament merchant . --bot simple --games 9 --out a.csv --games-out b.csv")
    assert status == 0 and "=1+1 forfeited" in out and "line 1 of =1+1.py" in out
    assert "\x1b" not in out
    assert list(pd.read_csv("a.csv").bot) == ["simple", "'=1+1"]
    assert len(pd.read_csv("b.csv")) == 18


@pytest.mark.slow
def test_every_command_reads_a_bots_name_in_any_case_and_a_files_name_as_it_is(run, tmp_path):
    (tmp_path / "Ada.py").write_text("def bot(view, rng): return view.moves()[0]")
    for command in ("simulate speed-trader", "tournament speed-trader ."):
        status, out = run(f"{command} --games 2 --bot Simple --bot Ada.py")
        assert status == 0 and "simple" in out and "Ada" in out


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_a_files_name_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "a\x07.py").write_text("def bot(view, rng): return view.moves()[0]")
    assert "\na?\n" in run("simulate merchant --games 2 --bot a\x07.py")[1]


@pytest.mark.slow
def test_a_report_is_printed_and_saved(run, tmp_path):
    status, out = run("report merchant --games 20 --out a.html")
    assert status == 0 and "longest game" in out
    assert "expert minus random" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")
def test_a_terminal_that_does_not_tell_its_size_gets_a_bar():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "cardlab", "simulate", "merchant", "--games=5", "--progress"]
    subprocess.run(command, stdout=terminal, stderr=terminal, check=True)
    assert b"0 of 5 games" in os.read(screen, 4096)
    os.close(screen), os.close(terminal)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("tournament merchant . --out a.csv --games-out ./A.csv", "given for two outputs"),
        ("tournament merchant . --pages deck.csv", "Could not make deck.csv"),
        (f"simulate merchant --games 20000000 --out {'a' * 300}", "Could not write"),
        ("report merchant --games 20000000 --out .", "must be a file"),
        ("cards strategic-trader --option deck=deck.csv --out deck.csv", "is read by this command"),
        ("sweep merchant --over shop_size=9..8", "runs upwards"),
        ("sweep merchant --over games=1..2", "no option"),
        ("sweep strategic-trader --over raid.size=1..2", "count or value"),
        ("simulate merchant --encoding cp1250", "has no deck"),
    ],
)
def test_a_long_command_is_refused_before_it_plays(run, tmp_path, command, said):
    (tmp_path / "deck.csv").touch()
    assert said in run(command)[0]


def test_a_write_that_fails_late_loses_neither_the_figures_nor_the_rows(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "a.py").write_text("import os; os.rmdir('out')\nbot = lambda v, r: v.moves()[0]")
    error, out = run("simulate merchant --bot a.py --games 20 --out out/a.csv")
    spare = Path(re.search(r"Could not write out.a.csv.* It is in (.*) instead", error)[1])
    assert "win rate" in out and len(pd.read_csv(spare)) == 20
    shutil.rmtree(spare.parent)


@pytest.mark.slow
def test_a_check_says_what_to_mend_and_fails_until_it_is_mended(run, tmp_path):
    (tmp_path / "a.py").write_text("def bot(view, rng):\n    return view.move()[0]")
    status, out = run("tournament merchant a.py --check")
    assert status == 1 and "AttributeError" in out and "line 2 of a.py" in " ".join(out.split())
    (tmp_path / "a.py").write_text("def bot(view, rng):\n    return view.moves()[0]")
    status, out = run("tournament merchant a.py --check")
    assert status == 0 and "a is ready" in out


@pytest.mark.slow
def test_a_file_that_is_not_what_its_name_says_is_owned_up_to(run):
    status, out = run("deck --out d.xlsx --print d.PDF")
    assert status == 0 and "d.xlsx, which is CSV" in out and "d.PDF, which is HTML" in out
    assert run("deck --out d.csv")[1].endswith("Wrote d.csv\n")


def test_a_designer_edits_sweeps_studies_and_prints_a_deck(run, tmp_path):
    ours = cardlab.Deck.stand_in()
    assert run("deck --edit raid.count=6 --edit fee.value=5 --out d.csv --print d.html")[0] == 0
    assert cardlab.Deck.read("d.csv") == ours.but("raid", 6).but("fee", value=5)
    assert "98 cards on 11 sheets" in (tmp_path / "d.html").read_text("utf-8")
    run("sweep strategic-trader --option deck=d.csv --over raid.count=0..8:4 --games 3 --out s.csv")
    game = cardlab.StrategicTrader(deck="d.csv")
    wanted = cardlab.sweep(game, games=3, card="raid", count=[0, 4, 8])
    assert list(pd.read_csv("s.csv").decisions) == pytest.approx(list(wanted.decisions))
    status, out = run("cards strategic-trader --option veto.count=0 --games 2")
    assert status == 0 and "Not causes" in out and "raid" in out and "\nveto" not in out
