"""One device in a room. It is sent its own seat's view, and can move for no other."""

from functools import partial
from typing import Any

from cardlab.core.errors import CardlabError, attempt
from cardlab.tables import dealing, permissions, settings
from cardlab.tables import messages as m
from cardlab.tables.client import RoomSeat
from cardlab.tables.frame import choices, ending
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.permissions import Feature, Phase, Role
from cardlab.tables.rooms.record import RoomRecord
from cardlab.tables.rooms.room import Room, secret_seed
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.table import Table
from cardlab.tables.transport import Transport, acknowledge


class Connection:
    """It takes the messages that are about the room, and passes the rest to its table."""

    def __init__(self, room: Room, user: str, transport: Transport) -> None:
        self.room, self.user, self.transport = room, user, transport
        self.table: Table | None = None  # None until there are cards for this user to see
        self._showing: object = None
        room.arrive(self)

    @property
    def record(self) -> RoomRecord:
        return self.room.record

    @property
    def role(self) -> Role:
        role = Role.PLAYER if self.user in self.record.players else Role.ONLOOKER
        role |= Role.HOST if self.user == self.record.host else role
        return role | Role.LEADER if self.user == self.room.leader else role

    @property
    def phase(self) -> Phase:
        if not self.record.matches:
            return Phase.GATHERING
        return Phase.OVER if self.record.over else Phase.PLAYING

    def close(self) -> None:
        self._leave_table()
        self.room.leave(self)

    def complain(self, error: str) -> None:
        self.transport.show(error=error)

    def receive(self, message: m.Message) -> None:
        if self.table and type(message) not in permissions.IN_A_ROOM:
            return self.table.receive(message)
        if not isinstance(message, m.Positional | m.Attend):  # those are for a table that has gone
            self.complain("")
            attempt(partial(self._act_on, message), self.complain)
        return acknowledge(self.transport, message.ticket)

    def _act_on(self, message: m.Message) -> None:
        if not permissions.allows(message, self.role, self.phase):
            return
        room, record = self.room, self.record
        match message:
            case m.Join():
                room.change(record.joined_by(self.user, message.name))
            case m.Remove():
                self._remove(record.user_named(message.name))
            case m.MoveUp():
                room.change(record.moved_up(record.user_named(message.name)))
            case m.SetUp():
                game = settings.adjusted(record.sized(), message.options, message.upload)
                room.change(record.set_up(game, message.bot, message.grade))
            case m.Start():
                self._start(message.name)
            case m.Coach():
                room.change(coach=message.on)
            case m.Pause():
                room.change(paused=message.on)
            case m.SeatBot():
                room.seat_a_bot_for(record.user_named(message.name))
            case m.Rematch():
                self._deal()
            case m.ToLobby():
                room.change(record.undealt())
            case m.Save():
                self.transport.give(*self._download(message.option))
            case _:
                raise NotImplementedError(f"{type(message).__name__} is allowed, but does nothing")

    def _remove(self, user: str) -> None:
        if user != self.user and not (Role.HOST in self.role and self.phase is Phase.GATHERING):
            raise CardlabError("Only the host can do that, before the game begins.")
        self.room.change(guests={x: name for x, name in self.record.guests.items() if x != user})

    def _start(self, name: str) -> None:
        """A host who has not joined is seated too, if there is a seat."""
        if self.user not in self.record.guests:
            try:
                self.room.change(self.record.joined_by(self.user, name or "Host"))
            except CardlabError:
                if name or not self.record.guests:
                    raise
        self._deal()

    def _deal(self) -> None:
        room, before = self.room, self.record

        def deal(seed: int) -> None:
            if (room.record.matches, room.record.game) == (before.matches, before.game):
                room.deal(seed)  # and only once, however often it was asked for

        job = partial(dealing.finding_a_seed, before.sized(), before.grade, secret_seed)
        room.run(job, deal, self.complain, urgent=True)

    def _download(self, option: str | None) -> tuple[str, bytes]:
        if option is not None:
            return settings.option_file(self.record.game, option)
        if self.phase is not Phase.OVER:
            raise CardlabError("A game can be downloaded when it is over for all.")
        return dealing.download(self.table.client.live if self.table else self.record.matches[0])

    # What the page is shown

    def refresh(self) -> None:
        record = self.record
        live, seat = record.place(self.user)
        has_coach = bool(live and (live.over or record.coach))
        self.transport.show(lobby=self._lobby())
        if (showing := (live, seat, live and live.over, has_coach)) != self._showing:
            if self._showing:
                self.complain("")  # a refusal belongs to the screen that it was made on
            self._showing = showing
            self._leave_table()
            if live:
                self._sit_down(live, seat, Feature.COACH if has_coach else Feature.NONE)
            else:
                self.transport.show(about=choices(record.game), frame={})
        elif self.table and record.racing and record.over:  # which lets the deal number out
            self.table.client.show_about()

    def _sit_down(self, live: LiveMatch, number: int | None, features: Feature) -> None:
        if live.over:  # a copy, to go back and forth in without moving anyone else's table
            live = LiveMatch(live.match.branch(), live.seating, live.grade, live.key)
        seat = RoomSeat(number, lambda: self.record.paused, lambda: self.record.over)
        saved_games = partial(SavedGames, self.room.store, self.user)
        self.table = Table(live, self.transport, features, saved_games=saved_games, seat=seat)
        self.table.client.enter(live)

    def _leave_table(self) -> None:
        table, self.table = self.table, None
        if table:
            table.client.close()

    def _lobby(self) -> dict[str, Any]:
        record, game, is_dealt = self.record, self.record.sized(), bool(self.record.matches)
        return {
            **{
                x: getattr(record, x) for x in ("code", "bot", "grade", "coach", "paused", "racing")
            },
            "started": is_dealt,
            "over": record.over,
            "hosting": self.user == record.host,
            "leading": self.user == self.room.leader,
            "name": record.guests.get(self.user, ""),
            "people": [self._person(user) for user in record.guests],
            "teams": [] if is_dealt else [game.team(seat) for seat in range(game.players)],
            "setup": None if is_dealt else choices(game),
            "watching": len({x.user for x in self.room.present} - {*record.guests}),
        }

    def _person(self, user: str) -> dict[str, Any]:
        record = self.record
        person = {
            "name": record.guests[user],
            "you": user == self.user,
            "host": user == record.host,
            "here": self.room.is_here(user),
            "playing": user in record.players,
            "replaced": user in record.replaced,
        }
        live, _ = record.place(user)
        if live and record.racing:
            person["progress"] = [vars(x) for x in live.match.state.view(None).scene().counters]
            person["end"] = ending(live, [0]) if live.over else None
            person["rank"] = record.ranking().index(user) + 1 if record.over else None
        return person
