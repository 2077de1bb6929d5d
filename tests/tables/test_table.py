"""A table, with no widget and no browser."""

import copy
import json
import pickle
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cardlab
from cardlab import DeckBuilder, Match, Merchant, SpeedTrader, StrategicTrader, WealthTrader
from cardlab.classics import KuhnPoker
from cardlab.play import record
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import Seating
from tests.tables.pages import Page

TWO = ["person", "person"]
LOST_AT_ONCE = 407631


def table(match, seats=None, names=None):
    return Page().sit_at(LiveMatch(match, Seating.of(match.game, seats, names)))


def play(page, *moves):
    for move in moves:
        page.click("hand_over")
        assert not page.move(move, page.client.view)


def test_two_clients_of_one_match_see_the_same_move():
    first = table(Match(StrategicTrader(), 2))
    second = Page().sit_at(first.client.live)
    play(first, "end")
    assert (second["frame"]["at"], second["frame"]["botsMove"]) == (1, True)


@pytest.mark.slow
def test_a_table_and_its_coach_work_where_there_is_no_pandas_scipy_or_jupyter():
    program = """
import sys
sys.modules.update(dict.fromkeys("pandas scipy plotly ipywidgets traitlets tornado".split()))
import cardlab.tables.rooms.connection
from cardlab import Match, Merchant
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import Seating
from tests.tables.pages import Page
page = Page().sit_at(LiveMatch(Match(Merchant(customers=2), 7), Seating.of(Merchant(), None)))
assert page.click("ask", what="hint") == ""
assert page.move(page["advice"]["hint"], page.client.view) == page.click("review", seat=0) == ""
assert page["verdicts"]["decisions"]
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])


def test_a_click_that_was_held_up_is_refused_in_words():
    page = table(Match(StrategicTrader(), 2))
    assert "too long to arrive" in page.click("act", move="end", sent=time.time() - 9)
    assert page["frame"]["at"] == 0
    page.click("act", move="end", sent=time.time())
    assert page["frame"]["at"] == 1


def test_a_throw_is_not_taken_back_by_undo_or_by_the_slider():
    state = StrategicTrader().position(hands="rps 1 / 2", tables="red / sky")
    page = table(Match(state))
    play(page, "bank 1", "rps red P2 sky")
    assert page["frame"]["canUndo"]
    page.click("step")
    play(page, "rock")
    page.click("step")
    at = page["frame"]["at"]
    assert not page["frame"]["canUndo"]
    page.click("undo")
    assert "A throw cannot be taken back" in page.click("go_to", at=0)
    assert page["frame"]["at"] == at


def test_thinking_time_stays_spent_through_a_trial_a_pause_undo_and_the_slider(wait):
    page = table(Match(WealthTrader(), 3))
    page.click("attend", on=True)
    wait(3)
    page.click("try", move="end")
    wait(4)
    page.click("come_back")
    page.click("attend", on=False)
    wait(100)
    page.click("attend", on=True)
    assert page["frame"]["spent"] == 7
    play(page, "end")
    page.click("undo")
    assert "Time that is spent" in page.click("go_to", at=0)
    assert not page["frame"]["canScrub"]
    assert page.client.live.match.state.view(0).clock == 7


def test_the_real_turn_runs_out_under_a_trial(wait):
    page = table(Match(WealthTrader(), 3))
    page.click("try", move=str(page.client.view.moves()[0]))
    assert page["frame"]["deadline"]["seconds"] == 30
    page.click("time_out")
    assert (page["frame"]["trial"], page["frame"]["botsMove"]) == (False, True)


def test_a_two_minute_game_against_a_bot_lasts_two_minutes(wait):
    page = table(Match(WealthTrader(minutes=2), 3))
    page.click("attend", on=True)
    while not page["frame"]["end"]:
        wait(1)
        if page["frame"]["botsMove"]:
            page.click("step")
        else:
            play(page, page.client.view.moves()[0])
    assert 120 <= wait.now <= 124  # a card in progress resolves


def test_a_review_is_put_away_once_a_shared_screen_plays_on(monkeypatch):
    monkeypatch.setattr("cardlab.tables.advice.review", lambda *_, **__: iter(()))
    match = Match(StrategicTrader(), 2)
    match.play_out()
    page = table(match, TWO)
    page.click("review", seat=0)
    page.click("revisit", at=0)
    assert page["verdicts"]
    play(page, "end")
    assert (page["frame"]["handOver"], page["verdicts"]) == (True, {})


def test_a_download_keeps_its_seats_and_names_and_is_still_a_format_1_game():
    page = table(Match(StrategicTrader(), 2), TWO, ["Host", "Guest"])
    play(page, "end")
    page.click("save")
    other = table(Match(Merchant(), 7))
    other.click("open", page.file)
    frame = other["frame"]
    assert (frame["names"], frame["kinds"], frame["handOver"]) == (["Host", "Guest"], TWO, True)
    assert json.loads(page.file)["version"] == 1
    assert Match.from_json(page.file).moves == page.client.live.match.moves


@pytest.mark.parametrize(("limit", "most"), [("MAX_BYTES", 300), ("MAX_TEXT", 5)])
def test_a_game_that_would_not_open_is_not_saved(monkeypatch, tmp_path, limit, most):
    match = Match(Merchant(), 7)
    match.play_out()
    monkeypatch.setattr(record, limit, most)
    with pytest.raises(cardlab.CardlabError, match="cannot be saved, for it would not open"):
        match.save(tmp_path / "game.json")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_match_at_a_table_is_copied_without_its_table(copied):
    shown = cardlab.table(Merchant(), seed=7)
    twin = copied(shown.match)
    twin.play("4D 5C 9S")
    assert (twin.at, len(shown.match.line), shown.frame["at"]) == (1, 1, 0)


def test_a_new_deal_keeps_its_grade_until_another_game_is_opened():
    page = table(Match(Merchant(), 7))
    page.click("deal", grade="hard")
    first = page["about"]["seed"]
    page.click("deal")
    assert (page["about"]["grade"], page["about"]["seed"] != first) == ("hard", True)
    assert Merchant().solve(page.client.live.match.state).winnable
    page.click("open", Match(StrategicTrader(), 1).to_json().encode())
    assert page.click("deal") == page["about"]["grade"] == ""


def test_a_new_deal_has_a_move_to_make_and_a_numbered_one_says_why_not(monkeypatch):
    monkeypatch.setattr("cardlab.tables.dealing.fresh_seed", iter([LOST_AT_ONCE, 7]).__next__)
    page = table(Match(Merchant(), 1))
    page.click("deal")
    assert page["about"]["seed"] == "7"
    page.click("deal", seed=str(LOST_AT_ONCE))
    assert page["frame"]["end"]["headline"] == "This deal is lost before the first move"
    assert "no three cards in your shop make that" in page["frame"]["prompt"]


@pytest.mark.parametrize("game", [Merchant(), DeckBuilder()], ids=repr)
def test_a_bots_solitaire_never_says_you(game):
    page = table(Match(game, 3), ["simple"])
    while page["frame"]["botsMove"]:
        page.click("step")
    assert page["frame"]["prompt"].count("The bot ") == 1
    frames = [text for text in page.sent if '"frame"' in text]
    assert [text for text in frames if "You" in text or "your " in text] == []


@pytest.mark.parametrize("game", [WealthTrader(minutes=0.1), SpeedTrader()], ids=repr)
def test_a_tie_is_not_called_a_win(game):
    match = Match(game, 3)
    match.play_out(lambda view, rng: view.check("wait" if game.name == "speed-trader" else "end"))
    frame = table(match)["frame"]
    assert (frame["end"]["headline"], frame["end"]["won"]) == ("You and Bot 2 tied", False)
    assert "You and Bot 2 tied, with " in frame["prompt"]


def test_an_ending_says_once_who_won():
    match = Match(KuhnPoker(), 1)
    match.play("bet")
    match.play("fold")
    frame = table(match)["frame"]
    assert frame["end"]["headline"] == "You won"
    assert frame["prompt"] == "Scores: 1 for you and -1 for Bot 2."


def test_speeds_summary_and_its_best_time_count_the_same_true_claims():
    page = table(Match(SpeedTrader(), 1))
    while race := page["frame"]["race"]:
        page.click("race", claims={"0": 0.24 if race["decisive"] else 0.04})
    times = {one["seconds"] for one in page["frame"]["reactions"] if one["seat"] == 0}
    assert (times, page["frame"]["panels"][0]["note"]) == ({0.24}, "Best 0.24 s")


def test_a_match_goes_to_a_worker_as_its_moves_and_not_as_every_past_in_full():
    match = Match(DeckBuilder(max_turns=300), 1)
    for _ in range(200):
        match.play("end")
    match.go_to(150)
    packed = pickle.dumps(match)
    assert len(packed) < len(pickle.dumps(match.line[-1]))
    assert (pickle.loads(packed).line, pickle.loads(packed).at) == (match.line, 150)


def test_the_log_is_that_of_the_line_and_the_names_on_screen():
    page = table(Match(StrategicTrader(), 2), TWO, ["Ann", "Bo"])
    room = page.client.live

    def agrees():
        told = [event.tell(room.seating.names) for event in room.match.state.view(None).events]
        return page["frame"]["log"] == told[::-1] != []

    play(page, "end", "end")
    assert agrees()
    room.seating = Seating.of(room.match.game, TWO, ["Cy", "Di"])
    page.client.refresh()
    assert agrees() and "Ann" not in str(page["frame"]["log"])
    room.match.undo()
    page.client.refresh()
    assert agrees()
