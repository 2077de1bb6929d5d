"""Friends at devices of their own: who has come, what they play, and how that is stored."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from cardlab.catalogue import game_named
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.play.record import game_from_data, options_data
from cardlab.play.room import Room
from cardlab.play.seating import PERSON, Seating, tidy_name

MAX_GUESTS = 8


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

    def data(self) -> dict[str, Any]:
        game = {"game": self.game.name, "options": options_data(self.game)}
        return vars(self) | game | {"rooms": [[room.key, room.data()] for room in self.rooms]}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            name: tuple(x) if isinstance(x, list) else x for name, x in data.items()
        }
        parts["game"] = game_from_data(game_named(data["game"]), parts.pop("options"))
        parts["rooms"] = tuple(Room.from_data(room, key) for key, room in data["rooms"])
        return cls(**parts)
