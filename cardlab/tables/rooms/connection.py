"""One device in a room. It is sent its own seat's view, and can move for no other."""

from functools import partial

from cardlab.core.errors import CardlabError, attempt
from cardlab.tables import dealing, kept_decks, permissions, playtests, settings
from cardlab.tables import messages as m
from cardlab.tables.client import RoomSeat
from cardlab.tables.frame import choices
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.permissions import Feature, Phase, Role
from cardlab.tables.rooms.lobby import lobby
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
        return role | Role.HOST if self.user == self.record.host else role

    def close(self) -> None:
        self._leave_table()
        self.room.leave(self)

    def complain(self, error: str) -> None:
        self.transport.show(error=error)

    def receive(self, message: m.Message) -> None:
        is_for_the_room = type(message) in permissions.IN_A_ROOM
        if not isinstance(message, m.Attend):  # which the page sends by itself
            self.room.hear_from(self.user, as_host=is_for_the_room)
        if self.table and not is_for_the_room:
            return self.table.receive(message)
        if not isinstance(message, m.Positional | m.Attend):  # those are for a table that has gone
            self.complain("")
            attempt(partial(self._act_on, message), self.complain)
        return acknowledge(self.transport, message.ticket)

    def _act_on(self, message: m.Message) -> None:
        if not permissions.allows(message, self.role, self.record.phase):
            return
        room, record = self.room, self.record
        match message:
            case m.Join():
                room.change(record.joined_by(self.user, message.name))
            case m.Remove():
                self._remove(record.user_named(message.name))
            case m.Sit():
                self._sit(record.user_named(message.name), message.seat)
            case m.SetUp():
                self._set_up(message)
            case m.Start():
                if message.name and self.user not in record.guests:
                    room.change(record.joined_by(self.user, message.name))
                self._deal()
            case m.Coach():
                room.change(coach=message.on)
            case m.Pause():
                room.change(paused=message.on)
            case m.SeatBot():
                self._seat_a_bot_for(record.user_named(message.name))
            case m.TakeSeatBack():
                room.give_seat_back(self.user)
            case m.TakeOver():
                self._take_over()
            case m.EndGame():
                room.end_game()
            case m.Rematch():
                self._deal()
            case m.ToLobby():
                room.change(record.undealt())
            case m.Save():
                self.transport.give(*self._download(message.option))
            case _:
                raise NotImplementedError(f"{type(message).__name__} is allowed, but does nothing")

    def _set_up(self, asked: m.SetUp) -> None:
        """A kept deck that makes the game one of the host's open playtests joins that playtest."""
        store, old = self.room.store, self.record.sized
        read = kept_decks.as_uploaded(store, self.user, old, asked)
        game = settings.adjusted(old, read.options, read.upload)
        record = self.record.set_up(game, asked.bot, asked.grade)
        own = playtests.key_of(store, self.user, game, asked.bot) if read != asked else ""
        self.room.change(record, playtest=record.playtest or own)

    def _remove(self, user: str) -> None:
        is_arranging = Role.HOST in self.role and self.record.phase is Phase.GATHERING
        if user != self.user and not is_arranging:
            raise CardlabError("Only the host can do that, before the game begins.")
        self.room.change(self.record.left_by(user))

    def _sit(self, user: str, seat: int) -> None:
        others = [at for x, at in self.record.seats.items() if x != self.user]
        if Role.HOST not in self.role and (user != self.user or seat in others):
            raise CardlabError("That seat is taken. Only the host can move someone else.")
        self.room.change(self.record.moved_to(user, seat))

    def _seat_a_bot_for(self, player: str) -> None:
        if self.room.may_seat_a_bot(self.user, player):
            self.room.seat_a_bot_for(player)
        elif player not in self.record.replaced:
            raise CardlabError("The host can seat a bot for a player who is away or idle.")

    def _take_over(self) -> None:
        if self.room.may_take_over(self.user):
            self.room.change(self.record.hosted_by(self.user))
        elif self.user != self.record.host:
            raise CardlabError("The room has a host who is here, or who has only just left.")

    def _deal(self) -> None:
        room, before = self.room, self.record

        def deal(seed: int) -> None:
            now = room.record
            if (now.matches, now.game) != (before.matches, before.game):
                return  # it is dealt only once, however often it was asked for
            if not now.undealt().guests:
                raise CardlabError("Nobody has joined yet. To play, give your name.")
            if ready := now.for_a_rematch() if now.matches else now:
                room.deal(ready, seed)
            else:
                room.change(now.undealt())  # where everyone sees their new partners

        job = partial(dealing.finding_a_seed, before.sized, before.grade, secret_seed)
        room.run(job, deal, self.complain, urgent=True)

    def _download(self, option: str | None) -> tuple[str, bytes]:
        if option is not None:
            return settings.option_file(self.record.game, option)
        if self.record.phase is not Phase.OVER:
            raise CardlabError("A game can be downloaded when it is over for all.")
        return dealing.download(self.table.client.live if self.table else self.record.matches[0])

    # What the page is shown

    def refresh(self) -> None:
        record = self.record
        live, seat = record.place(self.user)
        has_coach = bool(live and (live.over or record.coach))
        self.transport.show(lobby=lobby(self.room, self.user))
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
            live.playtest = self.record.playtest
        seat = RoomSeat(number, lambda: self.record.phase, partial(self.room.note_help, self.user))
        saved_games = partial(SavedGames, self.room.store, self.user)
        self.table = Table(live, self.transport, features, saved_games=saved_games, seat=seat)
        self.table.client.enter(live)

    def _leave_table(self) -> None:
        table, self.table = self.table, None
        if table:
            table.client.close()
