"""Who can reach which of a class's pages, on a server of our own with a token."""

import re

import pytest

from tests.classroom.test_lists import MOODLE
from tests.person import TOKEN, Person
from tests.servers import serve

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server():
    with serve(f"--token={TOKEN}") as server:
        yield server


@pytest.fixture
def school(server):
    teacher, student = Person(server), Person(server)
    teacher.send("/class", "make", title="Year 9")
    private, door = teacher.private_link(), re.search(r"/class/\w+", teacher.text)[0]
    assert student.send(door, "join", name="<i>Student A</i>") == 200
    return teacher, student, private, door


def test_every_page_asks_for_the_token_and_every_form_for_its_own(server, school):
    teacher, _, private, door = school
    stranger = Person(server, token="a-wrong-one")
    assert "That is not the token." in stranger.text
    for path in ("/me", "/me/work.json", "/class", door, private, f"{private}/gradebook.csv"):
        assert stranger.get(path) == 401 and "That is not" not in stranger.text
    assert teacher.get(private, {"do": "delete"}) == 403
    assert teacher.get(private) == 200
    assert "&lt;i&gt;Student A" in teacher.text and "<i>Student" not in teacher.text


def test_a_student_sees_no_other_student_and_no_page_of_the_teachers(server, school):
    _, student, private, door = school
    other = Person(server)
    other.send(door, "join", name="Student B")
    for path in (door, "/class", "/me", "/me/work.json"):
        assert other.get(path) == 200
        assert "Student A" not in other.text and private[-32:] not in other.text
    assert student.get(f"{door}/screen") == 403
    assert student.get(door.replace("class", "teach")) == 404
    assert student.send(door, "delete") == 400


def test_a_new_private_link_shuts_out_whoever_had_the_old(server, school):
    teacher, student, private, door = school
    assert (student.get(private), student.get(f"{door}/screen")) == (200, 200)
    teacher.send(private, "new_link")
    assert (student.get(private), student.get(f"{door}/screen")) == (404, 403)
    assert teacher.get(teacher.path) == 200


def test_a_teacher_can_remove_a_student_and_delete_the_class(school):
    teacher, student, private, door = school
    teacher.send(f"{private}/student/1", "remove")
    assert "Student A" not in teacher.text
    teacher.send(private, "delete")
    assert student.get(door) == 404


def test_a_teacher_sees_no_key_and_their_code_works_once_and_is_told_of(server, school):
    teacher, student, private, _ = school
    teacher.get(f"{private}/student/1")
    assert student.key() not in teacher.text and "one-time code for" not in student.text
    for _ in range(2):
        teacher.send(f"{private}/student/1", "let_in")
    (code,) = re.findall(r'desk-key">(.*?)<', teacher.text)
    student.get("/me")
    assert student.text.count("It has not been used.") == 1
    first, second = Person(server), Person(server)
    assert (first.send("/me", "key", key=code), "Student A" in first.text) == (200, True)
    assert (second.send("/me", "key", key=code), "Student A" in second.text) == (400, False)
    student.get("/me")
    teacher.get(f"{private}/student/1")
    assert "It was used on" in student.text and code not in teacher.text


def test_no_code_opens_the_work_of_a_student_who_also_teaches(school):
    teacher, student, private, _ = school
    student.send("/class", "make", title="Their own")
    assert teacher.send(f"{private}/student/1", "let_in") == 400


def with_a_phone(server, student):
    phone = Person(server)
    phone.send("/me", "key", key=student.key())
    assert "Student A" in phone.text
    return phone


@pytest.mark.parametrize("leave", ["delete", "hand_over", "key"])
def test_every_way_of_leaving_ends_the_identity_in_that_browser(server, school, leave):
    _, computer, private, door = school
    phone, other = with_a_phone(server, computer), Person(server)
    other.send(door, "join", name="Student B")
    computer.get(private)  # as a teacher might, before the student has left
    copied = computer.copy()
    if leave == "key":
        computer.send(f"/me/{other.key()}", "carry_on")
    else:
        computer.send("/me", leave)
        computer.send(door, "join", name="Student B")
    key = computer.key()
    assert computer.get(door.replace("class", "teach")) == 404
    for device in (phone, copied):
        assert device.key() != key and "Student B" not in device.text
    assert ("Student A" in phone.text, "Student A" in copied.text) == (leave != "delete", False)
    phone.send("/me", "delete")
    assert computer.key() == key and "Student B" in computer.text


