"""Cards beyond the 52: jokers, and further copies of a card."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from cardlab.core.cards import DECK, MAX_TEXT, Card, Cards, separated
from cardlab.core.errors import CardlabError, as_text, quote
from cardlab.core.scene import Design, Face
from cardlab.kit.own_cards import OwnCard, OwnDeck

MAX_COPIES = 8
_KINDS = len(DECK) + 1
_JOKER = Face("JK", "JK", "Joker", Design("playing", "JK"))


class Extra(Card):
    """A joker is `JK`, with rank 0 and no suit. The second 7S of a deck is `7S#2`."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return numbered, (self.index,)

    def __str__(self) -> str:
        return self.face.id


@cache
def numbered(index: int) -> Card:
    if index < len(DECK):
        return DECK[index]
    copy, kind = divmod(index, _KINDS)
    fields = {"rank": 0, "suit": "", "pretty": "Joker", "rank_name": "Joker", "face": _JOKER}
    if kind < len(DECK):
        fields = {name: getattr(DECK[kind], name) for name in fields}
    face: Any = fields["face"]
    fields |= {"index": index, "face": face.but(id=f"{face.id}#{copy + 1}") if copy else face}
    card = object.__new__(Extra)
    for name, value in fields.items():
        object.__setattr__(card, name, value)
    return card


def first_copy(card: Card) -> Card:
    return numbered(card.index % _KINDS)


def read(cards: object, deck: OwnDeck | None = None) -> Cards:
    """As `Cards.parse`, but for jokers and copies too, or for the cards of an own deck."""
    if deck:
        words = separated(cards) if isinstance(cards, str) else cards
        each = words if isinstance(words, Iterable) else [words]
        return Cards([card if isinstance(card, Card) else _own(card, deck) for card in each])
    if isinstance(cards, list | tuple):
        return Cards([card if type(card) is Card else _card(card) for card in cards])
    if isinstance(cards, str) and len(cards) <= MAX_TEXT:
        cards = separated(cards)
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        return Cards.parse(cards)
    return Cards(map(_card, cards))


def _own(text: object, deck: OwnDeck) -> Card:
    if not (found := deck.called(as_text(text))):
        raise CardlabError(f"The deck has no {quote(text)}, or not so many of it.")
    return found[0]


def _card(text: Any) -> Card:
    if not isinstance(text, str):
        return Card(text)
    name, _, copy = text.strip().upper().partition("#")
    if copy not in ["", *map(str, range(1, MAX_COPIES + 1))]:
        return Card(text)  # which refuses it
    kind = len(DECK) if name in ("JK", "JOKER") else Card(name).index
    return numbered(kind + _KINDS * (int(copy or 1) - 1))


def told_apart(cards: Iterable[Card]) -> Cards:
    """The cards, with each repeat of a card replaced by its next copy, such as 7S#2."""
    taken: dict[Card, None] = {}
    for card in cards:
        while card in taken:
            card = _next_copy(card)
        taken[card] = None
    usual = (card for card in taken if not isinstance(card, OwnCard))
    for card, copies in Counter(map(first_copy, usual)).items():
        if copies > MAX_COPIES:
            raise CardlabError(f"A deck has {card.pretty} {MAX_COPIES} times at most.")
    return Cards(taken)


def _next_copy(card: Card) -> Card:
    if isinstance(card, OwnCard):
        return _own(f"{card.code}#{card._deck.alike[card.code].index(card) + 2}", card._deck)
    return numbered(card.index + _KINDS)


def traits(card: Card) -> tuple[object, ...]:
    """The things about a card that rules commonly go by. Every card of a deck has as many."""
    if isinstance(card, OwnCard):
        return card.code, *[getattr(card, column) for column in card._deck.attributes]
    return card.suit, card.rank, card.suit in "DH", card.rank > 7
