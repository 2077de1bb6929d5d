"""Cards beyond the 52: jokers, and further copies of a card."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from cardlab.core.cards import DECK, MAX_TEXT, Card, Cards, separated
from cardlab.core.errors import CardlabError
from cardlab.core.scene import Design, Face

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


def read(cards: object) -> Cards:
    """As `Cards.parse`, but for jokers and copies too."""
    if type(cards) in (list, tuple, Cards):
        return Cards([card if type(card) is Card else _card(card) for card in cards])  # type: ignore[attr-defined]
    if isinstance(cards, str) and len(cards) <= MAX_TEXT:
        cards = separated(cards)
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        return Cards.parse(cards)
    return Cards(map(_card, cards))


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
            card = numbered(card.index + _KINDS)
        taken[card] = None
    for card, copies in Counter(map(first_copy, taken)).items():
        if copies > MAX_COPIES:
            raise CardlabError(f"A deck has {card.pretty} {MAX_COPIES} times at most.")
    return Cards(taken)
