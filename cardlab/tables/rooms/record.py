"""What is recorded of a room: who has come, what they play, and their matches."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

from msgspec import structs

from cardlab.catalogue import game_named
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.play.record import game_from_data, options_data
from cardlab.storage.records import SavedRoom
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.permissions import Phase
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
    maker: str = ""  # who made the room, if another is its host now
    coach: bool = False
    paused: bool = False
    ended: bool = False  # whether the host ended the last game early
    playtest: str = ""  # the key of the playtest that its games belong to
    guests: dict[str, str] = field(default_factory=dict)  # names, in the order of joining
    # A seat is kept as a team and a place in it, so that partners stay so when seats are added.
    chosen: dict[str, tuple[int, int]] = field(default_factory=dict)
    players: tuple[str, ...] = ()  # the guests who were dealt in
    replaced: tuple[str, ...] = ()  # players for whom a bot is playing
    helped: tuple[str, ...] = ()  # those who have had the coach or a bot in this game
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

    @property
    def phase(self) -> Phase:
        if not self.playing:
            return Phase.OVER if self.matches else Phase.GATHERING
        return Phase.PAUSED if self.paused else Phase.PLAYING

    @property
    def owner(self) -> str:
        return self.maker or self.host

    # Seats

    @cached_property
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

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        """For each seat, its team's number and its own number in that team."""
        game = self.matches[0].match.game if self.matches else self.sized
        teams = [sorted(game.team(seat)) for seat in range(game.players)]
        firsts = sorted({team[0] for team in teams})
        return [(firsts.index(team[0]), team.index(seat)) for seat, team in enumerate(teams)]

    @cached_property
    def seats(self) -> dict[str, int]:
        """Where the players sit, or before the deal the guests. In a race each has a table."""
        people, places = self.players if self.matches else tuple(self.guests), self._places
        if self.racing:
            return {user: table for table, user in enumerate(people)}
        own = {x: places.index(self.chosen[x]) for x in people if self.chosen.get(x) in places}
        free = (seat for seat in range(len(places)) if seat not in own.values())
        return {user: own[user] if user in own else next(free) for user in people}

    @property
    def partners(self) -> dict[str, set[str]]:
        """The people on each person's team."""
        team = {x: x if self.racing else self._places[at][0] for x, at in self.seats.items()}
        return {user: {x for x in team if team[x] == team[user]} for user in team}

    def with_seats(self, seats: dict[str, int] | None = None) -> Self:
        """With these as the chosen seats, or else the present ones, so that nobody drifts."""
        seats = {} if self.racing else seats or self.seats
        return replace(self, chosen={user: self._places[seat] for user, seat in seats.items()})

    def moved_to(self, user: str, seat: int) -> Self:
        """Whoever was in that seat takes the user's."""
        if self.racing or seat not in range(self.sized.players):
            raise CardlabError("There is no such seat.")
        swapped = {x: self.seats[user] if at == seat else at for x, at in self.seats.items()}
        return self.with_seats(swapped | {user: seat})

    def place(self, user: str) -> tuple[LiveMatch | None, int | None]:
        """The match that this person sees, and their seat in it. Nobody watches a race's cards."""
        if not self.matches:
            return None, None
        seat = self.seats.get(user)
        if self.racing:
            return (None, None) if seat is None else (self.matches[seat], 0)
        return self.matches[0], seat

    def seatings(self) -> list[Seating]:
        """One for each match of the players. Bots fill the empty seats."""
        game = self.matches[0].match.game if self.matches else self.sized
        seats = [(self.bot, "")] * (len(self.players) if self.racing else game.players)
        for user, seat in self.seats.items():
            seats[seat] = self.bot if user in self.replaced else PERSON, self.guests[user]
        tables = [[seat] for seat in seats] if self.racing else [seats]
        return [Seating.of(game, *zip(*table, strict=True)) for table in tables]

    def to_act(self, live: LiveMatch) -> list[str]:
        """The players without whom this match cannot go on."""
        flip = live.flip
        seats = {*flip.people} - flip.answered if flip else {live.match.state.to_move}
        here = [(live, seat) for seat in seats if seat in live.seating.people]
        return [user for user in self.players if self.place(user) in here]

    # Changes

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
        joined = replace(self.with_seats(), guests={**self.guests, user: name})
        joined.undealt().with_seats()  # which refuses more people than the game can seat
        return joined

    def left_by(self, user: str) -> Self:
        guests = {x: name for x, name in self.guests.items() if x != user}
        return replace(self.with_seats(), guests=guests).with_seats()

    def user_named(self, name: str) -> str:
        for user, theirs in self.guests.items():
            if theirs == name:
                return user
        raise CardlabError("Nobody here has that name.")

    def set_up(self, game: Game, bot: str, grade: str) -> Self:
        """With another game, bot and kind of deal, if they suit each other and the guests."""
        game.bot(bot)
        if grade not in ("", *game.grades):
            raise CardlabError("This game has no such kind of deal.")
        same = replace(self.with_seats(), playtest=self.playtest * (game == self.sized))
        return replace(same, game=game, bot=bot, grade=grade).with_seats()

    def hosted_by(self, user: str) -> Self:
        return replace(self, host=user, maker=self.owner * (user != self.owner))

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
        dealt: dict[str, Any] = dict.fromkeys(("players", "replaced", "helped", "finished"), ())
        return replace(self, guests=guests, matches=(), paused=False, ended=False, **dealt)

    def for_a_rematch(self) -> Self | None:
        """None if anyone's partner would change. With no bots, the first turn passes on."""
        same, before = self.undealt(), self.partners
        options, seats = [same], same.sized.players
        if len(same.guests) == seats:
            turned = {user: (seat - 1) % seats for user, seat in same.seats.items()}
            options.insert(0, same.with_seats(turned))
        return next(
            (one for one in options if all(before.get(x, y) == y for x, y in one.partners.items())),
            None,
        )

    def saved(self) -> SavedRoom:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        parts |= {"game": self.game.name, "options": options_data(self.game)}
        parts["matches"] = [(live.key, live.saved()) for live in self.matches]
        return SavedRoom(**parts)

    @classmethod
    def from_saved(cls, saved: SavedRoom) -> Self:
        parts = structs.asdict(saved)
        parts["game"] = game_from_data(game_named(saved.game), parts.pop("options"))
        parts["matches"] = tuple(LiveMatch.from_saved(live, key) for key, live in saved.matches)
        return cls(**parts)


