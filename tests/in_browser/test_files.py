"""Fetching the runtime, packing a game of one's own, and keeping what is typed."""

import shutil
from zipfile import ZipFile

import pytest

from cardlab.browser import package, runtime
from cardlab.classroom import work_file
from cardlab.core.errors import CardlabError
from cardlab.course import drafts
from cardlab.storage.store import open_store

GAME = """
import cardlab
{}

class HighCard(cardlab.PileGame):
    players = 1
    piles = {{"stock": "nobody", "row": "everyone"}}

    def start(self, table):
        table.row.draw(table.stock, 3)

    def moves(self, view):
        return list(view.row)

    def play(self, table, card):
        table.end(scores=[card.rank], winners=[0])
"""


@pytest.mark.slow
def test_a_wheel_that_is_not_the_pinned_one_is_refused_and_nothing_is_left(tmp_path, monkeypatch):
    pins, index = shutil.copytree(runtime.PINS, tmp_path / "pins"), tmp_path / "index"
    index.mkdir()
    with ZipFile(index / "thing-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            "thing-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: thing\nVersion: 1"
        )
        wheel.writestr("thing-1.dist-info/WHEEL", "Wheel-Version: 1.0")
    (pins / "wheels.txt").write_text(f"thing==1 --hash=sha256:{'0' * 64}")
    monkeypatch.setattr(runtime, "PINS", pins)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    monkeypatch.setenv(runtime.FOLDER_VARIABLE, str(tmp_path / "cache"))
    with pytest.raises(CardlabError, match=r"(?s)Could not fetch.*DO NOT MATCH THE HASHES"):
        runtime.fetch()
    assert [x for x in (tmp_path / "cache").iterdir() if x.is_dir()] == []


@pytest.mark.slow
def test_a_game_takes_only_the_files_that_it_reads(tmp_path):
    for name in ("helper.py", "numbers.txt", "marks.csv", "unused.py"):
        (tmp_path / name).write_text("x = 1")
    (file := tmp_path / "game.py").write_text(GAME.format("import helper\nopen('numbers.txt')"))
    assert [x.name for x in package.needs(file)] == ["game.py", "helper.py", "numbers.txt"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "why"),
    [("import pandas", "It imports pandas"), ("open('../far.txt')", "Move that into the game's")],
)
def test_a_game_that_would_fail_in_a_browser_is_refused(tmp_path, line, why):
    (tmp_path / "far.txt").touch()
    (tmp_path / "own").mkdir()
    (file := tmp_path / "own/game.py").write_text(GAME.format(line))
    with pytest.raises(CardlabError, match=why):
        package.needs(file)


def test_a_stale_page_does_not_write_over_what_another_device_typed():
    store, at = open_store(), ("ada", "code/merchant")
    seen = drafts.save(store, *at, "one", "laptop", 0).at
    drafts.save(store, *at, "one, two", "laptop", 0)  # its own earlier answer went astray
    assert drafts.load(store, *at)[1] == []
    latest = drafts.save(store, *at, "one, three", "phone", seen).at
    drafts.save(store, *at, "one, three, four", "laptop", latest)
    draft, versions = drafts.load(store, *at)
    assert (draft.text, [x.text for x in versions]) == ("one, three, four", ["one, two"])
    assert drafts.load(store, "bea", "code/merchant") == (None, [])


def test_the_same_code_is_one_version_and_too_much_is_refused():
    store, at = open_store(), ("ada", "code/merchant")
    for text, note in [("a", "Won half"), ("b", ""), ("a", "")]:
        drafts.keep(store, *at, text, note)
    assert [(x.text, x.note) for x in drafts.load(store, *at)[1]] == [("a", "Won half"), ("b", "")]
    with pytest.raises(CardlabError, match="100,000 characters"):
        drafts.save(store, *at, "x" * 100_001, "laptop", 0)


def test_code_travels_in_a_file_of_work(tmp_path):
    store = open_store()
    for place in ("code/merchant", "code/hearts"):
        drafts.save(store, "ada", place, "hers", "laptop", 0)
    drafts.keep(store, "ada", "code/merchant", "hers", "Won half")
    drafts.save(store, "new", "code/hearts", "typed here", "phone", 0)
    file = work_file.copy_for("ada")
    assert "3 pieces of code" in work_file.bring_in("new", file, tmp_path)
    assert "nothing new" in work_file.bring_in("new", file, tmp_path)
    for place, text, note in [
        ("merchant", "hers", "Won half"),
        ("hearts", "typed here", "From a file"),
    ]:
        draft, (version,) = drafts.load(store, "new", f"code/{place}")
        assert (draft.text, version.text, version.note) == (text, "hers", note)
