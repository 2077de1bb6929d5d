from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import cardlab
from cardlab import CardlabError
from cardlab.course import classes, deals, gradebook, guesses, work
from cardlab.course.outline import outlines
from cardlab.course.register import Register
from cardlab.course.work import Question
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.shelf import Shelf
from cardlab.play.store import open_store
from tests.course.test_work import ODDS, run  # noqa: F401

HOW_MANY = Question("id", "prediction", "How many?", [], "games")


@pytest.fixture
def taught():
    return classes.make("Year 9", "teacher")


def test_a_second_press_makes_no_second_class_or_student(taught):
    assert classes.make(" Year  9 ", "teacher") == taught
    taught.join("a", "Studnet A")
    taught.join("a", "Student A")
    assert [(each.number, each.label) for each in taught.students()] == [(1, "Student A")]


def test_a_number_is_never_given_twice(taught):
    taught.join("a", "Student")
    taught.join("b", "Student")
    taught.remove("b")
    taught.join("c", "student")
    assert [each.label for each in taught.students()] == ["Student #1", "student #3"]


@pytest.mark.parametrize(("name", "why"), [(" \u202e\0", "Type your name"), ("x" * 61, "60 char")])
def test_a_name_that_will_not_do(taught, name, why):
    with pytest.raises(CardlabError, match=why):
        taught.join("a", name)


def test_the_limits(taught, monkeypatch):
    for limit in ("MOST_STUDENTS", "MOST_DEALS", "MOST_FOR_A_TEACHER"):
        monkeypatch.setattr(classes, limit, 1)
    taught.join("a", "Student A")
    taught.set_deal("merchant", 7)
    for more in (
        lambda: taught.join("b", "Student B"),
        lambda: taught.set_deal("merchant", 8),
        lambda: classes.make("Year 10", "teacher"),
    ):
        with pytest.raises(CardlabError, match=" 1 "):
            more()
    taught.set_open(False)
    taught.join("a", "Student Z")
    with pytest.raises(CardlabError, match="closed"):
        taught.join("b", "Student B")


def test_a_wrong_answer_counts_once_for_each_student(taught, run, tmp_path):  # noqa: F811
    run(ODDS)
    (question,) = outlines(tmp_path)[0].questions
    for student, tries in {"a": "5 6 5 20", "b": "5", "outsider": "6 7"}.items():
        for typed in tries.split():
            step = {"typed": typed, "read": f"{typed}%", "right": typed == "20"}
            work.note(student, "lesson", question, step)
    for student in "abc":
        taught.join(student, student)
    register = Register(taught, tmp_path)
    (tally,) = register.tallies(register.lessons[0])
    assert tally.wrong == [("5%", 2), ("6%", 1)]
    assert ([each.student.name for each in register.stuck()], register.finished()) == (["b"], [1])
    assert [row[2:6] for row in gradebook.table(register, [])[1:]] == [
        [1, 1, 1, 0],
        [0] * 4,
        [0] * 4,
    ]


def test_names_stay_text_in_the_gradebook(taught, tmp_path):
    names = ["007", "1/2", "=SUM(A1)", "#N/A", "Zoë, “Z”", "学生"]
    for name in names:
        taught.join(name.replace("/", ""), name)
    rows = gradebook.table(Register(taught, tmp_path), [])
    cells = load_workbook(BytesIO(gradebook.as_workbook(rows))).active["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in names}
    assert "\r\n'=SUM(A1),3," in gradebook.as_csv(rows).decode("utf-8-sig")


def play(student, bot, seed=7, **options):
    game = cardlab.Merchant(**options)
    room = Shelf(open_store(), student).add(Room(cardlab.Match(game, seed), Seating.of(game, None)))
    room.match.play_out(bot) if bot else room.match.play_bot("random")
    room.keep(room)
    return room.match.state.outcome


def test_a_set_deal_marks_the_first_finished_game_of_those_very_cards(taught):
    taught.set_deal("merchant", 7)
    for student in "abc":
        taught.join(student, student)
    first, second = play("a", "random"), play("a", "expert")
    assert first.scores != second.scores
    play("b", None)
    play("c", "random", seed=8)
    play("c", "random", shop_size=12)
    (deal,) = deals.marked(taught, taught.students())
    assert {who.name: mark["score"] for who, mark in deal.marks.items()} == {"a": first.scores[0]}
    assert [who.name for who in deal.playing] == ["b"]
    taught.delete()
    assert [open_store().count(kind) for kind in ("class", "student", "mark")] == [0, 0, 0]
    assert open_store().count("game", "a") == 2


def test_one_wild_guess_does_not_squash_the_chart():
    rows = guesses.rows(HOW_MANY, [12, 35, 38, 40, 41, 55, 70, 10**9])
    assert (rows[0], rows[2], rows[-1]) == (
        ("10 to 19 games", 1),
        ("30 to 39 games", 2),
        ("Higher", 1),
    )


@given(st.lists(st.integers(-5, 200) | st.floats(-1e12, 1e12), min_size=1))
def test_every_guess_is_in_one_bar_of_a_few(made):
    rows = guesses.rows(HOW_MANY, made)
    assert sum(count for _, count in rows) == len(made)
    assert len(rows) <= 14
