"""How store-v1.sqlite was made. For a new format: python -m tests.saved.write_store FOLDER"""

import os
import sys
from unittest.mock import patch

from cardlab import Deck, Match, Merchant, StrategicTrader, WealthTrader
from cardlab.coach.logbook import Logbook, entry_for
from cardlab.course import classes, learner, work
from cardlab.play.codes import Codes
from cardlab.play.lobby import Lobby
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.shelf import Shelf
from cardlab.play.store import open_store
from cardlab.widgets import dashboard
from tests.widgets.test_dashboard import run, upload

OWNER = "local"
QUESTION = work.Question("an-id", "estimation", "What is the chance?", [], "%")


def games(shelf):
    room = shelf.add(
        Room(Match(Merchant(customers=2), 7), Seating.of(Merchant(), None)), listed=True
    )
    with room.changing():
        room.match.play_out("random")
    *_, entry = entry_for(room.match, 0, ["You"])
    Logbook(shelf).put(shelf.games()[0], entry)
    game = WealthTrader(deck=Deck.stand_in().without("veto"))
    match = Match(game, 3)
    match.play("end", 7.5)
    shelf.add(Room(match, Seating.of(game, ["person", "expert"], ["Host", ""])), listed=True)
    shelf.carry_results("?game=merchant&customers=2", {"5": {"won": True, "score": 2}})


def friends(store):
    codes = Codes(store, lambda party: Lobby(party, store, None, None))
    lobby = codes.lobby(codes.create(OWNER, StrategicTrader(players=3)))
    lobby.change(lobby.party.joined_by(OWNER, "Host").joined_by("guest", "Guest"))
    lobby.deal(11)
    lobby.party.rooms[0].play("end")


def course():
    work.note(OWNER, "01-merchant-rules", QUESTION, {"typed": "0,2", "read": "20%", "right": True})
    taught = classes.make("Year 9", "teacher")
    taught.join(OWNER, "Student A")
    taught.set_deal("merchant", 7)
    learner.key_of(OWNER)


if __name__ == "__main__":
    with patch.dict(os.environ, CARDLAB_DATA=sys.argv[1]):
        games(Shelf(open_store(), OWNER))
        friends(open_store())
        course()
        board = dashboard(StrategicTrader(max_rounds=2))
        upload(board, Deck.stand_in().without("tip").to_csv())
        run(board, 4)
        open_store().close()
