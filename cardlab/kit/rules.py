"""What a game declares and the methods that it writes, checked and put in order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from os import PathLike
from typing import Any, ClassVar, NamedTuple

from cardlab.core.cards import DECK, Card, Cards, in_order
from cardlab.core.errors import CardlabError, check_known, check_whole, quote
from cardlab.core.game import Game
from cardlab.core.words import listed
from cardlab.kit.cards import read, told_apart
from cardlab.kit.own_cards import OwnCard, OwnDeck

MAX_PLAYERS, LONGEST_ROW = 8, 60
UNSEEN = "?"  # what a secret counter holds, to those who may not see it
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
        if self.seen_by == "others":
            return seat is not None and seat != self.owner
        return self.seen_by == "everyone" or (self.seen_by == "owner" and seat == self.owner)


@dataclass(frozen=True, eq=False)
class Outline:
    deck: Cards
    players: int
    places: tuple[Place, ...]  # the deck starts in the first
    counters: tuple[tuple[str, bool], ...]  # each name, and whether every seat has one
    opening_counts: tuple[Any, ...]
    hidden: Mapping[int | None, tuple[int, ...]]  # the places that each seat cannot see into
    rows: Mapping[str, range]  # the places of each row of piles
    own: OwnDeck | None  # the deck, if it is not of playing cards
    secret: frozenset[int]  # of the counters
    sealed: frozenset[str]  # the words that begin sealed moves
    secretive: bool  # whether anything but cards can be hidden

    def seen(self, counts: tuple[Any, ...], seat: int | None) -> tuple[Any, ...]:
        """The counters as a seat sees them."""
        if not self.secret:
            return counts
        seen = list(counts)
        for at in self.secret:
            if self.counters[at][1]:
                seen[at] = tuple([x if s == seat else UNSEEN for s, x in enumerate(counts[at])])
            else:
                seen[at] = UNSEEN
        return tuple(seen)

    def filled(self, seen: tuple[Any, ...], counts: tuple[Any, ...]) -> tuple[Any, ...]:
        """Counters as they were seen, with those of `counts` in place of the unseen ones."""
        found = list(seen)
        for at in self.secret:
            if self.counters[at][1]:
                pairs = zip(seen[at], counts[at], strict=True)
                found[at] = tuple([other if x == UNSEEN else x for x, other in pairs])
            else:
                found[at] = counts[at]
        return tuple(found)

    @property
    def boxed(self) -> Piles:
        """The piles before the first shuffle."""
        return (tuple(self.deck), *[()] * (len(self.places) - 1))


class PileRules(Game):
    """The attributes and methods that a game's author defines."""

    piles: ClassVar[Mapping[str, str | tuple[str, int]]] = {}
    seat_piles: ClassVar[Mapping[str, str]] = {}
    counters: ClassVar[Mapping[str, Any]] = {}
    seat_counters: ClassVar[Mapping[str, Any]] = {}
    secret_counters: ClassVar[Collection[str]] = ()
    sealed_moves: ClassVar[Collection[str]] = ()
    table_layout: ClassVar[Sequence[str]] = ()
    cooperative: ClassVar[bool] = False
    deck: ClassVar[Any] = DECK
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

    def status_line(self, table: Any) -> str | None:
        """A sentence on how things stand, for every viewer, from what that viewer can see."""
        return None

    def scoreboard(self, table: Any) -> Mapping[str, Any]:
        """Figures to show beside the counters, such as a pot, from what the viewer can see."""
        return {}


def outline_of(game: PileRules, reserved: Collection[str]) -> Outline:
    players = game.players
    if not isinstance(players, int) or not 1 <= players <= MAX_PLAYERS:
        raise CardlabError(f"players must be from 1 to {MAX_PLAYERS}, not {quote(players)}.")
    _check_names(game, reserved)
    own = OwnDeck.read(game.deck) if is_a_sheet(game.deck) else None
    deck = own.cards if own else told_apart(read(game.deck))
    own = own or (deck[0]._deck if deck and isinstance(deck[0], OwnCard) else None)
    places, rows = _shared_places(game)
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
    names, sealed = [name for name, _ in counters], frozenset(_words(game, "sealed_moves"))
    secrets = _words(game, "secret_counters")
    secret = frozenset(names.index(check_known("counter", name, names)) for name in secrets)
    return Outline(
        in_order(deck),
        players,
        tuple(places),
        tuple(counters),
        (*shared, *each),
        hidden,
        rows,
        own,
        secret,
        sealed,
        bool(secret or sealed),
    )


def is_a_sheet(deck: object) -> bool:
    """Whether a game's `deck` is a spreadsheet, and not a list of cards."""
    if isinstance(deck, str):
        return deck.lower().endswith((".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"))
    return isinstance(deck, PathLike | bytes | OwnDeck) or hasattr(deck, "itertuples")


def _shared_places(game: PileRules) -> tuple[list[Place], dict[str, range]]:
    places, rows = list[Place](), dict[str, range]()
    for name, who in game.piles.items():
        if isinstance(who, tuple | list) and len(who) == 2:
            count = check_whole(f"The number of piles in {name}", who[1], 1, LONGEST_ROW)
            rows[name] = range(len(places), len(places) + count)
            places += [Place(f"{name}_{n + 1}", None, who[0]) for n in range(count)]
        else:
            places.append(Place(name, None, who))
    if twice := next((x.name for x in places if [y.name for y in places].count(x.name) > 1), ""):
        raise CardlabError(f"The name {twice!r} is taken. Choose another for it.")
    return places, rows


def _words(game: PileRules, name: str) -> list[str]:
    given = getattr(game, name)
    if isinstance(given, list | tuple | set) and all(isinstance(word, str) for word in given):
        return list(given)
    raise CardlabError(f'{name} is a list of words, such as ["bid"], not {quote(given)}.')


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
    allowed = ["everyone", "nobody", *["owner", "others"] * (place.owner is not None)]
    if place.seen_by not in allowed:
        hint = " A pile with an owner belongs in seat_piles." * (
            place.seen_by in ("owner", "others")
        )
        raise CardlabError(
            f"Say who may see {place.name}: {listed(map(repr, allowed), 'or')}, "
            f"not {quote(place.seen_by)}.{hint}"
        )
