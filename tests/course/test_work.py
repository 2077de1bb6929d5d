"""Work is kept, and stays with its question."""

import json
from itertools import count

import pytest

import cardlab
from cardlab.classroom import keys, users, work_file
from cardlab.course import work
from cardlab.course.outline import outlines
from cardlab.storage.records import FirstWork, ListedGame
from cardlab.storage.store import open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from cardlab.widgets import kernel
from cardlab.widgets.exercises import Challenge, Choice, Coding, Estimation, Prediction
from cardlab.widgets.home import next_lesson
from cardlab.widgets.questions import page
from tests.course.test_exercises import HELP, challenge, coding, double, press, text

ODDS = 'Estimation("**1.** What chance?", answer=20, unit="%", **HELP)'
SUIT = 'Choice("**2.** Which suit?", ["red", "black"], answer="red", **HELP)'
GUESS = 'Prediction("Will it win?", ["Yes", "No"])'
NAMES = {each.__name__: each for each in (Challenge, Choice, Coding, Estimation, Prediction)}
NAMES |= {"HELP": HELP, "challenge": challenge, "coding": coding, "cardlab": cardlab}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`run(*cells)` writes a lesson and opens it in a new tab. Prose begins with #.

    Its code may use NAMES, and `about` is the metadata of its cells.
    """
    messages = count()

    def run(*cells, name="lesson", **about):
        file, made = tmp_path / f"{name}.ipynb", []
        kinds = ["markdown" if cell[0] == "#" else "code" for cell in cells]
        stored = [
            {"cell_type": k, "source": c, "metadata": about}
            for k, c in zip(kinds, cells, strict=True)
        ]
        file.write_text(json.dumps({"cells": stored}))
        page._page.cache_clear()
        monkeypatch.setattr(kernel, "divert_outputs", lambda taker_for: None)
        monkeypatch.setattr(kernel, "notebook_file", lambda: file)
        for code in (cell for cell in cells if cell[0] != "#"):
            cell = *[str(next(messages))] * 2, code
            monkeypatch.setattr(kernel, "running_cell", lambda cell=cell: cell)
            made.append(eval(code, NAMES))
        return made

    return run


def test_answers_hints_and_predictions_are_there_in_a_new_tab(run):
    odds, suit, guess = run(ODDS, SUIT, GUESS)
    press(odds, "Check", "1 in 4")
    press(suit, "Hint")
    press(guess, "", "No")
    odds, suit, guess = run(ODDS, SUIT, GUESS)
    assert (odds.form.chosen, odds.form.verdict) == ("1 in 4", "25% is too high.")
    assert (text(suit.help), suit.form.verdict) == ("**Hint.** Think of suits.", "")
    assert (guess.said, guess.form.locked, text(guess.reveal("So."))) == ("No", True, "So.")


def test_two_tabs_lose_nothing_and_the_first_prediction_stands(run):
    here, there = run(ODDS, SUIT, GUESS), run(ODDS, SUIT, GUESS)
    press(here[0], "Check", "20")
    press(there[1], "", "red")
    press(here[2], "", "Yes")
    press(there[2], "", "No")
    assert there[2].said == "Yes"
    assert [each.solved for each in run(ODDS, SUIT)] == [True, True]


def test_an_answer_follows_its_question_when_a_lesson_is_rearranged(run):
    press(run(ODDS, SUIT)[1], "", "red")
    moved = SUIT.replace("**2.**", "**1.**").replace('"red", "black"', '"black", "red"')
    assert [each.solved for each in run(moved, "# New prose", ODDS)] == [True, False]


@pytest.mark.parametrize(("old", "new"), [("What", "Which"), ("20", "25"), ('"%"', '"deals"')])
def test_an_edited_question_is_a_new_one(run, tmp_path, old, new):
    press(run(ODDS)[0], "Check", "20")
    assert run(ODDS.replace(old, new))[0].form.verdict == ""
    assert outlines(tmp_path)[0].done(work.answers("local", "lesson")) == 0
    assert run(ODDS)[0].solved


def test_questions_in_the_same_words_are_not_mixed_up(run):
    first, second = ("# Merchant", GUESS), ("# Trader", GUESS)
    press(run(*first, *second)[0], "", "Yes")
    assert [each.said for each in run(*first, *second)] == ["Yes", None]
    assert [each.said for each in run(*second, *first)] == [None, "Yes"]
    assert run(*first, name="another")[0].said is None


def test_a_challenge_comes_back_as_it_was_left(run):
    run("challenge()")[0].table.match.play("9D 4H 3C")
    (again,) = run("challenge()")
    assert (again.table.match.at, again.form.verdict) == (1, "That did not do it.")
    press(again, "Try again")
    (again,) = run("challenge()")
    assert (again.table.match.at, again.form.verdict) == (0, "")
    again.table.match.play("4H 5C 7D")
    (record,) = work.answers("local", "lesson").values()
    assert (record.state, record.wrong, len(record.tries)) == ("right", 1, 2)


def test_a_stub_is_no_try_and_solved_code_is_kept(run):
    def stub(number): ...

    (task,) = run("coding()")
    task.check(stub)
    assert work.work_of("local") == {}
    task.check(double)
    assert run("coding()")[0].solved
    assert "return 2 * number" in work_file.copy_for("local").decode()


def test_pressing_twice_is_one_try_and_a_shown_answer_is_never_right(run):
    (odds,) = run(ODDS)
    for button, typed in [("Check", "3"), ("Check", "3"), ("Show the answer", ""), ("Check", "20")]:
        press(odds, button, typed)
    (record,) = work.answers("local", "lesson").values()
    assert (record.wrong, record.state) == (1, "shown")


def test_only_the_latest_tries_are_kept(run):
    (odds,) = run(ODDS)
    for typed in range(30, 60):
        press(odds, "Check", str(typed))
    (record,) = work.answers("local", "lesson").values()
    assert (record.wrong, len(record.tries)) == (30, work.MOST_TRIES)


def test_what_could_not_be_kept_is_not_called_right(run, full_disk):
    odds, code = run(ODDS, "coding()")
    with full_disk():
        assert "was not kept" in press(odds, "Check", "20")
        assert "was not taken" in code.check(double).data
    assert (odds.solved, text(odds.help), code.solved) == (False, "", False)


def test_the_way_on_is_the_lesson_in_hand_and_then_the_next(run, tmp_path):
    def way_on():
        lessons, kept = outlines(tmp_path), work.work_of("local")
        found = next_lesson(lessons, [each for each in lessons if each.name in kept], kept)
        return found and found.name

    _, (odds, suit), _ = (run(ODDS, SUIT, name=name) for name in "abc")
    assert way_on() == "a"
    press(odds, "Check", "20")
    assert way_on() == "b"
    press(suit, "", "red")
    assert way_on() == "c"


def test_starting_afresh_and_deleting_touch_only_what_they_name(run):
    for name in "ab":
        press(run(ODDS, name=name)[0], "Check", "20")
    store, key, game = open_store(), keys.key_of("local"), cardlab.Merchant()
    theirs = work.answers("local", "a")
    work.keep("other", "a", work.Work(theirs))
    room = LiveMatch(cardlab.Match(game, 7), Seating.of(game, None))
    SavedGames(store, "local").copy(room, place="a.ipynb f00 1")
    users.start_afresh("local", "a")
    assert (list(work.work_of("local")), store.count(ListedGame)) == (["b"], 0)
    assert work.answers("local", "a", FirstWork) == theirs
    assert key.replace("-", "") not in work_file.copy_for("local").decode()
    users.delete("local")
    assert store.kinds("local") == []
    assert work.work_of("other") == {"a": theirs}


def named(cell):
    return cell.replace("**HELP", "id='odds', **HELP")


def test_an_answer_stays_with_its_id_through_any_rewording(run, tmp_path):
    press(run(ODDS)[0], "Check", "20")
    work.keep("absent", "lesson", FirstWork(work.answers("local", "lesson")))
    assert run(named(ODDS))[0].solved
    assert run(named(ODDS).replace("What chance", "How likely"))[0].solved
    assert outlines(tmp_path)[0].states(work.answers("absent", "lesson", FirstWork)) == ["right"]


def test_a_teacher_sees_marks_for_a_reworded_question_before_anyone_has_run_it(run, tmp_path):
    press(run(named(ODDS))[0], "Check", "20")
    file = tmp_path / "lesson.ipynb"
    file.write_text(file.read_text().replace("What chance", "How likely"))
    (lesson,) = outlines(tmp_path)
    assert lesson.questions == [("odds", "exercise", "How likely?", [], "%")]
    assert lesson.is_finished(work.answers("local", "lesson"))


def test_an_id_is_used_once(run):
    assert "Two questions" in run(named(ODDS), named(SUIT))[1].form.error


def test_a_renamed_lesson_keeps_its_work_and_a_duplicate_does_not_share_it(run, tmp_path):
    press(run("# Dice", ODDS, name="01-dice", id="dice")[0], "Check", "20")
    (tmp_path / "01-dice.ipynb").unlink()
    assert run("# Dice", ODDS, name="07-dice", id="dice")[0].solved
    assert run("# Dice", ODDS, name="07-dice.new", id="dice")[0].solved
    assert not run("# Dice", ODDS, name="08-copy", id="dice")[0].solved
    assert [(x.name, x.file) for x in outlines(tmp_path)] == [
        ("dice", "07-dice.ipynb"),
        ("08-copy", "08-copy.ipynb"),
    ]
