"""What a release stored opens whole. Each file here was written by that release's own code."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cardlab import Deck, Merchant
from cardlab.classroom import classes, deals, gradebook, keys, work_file
from cardlab.classroom.register import Register
from cardlab.course import work
from cardlab.storage.file import FILE, StoreError, back_up
from cardlab.storage.records import KINDS, Invitation, Key, SavedRoom
from cardlab.storage.store import Store, open_store
from cardlab.tables.logbook import Logbook
from cardlab.tables.rooms.record import RoomRecord
from cardlab.tables.saved_games import SavedGames
from cardlab.widgets import dashboard
from tests.widgets.test_dashboard import csv_of, send

HERE = Path(__file__).parent
RELEASE = HERE / "b25ee44"  # as a killed server left it, with its last game only in the -wal file
TOLD = json.loads((RELEASE / "told.json").read_text())
OWNER = "local"


def lay_out_the_release(folder):
    for name in (FILE, f"{FILE}-wal"):
        shutil.copy(RELEASE / name, folder)
    shutil.copy(RELEASE / "lesson.ipynb.json", folder / "lesson.ipynb")


def lay_out_format_1(folder):
    shutil.copy(HERE / "store-v1.sqlite", folder / FILE)


@pytest.fixture
def folder():
    return Path(os.environ["CARDLAB_DATA"])


@pytest.fixture(params=[lay_out_format_1, lay_out_the_release])
def store(request, folder):
    request.param(folder)
    open_store().check()
    return open_store()


def rows_in(path):
    with closing(sqlite3.connect(path)) as db:
        return sorted(db.execute("SELECT * FROM documents"))


def test_every_record_can_be_read_and_a_backup_was_made_first(store, folder):
    assert [key for kind in KINDS.values() for key in store.all(kind).unreadable] == []
    (backup,) = folder.glob("cardlab-format-1-*.sqlite")
    before, after = rows_in(backup), rows_in(store.path)
    assert [row[0] for row in before] == [row[0] for row in after if row[0] != "first work"]
    assert not list(folder.glob("*-wal"))
    Store(folder)
    assert list(folder.glob("cardlab-format-*")) == [backup]


def test_games_results_and_reviews(store):
    shelf = SavedGames(store, OWNER)
    wealth, merchant = (shelf.open(one.key) for one in shelf.games())
    assert (wealth.seating.names, wealth.seating.kinds) == (["Host", "Bot 2"], ["person", "expert"])
    assert (wealth.match.state.view(0).clock, merchant.over) == (7.5, True)
    assert wealth.match.game.deck == Deck.stand_in().without("veto")
    assert shelf.results(Merchant(customers=2)).keys() == {"5", "7"}
    assert Logbook(shelf).progress()["unreviewed"] == 0


def test_a_room_of_friends(store):
    (invitation,) = store.all(Invitation, "guest").values()
    room, seat = RoomRecord.from_saved(store.get(SavedRoom, invitation.code)).place("guest")
    assert (room.seating.names, room.match.state.to_move) == (["Host", "Guest", "Bot 3"], seat)


def test_a_dashboard_run_with_its_deck(store):
    board = dashboard()
    send(board.setup, "open", key=board.setup.runs[0]["key"])
    assert board.setup.experiment.game.deck == Deck.stand_in().without("tip")
    assert len(csv_of(board)) == 8


def test_work_and_a_class(folder):
    lay_out_format_1(folder)
    answer = work.work_of(OWNER)["01-merchant-rules"]["an-id"]
    assert (answer.state, answer.tries[0].typed) == ("right", "0,2")
    ((taught, member),) = classes.joined_by(OWNER)
    assert (taught.name, taught.deals, member.name) == ("Year 9", [("merchant", 7)], "Student A")
    assert keys.user_with(next(iter(open_store().all(Key, OWNER)))) == OWNER


def test_the_gradebook_is_as_the_release_gave_it(folder):
    lay_out_the_release(folder)
    classes.mark_its_deals(taught := classes.with_secret(TOLD["secret"]))
    register = Register(taught, folder)
    headings, *rows = gradebook.table(register, deals.marked(taught, register.students))
    then, *expected = TOLD["gradebook"]
    assert [[row[headings.index(name)] for name in then] for row in rows] == expected
    assert {user: keys.key_of(user) for user in TOLD["keys"]} == TOLD["keys"]


def test_a_file_of_work(folder):
    shutil.copy(RELEASE / "lesson.ipynb.json", folder / "lesson.ipynb")
    news = work_file.bring_in(OWNER, (RELEASE / "cardlab-work.json").read_bytes(), folder)
    assert news == "Brought in 3 answers and 1 game."
    states = {name: answer.state for name, answer in work.answers(OWNER, "lesson").items()}
    assert states == {"odds": "right", "suit": "stuck", "guess": "predicted"}


def test_a_backup_of_an_old_store_is_one_file_and_migrates_nothing(folder, tmp_path):
    lay_out_the_release(folder)
    back_up(folder, tmp_path / "backup")
    assert rows_in(tmp_path / "backup") == rows_in(folder / FILE)
    assert [path.name for path in tmp_path.iterdir()] == ["backup"]


def test_a_store_that_an_earlier_cardlab_has_open_is_not_migrated_under_it(folder, monkeypatch):
    monkeypatch.setattr("cardlab.storage.file.PATIENCE", 0.05)
    lay_out_the_release(folder)
    with closing(sqlite3.connect(folder / FILE)) as earlier:
        earlier.execute("SELECT count(*) FROM documents").fetchall()
        with pytest.raises(StoreError, match="has it locked"):
            Store(folder)
        assert earlier.execute("PRAGMA user_version").fetchall() == [(1,)]


def test_a_record_that_cannot_be_migrated_stops_no_other(folder):
    lay_out_the_release(folder)
    with closing(sqlite3.connect(folder / FILE)) as db, db:
        db.execute("UPDATE documents SET body = '[' WHERE kind = 'work' AND key LIKE 'b%'")
    assert (list(work.work_of("a" * 32)), work.work_of("b" * 32)) == (["lesson"], {})
    taught = classes.with_code(TOLD["code"])
    assert [student.name for student in Register(taught, folder).unreadable] == ["Student B"]
