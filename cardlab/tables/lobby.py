"""A party while any of it is connected. It keeps the time, since no one device can."""

import secrets
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from cardlab.core.errors import attempt
from cardlab.core.work import Stop
from cardlab.play.match import Match
from cardlab.storage.records import Invitation
from cardlab.storage.store import Store
from cardlab.tables.messages import Runner
from cardlab.tables.party import Party
from cardlab.tables.room import Room
from cardlab.tables.seating import PERSON, Seating
from cardlab.tables.shelf import Shelf

BOTS_PACE = 0.95  # seconds: long enough to read what a bot did
RACE_SLACK = 6.0  # for a page to show the last result, get ready, and send its answer
_RETRY = 5.0


class Present(Protocol):
    """A device that has the lobby open."""

    visitor: str

    def refresh(self) -> None: ...

    def complain(self, trouble: str) -> None: ...


class Lobby:
    """`later(seconds, work)` and `run` are the server's. With nobody here, no time passes."""

    def __init__(
        self,
        party: Party,
        store: Store,
        run: Runner,
        later: Callable[[float, Callable[[], None]], Stop],
    ) -> None:
        self.party, self.store, self.run, self._later = party, store, run, later
        self.present: list[Present] = []
        self._cancel: Stop = lambda: None
        self._take_up()

    def is_here(self, visitor: str) -> bool:
        return any(device.visitor == visitor for device in self.present)

    @property
    def leader(self) -> str:
        """Who may pause, seat a bot or deal again: the host, or while they are away a player."""
        return next(filter(self.is_here, [self.party.host, *self.party.players]), self.party.host)

    def arrive(self, device: Present) -> None:
        self.present.append(device)
        if device.visitor in self.party.stand_ins and self.party.playing:
            back = tuple(x for x in self.party.stand_ins if x != device.visitor)
            attempt(lambda: self.change(stand_ins=back), device.complain)
        self._take_up()

    def leave(self, device: Present) -> None:
        if device in self.present:
            self.present.remove(device)
            room, seat = self.party.place(device.visitor)
            # A reload must not give a second look at a timed race.
            flip = room and room.watch.running and not self.is_here(device.visitor) and room.flip
            if flip and flip.race.window and seat is not None:
                flip.answer(seat, {})
            self._take_up()

    def change(self, party: Party | None = None, **changes: Any) -> None:
        """Stored first, so that a failure changes nothing."""
        old, party = self.party, replace(party or self.party, **changes)
        with self.store.transaction():
            for visitor in old.users - party.users:
                self.store.delete(Invitation, f"{party.code}/{visitor}")
            invite(self.store, party)
        self.party = party
        for room in set(old.rooms) - set(party.rooms):
            room.detach(self)
        self._take_up()

    def deal(self, seed: int) -> None:
        """At a table with no bots, a rematch passes the first turn on."""
        party = self.party.undealt()
        guests = list(party.guests.items())
        if self.party.rooms and len(guests) == party.sized().players:
            guests = guests[1:] + guests[:1]
        party = replace(party, guests=dict(guests), players=tuple(dict(guests)))
        rooms = [Room(Match(party.sized(), seed), x, party.grade) for x in party.seatings()]
        self.change(party, rooms=tuple(rooms))

    def _take_up(self) -> None:
        """Bring the rooms and the devices into line with the party."""
        for room, seating in zip(self.party.rooms, self._seatings(), strict=False):
            with room.changing(by=self):
                room.seating, room.keep = seating, self._keep
                if self not in room.watchers:
                    room.attach(self)
        self.refresh()

    def _seatings(self) -> list[Seating]:
        return self.party.seatings() if self.party.rooms else []

    def _keep(self, room: Room) -> None:
        party = self.party
        if party.racing and room.over:
            done = party.players[party.rooms.index(room)]
            party = replace(party, finished=(*party.finished, done))
        # A lone write holds the store for less time than a transaction does.
        with self.store.transaction() if party.over else nullcontext():
            self.store.put(party.code, party.saved(), party.host)
            if party.over:
                hand_out(self.store, party)
        self.party = party

    # As the watcher of its rooms

    def winds(self, room: Room) -> bool:
        return not self.party.paused and any(map(self.is_here, self.party.players))

    def complain(self, trouble: str) -> None:
        for device in self.present:
            device.complain(trouble)

    def refresh(self) -> None:
        for device in list(self.present):
            device.refresh()
        self._set_alarm()

    def _set_alarm(self, least: float = 0.0) -> None:
        self._cancel()
        waits = [self._due(room)[0] for room in self.party.rooms if room.watch.running]
        if waits:
            self._cancel = self._later(max(least, min(*waits, 1.0)), self._ring)

    def _ring(self) -> None:
        """Do what is due. Each second it also has a running clock's time kept."""
        stuck = False
        for room in [room for room in self.party.rooms if room.watch.running]:
            wait, work = self._due(room)
            state = room.match.state
            with room.changing():
                if wait <= 0:
                    attempt(work, self.complain)
            stuck = stuck or (wait <= 0 and room.match.state is state)
        self._set_alarm(_RETRY * stuck)  # a bot is thinking, or its move could not be kept

    def _due(self, room: Room) -> tuple[float, Callable[[], object]]:
        """How long until the room moves on by itself, and how it does."""
        state, spent = room.match.state, room.watch.spent
        if flip := room.flip:
            if not flip.people:
                wait = 2 * BOTS_PACE
            elif flip.answered.issuperset(flip.people):
                wait = 0
            else:
                wait = flip.race.window + RACE_SLACK if flip.race.window else spent + 60
            return wait - spent, partial(room.run_race, flip.claims)
        if not room.persons_move:
            return BOTS_PACE - spent, partial(room.step, self.run)
        deadline = room.clocked and state.view(state.to_move).scene().deadline
        return deadline.seconds - spent if deadline else 60, room.time_out


def invite(store: Store, party: Party) -> None:
    """Keep a party, and list it in My games for all who have joined it."""
    store.put(party.code, party.saved(), party.host)
    listed = Invitation(party.code, party.game.title, [*party.guests.values()])
    for visitor in party.users:
        store.put(f"{party.code}/{visitor}", listed, visitor)


def hand_out(store: Store, party: Party) -> None:
    """Put a copy of the game among each player's own, where it outlasts the party."""
    for visitor in party.users.intersection(party.players):
        room, seat = party.place(visitor)
        if room:
            kinds = [PERSON] * len(party.players) + room.seating.kinds[len(party.players) :]
            seating = Seating(tuple(kinds[: room.match.game.players]), room.seating.given_names)
            own = Room(room.match.branch(), seating, room.grade, room.key)
            own.helped = room.helped
            Shelf(store, visitor).copy(own, seat=seat)


def secret_seed() -> int:
    """A short deal number could be worked out from one's own hand, by trying them all."""
    return secrets.randbits(53)
