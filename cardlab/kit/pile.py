"""Piles, as a game's rules handle them."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, NoReturn

from cardlab.core.cards import Card, Cards
from cardlab.core.errors import CardlabError, quote
from cardlab.core.state import check_seat
from cardlab.kit.cards import first_copy, read
from cardlab.kit.rules import Place

if TYPE_CHECKING:
    from cardlab.kit.dealer import Dealer


class Misuse(CardlabError, AttributeError, TypeError):
    """A mistake in a game's rules. It is also an AttributeError, so that `hasattr` works."""


class Pile(Sequence[Card]):
    """Cards from the bottom up. It reads like a list, and changes by `take`, `draw` and `shuffle`.

    Without a dealer it is as one seat sees it: it cannot change, and may show only its size.
    """

    def __init__(
        self, place: Place, cards: tuple[Card, ...] | int, dealer: "Dealer | None" = None
    ) -> None:
        self._place, self._held, self._dealer = place, cards, dealer

    @property
    def top(self) -> Card:
        if not self:
            raise CardlabError(f"{self._place.name} is empty, so it has no top card.")
        return self._top(1)[0]

    def take(self, cards: object, under: bool = False) -> None:
        """Move a card, several cards or a whole pile here, from wherever they lie."""
        if isinstance(cards, BySeat):
            cards._refuse()
        self._changer.move(read(cards), self, under)

    def draw(self, source: "Pile", count: int = 1) -> Cards:
        """Move cards here from the top of `source`, as many as it has at most, and return them."""
        if isinstance(source, BySeat):
            source._refuse()
        if not (isinstance(source, Pile) and isinstance(count, Integral) and count >= 0):
            raise CardlabError("draw takes a pile and a count, as in hand.draw(table.stock, 5).")
        dealer, drawn = self._changer, source._top(count)
        dealer.move(drawn, self, under=False)
        return drawn

    def index(self, card: Any, start: int = 0, stop: int = 999) -> int:
        if card not in self:
            raise CardlabError(f"{quote(card)} is not in {self._place.name}.")
        return self._like(card, self._cards).index(read([card])[0], start, stop)

    def shuffle(self) -> None:
        self._changer.shuffle(self)

    def _top(self, count: int) -> Cards:
        """The top `count` cards, topmost first. For a solver, only these are decided."""
        if self._dealer and self._dealer.loose:
            self._dealer.settle(self, count)
        return Cards(self._contents[::-1][:count])

    @staticmethod
    def _like(card: object, cards: tuple[Card, ...]) -> Sequence[Card]:
        """The cards to search for `card`. Text such as "7S" matches any copy of that card."""
        return list(map(first_copy, cards)) if isinstance(card, str) and "#" not in card else cards

    @property
    def _cards(self) -> tuple[Card, ...]:
        if self._dealer and self._dealer.loose:
            self._dealer.settle(self, len(self))
        return self._contents

    @property
    def _contents(self) -> tuple[Card, ...]:
        if not isinstance(self._held, int):
            return self._held
        if self._held:
            raise CardlabError(
                f"This seat cannot see the cards in that {self._place.name}, only how many there "
                "are. A player's moves cannot depend on hidden cards."
            )
        return ()

    @property
    def _changer(self) -> "Dealer":
        if self._dealer is None:
            raise CardlabError("Cards can be moved only in a game's start and play methods.")
        return self._dealer

    def __len__(self) -> int:
        return self._held if isinstance(self._held, int) else len(self._held)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __contains__(self, card: object) -> bool:
        return (read([card])[0] if isinstance(card, str) else card) in self._like(
            card, self._contents
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple | Pile) and tuple(self) == tuple(other)

    def __add__(self, other: Iterable[Card]) -> Cards:
        return Cards((*self, *other))

    def __getitem__(self, where: Any) -> Any:
        if isinstance(where, slice):
            return Cards(self._cards[where])
        if not (isinstance(where, int | Integral) and -len(self) <= int(where) < len(self)):
            name = self._place.name
            raise CardlabError(f"{name} has no place {quote(where)}: it holds {len(self)}.")
        return self._cards[where]

    def __getattr__(self, name: str) -> NoReturn:
        raise Misuse(f"A pile has no {name!r}. It has top, take, draw and shuffle.")

    def __setitem__(self, where: object, card: object) -> NoReturn:
        raise Misuse("A pile changes only by its take, draw and shuffle methods.")

    def __str__(self) -> str:
        return f"{self._held} face down" if isinstance(self._held, int) else str(Cards(self._held))

    def __repr__(self) -> str:
        return f"<{self}>"


class BySeat:
    """A pile or a counter for each seat. Using it without a seat's index raises an error."""

    def __init__(self, name: str, each: list[Any], writable: bool = False) -> None:
        self._name, self._each, self._writable = name, each, writable

    def __iter__(self) -> Iterator[Any]:
        return iter(self._each)

    def __getitem__(self, seat: int) -> Any:
        return self._each[check_seat(seat, len(self._each))]

    def __setitem__(self, seat: int, value: object) -> None:
        if not self._writable:
            raise Misuse(cannot_set(self._name))
        self._each[check_seat(seat, len(self._each))] = value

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
