"""A game of one's own, from a file or an installed package."""

import asyncio
import inspect
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import cardlab
from cardlab.catalogue import FILES_VARIABLE, add_file, catalogue, game_named
from cardlab.cli.main import app
from tests.device import Device
from tests.games.pile_games import Tricks
from tests.servers import serve

SOURCE = f"import cardlab\nfrom cardlab import PileGame\n{inspect.getsource(Tricks)}"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv(FILES_VARIABLE, "")
    (tmp_path / "my tricks.py").write_text(SOURCE, encoding="utf-8-sig")
    return tmp_path / "my tricks.py"


def run(*words, **env):
    command = [sys.executable, "-m", "cardlab", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_command_takes_a_file():
    for command in app.registered_commands:
        helped = CliRunner().invoke(app, [command.callback.__name__, "--help"])
        assert "FILE.py" in helped.output


@pytest.mark.slow
def test_a_files_game_is_simulated_replayed_and_played_in_a_tournament(file, tmp_path):
    quick = "--game", file, "--bot", "random", "--games", 20
    assert run("simulate", *quick, "--jobs", 2) == run("simulate", "tricks", *quick)
    match = cardlab.Match(Tricks(), 1)
    match.play_out("random")
    assert "Tricks, deal 1" in run("replay", match.save(tmp_path / "a.json"), "--game", file)
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots/first.py").write_text("def bot(view, rng):\n    return view.moves()[0]\n")
    assert "first" in run("tournament", "tricks", tmp_path / "bots", *quick)


@pytest.mark.slow
def test_a_module_beside_the_file_goes_with_its_game_and_hides_no_other(file, tmp_path):
    (tmp_path / "house_rules.py").write_text("def allowed(moves):\n    return list(moves)[:1]\n")
    (tmp_path / "colorsys.py").write_text("raise SystemExit")
    strict = "def moves(self, table): return house_rules.allowed(super().moves(table))"
    file.write_text(f"import colorsys, house_rules\n{SOURCE}class Strict(Tricks):\n  {strict}")
    quick = "simulate", "strict", "--game", file, "--bot", "random", "--games", 20
    assert run(*quick, "--jobs", 2) == run(*quick)


@pytest.mark.slow
def test_a_files_game_has_a_room_with_a_thinking_bot(file):
    async def scenario(server):
        host = Device(server)
        await host.host_a_room("?game=tricks&hand_size=2")
        await host.tell("start")
        await host.until(lambda: host.frame)
        card = next(x["id"] for zone in host.frame["zones"] for x in zone["faces"] if x["pickable"])
        await host.tell("pick", card=card)
        await host.tell("act", move=card)
        await host.until(lambda: host.frame["at"] >= 2 or host.parts["error"])
        assert host.parts["error"] == ""

    with serve(f"--game={file}") as server:
        asyncio.run(scenario(server))


def test_the_dashboard_and_the_play_page_offer_it(file):
    add_file(file)
    assert ["tricks", "Tricks"] in cardlab.widgets.play_page().about["games"]
    assert list(catalogue())[6:12] == [
        "market-day",
        "kuhn-poker",
        "leduc-poker",
        "hearts",
        "blackjack",
        "tricks",
    ]


def test_a_game_of_ones_own_may_have_the_name_of_one_that_we_added_later(file):
    file.write_text(SOURCE.replace("class Tricks", "class Blackjack"), encoding="utf-8")
    (own,) = add_file(file)
    assert game_named("blackjack") is own


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("x = (", "SyntaxError"),
        ("import cardlab\nfrom cardlab import Merchant", "has no game"),
        (SOURCE.replace("class Tricks", "class Hearts"), "called 'hearts' already"),
        (SOURCE.replace("table.stock,", "table.stok,"), "Did you mean 'stock'"),
    ],
    ids=["syntax", "empty", "name", "rules"],
)
def test_a_file_that_will_not_do_says_why(file, source, told):
    file.write_text(source, encoding="utf-8")
    with pytest.raises(cardlab.CardlabError, match=told):
        add_file(file)


@pytest.mark.slow
def test_an_installed_package_brings_its_game_and_a_broken_one_is_left_out(tmp_path):
    (tmp_path / "parlour.py").write_text(SOURCE, encoding="utf-8")
    (about := tmp_path / "parlour-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: parlour\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[cardlab.games]\na = parlour:Tricks\nb = parlour:No\n")
    words = "simulate", "tricks", "--bot", "random", "--games", 20
    assert "Tricks" in run(*words, PYTHONPATH=str(tmp_path))
