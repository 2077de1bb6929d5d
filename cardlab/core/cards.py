"""The standard deck."""

import re
from collections.abc import Iterable
from functools import total_ordering
from itertools import chain, filterfalse
from operator import attrgetter
from typing import Any, NoReturn, Protocol, Self

from cardlab.core import display
from cardlab.core.errors import CardlabError, quote
from cardlab.core.scene import Design, Face, Scene, Zone

SUITS = "CDHS"
SUIT_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))
SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
ACE, JACK, QUEEN, KING = 1, 11, 12, 13
MAX_TEXT = 2_000

_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
_RANK_NAMES = {ACE: "Ace", JACK: "Jack", QUEEN: "Queen", KING: "King"}
_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


class Piece(Protocol):
    """A card of any kind: it has a number of its own within its deck, and a face."""

    @property
    def index(self) -> int: ...

    @property
    def face(self) -> Face: ...


by_index = attrgetter("index")


@total_ordering
class Card:
    """One of the 52. `Card("7S")`, `Card("7♠")` and `Card("7s")` are the same object.

    `rank` runs from 1 (ace) to 13 (king), and `suit` is one of C, D, H and S.
    """

    __slots__ = ("face", "index", "pretty", "rank", "rank_name", "suit")
    rank: int
    suit: str
    index: int
    pretty: str
    rank_name: str
    face: Face

    def __new__(cls, text: "str | Card") -> "Card":
        if isinstance(text, Card):
            return text
        plain = text.translate(_PLAIN).strip().upper() if isinstance(text, str) else ""
        if plain not in _BY_TEXT:
            raise CardlabError(
                f"{quote(text)} is not a card. Write a rank and a suit, such as 7S, 10H or AD."
            )
        return _BY_TEXT[plain]

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("Cards cannot be changed.")

    __delattr__ = __setattr__

    def __lt__(self, other: object) -> bool:
        return self.index < other.index if isinstance(other, Card) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return Card, (str(self),)

    def __str__(self) -> str:
        return self.face.label

    def __repr__(self) -> str:
        return f"Card({str(self)!r})"

    def _repr_svg_(self) -> str:
        return Cards((self,))._repr_svg_()


class Cards(tuple[Card, ...]):
    """A tuple of cards that prints as `4H 5C 7D` and draws itself."""

    __slots__ = ()

    @classmethod
    def parse(cls, cards: object) -> Self:
        """Read text, a card, or a collection of either. Spaces, commas or + part the cards."""
        if isinstance(cards, str):
            if len(cards) > MAX_TEXT:
                raise CardlabError(f"Text that names cards has {MAX_TEXT:,} characters at most.")
            cards = separated(cards)
        if isinstance(cards, Iterable):
            return cls(map(Card, cards))
        return cls((Card(cards),))  # type: ignore[arg-type]  # Card refuses anything else

    def __contains__(self, card: object) -> bool:
        return tuple.__contains__(self, Card(card) if isinstance(card, str) else card)

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<{self}>"

    def _repr_svg_(self) -> str:
        return display.svg(Scene((Zone("cards", "", faces(self)),)), felt=False)


def separated(text: str) -> list[str]:
    """The words of a list or a sum, however it is written: `4H, 5C and 7D` or `4H + 5C + 7D`."""
    return [word for word in re.findall(r"[^\s,;+&]+", text) if word.casefold() != "and"]


def faces(cards: Iterable[Piece]) -> tuple[Face, ...]:
    return tuple(card.face for card in cards)


def bits(cards: Iterable[Piece]) -> int:
    """Different cards as one number, with a bit set at each card's index."""
    return sum([1 << card.index for card in cards])


def in_order(cards: Iterable[Card]) -> Cards:
    """By rank, then suit."""
    pile = [*cards]
    pile.sort(key=by_index)
    return Cards(pile)


def without(cards: Iterable[Card], *others: Iterable[Card | None]) -> Cards:
    return Cards(filterfalse(set(chain(*others)).__contains__, cards))


def repeated(cards: Iterable[Card]) -> Card | None:
    """The first card that is named twice, if any."""
    named = list(cards)
    return next((card for at, card in enumerate(named) if card in named[:at]), None)


def check_named_once(*parts: Iterable[Card]) -> None:
    """Raise CardlabError if the parts of a set position have a card twice."""
    if twice := repeated(chain(*parts)):
        raise CardlabError(f"{twice.pretty} is named twice in this position.")


def _print_card(index: int) -> Card:
    rank, suit = index // 4 + 1, SUITS[index % 4]
    sign, name = _RANKS[rank - 1], _RANK_NAMES.get(rank, str(rank))
    spoken = f"{name} of {SUIT_NAMES[suit]}"
    card = object.__new__(Card)
    for field, value in {
        "rank": rank,
        "suit": suit,
        "index": index,
        "pretty": sign + SUIT_SIGNS[suit],
        "rank_name": name,
        "face": Face(sign + suit, sign + suit, spoken, Design("playing", sign, suit)),
    }.items():
        object.__setattr__(card, field, value)
    return card


DECK = Cards(map(_print_card, range(52)))
_BY_TEXT = {text: card for card in DECK for text in (str(card), str(card).replace("10", "T"))}
