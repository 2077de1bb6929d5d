"""Who can reach which of a class's pages, on a server of our own with a token."""

import re
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from tests.servers import serve

pytestmark = pytest.mark.slow
TOKEN = "for-the-tests"


class Person:
    def __init__(self, server, token=TOKEN):
        self.root = server.url
        self._opener = build_opener(HTTPCookieProcessor(CookieJar()), ProxyHandler({}))
        self.get(f"/class?token={token}")

    def get(self, path, form=None):
        try:
            reply = self._opener.open(self.root + path, form and urlencode(form).encode())
        except HTTPError as refusal:
            reply = refusal
        with reply:
            self.path, self.text = reply.url.removeprefix(self.root), reply.read().decode()
            return reply.status

    def send(self, path, do, **fields):
        self.get("/me")
        xsrf = re.search(r'name="_xsrf" value="(.*?)"', self.text)[1]
        return self.get(path, {"_xsrf": xsrf, "do": do, **fields})

    def key(self):
        self.get("/me")
        return re.search(r'desk-key">(.*?)<', self.text)[1]


@pytest.fixture(scope="module")
def server():
    with serve(f"--token={TOKEN}") as server:
        yield server


@pytest.fixture
def school(server):
    teacher, student = Person(server), Person(server)
    teacher.send("/class", "make", title="Year 9")
    private, door = teacher.path, re.search(r"/class/\w+", teacher.text)[0]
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


def test_a_teacher_can_give_back_a_lost_key_and_remove_a_student(server, school):
    teacher, student, private, door = school
    teacher.get(f"{private}/student/1")
    key = student.key()
    assert key in teacher.text
    anew = Person(server)
    anew.send("/me", "key", key=key)
    assert "Student A" in anew.text
    teacher.send(f"{private}/student/1", "remove")
    assert "Student A" not in teacher.text
    teacher.send(private, "delete")
    assert student.get(door) == 404


def test_a_key_never_hides_the_work_that_a_browser_has(server, school):
    _, student, _, _ = school
    own, others = student.key(), Person(server).key()
    student.send("/me", "key", key=others)
    assert own in student.text  # it asks first, and says how to get back
    assert student.key() == own
    student.send(f"/me/{others}", "carry_on")
    assert student.key() == others


@pytest.mark.parametrize(
    ("fields", "why"),
    [({"game": "chess"}, "Choose a game"), ({"game": "merchant", "seed": "x"}, "whole number")],
)
def test_a_deal_that_cannot_be_set_says_why(school, fields, why):
    teacher, _, private, _ = school
    assert teacher.send(private, "set_deal", **fields) == 400
    assert why in teacher.text
