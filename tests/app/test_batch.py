import os
import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import cardlab
from cardlab.app.cli import main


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
