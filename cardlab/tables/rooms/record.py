"""What is recorded of a room: who has come, what they play, and their matches."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from msgspec import structs

from cardlab.catalogue import game_named
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.play.record import game_from_data, options_data
from cardlab.storage.records import SavedRoom
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import PERSON, Seating, tidy_name

MAX_GUESTS = 8
_GONE = "gone "  # begins the id of a player who has deleted their work


@dataclass(frozen=True)
class RoomRecord:
    """People are known by their user ids, which no page is ever sent."""

    code: str
    host: str
    game: Game
    bot: str
    grade: str = ""
    coach: bool = False
    paused: bool = False
    guests: dict[str, str] = field(default_factory=dict)  # names, in the order of their seats
    players: tuple[str, ...] = ()  # those of them who were dealt in
    replaced: tuple[str, ...] = ()  # players for whom a bot is playing
    finished: tuple[str, ...] = ()  # in a race, first to last
    matches: tuple[LiveMatch, ...] = ()  # none yet, one for all, or in a race one each

    @property
    def racing(self) -> bool:
        return self.game.players == 1

    @property
    def over(self) -> bool:
        return bool(self.matches) and all(live.over for live in self.matches)

    @property
    def playing(self) -> bool:
        return bool(self.matches) and not self.over

    def place(self, user: str) -> tuple[LiveMatch | None, int | None]:
        """The match that this person sees, and their seat in it. Nobody watches a race's cards."""
        seat = self.players.index(user) if user in self.players else None
        if self.racing:
            return (None, None) if seat is None else (self.matches[seat], 0)
        return self.matches[0] if self.matches else None, seat

    def seatings(self) -> list[Seating]:
        """One for each match. People sit first, and bots fill the rest."""
        game = self.matches[0].match.game if self.matches else self.sized()
        seats = [(self.bot if x in self.replaced else PERSON, self.guests[x]) for x in self.players]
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

    def joined_by(self, user: str, name: object) -> Self:
        name = tidy_name(name)
        first, _, rest = name.casefold().partition(" ")
        others = [other.casefold() for who, other in self.guests.items() if who != user]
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
        joined = replace(self, guests={**self.guests, user: name})
        joined.sized()
        return joined

    def user_named(self, name: str) -> str:
        for user, theirs in self.guests.items():
            if theirs == name:
                return user
        raise CardlabError("Nobody here has that name.")

    def moved_up(self, user: str) -> Self:
        guests, place = list(self.guests.items()), list(self.guests).index(user)
        guests.insert(max(0, place - 1), guests.pop(place))
        return replace(self, guests=dict(guests))

    def set_up(self, game: Game, bot: str, grade: str) -> Self:
        """With another game, bot and kind of deal, if they suit each other and the guests."""
        game.bot(bot)
        if grade not in ("", *game.grades):
            raise CardlabError("This game has no such kind of deal.")
        changed = replace(self, game=game, bot=bot, grade=grade)
        changed.sized()
        return changed

    def ranking(self) -> list[str]:
        """A race's players by result, then by score, then by who finished first."""
        sign = 1 if self.game.measure.higher_is_better else -1

        def standing(user: str) -> tuple[float, ...]:
            outcome = self.matches[self.players.index(user)].match.state.outcome
            return bool(outcome.winners), sign * outcome.scores[0]

        return sorted(self.finished, key=standing, reverse=True)

    @property
    def users(self) -> set[str]:
        return users_of(self)

    def undealt(self) -> Self:
        """As it is between games."""
        guests = {user: name for user, name in self.guests.items() if user in self.users}
        return replace(
            self, guests=guests, players=(), replaced=(), finished=(), matches=(), paused=False
        )

    def saved(self) -> SavedRoom:
        parts: dict[str, Any] = {"game": self.game.name, "options": options_data(self.game)}
        parts["matches"] = [(live.key, live.saved()) for live in self.matches]
        return SavedRoom(**vars(self) | parts)

    @classmethod
    def from_saved(cls, saved: SavedRoom) -> Self:
        parts = structs.asdict(saved)
        parts["game"] = game_from_data(game_named(saved.game), parts.pop("options"))
        parts["matches"] = tuple(LiveMatch.from_saved(live, key) for key, live in saved.matches)
        return cls(**parts)


def users_of(record: RoomRecord | SavedRoom) -> set[str]:
    """The host and the guests, but for any who have deleted their work."""
    return {user for user in (record.host, *record.guests) if not user.startswith(_GONE)}


def without(record: SavedRoom, user: str) -> SavedRoom:
    """With neither the user's id nor their name. A bot takes their seat, and a guest the room."""
    guests = {who: name for who, name in record.guests.items() if who != user}
    host = next((who for who in (record.host, *guests) if who in users_of(record) - {user}), _GONE)
    if user not in record.players:
        return structs.replace(record, host=host, guests=guests)
    gone, old = f"{_GONE}{record.players.index(user)}", record.guests[user]
    names = (f"Someone {number}" for number in range(1, MAX_GUESTS + 2))
    new = guests[gone] = next(name for name in names if name not in guests.values())
    return structs.replace(
        record,
        host=host,
        guests=guests,
        players=tuple(gone if who == user else who for who in record.players),
        finished=tuple(gone if who == user else who for who in record.finished),
        replaced=tuple({*record.replaced, gone} - {user}),
        matches=[
            (key, structs.replace(live, names=[new if x == old else x for x in live.names]))
            for key, live in record.matches
        ],
    )
