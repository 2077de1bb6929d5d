"""People join, leave, reconnect, idle and press any button in any order. The server restarts."""

import json
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from cardlab import Deck, Merchant, PartnerTrader, SpeedTrader, StrategicTrader, WealthTrader
from cardlab.storage.records import SavedRoom
from cardlab.tables import permissions
from cardlab.tables.rooms.connection import Connection
from cardlab.tables.saved_games import SavedGames
from tests.tables.pages import FIELDS, TYPES, Page, secrets_in
from tests.tables.rooms import Server, take_a_turn

GAMES = [
    StrategicTrader(max_rounds=2, deck=Deck.stand_in().without("tip")),
    PartnerTrader(max_rounds=1, deck=Deck.stand_in().without("tip")),
    WealthTrader(minutes=0.5, deck=Deck.stand_in().without("tip")),
    SpeedTrader(window=None),
    Merchant(customers=2),
]
PEOPLE = st.integers(0, 3)
ROOM_TYPES = [kind.__struct_config__.tag for kind in permissions.IN_A_ROOM]


class Room(RuleBasedStateMachine):
    def __init__(self, folder, wait):
        super().__init__()
        self.server, self.pages = Server(folder, wait), {}
        self.shown = {}  # the most moves of each match that each of its players has been shown
        self.leaks, self.is_sound = [], False

    @initialize(game=st.sampled_from(GAMES), guests=st.sets(PEOPLE), start=st.booleans())
    def make(self, game, guests, start):
        self.server.code = self.server.codes.create("id-of-0", game)
        for who in sorted({0, *guests}):
            self.connect(who)
            if who in guests:
                self.pages[who].click("join", name=f"Friend {who}")
        if start:
            self.pages[0].click("start")

    @rule(who=PEOPLE)
    def connect(self, who):
        self.leave(who)
        page = self.pages[who] = Page()
        page.show = lambda **parts: self.look(f"id-of-{who}", page, parts)
        page.receiver = Connection(self.server.room, f"id-of-{who}", page)

    def look(self, user, page, parts):
        Page.show(page, **parts)
        record, frame = self.server.room.record, parts.get("frame") or {}
        live, seat = record.place(user)
        if live and not live.over and not frame.get("trial"):
            self.leaks += secrets_in(json.dumps(parts), live.match.state, seat)
        if frame and seat is not None and not frame["trial"]:
            self.shown[user, frame["deal"]] = frame["length"]

    @rule(who=PEOPLE)
    def leave(self, who):
        if who in self.pages:
            self.pages.pop(who).receiver.close()

    @rule(seconds=st.sampled_from([1, 11, 31, 125]))
    def idle(self, seconds):
        self.server.pass_time(seconds)

    @rule(
        who=PEOPLE,
        kind=st.sampled_from(ROOM_TYPES) | st.sampled_from(TYPES),
        whom=PEOPLE,
        on=st.booleans(),
    )
    def press(self, who, kind, whom, on):
        if page := self.pages.get(who):
            name = f"Friend {who if on else whom}"
            page.click(kind, **FIELDS | {"name": name, "seat": whom, "on": on, "upload": None})

    @rule(turns=st.integers(1, 6))
    def play(self, turns):
        for page in list(self.pages.values()) * turns:
            take_a_turn(page)

    @rule(back=st.sets(PEOPLE))
    def restart(self, back):
        self.server, self.pages = self.server.restarted(), {}
        for who in sorted(back):
            self.connect(who)

    @invariant()
    def nothing_is_leaked_or_lost_and_every_page_agrees(self):
        self.is_sound = False
        assert self.leaks == []
        stored = self.server.store.get(SavedRoom, self.server.code)
        in_the_room = {key: len(saved.moves) for key, saved in stored.matches}
        for (user, key), moves in self.shown.items():
            own = {one.key: one.moves for one in SavedGames(self.server.store, user).games()}
            assert (own | in_the_room)[key] >= moves
        for who, page in self.pages.items():
            assert [x["name"] for x in page["lobby"]["people"]] == [*stored.guests.values()]
            assert page["lobby"]["hosting"] == (stored.host == f"id-of-{who}")
            assert page["lobby"]["phase"] == self.server.room.record.phase.name.lower()
        self.is_sound = True

    def teardown(self):
        """Any one who is present can finish a game, though the others never press another thing.

        Every start of a sequence is a sequence too, so this covers the state after each step.
        """
        if not (self.is_sound and self.pages):
            return
        page = list(self.pages.values())[-1]
        if page["lobby"]["phase"] == "over":
            lead_on(self.server, page, until="playing")
        lead_on(self.server, page, until="over")
        self.nothing_is_leaked_or_lost_and_every_page_agrees()


def lead_on(server, page, until):
    """Press only the buttons that the page is offered."""
    for _ in range(400):
        lobby = page["lobby"]
        if lobby["phase"] == until:
            return
        others = [x["name"] for x in lobby["people"] if x["canSeatBot"] and not x["you"]]
        if lobby["canTakeOver"]:
            assert page.click("take_over") == ""
        elif others:
            assert page.click("seat_bot", name=others[0]) == ""
        elif not lobby["people"]:
            assert page.click("join", name="Last") == ""
        elif lobby["hosting"] and lobby["phase"] != "playing":
            button = {"gathering": "start", "paused": "pause", "over": "rematch"}[lobby["phase"]]
            assert page.click(button, on=False) == ""
        else:
            if page["frame"].get("trial"):
                page.click("come_back")
            if lobby["phase"] == "playing":
                take_a_turn(page)
            server.pass_time(5)
    pytest.fail(f"Nothing leads on from {page['lobby']}")


@pytest.mark.slow
def test_a_room_survives_its_people(server, tmp_path, wait, monkeypatch):
    for job in ("advice.explore", "advice.review", "thinking_panel.growth"):
        monkeypatch.setattr(f"cardlab.tables.{job}", lambda *_: iter(()))
    folders = (tmp_path / str(number) for number in count())
    run_state_machine_as_test(
        lambda: Room(next(folders), wait),
        settings=settings(
            max_examples=60, stateful_step_count=25, suppress_health_check=list(HealthCheck)
        ),
    )