def test_a_form_from_before_a_hand_over_does_nothing_to_the_next_student(school):
    _, computer, _, door = school
    old_form = computer.hidden_fields()
    computer.send("/me", "hand_over")
    computer.send(door, "join", name="Student B")
    assert computer.get("/me", old_form | {"do": "delete"}) == 409
    assert computer.key() and "Student B" in computer.text


def test_a_student_can_change_their_key_and_sign_other_devices_out(server, school):
    _, student, _, _ = school
    old, phone, copied = student.key(), with_a_phone(server, student), student.copy()
    student.send("/me", "new_key")
    assert Person(server).send("/me", "key", key=old) == 400
    student.send("/me", "sign_out_others")
    assert [x.key() and "Student A" in x.text for x in (student, phone, copied)] == [1, 0, 0]
    with_a_phone(server, student)


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_a_key_or_a_private_link_never_stays_in_the_address(server, school, token):
    teacher, student, private, _ = school
    key = student.key()
    assert private not in teacher.path
    for link, shown in [
        (f"/me/{key}", "Student A"),
        (f"/me/{key[:-1]}", "opens nothing"),
        (private, "Year 9"),
        (f"{private}/student/1", "Student A"),
        (private[:-1], "opens no class"),
    ]:
        other = Person(server, token)
        other.get(link)
        assert key[:9] not in other.path and private[7:20] not in other.path
        other.get(f"{other.path}?token={TOKEN}")
        assert shown in other.text


def test_a_private_link_admits_a_browser_and_not_whoever_is_signed_in_there(server, school):
    _, computer, private, door = school
    phone = with_a_phone(server, computer)
    assert (computer.get(private), phone.get(f"{door}/screen")) == (200, 403)


def test_a_key_never_hides_the_work_that_a_browser_has(server, school):
    _, student, _, door = school
    (other := Person(server)).send(door, "join", name="Student B")
    own, others = student.key(), other.key()
    student.send("/me", "key", key=others)
    assert own in student.text  # it asks first, and says how to get back
    assert student.key() == own
    student.send("/me/carry-on", "carry_on")
    assert student.key() == others


@pytest.mark.parametrize(
    ("fields", "why"),
    [({"game": "chess"}, "Choose a game"), ({"game": "merchant", "seed": "x"}, "whole number")],
)
def test_a_deal_that_cannot_be_set_says_why(school, fields, why):
    teacher, _, private, _ = school
    assert teacher.send(private, "set_deal", **fields) == 400
    assert why in teacher.text


def test_marks_come_and_go_as_files_and_only_for_the_teacher(school):
    teacher, student, private, door = school
    home, sheet = door.replace("class", "teach"), MOODLE.format(2)
    assert teacher.get(home, {"do": "add_students"}, sheet) == 403  # it has no token
    assert student.send(home, "add_students", sheet) == 404
    assert teacher.get(f"{home}/marks-moodle.csv") == 404 and "worksheet" in teacher.text
    assert teacher.send(home, "add_students", sheet + " " * 20_000) == 200
    terms = {"points": "10", "due": "2020-01-01T09:00", "zone": "Asia/Tokyo", "kind": "file"}
    assert teacher.send(f"{private}/assign", "assign", title="<b>Set", **terms) == 200
    assert "2020-01-01T00:00:00Z" in teacher.text and "<b>Set" not in teacher.text
    task = f"{home}/assignment/1"
    assert teacher.send(task, "bring_marks", "a,b") == 400 and "nbgrader export" in teacher.text
    teacher.send(task, "bring_marks", "student_id,score,max_score\n22,5,20\n<i>x,20,20")
    assert "whose these are: &lt;i&gt;x" in teacher.text
    teacher.send(task, "name_sender", sender="<i>x", student="2")
    assert teacher.send(f"{home}/marks", "fill_in", sheet, assignment="1") == 200
    assert [line.split(",")[4] for line in teacher.text.splitlines()[1:]] == ["20.00", "5.00", ""]
    own = ("assign", "codes", "marks", "marks.xlsx", "marks-canvas.csv", "student/2")
    for path in (task, f"{task}/student/2", f"{task}?download=bots", *(f"{home}/{x}" for x in own)):
        assert (teacher.get(path), student.get(path)) == (200, 404)
    for path in (door, f"{door}/assignment/1"):
        assert student.get(path) == 200 and "Kim" not in student.text
    assert student.get(f"{door}/assignment/1/standings/names") == 403
    teacher.send(task, "delete")
    assert (teacher.get(task), student.get(f"{door}/assignment/1")) == (404, 404)
