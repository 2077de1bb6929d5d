"""Reading a class list, joining as one of its rows, and bringing it up to date."""

from io import BytesIO

import pytest
from openpyxl import Workbook

from cardlab import CardlabError
from cardlab.classroom import classes, list_files, lists
from cardlab.storage.records import Scored
from cardlab.storage.store import open_store

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12),Final Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lee, Kim",11,007,kl_1,North,8.25,82.50
"Bé, Zoë",12,008,zb,North,,
"Lee, Kim",13,009,x_kl_1,South,,
"Student, Test",14,,f00,North,,
"""
MOODLE = """Identifier,"Full name","Email address",Status,Grade,"Maximum Grade"
"Participant {0}1","Kim Lee",one@example.org,Submitted,,20.00
"Participant {0}2","Zoë Bé",two@example.org,"No submission",,20.00
"Participant {0}3","Kim Lee",three@example.org,Submitted,,20.00
"""


@pytest.fixture
def taught():
    return classes.make("Year 9", "teacher")


def read(data):
    return [(x.name, x.ids) for x in list_files.read(data, "").students]


def rows(taught):
    return classes.class_list(taught).students


@pytest.mark.parametrize(
    "data",
    [
        *(CANVAS.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        ("My class\n\n" + CANVAS.replace("\n", "\r\n") + ",,,\n```").encode(),
        *(CANVAS.replace(",", mark).replace(f"{mark} ", ", ").encode() for mark in ";\t"),
    ],
    ids=range(6),
)
def test_an_export_reads_alike_however_it_was_saved(data):
    assert read(data) == read(CANVAS.encode()) and len(read(data)) == 3
    assert read(data)[0] == ("Lee, Kim", {"canvas": "11", "school": "007", "login": "kl_1"})


@pytest.mark.slow
def test_a_workbook_with_names_in_two_columns():
    book = Workbook()
    for row in (["Last Name", "First Name", "Username"], ["Lee", "Kim", "007"]):
        book.active.append(row)
    book.save(file := BytesIO())
    assert read(file.getvalue()) == [("Kim Lee", {"login": "007"})]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Kim Lee\t007", "Row 1: .* more than a name"),
        ("Name,ID\nLee, Kim,7", "Row 2: It has more cells"),
        ("Name,ID\nKim,7\nAnn,7", "Row 3: It has an id that Kim has"),
        ("Name,ID\nKim,1.23E+11", "spreadsheet may have changed"),
        ('Name,ID\n"Kim,7\nAnn,8', "never closed"),
        ("ID,Grade\n7,1", "No column has"),
        ("\n", "no students"),
        ("\n".join(f"Kim {n}" for n in range(301)), "takes 300"),
    ],
    ids=range(8),
)
def test_a_doubtful_list_is_refused_whole(taught, text, why):
    with pytest.raises(CardlabError, match=why):
        lists.add(taught, text.encode())
    assert not rows(taught)


def test_no_mark_or_address_is_kept_and_all_goes_with_the_class(taught):
    for text in (CANVAS, MOODLE.format(2)):
        lists.add(taught, text.encode())
    kept = open_store().path.read_bytes()
    assert b"kl_1" in kept and not any(x in kept for x in (b"82.50", b"example.org", b"Submitted"))
    classes.delete(taught)
    assert b"kl_1" not in open_store().path.read_bytes()


def test_a_row_is_taken_only_with_its_code_and_only_once(taught):
    lists.add(taught, CANVAS.encode())
    first, second, _ = rows(taught)
    classes.join(taught, "stranger", "Lee, Kim")
    classes.set_open(taught, False)
    for _ in range(2):
        lists.join("kim", first.code.lower())
    for user, code, why in (("stranger", first.code, "been used"), ("kim", second.code, "Hand it")):
        with pytest.raises(CardlabError, match=why):
            lists.join(user, code)
    with pytest.raises(CardlabError, match="teacher’s list"):
        classes.join(taught, "kim", "Bé, Zoë")
    assert {x.user: x.number for x in classes.students(taught)} == {"kim": 1, "stranger": 4}
    lists.remove(taught, classes.students(taught)[0])
    with pytest.raises(CardlabError, match="Nobody has"):
        lists.join("kim", first.code)


def test_a_newer_list_keeps_each_student_on_their_own_row(taught):
    lists.add(taught, CANVAS.encode())
    lists.join("kim", (before := rows(taught))[2].code)
    lists.add(taught, b'Student,ID,Section\n"Ray, Kim",13,\n"Lee, Kim",15,\n"Lee, Kim",11,')
    assert [(x.ids["canvas"], x.is_current) for x in rows(taught)] == [
        ("11", True), ("12", False), ("13", True), ("15", True),
    ]  # fmt: skip
    assert [x.code for x in rows(taught)[:3]] == [x.code for x in before]
    assert [(x.name, x.number) for x in classes.students(taught)] == [("Ray, Kim", 3)]


def test_two_of_one_name_are_never_guessed_at(taught):
    for _ in range(2):
        lists.add(taught, "Kim Lee\nLee, Kim\nZoë Bé".encode(), is_whole=False)
    assert len(rows(taught)) == 3
    lists.add(taught, CANVAS.encode())
    assert [x.ids.get("canvas") for x in rows(taught)] == [None, None, "12", "11", "13"]


def test_a_hand_in_is_found_by_its_sites_id_and_by_a_name_only_if_it_is_unique(taught):
    lists.add(taught, CANVAS.encode())
    other = classes.make("Year 10", "teacher")
    for assignment in (2, 3):
        lists.add(other, MOODLE.format(assignment).encode())
    for group, site, given, name, number in [
        (taught, "Canvas", "13", "leekim", 3),
        (taught, "Canvas", "99", "Zoë Bé", None),
        (taught, "Blackboard", "Set_1_x_kl_1", "", 3),
        (taught, "Blackboard", "Set_1_kl_1", "", 1),
        (taught, "Moodle", "55", "Zoë Bé", 2),
        (taught, "Moodle", "56", "Kim Lee", None),
        (taught, "", "", "007", 1),
        (other, "Moodle", "23", "Kim Lee (23)", 3),
        (other, "Moodle", "22", "Kim Lee", None),  # the number is someone else's
        (other, "", "33", "33", 3),
    ]:
        senders = lists.Senders(classes.everyone(group), rows(group))
        assert senders.number_of(Scored(name, 1, site=site, id=given)) == number
