"""A room while anyone is connected to it. It keeps the time, since no one device can."""

import secrets
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from cardlab.core.errors import attempt
from cardlab.core.work import Stop
from cardlab.play.match import Match
from cardlab.storage.records import Ending, Invitation
from cardlab.storage.store import Store
from cardlab.tables.frame import ending
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.permissions import Phase
from cardlab.tables.rooms.record import RoomRecord
from cardlab.tables.rooms.waiting import Waits
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from cardlab.tables.transport import Runner

BOTS_PACE = 0.95  # seconds: long enough to read what a bot did
RACE_SLACK = 6.0  # for a page to show the last result, get ready, and send its answer
IDLE_PLAYER, AWAY_HOST, IDLE_HOST = 30, 10, 120  # seconds until the others can go on without them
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
        self.awaited: list[str] = []  # the players whose move it is
        self.overdue: set[str] = set()  # those of them who are away, or have long done nothing
        self._players = Waits(away=0, idle=IDLE_PLAYER)
        self._host, self._is_host_overdue = Waits(away=AWAY_HOST, idle=IDLE_HOST), False
        self._cancel: Stop = lambda: None
        self._take_up()

    def is_here(self, user: str) -> bool:
        return any(device.user == user for device in self.present)

    def may_take_over(self, user: str) -> bool:
        """Whoever made the room can always have it back."""
        return user != self.record.host and (self._is_host_overdue or user == self.record.maker)

    def may_seat_a_bot(self, user: str, player: str) -> bool:
        record = self.record
        live, seat = record.place(player)
        if not live or live.over or seat is None or player in record.replaced:
            return False
        is_missed = player in self.overdue or not self.is_here(player)
        return user == player or (user == record.host and is_missed)

    def hear_from(self, user: str, *, as_host: bool) -> None:
        (self._host if as_host else self._players).hear_from(user)
        if self._update_waits():
            self.refresh()

    def arrive(self, device: Present) -> None:
        self.present.append(device)
        attempt(partial(self.give_seat_back, device.user), device.complain)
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
        record = replace(record or self.record, **changes)
        with self.store.transaction():
            for user in self.record.users - record.users:
                self.store.delete(Invitation, f"{record.code}/{user}")
            invite(self.store, record)
        self._become(record)

    def _become(self, record: RoomRecord) -> None:
        old, self.record = self.record, record
        for live in set(old.matches) - set(record.matches):
            live.detach(self)
        self._take_up()

    def deal(self, record: RoomRecord, seed: int) -> None:
        """Deal to the guests of a record that is between games."""
        record = replace(record.with_seats(), players=tuple(record.guests), ended=False)
        matches = [LiveMatch(Match(record.sized, seed), x, record.grade) for x in record.seatings()]
        for live in matches:
            live.playtest = record.playtest
        self.change(record, matches=tuple(matches))

    def end_game(self) -> None:
        """Go back to the lobby. Each player keeps the game as far as it got."""
        with self.store.transaction():
            hand_out(self.store, self.record)
            invite(self.store, ended := replace(self.record.undealt(), ended=True))
        self._become(ended)

    def seat_a_bot_for(self, user: str) -> None:
        helped = tuple({*self.record.helped, user})
        self.change(replaced=(*self.record.replaced, user), helped=helped)

    def give_seat_back(self, user: str) -> None:
        if user in self.record.replaced and self.record.playing:
            self.change(replaced=tuple(x for x in self.record.replaced if x != user))

    def note_help(self, user: str) -> None:
        live, seat = self.record.place(user)
        if live and not live.over and seat is not None and user not in self.record.helped:
            self.change(helped=(*self.record.helped, user))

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
        # A lone write can share a commit with other rooms', and a transaction cannot.
        with self.store.transaction() if record.over else nullcontext():
            self.store.put(record.code, record.saved(), record.owner)
            if record.over:
                hand_out(self.store, record)
        self.record = record

    # As the watcher of its matches

    def runs_the_clock(self, live: LiveMatch) -> bool:
        """With only onlookers here the bots play, and no player is charged any time."""
        record = self.record
        if record.paused or not self.present:
            return False
        return any(map(self.is_here, record.players)) or not record.to_act(live)

    def complain(self, error: str) -> None:
        for device in self.present:
            device.complain(error)

    def refresh(self) -> None:
        self._update_waits()
        for device in list(self.present):
            device.refresh()
        self._set_alarm()

    def _update_waits(self) -> bool:
        """Work out whom the room is waiting for, and return whether that has changed."""
        record, before = self.record, (self.awaited, self.overdue, self._is_host_overdue)
        matches = record.matches if record.phase is Phase.PLAYING else ()
        self.awaited = [user for live in matches for user in record.to_act(live)]
        self._players.wait_for({user: self.is_here(user) for user in self.awaited})
        self.overdue, is_here = self._players.overdue, self.is_here(record.host)
        is_needed = self.overdue.issuperset(self.awaited)  # as no player is about to move
        self._host.wait_for({record.host: is_here} if is_needed or not is_here else {})
        self._is_host_overdue = bool(self._host.overdue)
        return before != (self.awaited, self.overdue, self._is_host_overdue)

    def _set_alarm(self, least: float = 0.0) -> None:
        self._cancel()
        waits = [self._due(live)[0] for live in self.record.matches if live.watch.running]
        waits += [x for x in (*self._players.left.values(), *self._host.left.values()) if x > 0]
        if waits and self.present:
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
        if self._update_waits():
            self.refresh()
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
    store.put(record.code, record.saved(), record.owner)
    listed = Invitation(record.code, record.game.title, [*record.guests.values()])
    for user in record.users:
        store.put(f"{record.code}/{user}", listed, user)


def hand_out(store: Store, record: RoomRecord) -> None:
    """Put a copy of the game among each player's own, where it outlasts the room."""
    dealt = replace(record, replaced=()).seatings()
    for user in record.users.intersection(record.players):
        live, seat = record.place(user)
        assert live and seat is not None
        seating = dealt[record.matches.index(live)]
        own = LiveMatch(live.match.branch(), seating, live.grade, live.key)
        own.helped, own.playtest = live.helped or user in record.helped, live.playtest
        end = _result(record, user, own, seat) if own.over else None
        SavedGames(store, user).copy(own, seat=seat, end=end)


def _result(record: RoomRecord, user: str, live: LiveMatch, seat: int) -> Ending:
    """How the game ended for one player. To win a race, one must win the deal and come first."""
    end, winners = ending(live, [seat]), live.match.state.outcome.winners
    won, headline = end["won"], end["headline"]
    if record.over and len(record.matches) > 1:
        rank = record.ranking().index(user) + 1
        won = won and rank == 1
        headline = f"You {'won' if won else 'lost'} the race: place {rank} of {len(record.matches)}"
    elif won:
        headline = "You won"
    elif winners and seat not in winners:
        headline = f"You lost. {headline}"
    return Ending(headline, won, end["score"])


def secret_seed() -> int:
    """A short deal number could be worked out from one's own hand, by trying them all."""
    return secrets.randbits(53)
