import threading

import psutil
import pytest

import cardlab
from cardlab import CardlabError, simulate, tournament
from cardlab.experiments import replay
from cardlab.tournaments import referee
from cardlab.tournaments.botfiles import BotFile
from tests.experiments import toys
from tests.experiments.toys import Rolls

slow = pytest.mark.slow
GOOD = '# Zoë’s bot\ndef bot(view, rng):\n    return "add"\n'


@slow
def test_every_bot_plays_every_seat_of_every_deal_and_the_best_ranks_first():
    bots = {"low": toys.keeps, "high": toys.adds, "also low": toys.keeps, "coin": "random"}
    results = tournament(Rolls(players=3, edge=2), bots, games=648)
    assert set(results.played.groupby(["bot", "seed"]).seat.agg(lambda s: tuple(sorted(s)))) == {
        (0, 1, 2)
    }
    assert list(results.bot[:2]) == ["high", "coin"] and list(results["rank"][:2]) == [1, 2]
    assert list(results.games) == [648] * 4
    assert results.clear_of_next[0] and not results.clear_of_next[2]


@slow
def test_a_faulty_bot_forfeits_just_the_games_in_which_it_fails():
    said = {
        toys.raises_on_six: "raised IndexError.*line \\d+ of toys.py",
        toys.babbles_on_six: "not a legal move",
        toys.exits_on_six: "raised SystemExit",
        toys.dies_on_six: "ended its process",
        toys.hangs_on_six: "took longer than 1 s",
    }
    rolls = {seed: Rolls().deal(seed).rolls for seed in range(36)}
    six = next(seed for seed, (first, second) in rolls.items() if first < second == 6)
    others = [seed for seed in rolls if 6 not in rolls[seed]][:2]
    before = set(psutil.Process().children())
    results = tournament(Rolls(), list(said), seeds=[six, *others], move_seconds=1)
    assert set(psutil.Process().children()) <= before
    for bot, error in said.items():
        own = results[results.bot == bot.__name__]
        assert own.forfeits.item() == 1 and own.error.str.contains(f"Deal {six}: .*{error}").item()
        match = replay(own)
        assert (match.seed, len(match.line), match.line[-1].to_move) == (six, 2, 1)
    forfeited = results.played[results.played.reason == "forfeit"]
    assert list(forfeited.payoff) == [1, 0] * 5 and list(forfeited.won) == [True, False] * 5


@slow
def test_a_folder_of_files_as_students_hand_them_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "random.py": "print('hello')\nfrom _shared import MOVE\ndef play(v, r): return MOVE\n",
        "_shared.py": "MOVE = 'add'",
        "._random.py": "\0\5",
        "notes.txt": "",
        "typo.py": "def bot(view, rng)\n    return 'add'\n",
        "quits.py": "import sys\nsys.exit()\n",
        "dies.py": "import os\nos._exit(0)\n",
        "asks.py": "name = input('Name?')\n",
        "empty.py": "",
    }
    (folder := tmp_path / "class").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    results = tournament(Rolls(), "class", games=4).set_index("bot")
    assert results.index[0] == "random (handed in)" and results.forfeits.iloc[0] == 0
    for name, error in {
        "typo": "syntax error: expected ':' (line 1 of typo.py)",
        "quits": "SystemExit (line 2 of quits.py)",
        "dies": "ended its process while it was being loaded",
        "asks": "EOFError",
        "empty": "has no bot",
    }.items():
        assert error in results.error[name] and results.games[name] == 0
    assert len(results) == 7 and "not a bot" in results.error["notes.txt"]


@slow
def test_a_file_that_hangs_as_it_loads_is_waited_for_once(tmp_path, monkeypatch):
    monkeypatch.setattr(referee, "LOAD_SECONDS", 1)
    log = tmp_path / "log"
    (tmp_path / "loop.py").write_text(f"open({str(log)!r}, 'a').write('x')\nwhile True: pass")
    results = tournament(Rolls(), tmp_path, games=6, move_seconds=1, trust=True)
    assert results.games.item() == 0 and log.read_text() == "x"


@pytest.mark.parametrize(
    "data",
    [
        *(GOOD.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(GOOD.replace("\n", ending).encode() for ending in ("\r\n", "\r")),
        GOOD.encode() + b"\x1a",
        b"def aid(a, b): pass\ndef mine(view, rng): return 'add'\nif __name__ == '__main__': 1/0",
        b"from dataclasses import dataclass\n@dataclass\nclass A: x: 'int'\n" + GOOD.encode(),
    ],
)
def test_a_bot_is_found_however_its_file_was_saved(data, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    assert BotFile(tmp_path / "ada.py", data).load()(None, None) == "add"


def test_a_file_with_two_bots_is_asked_to_choose(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CardlabError, match="several bots, a and b"):
        BotFile(tmp_path / "ada.py", b"def a(view, rng): pass\ndef b(view, rng): pass").load()


@slow
def test_in_a_solitaire_a_forfeit_is_as_bad_as_a_loss():
    game = cardlab.DeckBuilder(max_turns=20)
    results = tournament(game, ["simple", lambda view, rng: None], games=3)
    assert list(results.payoff) == [simulate(game, games=3).payoff.mean(), -21]
    assert list(results.win_rate) == [1, 0]


@slow
@pytest.mark.parametrize("kind", cardlab.GAMES.values())
def test_a_tournament_game_replays_to_its_row(kind):
    game = kind()
    played = tournament(game, [toys.first_move, "random"], games=1).played
    for label, row in played.iterrows():
        assert replay(played, label).line[-1].outcome.scores[row.seat] == row.score
        lineup = row.get("lineup", row.bot).split(", ")
        assert {lineup[seat] for seat in game.team(row.seat)} == {row.bot}


def test_a_wrong_call_is_explained(tmp_path):
    lock = threading.Lock()
    for bots, options, said in [
        ([], {}, "at least one bot"),
        (tmp_path, {}, "no .py files"),
        (tmp_path / "gone", {}, "Could not read the folder"),
        (["randon"], {}, "Did you mean 'random'"),
        (["random"], {"move_seconds": 0}, "move_seconds must be"),
        ({"held": lambda view, rng: lock}, {}, "cannot be sent"),
    ]:
        with pytest.raises(CardlabError, match=said):
            tournament(Rolls(), bots, **options)


@pytest.mark.parametrize("others", [[], ["random", "random"]])
def test_just_one_bot_fills_the_empty_seats(others):
    with pytest.raises(CardlabError, match="the one bot that fills empty seats"):
        tournament(Rolls(), [toys.adds], others=others)


def test_a_misspelt_name_is_refused_as_a_folder_and_as_a_bot_even_if_no_seat_is_empty():
    for bots, others in (("handed_inn", None), ([toys.adds, toys.keeps], "handed_inn")):
        with pytest.raises(CardlabError, match=r"no folder here, and no bot .* 'handed_inn'"):
            tournament(Rolls(), bots, others=others)
