"""A mark is written once, when it is earned, and nothing that a student can reset changes it."""

import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cardlab
from cardlab import Match, Merchant
from cardlab.classics import Hearts
from cardlab.classroom import classes, deals, gradebook, users, work_file
from cardlab.classroom.register import Register
from cardlab.course import work
from cardlab.course.outline import outlines
from cardlab.storage.records import ListedGame, Try
from cardlab.storage.store import open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from tests.course.test_exercises import press
from tests.course.test_work import ODDS, SUIT, run  # noqa: F401
from tests.tables.test_my_games import visit  # noqa: F401

DEAL, LOST, WON = "Merchant Solitaire, deal 7", (False, 7), (True, 12)


@pytest.fixture
def taught():
    taught = classes.make("Year 9", "teacher")
    classes.join(taught, "local", "Student A")
    return classes.set_deal(taught, "merchant", 7)


@pytest.fixture
def row(taught, tmp_path):
    """The student's row of the gradebook, by its headings."""

    def row():
        now = classes.with_code(taught.code)
        register = Register(now, tmp_path)
        headings, first, *_ = gradebook.table(register, deals.marked(now, register.students))
        return dict(zip(headings, first, strict=True))

    return row


def result(row):
    return row[f"{DEAL}: won"], row[f"{DEAL}: score"]


def play(bot, moves=None, user="local", game=Merchant(), seed=7, **notes):  # noqa: B008
    shelf = SavedGames(open_store(), user)
    room = shelf.add(LiveMatch(Match(game, seed), Seating.of(game, None)), **notes)
    while not room.over and room.match.at != moves:
        with room.changing():
            room.match.play_bot(bot)
    return room


def delete_games():
    shelf = SavedGames(open_store(), "local")
    for game in shelf.games():
        shelf.forget(game.key)


def test_a_lost_game_that_is_deleted_unseen_is_still_the_mark(row):
    play("random")
    delete_games()
    play("expert")
    assert (result(row()), row()[f"{DEAL}: helped"]) == (LOST, False)


def test_leaving_the_class_or_a_withdrawn_deal_gives_no_second_try(taught, row):
    classes.remove(taught, "local")
    classes.withdraw_deal(taught, "merchant", 7)
    play("random")
    delete_games()
    classes.join(taught, "local", "Student A")
    classes.set_deal(taught, "merchant", 7)
    play("expert")
    assert result(row()) == LOST


def test_a_game_played_before_the_deal_was_set_is_marked_as_it_is_set(taught, row):
    first = play("random", seed=6).match.state.outcome
    assert play("expert", seed=6).match.state.outcome.scores != first.scores
    classes.set_deal(taught, "merchant", 6)
    delete_games()
    assert row()["Merchant Solitaire, deal 6: score"] == first.scores[0]


def test_a_look_at_the_cards_in_an_abandoned_game_counts_as_help(taught, row):
    play("random", moves=3)
    (deal,) = deals.marked(taught, classes.students(taught))
    assert (len(deal.playing), deal.marks) == (1, {})
    delete_games()
    play("expert")
    assert (result(row()), row()[f"{DEAL}: helped"]) == (WON, True)


def test_a_hint_before_the_first_move_outlasts_its_game(row):
    play("random", moves=0).note_help()
    delete_games()
    play("expert")
    assert row()[f"{DEAL}: helped"] is True


def test_a_rehearsal_at_other_options_counts_as_help(row):
    play("expert", game=Merchant(preview=3))
    play("expert")
    assert (result(row()), row()[f"{DEAL}: helped"]) == (WON, True)


@pytest.mark.parametrize("game", [cardlab.StrategicTrader(), Hearts()], ids=repr)
def test_any_game_can_be_set_and_its_rivals_are_named(taught, row, game):
    classes.set_deal(taught, game.name, 7)
    play("simple", game=game)
    assert row()[f"{game.title}, deal 7: against"] == "simple"


def test_only_those_very_cards_are_marked(taught, row):
    play("random", seed=8)
    play("random", game=Merchant(shop_size=12))
    play("random", place="a.ipynb f00 1")
    classes.set_deal(taught, "strategic-trader", 7)
    play("simple", game=cardlab.StrategicTrader(deck=cardlab.Deck.stand_in().without("veto")))
    assert [row()[name] for name in row() if name.endswith(": won")] == [None, None]


