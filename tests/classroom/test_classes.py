from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from cardlab import CardlabError
from cardlab.classroom import classes, gradebook, guesses
from cardlab.classroom.register import Register
from cardlab.course import work
from cardlab.course.outline import outlines
from cardlab.storage.records import Question, Try
from tests.course.test_work import ODDS, run  # noqa: F401

HOW_MANY = Question("id", "prediction", "How many?", [], "games")


@pytest.fixture
def taught():
    return classes.make("Year 9", "teacher")


def test_a_second_press_makes_no_second_class_or_student(taught):
    assert classes.make(" Year  9 ", "teacher") == taught
    classes.join(taught, "a", "Studnet A")
    classes.join(taught, "a", "Student A")
    assert [(each.number, each.label) for each in classes.students(taught)] == [(1, "Student A")]


def test_a_number_is_never_given_twice(taught):
    classes.join(taught, "a", "Student")
    classes.join(taught, "b", "Student")
    classes.remove(taught, "b")
    classes.join(taught, "c", "student")
    assert [each.label for each in classes.students(taught)] == ["Student #1", "student #3"]


@pytest.mark.parametrize(("name", "why"), [(" \u202e\0", "Type your name"), ("x" * 61, "60 char")])
def test_a_name_that_will_not_do(taught, name, why):
    with pytest.raises(CardlabError, match=why):
        classes.join(taught, "a", name)


def test_the_limits(taught, monkeypatch):
    for limit in ("MOST_STUDENTS", "MOST_DEALS", "MOST_FOR_A_TEACHER"):
        monkeypatch.setattr(classes, limit, 1)
    classes.join(taught, "a", "Student A")
    classes.set_deal(taught, "merchant", 7)
    for more in (
        lambda: classes.join(taught, "b", "Student B"),
        lambda: classes.set_deal(taught, "merchant", 8),
        lambda: classes.make("Year 10", "teacher"),
    ):
        with pytest.raises(CardlabError, match=" 1 "):
            more()
    classes.set_open(taught, False)
    classes.join(taught, "a", "Student Z")
    with pytest.raises(CardlabError, match="closed"):
        classes.join(taught, "b", "Student B")


def test_a_wrong_answer_counts_once_for_each_student(taught, run, tmp_path):  # noqa: F811
    run(ODDS)
    (question,) = outlines(tmp_path)[0].questions
    for student, tries in {"a": "5 6 5 20", "b": "5", "outsider": "6 7"}.items():
        for typed in tries.split():
            step = Try(typed, f"{typed}%", right=typed == "20")
            work.note(student, "lesson", question, step)
    for student in "abc":
        classes.join(taught, student, student)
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
        classes.join(taught, name.replace("/", ""), name)
    rows = gradebook.table(Register(taught, tmp_path), [])
    cells = load_workbook(BytesIO(gradebook.as_workbook(rows))).active["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in names}
    assert "\r\n'=SUM(A1),3," in gradebook.as_csv(rows).decode("utf-8-sig")


@pytest.mark.filterwarnings("error")
def test_a_blank_in_a_column_changes_none_of_its_figures():
    rows = [["Name", "Score", "Won", "Luck"], ["007", 2, True, -1.5], ["B", None, None, None]]
    assert gradebook.as_csv(rows).split() == [b"Name,Score,Won,Luck", b"007,2,True,-1.5", b"B,,,"]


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
