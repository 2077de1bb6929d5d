"""Work goes from one store to another in a file."""

import json
from functools import reduce

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cardlab import CardlabError, Match, Merchant, StrategicTrader
from cardlab.classroom import classes, gradebook, guesses, users, work_file
from cardlab.classroom.register import Register
from cardlab.classroom.work_file import bring_in, copy_for
from cardlab.course import work
from cardlab.course.own_work import MyWork
from cardlab.storage.store import open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from tests.course.test_exercises import double, press
from tests.course.test_work import GUESS, ODDS, SUIT, run  # noqa: F401

HOW_MANY = 'Prediction("How many?", unit="deals")'
NOTHING = "The file has nothing new to bring in."


@pytest.fixture
def lesson(run):  # noqa: F811
    return lambda: run(ODDS, SUIT, GUESS, HOW_MANY, "coding()")


@pytest.fixture
def file(lesson):
    """From a learner who has since been forgotten here."""
    odds, suit, guess, many, code = lesson()
    press(odds, "Check", "25")
    press(odds, "Check", "1 in 5")
    press(suit, "", "black")
    press(guess, "", "No")
    press(many, "Predict", "12")
    code.check(double)
    shelve(Merchant(), 3)
    shelve(StrategicTrader(), None, ["person", "person"], seat=1)
    shelve(Merchant(preview=1), 1, listed=False)
    data = copy_for("local")
    users.delete("local")
    return data


def shelve(game, moves, seats=None, listed=True, **notes):
    whole, match = Match(game, 7), Match(game, 7)
    whole.play_out("simple")
    for move in whole.moves[:moves]:
        match.play(move)
    room = LiveMatch(match, Seating.of(game, seats))
    SavedGames(open_store(), "local").copy(room, listed=listed, **notes)


def test_answers_and_games_come_back_once(file, lesson, tmp_path):
    assert bring_in("local", file, tmp_path) == "Brought in 5 answers and 2 games."
    odds, suit, guess, many, code = lesson()
    assert (odds.solved, suit.form.verdict, code.solved) == (True, "Not that one.", True)
    assert (guess.said, many.said) == ("No", 12)
    trader, merchant = SavedGames(open_store(), "local").games()
    assert (merchant.moves, merchant.end, trader.seat) == (3, None, 1) and trader.end
    assert bring_in("local", file, tmp_path) == NOTHING
    assert bring_in("local", copy_for("local"), tmp_path) == NOTHING


def test_what_is_done_here_stands_and_wrong_tries_add_up(file, lesson, tmp_path):
    odds, suit, guess, _, _ = lesson()
    press(odds, "Check", "30")
    press(suit, "Hint")
    press(suit, "Show the answer")
    press(guess, "", "Yes")
    shelve(Merchant(), 5)
    assert bring_in("local", file, tmp_path) == "Brought in 3 answers and 1 game."
    odds, suit, guess, _, _ = lesson()
    assert (odds.solved, odds._kept.answer.wrong) == (True, 2)
    assert (suit._kept.answer.state, guess.said) == ("shown", "Yes")
    assert bring_in("local", file, tmp_path) == NOTHING


def test_what_is_left_out_is_named(file, tmp_path):
    whole = json.loads(file)
    whole["lessons"]["elsewhere"] = whole["lessons"]["lesson"]
    whole["games"][-1]["game"] = "a-cells-own"
    news = bring_in("local", json.dumps(whole).encode("utf-16"), tmp_path)
    assert news.startswith("Brought in 5 answers and 1 game.")
    assert "'elsewhere'" in news and "Left out 1 game." in news and "a-cells-own" in news


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda data: data[:-40], "cut short"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2', 1), "format 2"),
        (lambda data: data.replace(b"cardlab work", b"cardlab game"), "Download my work"),
        (lambda data: data.replace(b'"said": 12', b'"said": NaN, "x": 1'), "have been changed"),
        (lambda data: data.replace(b'"No"', rb'"\ud800"'), "have been changed"),
        (lambda data: data.replace(b'"No"', b'"%s"' % (b"o" * 200_000)), "500,000"),
        (
            lambda data: data.replace(b'"games": [', b'"games": [' + b"[]," * 10**6),
            "1,000,000 lists",
        ),
        (lambda data: data.replace(b'"games": [', b'"games": [' + b"0," * 5 * 10**6), "values"),
        (lambda data: data.replace(b'"games": [', b'"games": [' + b"0," * 10**4), "10,000 games"),
        (lambda data: data + b" " * work_file.MAX_BYTES, "50 MB"),
    ],
)
def test_a_file_that_will_not_do_changes_nothing(file, tmp_path, spoil, why):
    with pytest.raises(CardlabError, match=why):
        bring_in("local", spoil(file), tmp_path)
    assert not users.has_anything("local")


def places(thing, path=()):
    parts = enumerate(thing[:3]) if isinstance(thing, list) else ()
    for step, part in thing.items() if isinstance(thing, dict) else parts:
        yield (*path, step)
        yield from places(part, (*path, step))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.randoms(use_true_random=True), st.sampled_from([..., None, "a", -1, 1e99, True, [], [1], {}])
)
@pytest.mark.slow
def test_no_edit_of_a_file_breaks_the_teachers_page(file, tmp_path, rng, value):
    whole = json.loads(file)
    del whole["games"][:-1]
    *path, last = rng.choice(list(places(whole)))
    holder = reduce(lambda part, step: part[step], path, whole)
    holder.pop(last) if value is ... else holder.__setitem__(last, value)
    users.delete("local")
    taught = classes.make("Year 9", "teacher")
    classes.join(taught, "local", "Student A")
    try:
        bring_in("local", json.dumps(whole).encode(), tmp_path)
    except CardlabError:
        assert work.work_of("local") == {}
    register = Register(taught, tmp_path)
    (outline,) = register.lessons
    assert len(gradebook.table(register, [])) == 2 and len(register.stuck()) <= 2
    for question, _, _ in register.tallies(outline):
        made, _ = register.guesses(outline, question)
        assert sum(count for _, count in guesses.rows(question, made)) <= 1


def test_jupyterlab_takes_the_file_from_beside_the_lessons(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    press(mine := MyWork(), "Bring work in")
    assert "put your cardlab-work.json" in mine.form.verdict
    (tmp_path / "cardlab-work (1).json").write_bytes(file)
    press(mine, "Bring work in")
    assert mine.form.verdict == "cardlab-work (1).json: Brought in 5 answers and 2 games."
    assert mine.lessons.options == ("lesson",)
