"""Piles, as a game's rules handle them."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, NoReturn

from cardlab.core.cards import Card, Cards
from cardlab.core.errors import CardlabError, quote
from cardlab.core.state import check_seat
from cardlab.kit.cards import first_copy, read
from cardlab.kit.own_cards import OwnCard
from cardlab.kit.rules import Outline, plain

if TYPE_CHECKING:
    from cardlab.kit.dealer import Dealer


class Misuse(CardlabError, AttributeError, TypeError):
    """A mistake in a game's rules. It is also an AttributeError, so that `hasattr` works."""


class Pile(Sequence[Card]):
    """Cards from the bottom up. It reads like a list, and changes by `take`, `draw` and `shuffle`.

    It is a window on one of a list of piles. Without a dealer it cannot change.
    """

    __slots__ = ("_all", "_at", "_dealer", "_own", "_place")

    def __init__(
        self, outline: Outline, piles: Sequence[tuple[Card, ...]], at: int, dealer: "Dealer | None"
    ) -> None:
        self._place, self._own = outline.places[at], outline.own
        self._all, self._at, self._dealer = piles, at, dealer

    @property
    def top(self) -> Card:
        if not self:
            raise CardlabError(f"{self._place.name} is empty, so it has no top card.")
        card: Card = self[-1]
        return card

    def take(self, cards: object, under: bool = False) -> None:
        """Move a card, several cards or a whole pile here, from wherever they lie."""
        dealer = self._dealer or _unchangeable()
        if type(cards) is Card or type(cards) is OwnCard:
            dealer.take((cards,), self._at, under)
        elif type(cards) is BySeat:
            cards._refuse()
        elif Pile in type(cards).__mro__:
            dealer.take(dealer.whole(cards._at), self._at, under)  # type: ignore[attr-defined]
        elif self._own and isinstance(cards, str):
            raise CardlabError(
                f"Take a card itself, and not its name: [x for x in pile if x.name == {cards!r}]."
            )
        else:
            dealer.take((*read(cards, self._own),), self._at, under)

    def draw(self, source: "Pile", count: int = 1) -> Cards:
        """Move cards here from the top of `source`, as many as it has at most, and return them."""
        if type(source) is BySeat:  # type: ignore[comparison-overlap]
            source._refuse()
        whole = type(count) is int or isinstance(count, Integral)
        if not (Pile in type(source).__mro__ and whole and count >= 0):
            raise CardlabError("draw takes a pile and a count, as in hand.draw(table.stock, 5).")
        return Cards((self._dealer or _unchangeable()).draw(source._at, self._at, int(count)))

    def index(self, card: Any, start: int = 0, stop: int = 999) -> int:
        if card not in self:
            raise CardlabError(f"{quote(card)} is not in {self._place.name}.")
        cards, wanted = self._searched(tuple(self), card)
        return cards.index(wanted, start, stop)

    def shuffle(self) -> None:
        (self._dealer or _unchangeable()).shuffle(self._at)

    def _searched(self, cards: tuple[Card, ...], card: object) -> tuple[Sequence[object], object]:
        """Where to search, and for what. Text such as "7S" matches any copy of that card."""
        if not isinstance(card, str):
            return cards, card
        if self._own:
            return list(map(self._own.called(card).__contains__, cards)), True
        return cards if "#" in card else list(map(first_copy, cards)), read([card])[0]

    def __len__(self) -> int:
        return len(self._all[self._at])

    def __iter__(self) -> Iterator[Card]:
        return iter(self._all[self._at])

    def __contains__(self, card: object) -> bool:
        cards, wanted = self._searched(self._all[self._at], card)
        return wanted in cards

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple | Pile) and tuple(self) == tuple(other)

    def __add__(self, other: Iterable[Card]) -> Cards:
        return Cards((*self, *other))

    def __getitem__(self, where: Any) -> Any:
        try:
            found = self._all[self._at][where]
        except (IndexError, TypeError):
            told = f"{self._place.name} has no place {quote(where)}: it holds {len(self)}."
            raise CardlabError(told) from None
        return Cards(found) if type(found) is tuple else found

    def __getattr__(self, name: str) -> NoReturn:
        raise Misuse(
            f"A pile has no {name!r}. It has top, take, draw and shuffle, and a loop over it gives "
            "its cards. Of piles that each seat has, a bot's own is as in view.hand[view.seat]."
        )

    def __setitem__(self, where: object, card: object) -> NoReturn:
        raise Misuse("A pile changes only by its take, draw and shuffle methods.")

    def __str__(self) -> str:
        return str(Cards(self))

    def __repr__(self) -> str:
        return f"<{self}>"


class Watched(Pile):
    """A pile that tells its dealer before the rules look into it."""

    __slots__ = ()

    def _look(self, where: int | slice | None) -> None:
        assert self._dealer
        self._dealer.look(self._at, where)

    def __iter__(self) -> Iterator[Card]:
        self._look(slice(None))
        return super().__iter__()

    def __contains__(self, card: object) -> bool:
        self._look(None)
        return super().__contains__(card)

    def __getitem__(self, where: Any) -> Any:
        super().__getitem__(where)  # refuses a place that it lacks
        self._look(where)
        return super().__getitem__(where)


class Covered(Watched):
    """A pile that a seat cannot see into. It shows only its size."""

    __slots__ = ()

    def _look(self, where: int | slice | None) -> None:
        if self:
            raise CardlabError(
                f"This seat cannot see the cards in that {self._place.name}, only how many there "
                "are. A player's moves cannot depend on hidden cards."
            )

    def __str__(self) -> str:
        return f"{len(self)} face down"


def _unchangeable() -> NoReturn:
    raise CardlabError("Cards can be moved only in a game's start and play methods.")


class PileRow(tuple[Pile, ...]):
    """A row of piles under one name."""

    __slots__ = ()

    def __getattr__(self, name: str) -> NoReturn:
        raise Misuse(f"This is a row of piles, so it has no {name!r}. Choose one, as in row[0].")


class BySeat:
    """A pile or a counter for each seat. Using it without a seat's index raises an error."""

    __slots__ = ("_each", "_name", "_writable")

    def __init__(self, name: str, each: list[Any], writable: bool = False) -> None:
        self._name, self._each, self._writable = name, each, writable

    def __iter__(self) -> Iterator[Any]:
        return iter(self._each)

    def __getitem__(self, seat: int) -> Any:
        each = self._each
        if type(seat) is int and 0 <= seat < len(each):
            return each[seat]
        return each[check_seat(seat, len(each))]

    def __setitem__(self, seat: int, value: object) -> None:
        if not self._writable:
            raise Misuse(cannot_set(self._name))
        self._each[check_seat(seat, len(self._each))] = plain(self._name, value)

    def _refuse(self, *_: object) -> NoReturn:
        raise Misuse(f"Each seat has its own {self._name}. Write table.{self._name}[table.seat].")

    __len__ = __contains__ = __add__ = __sub__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = _refuse

    def __eq__(self, other: object) -> bool:
        return self._each == other if isinstance(other, list) else self._refuse()

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        self._refuse()

    def __repr__(self) -> str:
        return repr(self._each)


def cannot_set(name: str) -> str:
    return (
        f"table.{name} cannot be set here. Only start and play change the table: piles by take, "
        "draw and shuffle, and counters and next_seat by assignment."
    )
