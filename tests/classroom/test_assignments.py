"""What an assignment earns, and the files in which marks come and go."""

import csv
import io
import time
from datetime import UTC, datetime

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook

import cardlab
from cardlab import CardlabError
from cardlab.classroom import assignments, bots, classes, lists, mark_files, tournament
from cardlab.classroom.marks import IN_A_BROWSER, Marks
from cardlab.classroom.register import Register
from cardlab.course import practice, work
from cardlab.storage.records import Answer, Assignment, FirstWork, Scored, Scores, Try
from cardlab.storage.store import open_store
from cardlab.tournaments import confinement
from tests.classroom.test_lists import CANVAS, MOODLE
from tests.classroom.test_marks import play

PAST = 1_700_000_000
BOT = {"kind": "bot", "game": "merchant", "target": "simple"}


class Term:
    def __init__(self, folder, listed=CANVAS):
        self.taught, self.folder = classes.make("Year 9", "teacher"), folder
        lists.add(self.taught, listed.encode())
        lists.join("local", classes.class_list(self.taught).students[0].code)

    def set(self, title="Task", due=PAST, **what):
        return assignments.add(self.taught, Assignment(title, points=10, due=due, **what))

    @property
    def marks(self):
        return Marks(self.taught, Register(self.taught, self.folder))

    def earned(self, task, number=1):
        task = assignments.numbered(self.taught, task.number)
        return next(got for who, got in self.marks.of(task).items() if who.number == number)

    def column(self):
        return [row[-1] for row in lines(mark_files.for_canvas(self.marks))[2:]]


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def lines(data):
    return list(csv.reader(io.StringIO(data.decode())))


def answer(state, seconds, checked=""):
    at = datetime.fromtimestamp(PAST + seconds, UTC).isoformat()
    return Answer("?", state, at, (Try("1", "1", "", state == "right", checked=checked),))


def test_a_due_time_is_an_instant_whatever_the_clocks_do():
    before, after = (
        assignments.moment(f"2027-03-{day}T17:00", "Europe/London") for day in (27, 28)
    )
    assert after - before == 23 * 3600
    twice = assignments.moment("2027-10-31T01:30", "Europe/London")
    assert datetime.fromtimestamp(twice, UTC).hour == 1
    for typed, zone, why in (("2027-03-28T01:30", "Europe/London", "clocks"), ("", "../x", "zone")):
        with pytest.raises(CardlabError, match=why):
            assignments.moment(typed, zone)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    log=st.lists(st.tuples(st.sampled_from(["right", "shown", "stuck"]), st.integers(-2, 3))),
    more=st.integers(0, 2),
)
def test_practice_earns_what_a_log_of_it_says(term, log, more):
    task = term.set(kind="practice", topic="counting", count=4, late_credit=0.5)
    answers = {str(n): answer(*done) for n, done in enumerate(log)}
    work.keep("local", practice.filed_under("counting"), FirstWork(answers))
    assignments.give_time(term.taught, task.number, 1, PAST + more)
    worth = sorted(2.5 if at <= more else 1.25 for state, at in log if state == "right")[-4:]
    assert term.earned(task).points == sum(worth)
    assert (term.earned(task).work.state == "Late") == (1.25 in worth)


def test_a_question_added_later_lowers_no_mark_and_a_browsers_verdict_is_named(term):
    def write(*names):
        cells = [new_code_cell(f"Coding('?', id='{name}')") for name in names]
        nbformat.write(new_notebook(cells=cells), term.folder / "one.ipynb")

    write("a", "b")
    task = term.set(kind="lessons", lessons=assignments.questions_of(["one"], term.folder))
    work.keep(
        "local", "one", FirstWork({"a": answer("right", 0, "browser"), "b": answer("shown", 0)})
    )
    write("a", "b", "c")
    assert term.earned(task).points == 5 and term.earned(task).work.cautions == (IN_A_BROWSER,)
    write("a")
    assert term.earned(task).points == 10


def test_a_deal_is_blank_until_it_is_due_and_late_once_it_was(term):
    task = term.set(kind="deal", game="merchant", seed=7, due=time.time() + 600)
    assert term.set(kind="deal", game="merchant", seed=7, due=task.due) == task
    play("random")
    assert term.earned(task).points == 10 and term.column() == ["", "", ""]
    assignments.change(term.taught, task.number, due=PAST, late_credit=0.25)
    assert term.column() == ["2.50", "0.00", "0.00"] and term.earned(task).work.state == "Late"


