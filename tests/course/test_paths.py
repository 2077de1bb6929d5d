"""The course that a folder holds, and how a user's copy of it is kept up to date."""

import json
import shutil

import nbformat
import pytest

from cardlab.course import copies
from cardlab.course.copies import update_copies
from cardlab.course.lessons import LESSONS, NOTEBOOKS, page_in
from cardlab.course.paths import course_in, lessons_in
from cardlab.server.jupyter.site import _describe
from cardlab.widgets.home import home_page


def write(file, *cells):
    made = [nbformat.v4.new_markdown_cell(text) for text in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=made), file)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for lesson in LESSONS[:3]:
        shutil.copy(NOTEBOOKS / lesson.file, tmp_path)
    write(tmp_path / "extra.ipynb", "# Dice & <cards>\n\nProse.")
    write(tmp_path / "Untitled.ipynb", "Notes")
    (tmp_path / "broken.ipynb").write_text("{")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_we_ship_two_paths_that_between_them_have_every_lesson():
    course = course_in(NOTEBOOKS)
    assert [path.title for path in course.paths] == ["Probability", "Game AI"]
    assert sorted(course.lessons) == list(LESSONS)


def test_ones_own_lesson_is_listed_and_a_deleted_one_is_not(folder):
    page = home_page().data
    assert '<a href="extra.ipynb">Dice &amp; &lt;cards&gt;</a>' in page
    assert (LESSONS[2].file in page, LESSONS[3].file in page) == (True, False)
    assert [turn["next"] for turn in _describe(LESSONS[2].file, folder)["turns"]] == [None, None]
    assert page_in(folder, "index.ipynb") == NOTEBOOKS / "index.ipynb"
    assert page_in(folder, LESSONS[3].file) == folder / LESSONS[3].file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_teachers_file_gives_the_units_and_their_order(folder, encoding):
    text = '"Début" = ["extra.ipynb", "02-which-trade", "typo"]\r\n"Then" = ["01-merchant-rules"]'
    (folder / "course.toml").write_bytes(text.encode(encoding))
    assert [x.name for x in lessons_in(folder)] == ["extra", "02-which-trade", "01-merchant-rules"]
    page = _describe("02-which-trade.ipynb", folder)
    assert (page["place"], page["turns"][0]["next"]["file"]) == (
        "Lesson 2 · Début",
        LESSONS[0].file,
    )
    assert "typo&#39;, which is no lesson" in home_page().data


@pytest.mark.parametrize(
    ("text", "fault"), [("a = [", "cannot be read"), ("a = 3", "must be a list"), ("", "no units")]
)
def test_a_broken_file_is_named_and_hides_no_lesson(folder, text, fault):
    (folder / "course.toml").write_text(text)
    assert fault in course_in(folder).faults[0]
    assert len(lessons_in(folder)) == 4


@pytest.fixture
def release(tmp_path, monkeypatch):
    """`release(text)` ships a version of one lesson, and returns what that does to a copy."""
    (ours := tmp_path / "ours").mkdir()
    monkeypatch.setattr(copies, "NOTEBOOKS", ours)

    def release(text, **how):
        write(ours / "a.ipynb", text)
        return [[x.name for x in files] for files in update_copies(tmp_path / "mine", **how)]

    return release


def test_a_copy_that_was_only_run_is_replaced(release, tmp_path):
    release("# Wrong")
    write(tmp_path / "mine/a.ipynb", "# Wrong", "")  # saved again, with an empty cell at the end
    assert release("# Right") == [[], ["a.ipynb"], []]
    assert "Right" in (tmp_path / "mine/a.ipynb").read_text()


def test_an_edit_is_never_lost_and_each_new_version_is_offered_once(release, tmp_path, monkeypatch):
    mine = tmp_path / "mine"
    release("# One")
    write(mine / "a.ipynb", "# My notes")
    assert release("# One") == [[], [], []]
    assert release("# Two") == release("# Three") == [[], [], ["a.new.ipynb"]]
    write(mine / "a.new.ipynb", "# More notes")
    assert release("# Four") == [[], [], ["a.new.new.ipynb"]]
    assert ["notes" in x.read_text() for x in sorted(mine.glob("a.*"))] == [True, True, False]
    monkeypatch.chdir(mine)
    assert 'href="a.new.new.ipynb"' in home_page().data
    (mine / "a.new.new.ipynb").unlink()
    assert release("# Four") == [[], [], []]


def test_a_copy_from_the_first_release_is_known_without_a_record(release, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    write(old := tmp_path / "mine/a.ipynb", "# Wrong")
    (known := tmp_path / "known.json").write_text(json.dumps({"a.ipynb": [copies.version_of(old)]}))
    monkeypatch.setattr(copies, "_FIRST_RELEASE", known)
    assert release("# Right") == [[], ["a.ipynb"], []]


def test_a_hub_does_not_bring_back_a_deleted_lesson(release, tmp_path):
    release("# One")
    (tmp_path / "mine/a.ipynb").unlink()
    assert release("# Two", restore=False) == [[], [], []]
    assert release("# Two") == [["a.ipynb"], [], []]
