import json
import os
from pathlib import Path

import pytest

from cardlab import CardlabError, Match, Merchant, WealthTrader
from cardlab.play.record import MAX_BYTES, MAX_MOVES

TRADERS = [f"{name}-trader" for name in ("speed", "strategic", "wealth", "partner")]
CLASSICS = ["kuhn-poker", "leduc-poker", "hearts"]


@pytest.fixture
def match():
    match = Match(Merchant(preview=1), seed=7)
    match.play("4D 5C 9S")
    match.play("4S 5S 10C")
    return match


def edited(match, **changes):
    return json.dumps({**json.loads(match.to_json()), **changes})


def test_a_saved_game_is_small_readable_json(match, tmp_path):
    match.save(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text()) == {
        "format": "cardlab game",
        "version": 1,
        "game": "merchant",
        "options": {"shop_size": 10, "customers": 12, "preview": 1},
        "seed": 7,
        "moves": ["4D 5C 9S", "4S 5S 10C"],
    }
    assert Match.load(tmp_path / "game.json").states == match.states


def test_a_set_position_is_saved():
    match = Match(Merchant().position(shop=["4H", "5C", "7D"], customer="KS", item="3S", seed=4))
    match.play("4H 5C 7D")
    assert Match.from_json(match.to_json()).states == match.states


def test_times_are_saved():
    match = Match(WealthTrader(), seed=1)
    match.play("end", seconds=12.5)
    assert Match.from_json(match.to_json()).state.view(0).clock == 12.5


def test_the_largest_seed_survives_a_reader_that_has_only_floats():
    match = Match(Merchant(), seed=2**64 - 1)
    assert isinstance(json.loads(match.to_json())["seed"], str)
    assert Match.from_json(match.to_json()).seed == 2**64 - 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_game_saved_again_by_a_windows_editor_opens(match, encoding):
    text = match.to_json().replace('"seed"', '"note": "café", "seed"').replace("\n", "\r\n")
    assert Match.from_json(text.encode(encoding)).states == match.states


def test_a_game_cut_short_anywhere_says_so(match):
    text = match.to_json().strip()
    for length in range(1, len(text)):
        with pytest.raises(CardlabError, match="cut short"):
            Match.from_json(text[:length])


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"version": 2}, "newer cardlab, in format 2"),
        ({"version": "one"}, '"version" in the saved game must be a whole number'),
        ({"format": "other"}, "not a cardlab saved game"),
        ({"game": "marchant"}, "Did you mean 'merchant'"),
        ({"options": {"shop_size": 1000}}, "shop_size must be"),
        ({"options": {"jokers": 2}}, "no option of Merchant Solitaire called 'jokers'"),
        ({"seed": -3}, "whole number from 0"),
        ({"moves": ["4D 5C 9S", "AD 3D 4S"]}, r"Move 2 .*'AD 3D 4S'.*The Jack wants \$19"),
        ({"moves": [7]}, "Move 1 .* written as text"),
        ({"moves": ["end"] * (MAX_MOVES + 1)}, "20,000 moves at most"),
        ({"game": "strategic-trader", "options": {"deck": "deck.csv"}}, "deck"),
    ],
)
def test_an_edit_that_breaks_the_game_is_named(match, changes, told):
    with pytest.raises(CardlabError, match=told):
        Match.from_json(edited(match, **changes))


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n", "not a cardlab saved game"),
        (b'{"cells": []}', "not a cardlab saved game"),
        (b'{"format": "cardlab game",\n "version" 1}', "damaged at line 2"),
        (b'{"a":' + b"[" * 100_000, "nested too deeply"),
        (b'{"a":' + b"[" * 20 + b"]" * 20 + b"}", "20 levels at most"),
        (b" " * (MAX_BYTES + 1), "2 MB at most"),
    ],
    ids=range(7),
)
def test_other_files_are_named_for_what_they_are(data, told):
    with pytest.raises(CardlabError, match=told):
        Match.from_json(data)


def test_a_missing_file_or_folder_is_named(match, tmp_path):
    with pytest.raises(CardlabError, match=r"Could not read .*No such file"):
        Match.load(tmp_path / "gone.json")
    with pytest.raises(CardlabError, match=r"Could not write .*No such file"):
        match.save(tmp_path / "gone" / "game.json")


def test_a_failed_save_leaves_the_old_file_whole(match, tmp_path, monkeypatch):
    path = match.save(tmp_path / "game.json")
    before = path.read_bytes()
    match.undo()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CardlabError, match="No space left"):
        match.save(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_windows_will_not_replace_is_left_whole(match, tmp_path, monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    (path := tmp_path / "game.json").write_text("old")
    monkeypatch.setattr(type(path), "replace", held)
    with pytest.raises(CardlabError, match="open in another program"):
        match.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_arguments_of_the_wrong_sort_are_refused(match):
    with pytest.raises(CardlabError, match="text or bytes"):
        Match.from_json(json.loads(match.to_json()))
    with pytest.raises(CardlabError, match="the class of the game"):
        Match.from_json(match.to_json(), "merchant")


@pytest.mark.parametrize("name", ["merchant", "deckbuilder", *TRADERS, *CLASSICS])
def test_a_game_that_a_release_saved_ends_as_it_did(name):
    file = Path(__file__).parents[1] / "saved" / "b25ee44" / f"{name}.json"
    outcome, ended = Match.load(file).state.outcome, json.loads(file.read_text())["ended"]
    assert {"winners": list(outcome.winners), "scores": list(outcome.scores)} == ended
