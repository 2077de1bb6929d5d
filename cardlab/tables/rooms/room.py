"""A room while anyone is connected to it. It keeps the time, since no one device can."""

import secrets
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from cardlab.core.errors import CardlabError, attempt
from cardlab.core.work import Stop
from cardlab.play.match import Match
from cardlab.storage.records import Invitation
from cardlab.storage.store import Store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.rooms.record import RoomRecord
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import PERSON, Seating
from cardlab.tables.transport import Runner

BOTS_PACE = 0.95  # seconds: long enough to read what a bot did
RACE_SLACK = 6.0  # for a page to show the last result, get ready, and send its answer
_RETRY = 5.0


class Present(Protocol):
    """A device that has the room open."""

    user: str

    def refresh(self) -> None: ...

    def complain(self, error: str) -> None: ...


class Room:
    """`later(seconds, work)` and `run` are the server's. With nobody here, no time passes."""

    def __init__(
        self,
        record: RoomRecord,
        store: Store,
        run: Runner,
        later: Callable[[float, Callable[[], None]], Stop],
    ) -> None:
        self.record, self.store, self.run, self._later = record, store, run, later
        self.present: list[Present] = []
        self._cancel: Stop = lambda: None
        self._take_up()

    def is_here(self, user: str) -> bool:
        return any(device.user == user for device in self.present)

    @property
    def leader(self) -> str:
        """Who may pause, seat a bot or deal again: the host, or while they are away a player."""
        return next(
            filter(self.is_here, [self.record.host, *self.record.players]), self.record.host
        )

    def arrive(self, device: Present) -> None:
        self.present.append(device)
        if device.user in self.record.replaced and self.record.playing:
            back = tuple(x for x in self.record.replaced if x != device.user)
            attempt(lambda: self.change(replaced=back), device.complain)
        self._take_up()

    def leave(self, device: Present) -> None:
        if device in self.present:
            self.present.remove(device)
            live, seat = self.record.place(device.user)
            # A reload must not give a second look at a timed race.
            flip = live and live.watch.running and not self.is_here(device.user) and live.flip
            if flip and flip.race.window and seat is not None:
                flip.answer(seat, {})
            self._take_up()

    def change(self, record: RoomRecord | None = None, **changes: Any) -> None:
        """Stored first, so that a failure changes nothing."""
        old, record = self.record, replace(record or self.record, **changes)
        with self.store.transaction():
            for user in old.users - record.users:
                self.store.delete(Invitation, f"{record.code}/{user}")
            invite(self.store, record)
        self.record = record
        for live in set(old.matches) - set(record.matches):
            live.detach(self)
        self._take_up()

    def deal(self, seed: int) -> None:
        """At a table with no bots, a rematch passes the first turn on."""
        record = self.record.undealt()
        guests = list(record.guests.items())
        if self.record.matches and len(guests) == record.sized().players:
            guests = guests[1:] + guests[:1]
        record = replace(record, guests=dict(guests), players=tuple(dict(guests)))
        matches = [
            LiveMatch(Match(record.sized(), seed), x, record.grade) for x in record.seatings()
        ]
        self.change(record, matches=tuple(matches))

    def seat_a_bot_for(self, user: str) -> None:
        if self.is_here(user):
            raise CardlabError("A bot plays only for someone who has left.")
        if user in self.record.players:
            self.change(replaced=tuple({*self.record.replaced, user}))

    def _take_up(self) -> None:
        """Bring the matches and the devices into line with the record."""
        for live, seating in zip(self.record.matches, self._seatings(), strict=False):
            with live.changing(by=self):
                live.seating, live.keep = seating, self._keep
                if self not in live.watchers:
                    live.attach(self)
        self.refresh()

    def _seatings(self) -> list[Seating]:
        return self.record.seatings() if self.record.matches else []

    def _keep(self, live: LiveMatch) -> None:
        record = self.record
        if record.racing and live.over:
            done = record.players[record.matches.index(live)]
            record = replace(record, finished=(*record.finished, done))
        # A lone write holds the store for less time than a transaction does.
        with self.store.transaction() if record.over else nullcontext():
            self.store.put(record.code, record.saved(), record.host)
            if record.over:
                hand_out(self.store, record)
        self.record = record

    # As the watcher of its matches

    def runs_the_clock(self, live: LiveMatch) -> bool:
        return not self.record.paused and any(map(self.is_here, self.record.players))

    def complain(self, error: str) -> None:
        for device in self.present:
            device.complain(error)

    def refresh(self) -> None:
        for device in list(self.present):
            device.refresh()
        self._set_alarm()

    def _set_alarm(self, least: float = 0.0) -> None:
        self._cancel()
        waits = [self._due(live)[0] for live in self.record.matches if live.watch.running]
        if waits:
            self._cancel = self._later(max(least, min(*waits, 1.0)), self._ring)

    def _ring(self) -> None:
        """Do what is due. Each second it also has a running clock's time kept."""
        stuck = False
        for live in [live for live in self.record.matches if live.watch.running]:
            wait, work = self._due(live)
            state = live.match.state
            with live.changing():
                if wait <= 0:
                    attempt(work, self.complain)
            stuck = stuck or (wait <= 0 and live.match.state is state)
        self._set_alarm(_RETRY * stuck)  # a bot is thinking, or its move could not be kept

    def _due(self, live: LiveMatch) -> tuple[float, Callable[[], object]]:
        """How long until the match moves on by itself, and how it does."""
        state, spent = live.match.state, live.watch.spent
        if flip := live.flip:
            if not flip.people:
                wait = 2 * BOTS_PACE
            elif flip.answered.issuperset(flip.people):
                wait = 0
            else:
                wait = flip.race.window + RACE_SLACK if flip.race.window else spent + 60
            return wait - spent, partial(live.run_race, flip.claims)
        if not live.persons_move:
            return BOTS_PACE - spent, partial(live.step, self.run)
        deadline = live.clocked and state.view(state.to_move).scene().deadline
        return deadline.seconds - spent if deadline else 60, live.time_out


def invite(store: Store, record: RoomRecord) -> None:
    """Store a room, and list it in My games for all who have joined it."""
    store.put(record.code, record.saved(), record.host)
    listed = Invitation(record.code, record.game.title, [*record.guests.values()])
    for user in record.users:
        store.put(f"{record.code}/{user}", listed, user)


def hand_out(store: Store, record: RoomRecord) -> None:
    """Put a copy of the game among each player's own, where it outlasts the room."""
    for user in record.users.intersection(record.players):
        live, seat = record.place(user)
        if live:
            kinds = [PERSON] * len(record.players) + live.seating.kinds[len(record.players) :]
            seating = Seating(tuple(kinds[: live.match.game.players]), live.seating.given_names)
            own = LiveMatch(live.match.branch(), seating, live.grade, live.key)
            own.helped = live.helped
            SavedGames(store, user).copy(own, seat=seat)


def secret_seed() -> int:
    """A short deal number could be worked out from one's own hand, by trying them all."""
    return secrets.randbits(53)