def test_nobody_gets_nothing_while_a_stranger_may_be_them_and_decisions_follow_a_match(term):
    task = term.set(kind="practice", topic="counting", count=1)
    classes.join(term.taught, "zoe", "Zoe")
    assignments.overrule(term.taught, task.number, 4, 7, "On paper")
    assert term.column() == ["0.00", "", ""]
    lists.match(term.taught, 4, 2)
    assert term.column() == ["0.00", "7.00", "0.00"]


def test_a_bot_has_no_mark_until_it_has_played_or_while_a_hand_in_is_unclaimed(term):
    task, store = term.set(**BOT), open_store()
    assert term.column() == ["", "", ""]
    scored = [Scored("x", 0.5, site="Canvas", id="12", rank=1), Scored("who", 0.3, rank=2)]
    store.put(assignments.key_of(term.taught, task), Scores(0, scored))
    assert term.column() == ["", "5.00", ""]
    assignments.name_sender(term.taught, task.number, "who", 3)
    assert term.column() == ["0.00", "5.00", "3.00"]
    bots.hand_in(store, "local", "merchant", "pass")
    assert term.column() == ["", "5.00", "3.00"]


@pytest.mark.slow
def test_where_bots_cannot_be_confined_the_command_plays_them_and_its_marks_come_back(
    term, monkeypatch
):
    task = term.set(**BOT, late_credit=0.5)
    bots.hand_in(
        open_store(), "local", "merchant", "def bot(v, r): return v.game.bot('simple')(v, r)"
    )
    monkeypatch.setattr(confinement, "why_unavailable", lambda: "That needs Linux.")
    with pytest.raises(CardlabError, match="needs Linux"):
        tournament.ask_for(term.taught, task, 10, b"")
    (path := term.folder / "bots.zip").write_bytes(tournament.as_zip(term.marks, task))
    standings = cardlab.tournament(cardlab.Merchant(), [path, "simple", "random"], 5, 3, trust=True)
    with pytest.raises(CardlabError, match="--bot random"):
        mark_files.bring_in(
            term.taught, task, standings[standings.bot != "random"].to_csv().encode()
        )
    mark_files.bring_in(term.taught, task, standings.to_csv().encode())
    assert term.column() == ["5.00", "0.00", "0.00"]


def test_nbgraders_marks_join_by_id_and_fill_in_only_the_grades_of_a_worksheet(tmp_path):
    term = Term(tmp_path, MOODLE.format(2))
    task = term.set("Week 1", kind="file")
    grades = (
        "assignment,student_id,raw_score,score,max_score\nweek1,23,16,15.0,20.0\nweek2,21,1,1,20"
    )
    mark_files.bring_in(term.taught, task, grades.encode())
    assert [row[:3:2] for row in lines(mark_files.for_moodle(term.marks))] == [
        ["Identifier", "Grade"],
        *([f"Participant {n}", x] for n, x in ((21, "0.00"), (22, "0.00"), (23, "15.00"))),
    ]
    given = lines(other := MOODLE.format(9).replace("20.00", "8.00").encode())
    for row, grade in zip(given[1:], ("0.00", "0.00", "6.00"), strict=True):
        row[4] = grade
    assert lines(mark_files.filled_in(term.taught, term.marks, task, other)) == given
    with pytest.raises(CardlabError, match="who these are: Kim Lee"):
        mark_files.filled_in(term.taught, term.marks, task, other.replace(b"three@", b"four@"))


def test_canvas_cannot_take_a_row_with_no_id_for_a_namesake(term):
    lists.add(term.taught, b"Kim Lee", is_whole=False)
    assert lines(mark_files.for_canvas(term.marks))[-1][:2] == ["Kim Lee #4", ""]


def test_a_column_that_canvas_has_keeps_its_id_and_no_other_is_touched(term):
    for title in ("Quiz", "New"):
        term.set(title, kind="file")
    assert lines(mark_files.for_canvas(term.marks))[0][4:] == ["Section", "Quiz (12)", "New"]


@pytest.mark.parametrize("title", ["Final Score", "Essay (12)", "=1+1", "ID", "task"])
def test_a_title_that_canvas_would_misread_is_refused(term, title):
    term.set(kind="file")
    with pytest.raises(CardlabError, match=r"misread|already"):
        term.set(title, kind="file")
