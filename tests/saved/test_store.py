"""A store that a release wrote opens whole. A newer one is refused in tests/play/test_store.py."""

import os
import shutil
from pathlib import Path

import pytest

from cardlab import Deck, Merchant
from cardlab.coach.logbook import Logbook
from cardlab.course import classes, learner, work
from cardlab.play.party import Party
from cardlab.play.shelf import Shelf
from cardlab.play.store import FILE, open_store
from cardlab.widgets import dashboard
from tests.saved.write_store import OWNER, QUESTION
from tests.widgets.test_dashboard import csv_of, send


@pytest.fixture(autouse=True)
def store():
    shutil.copy(Path(__file__).with_name("store-v1.sqlite"), Path(os.environ["CARDLAB_DATA"], FILE))
    open_store().check()
    return open_store()


def test_games_results_and_reviews(store):
    shelf = Shelf(store, OWNER)
    wealth, merchant = (shelf.open(one["key"]) for one in shelf.games())
    assert (wealth.seating.names, wealth.seating.kinds) == (["Host", "Bot 2"], ["person", "expert"])
    assert (wealth.match.state.view(0).clock, merchant.over) == (7.5, True)
    assert wealth.match.game.deck == Deck.stand_in().without("veto")
    assert shelf.results(Merchant(customers=2)).keys() == {"5", "7"}
    assert Logbook(shelf).progress()["unreviewed"] == 0


def test_a_room_of_friends(store):
    (invitation,) = store.all("invitation", "guest").values()
    party = Party.from_data(store.get("party", invitation["code"]))
    room, seat = party.place("guest")
    assert (room.seating.names, room.match.state.to_move) == (["Host", "Guest", "Bot 3"], seat)


def test_work_and_a_class(store):
    record = work.work_of(OWNER)["01-merchant-rules"][QUESTION.id]
    assert (record["state"], record["tries"][0]["typed"]) == ("right", "0,2")
    (taught,) = classes.joined_by(OWNER)
    assert (taught.name, taught.deals) == ("Year 9", [("merchant", 7)])
    assert [student.name for student in taught.students()] == ["Student A"]
    assert learner.with_key(next(iter(store.all("key", OWNER)))) == OWNER


def test_a_dashboard_run_with_its_deck():
    board = dashboard()
    send(board.setup, "open", key=board.setup.runs[0]["key"])
    assert board.setup.scenarios[0].game.deck == Deck.stand_in().without("tip")
    assert len(csv_of(board)) == 8