def users_of(record: RoomRecord | SavedRoom) -> set[str]:
    """The maker, the host and the guests, but for any who have deleted their work."""
    everyone = record.maker, record.host, *record.guests
    return {user for user in everyone if user and not user.startswith(_GONE)}


def without(record: SavedRoom, user: str) -> SavedRoom:
    """With neither the user's id nor their name. A bot takes their seat, and a guest the room."""
    guests = {who: name for who, name in record.guests.items() if who != user}
    heirs = (x for x in (record.host, record.maker, *guests) if x in users_of(record) - {user})
    host, chosen = next(heirs, _GONE), {x: at for x, at in record.chosen.items() if x != user}
    maker = record.maker * (record.maker not in (user, host))
    helped = tuple(who for who in record.helped if who != user)
    left = structs.replace(record, host=host, maker=maker, chosen=chosen, helped=helped)
    if user not in record.players:
        return structs.replace(left, guests=guests)
    gone, old = f"{_GONE}{record.players.index(user)}", record.guests[user]
    names = (f"Someone {number}" for number in range(1, MAX_GUESTS + 2))
    new = guests[gone] = next(name for name in names if name not in guests.values())
    return structs.replace(
        left,
        guests=guests,
        chosen={gone if who == user else who: at for who, at in record.chosen.items()},
        players=tuple(gone if who == user else who for who in record.players),
        finished=tuple(gone if who == user else who for who in record.finished),
        replaced=tuple({*record.replaced, gone} - {user}),
        matches=[
            (key, structs.replace(live, names=[new if x == old else x for x in live.names]))
            for key, live in record.matches
        ],
    )