def test_a_game_that_is_opened_from_a_file_and_finished_says_so(row, visit, monkeypatch):  # noqa: F811
    monkeypatch.setattr("cardlab.tables.practice.entry_for", lambda *_: iter(()))  # a slow review
    match = Match(Merchant(), 7)
    match.play_out("expert")
    match.undo()
    page = visit("", "local", open_store())
    page.click("open", match.to_json().encode())
    page.move(match.line[-1].steps[-1].move, page.client.view)
    assert (result(row()), row()[f"{DEAL}: from a file"]) == (WON, True)


def test_a_mark_and_its_move_are_stored_together_or_not_at_all(row, monkeypatch):
    room = play("random", moves=6)
    monkeypatch.setattr("cardlab.tables.marks.DealResult", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError), room.changing():
        room.match.play_bot("random")
    assert [game.moves for game in open_store().all(ListedGame).values()] == [6]


def test_an_answer_that_was_shown_is_not_right_after_starting_afresh(run, row):  # noqa: F811
    odds, suit = run(ODDS, SUIT)
    press(odds, "Hint")
    press(odds, "Show the answer")
    press(suit, "Hint")
    users.start_afresh("local", "lesson")
    odds, suit = run(ODDS, SUIT)
    assert (odds.form.buttons, odds.form.verdict) == (["Check", "Hint"], "")
    press(odds, "Check", "20")
    press(suit, "", "red")
    assert odds.solved and suit.solved
    assert [row()[x] for x in ("Questions done", "Exercises right", "Right at once")] == [2, 1, 0]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["right", "wrong", "hint", "shown", "afresh", "file"]), max_size=7))
@pytest.mark.slow
def test_the_gradebook_agrees_with_a_log_of_what_was_done(run, taught, row, tmp_path, log):  # noqa: F811
    users.delete("local")
    classes.join(taught, "local", "Student A")
    run(ODDS)
    (question,) = outlines(tmp_path)[0].questions
    for at, act in enumerate(log):
        if act == "afresh":
            users.start_afresh("local", "lesson")
        elif act == "file":
            work_file.bring_in("local", work_file.copy_for("local"), tmp_path)
        else:
            step = Try(str(at), str(at), right=act == "right") if act in ("right", "wrong") else act
            work.note("local", "lesson", question, step)
    acts = [act for act in log if act not in ("afresh", "file")]
    ending = next((act for act in acts if act in ("right", "shown")), None)
    marks = [row()[x] for x in ("Questions done", "Exercises right", "Right at once")]
    assert marks == [bool(ending), ending == "right", acts[:1] == ["right"]]
    assert row()["Done from a file"] == 0


def test_the_gradebook_says_what_came_from_an_edited_file(run, row, tmp_path):  # noqa: F811
    odds, suit = run(ODDS, SUIT)
    press(odds, "Check", "30")
    press(suit, "", "red")
    whole = json.loads(work_file.copy_for("local"))
    for answer in whole["lessons"]["lesson"].values():
        answer |= {"state": "right", "wrong": 0, "tries": [], "brought": False}
    work_file.bring_in("local", json.dumps(whole).encode(), tmp_path)
    names = ("Exercises right", "Right at once", "Done from a file", "Lesson lesson: from a file")
    assert [row()[name] for name in names] == [2, 1, 1, 1]


def test_a_file_carries_the_first_answers_to_another_store(run, taught, row, tmp_path):  # noqa: F811
    press(run(ODDS)[0], "Check", "30")
    users.start_afresh("local", "lesson")
    press(run(ODDS)[0], "Check", "20")
    file = work_file.copy_for("local")
    users.delete("local")
    classes.join(taught, "local", "Student A")
    work_file.bring_in("local", file, tmp_path)
    assert [row()[x] for x in ("Number", "Exercises right", "Right at once")] == [2, 1, 0]


def test_a_record_that_cannot_be_read_is_named_and_stops_nothing(run, taught, row):  # noqa: F811
    press(run(ODDS, SUIT)[0], "Check", "20")
    play("random", moves=2)
    assert row()["Note"] is None
    with closing(sqlite3.connect(open_store().path)) as db, db:
        db.execute("UPDATE documents SET body = '{' WHERE kind IN ('first work', 'mark')")
    assert press(run(ODDS, SUIT)[1], "", "red") == "Right."
    assert play("expert").over
    assert row()["Note"] == gradebook.UNREADABLE
