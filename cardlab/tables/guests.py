"""One device in a lobby. It is sent its own seat's view, and can move for no other."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cardlab.core.errors import CardlabError, attempt
from cardlab.core.game import Game
from cardlab.tables import settings
from cardlab.tables.dealing import playable_seed, saved_file
from cardlab.tables.frame import choices, ending
from cardlab.tables.lobby import Lobby, secret_seed
from cardlab.tables.messages import Host, Message, dispatch, field
from cardlab.tables.party import Party
from cardlab.tables.room import Room
from cardlab.tables.window import Aid, Window, answer


class Guest:
    """`equip(window)` gives a window its aids."""

    def __init__(
        self, lobby: Lobby, visitor: str, host: Host, equip: Callable[[Window], object]
    ) -> None:
        self.lobby, self.visitor, self.host, self._equip = lobby, visitor, host, equip
        self.window: SeatWindow | None = None
        self._showing: object = None
        lobby.arrive(self)

    @property
    def party(self) -> Party:
        return self.lobby.party

    def close(self) -> None:
        self._leave_window()
        self.lobby.leave(self)

    def complain(self, trouble: str) -> None:
        self.host.show(error=trouble)

    def receive(self, message: Message, upload: bytes | None = None) -> None:
        if hasattr(self, f"_on_{message.get('type')}") or not self.window:
            self.complain("")
            attempt(lambda: dispatch(message, upload, [self]), self.complain)
            answer(self.host, message.get("ticket"))
        else:
            self.window.receive(message, upload)

    def refresh(self) -> None:
        party = self.party
        room, seat = party.place(self.visitor)
        showing = room, seat, room and room.over, room and (room.over or party.coach)
        self.host.show(lobby=self._lobby())
        if showing != self._showing:
            if self._showing:
                self.complain("")  # a refusal belongs to the screen that it was made on
            self._showing = showing
            self._leave_window()
            if room is None:
                self.host.show(about=choices(party.game), frame={})
                return
            if room.over:  # a copy, to go back and forth in without moving anyone else's table
                room = Room(room.match.branch(), room.seating, room.grade, room.key)
            self.window = SeatWindow(room, self.host, self.lobby, seat)
            self._equip(self.window)
            self.window.enter(room)
        elif self.window and party.racing and party.over:  # which lets the deal number out
            self.host.show(about=self.window.about())

    def _leave_window(self) -> None:
        window, self.window = self.window, None
        if window:
            window.close()

    def _lobby(self) -> dict[str, Any]:
        party, game = self.party, self.party.sized()
        return {
            **{x: getattr(party, x) for x in ("code", "bot", "grade", "coach", "paused", "racing")},
            "started": bool(party.rooms),
            "over": party.over,
            "hosting": self.visitor == party.host,
            "leading": self.visitor == self.lobby.leader,
            "name": party.guests.get(self.visitor, ""),
            "people": [self._person(visitor) for visitor in party.guests],
            "teams": [] if party.rooms else [game.team(seat) for seat in range(game.players)],
            "setup": None if party.rooms else choices(game),
            "watching": len({x.visitor for x in self.lobby.present} - {*party.guests}),
        }

    def _person(self, visitor: str) -> dict[str, Any]:
        party = self.party
        person = {
            "name": party.guests[visitor],
            "you": visitor == self.visitor,
            "host": visitor == party.host,
            "here": self.lobby.is_here(visitor),
            "playing": visitor in party.players,
            "standIn": visitor in party.stand_ins,
        }
        room, _ = party.place(visitor)
        if room and party.racing:
            counters = room.match.state.view(None).scene().counters
            person["progress"] = [vars(counter) for counter in counters]
            person["end"] = ending(room, [0]) if room.over else None
            person["rank"] = _ranking(party).index(visitor) + 1 if party.over else None
        return person

    def _require(self, allowed: bool, refusal: str) -> None:
        if not allowed:
            raise CardlabError(refusal)

    def _as_host(self) -> None:
        self._require(self.visitor == self.party.host, "Only the host can do that.")
        self._require(not self.party.rooms, "The game has begun.")

    def _as_leader(self) -> None:
        self._require(self.visitor == self.lobby.leader, "Only the host can do that.")

    def _named(self, message: Message) -> str:
        visitors = {name: visitor for visitor, name in self.party.guests.items()}
        self._require(field(message, "name", str) in visitors, "Nobody here has that name.")
        return visitors[message["name"]]

    def _on_join(self, message: Message) -> None:
        self._require(self.visitor not in self.party.players, "You have a seat already.")
        self.lobby.change(self.party.joined_by(self.visitor, message.get("name")))

    def _on_remove(self, message: Message) -> None:
        visitor = self._named(message)
        if visitor != self.visitor:
            self._as_host()
        self._require(visitor not in self.party.players, "The game has begun.")
        self.lobby.change(guests={x: name for x, name in self.party.guests.items() if x != visitor})

    def _on_move_up(self, message: Message) -> None:
        self._as_host()
        guests = list(self.party.guests.items())
        place = list(self.party.guests).index(self._named(message))
        guests.insert(max(0, place - 1), guests.pop(place))
        self.lobby.change(guests=dict(guests))

    def _on_set_up(self, message: Message) -> None:
        self._as_host()
        options, bot = field(message, "options", dict), field(message, "bot", str)
        game = settings.adjusted(self.party.sized(), options, message["upload"])
        grade = field(message, "grade", str)
        game.bot(bot)
        self._require(grade in ("", *game.grades), "This game has no such kind of deal.")
        Party(self.party.code, self.visitor, game, bot, guests=self.party.guests).sized()
        self.lobby.change(game=game, bot=bot, grade=grade)

    def _on_save(self, message: Message) -> None:
        if "option" in message:
            self.host.give(*settings.option_file(self.party.game, field(message, "option", str)))
        elif self.window:
            self._require(self.party.over, "A game can be downloaded when it is over for all.")
            self.host.give(*saved_file(self.window.room))

    def _on_coach(self, message: Message) -> None:
        self._require(self.visitor == self.party.host, "Only the host can do that.")
        self.lobby.change(coach=field(message, "on", bool))

    def _on_start(self, message: Message) -> None:
        """A host who has not joined is seated too, if there is a seat."""
        self._require(self.visitor == self.party.host, "Only the host can do that.")
        if not self.party.rooms:
            if self.visitor not in self.party.guests and message.get("name"):
                self._on_join(message)
            elif self.visitor not in self.party.guests:
                attempt(lambda: self._on_join({"name": "Host"}), lambda _: None)
            self._require(bool(self.party.guests), "Nobody has joined yet.")
            self._deal()

    def _on_rematch(self, message: Message) -> None:
        self._as_leader()
        if self.party.over:
            self._deal()

    def _deal(self) -> None:
        lobby, before = self.lobby, self.party

        def deal(seed: int) -> None:
            if (lobby.party.rooms, lobby.party.game) == (before.rooms, before.game):
                lobby.deal(seed)  # and only once, however often it was asked for

        lobby.run(partial(_seeds, before.sized(), before.grade), deal, self.complain, urgent=True)

    def _on_to_lobby(self, message: Message) -> None:
        self._as_leader()
        if self.party.over:
            self.lobby.change(self.party.undealt())

    def _on_pause(self, message: Message) -> None:
        self._as_leader()
        self.lobby.change(paused=field(message, "on", bool) and self.party.playing)

    def _on_stand_in(self, message: Message) -> None:
        self._as_leader()
        visitor, party = self._named(message), self.party
        self._require(not self.lobby.is_here(visitor), "A bot plays only for someone who has left.")
        if party.playing and visitor in party.players:
            self.lobby.change(stand_ins=tuple({*party.stand_ins, visitor}))


class SeatWindow(Window):
    """Seat None is an onlooker's. The lobby, and no page, moves the bots and the clocks."""

    def __init__(self, room: Room, host: Host, lobby: Lobby, seat: int | None) -> None:
        super().__init__(room, host)
        self._lobby, self._seat = lobby, seat

    @property
    def seats(self) -> list[int]:
        return [] if self._seat is None else [self._seat]

    @property
    def deciding(self) -> bool:
        return super().deciding and not self.room.over and not self._lobby.party.paused

    def winds(self, room: Room) -> bool:
        return False

    def _aiding(self) -> list[Aid]:
        return self.aids if self.room.over or self._lobby.party.coach else []

    def about(self) -> dict[str, Any]:
        """The deal number would give away every card."""
        secret = {} if self._lobby.party.over else {"seed": "", "link": ""}
        return super().about() | secret | {"coach": bool(self._aiding())}

    def _own_frame(self) -> dict[str, Any]:
        free = {"canUndo": False, "canScrub": self.room.over, "handOver": False}
        return super()._own_frame() | free

    def _on_step(self, message: Message) -> None:
        if self.trial or self.room.match.at + 1 < len(self.room.match.line):
            super()._on_step(message)

    def _on_race(self, message: Message) -> None:
        if self.trial:
            super()._on_race(message)
        elif (flip := self.room.flip) and self._seat is not None and not self.room.over:
            flip.answer(self._seat, self._claims(message))

    def _on_go_to(self, message: Message) -> None:
        if self.room.over:
            super()._on_go_to(message)

    def _on_revisit(self, message: Message) -> None:
        if self.room.over:
            dispatch(message, None, self.aids)

    def _on_undo(self, message: Message) -> None:
        """What others have seen stands."""

    _on_time_out = _on_hand_over = _on_undo


def _ranking(party: Party) -> list[str]:
    """By result, then by score, then by who finished first."""
    sign = 1 if party.game.measure.higher_is_better else -1

    def standing(visitor: str) -> tuple[float, ...]:
        outcome = party.rooms[party.players.index(visitor)].match.state.outcome
        return bool(outcome.winners), sign * outcome.scores[0]

    return sorted(party.finished, key=standing, reverse=True)


def _seeds(game: Game, grade: str) -> Iterator[int]:
    yield playable_seed(game, grade, secret_seed)
