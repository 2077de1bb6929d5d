"""What a game declares and the methods that it writes, checked and put in order."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, NamedTuple

from cardlab.core.cards import DECK, Card, Cards, in_order
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.core.words import listed
from cardlab.kit.cards import read, told_apart

MAX_PLAYERS = 8
Piles = tuple[tuple[Card, ...], ...]


class Place(NamedTuple):
    """One pile: a shared one, or one seat's."""

    name: str
    owner: int | None
    seen_by: str

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")

    def shows(self, seat: int | None) -> bool:
        return self.seen_by == "everyone" or (self.seen_by == "owner" and seat == self.owner)


@dataclass(frozen=True, eq=False)
class Outline:
    deck: Cards
    players: int
    places: tuple[Place, ...]  # the deck starts in the first
    counters: tuple[tuple[str, bool], ...]  # each name, and whether every seat has one
    opening_counts: tuple[Any, ...]
    hidden: Mapping[int | None, tuple[int, ...]]  # the places that each seat cannot see into

    @property
    def boxed(self) -> Piles:
        """The piles before the first shuffle."""
        return (tuple(self.deck), *[()] * (len(self.places) - 1))


class PileRules(Game):
    """The attributes and methods that a game's author defines."""

    piles: ClassVar[Mapping[str, str]] = {}
    seat_piles: ClassVar[Mapping[str, str]] = {}
    counters: ClassVar[Mapping[str, Any]] = {}
    seat_counters: ClassVar[Mapping[str, Any]] = {}
    deck: ClassVar[object] = DECK
    goal: ClassVar[str] = "win"
    aces_high: ClassVar[bool] = False  # in how a hand is laid out
    _outline: Outline

    def start(self, table: Any) -> object:
        """Deal the cards. Seat 0 moves first, unless you set `table.next_seat`."""
        return None

    def moves(self, table: Any) -> Iterable[Any]:
        """The legal moves of `table.seat`, from what that seat can see."""
        raise NotImplementedError

    def play(self, table: Any, move: Any) -> object:
        """Carry out a legal move by changing the table. Call `table.end` if it ends the game."""
        raise NotImplementedError

    def prompt(self, table: Any) -> str | None:
        """What the card table asks of `table.seat`, if you would like your own words."""
        return None

    def scoreboard(self, table: Any) -> Mapping[str, Any]:
        """Figures to show beside the counters, such as a pot, from what the viewer can see."""
        return {}


def outline_of(game: PileRules, reserved: Collection[str]) -> Outline:
    players = game.players
    if not isinstance(players, int) or not 1 <= players <= MAX_PLAYERS:
        raise CardlabError(f"players must be from 1 to {MAX_PLAYERS}, not {quote(players)}.")
    _check_names(game, reserved)
    deck = told_apart(read(game.deck))
    places = [Place(name, None, who) for name, who in game.piles.items()]
    places += [Place(name, s, who) for name, who in game.seat_piles.items() for s in range(players)]
    for place in places:
        _check_sight(place)
    shared = [plain(name, value) for name, value in game.counters.items()]
    each = [(plain(name, value),) * players for name, value in game.seat_counters.items()]
    counters = [
        (name, name in game.seat_counters) for name in (*game.counters, *game.seat_counters)
    ]
    hidden = {
        seat: tuple(at for at, place in enumerate(places) if not place.shows(seat))
        for seat in (*range(players), None)
    }
    laid_out = tuple(places), tuple(counters), (*shared, *each), hidden
    return Outline(in_order(deck), players, *laid_out)


def plain(name: str, value: object) -> Any:
    """Check that a counter's value is immutable, so that old states cannot change."""
    if value is None or isinstance(value, (int, str, Card, Real)):
        return value
    raise CardlabError(
        f"The counter {name} holds a number, a word, a card or None, not {quote(value)}."
    )


def _check_names(game: PileRules, reserved: Collection[str]) -> None:
    examples = {
        "piles": '{"stock": "nobody"}',
        "seat_piles": '{"hand": "owner"}',
        "counters": '{"round": 1}',
        "seat_counters": '{"points": 0}',
    }
    names: list[str] = []
    for kind, example in examples.items():
        declared = getattr(game, kind)
        if not isinstance(declared, Mapping) or (kind == "piles" and not declared):
            raise CardlabError(f"{game.title} needs its {kind} as a dict: {kind} = {example}.")
        names += declared
    for name in names:
        if not (isinstance(name, str) and name.isidentifier()) or name.startswith("_"):
            raise CardlabError(
                f"{quote(name)} cannot name a pile or a counter. Use a word such as draw_pile."
            )
        if name in reserved or names.count(name) > 1:
            raise CardlabError(f"The name {name!r} is taken. Choose another for it.")


def _check_sight(place: Place) -> None:
    allowed = ["everyone", "nobody", *["owner"] * (place.owner is not None)]
    if place.seen_by not in allowed:
        hint = " A pile with an owner belongs in seat_piles." * (place.seen_by == "owner")
        raise CardlabError(
            f"Say who may see {place.name}: {listed(map(repr, allowed), 'or')}, "
            f"not {quote(place.seen_by)}.{hint}"
        )
