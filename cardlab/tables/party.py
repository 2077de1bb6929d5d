"""Friends at devices of their own: who has come, what they play, and how that is stored."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from msgspec import structs

from cardlab.catalogue import game_named
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.play.record import game_from_data, options_data
from cardlab.storage.records import SavedParty
from cardlab.tables.room import Room
from cardlab.tables.seating import PERSON, Seating, tidy_name

MAX_GUESTS = 8
_GONE = "gone "  # begins the id of a player who has deleted their work


@dataclass(frozen=True)
class Party:
    """People are known by their visitor ids, which no page is ever sent."""

    code: str
    host: str
    game: Game
    bot: str
    grade: str = ""
    coach: bool = False
    paused: bool = False
    guests: dict[str, str] = field(default_factory=dict)  # names, in the order of their seats
    players: tuple[str, ...] = ()  # those of them who were dealt in
    stand_ins: tuple[str, ...] = ()  # players for whom a bot is playing
    finished: tuple[str, ...] = ()  # in a race, first to last
    rooms: tuple[Room, ...] = ()  # none yet, one for all, or in a race one each

    @property
    def racing(self) -> bool:
        return self.game.players == 1

    @property
    def over(self) -> bool:
        return bool(self.rooms) and all(room.over for room in self.rooms)

    @property
    def playing(self) -> bool:
        return bool(self.rooms) and not self.over

    def place(self, visitor: str) -> tuple[Room | None, int | None]:
        """The room that this person sees, and their seat in it. Nobody watches a race's cards."""
        seat = self.players.index(visitor) if visitor in self.players else None
        if self.racing:
            return (None, None) if seat is None else (self.rooms[seat], 0)
        return self.rooms[0] if self.rooms else None, seat

    def seatings(self) -> list[Seating]:
        """One for each room. People sit first, and bots fill the rest."""
        game = self.rooms[0].match.game if self.rooms else self.sized()
        seats = [
            (self.bot if x in self.stand_ins else PERSON, self.guests[x]) for x in self.players
        ]
        seats += [(self.bot, "")] * (game.players - len(seats))
        tables = [[seat] for seat in seats] if self.racing else [seats]
        return [Seating.of(game, *zip(*table, strict=True)) for table in tables]

    def sized(self) -> Game:
        """The game, with more seats if more people have come than it had."""
        if self.racing or len(self.guests) <= self.game.players:
            return self.game
        refusals = []
        for players in range(len(self.guests), MAX_GUESTS + 1):
            try:
                return self.game.but(players=players)
            except CardlabError as refusal:
                refusals.append(f" {refusal}")
        raise CardlabError(f"This game cannot seat {len(self.guests)}.{''.join(refusals[:1])}")

    def joined_by(self, visitor: str, name: object) -> Self:
        name = tidy_name(name)
        first, _, rest = name.casefold().partition(" ")
        others = [other.casefold() for who, other in self.guests.items() if who != visitor]
        if not any(letter.isprintable() and not letter.isspace() for letter in name):
            raise CardlabError("Give a name, so that the others know who you are.")
        if name.casefold() in (*others, "you") or (first == "bot" and rest.isdecimal()):
            raise CardlabError(f"The name {quote(name)} is taken here. Choose another.")
        fixed = not self.racing and "players" not in self.game.options
        if fixed and len(others) >= self.game.players:
            seats = f"{self.game.title} seats {self.game.players}"
            raise CardlabError(f"{seats} at most. You can stay and watch.")
        if len(others) >= MAX_GUESTS:
            raise CardlabError(f"A room seats {MAX_GUESTS} at most. You can stay and watch.")
        joined = replace(self, guests={**self.guests, visitor: name})
        joined.sized()
        return joined

    @property
    def users(self) -> set[str]:
        return users_of(self)

    def undealt(self) -> Self:
        """As it is between games."""
        guests = {user: name for user, name in self.guests.items() if user in self.users}
        return replace(
            self, guests=guests, players=(), stand_ins=(), finished=(), rooms=(), paused=False
        )

    def saved(self) -> SavedParty:
        parts: dict[str, Any] = {"game": self.game.name, "options": options_data(self.game)}
        parts["rooms"] = [(room.key, room.saved()) for room in self.rooms]
        return SavedParty(**vars(self) | parts)

    @classmethod
    def from_saved(cls, saved: SavedParty) -> Self:
        parts = structs.asdict(saved)
        parts["game"] = game_from_data(game_named(saved.game), parts.pop("options"))
        parts["rooms"] = tuple(Room.from_saved(room, key) for key, room in saved.rooms)
        return cls(**parts)


def users_of(party: Party | SavedParty) -> set[str]:
    """The host and the guests, but for any who have deleted their work."""
    return {user for user in (party.host, *party.guests) if not user.startswith(_GONE)}


def without(party: SavedParty, user: str) -> SavedParty:
    """With neither the user's id nor their name. A bot takes their seat, and a guest the room."""
    guests = {who: name for who, name in party.guests.items() if who != user}
    host = next((who for who in (party.host, *guests) if who in users_of(party) - {user}), _GONE)
    if user not in party.players:
        return structs.replace(party, host=host, guests=guests)
    gone, old = f"{_GONE}{party.players.index(user)}", party.guests[user]
    names = (f"Someone {number}" for number in range(1, MAX_GUESTS + 2))
    new = guests[gone] = next(name for name in names if name not in guests.values())
    return structs.replace(
        party,
        host=host,
        guests=guests,
        players=tuple(gone if who == user else who for who in party.players),
        finished=tuple(gone if who == user else who for who in party.finished),
        stand_ins=tuple({*party.stand_ins, gone} - {user}),
        rooms=[
            (key, structs.replace(room, names=[new if x == old else x for x in room.names]))
            for key, room in party.rooms
        ],
    )
