"""What cards are worth, and which three make a trade."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from operator import getitem

from cardlab.core.cards import ACE, DECK, SUITS, Card, Cards
from cardlab.core.words import listed

ITEMS, FACES = Cards(DECK[:40]), Cards(DECK[40:])
TOP_OFFER = 24  # a king with an ace

# An ace counts 1 plus this mark, so that a plain sum also tells how many aces it holds.
_ACE_MARK = 50
_MARKED = {
    suit: {
        card: (card.suit != suit) * (card.rank + _ACE_MARK * (card.rank == ACE)) for card in ITEMS
    }
    for suit in SUITS
}


def item_price(item: Card) -> int:
    return 11 if item.rank == ACE else item.rank


def offer_of(customer: Card, item: Card) -> int:
    return customer.rank + item_price(item)


def worths(card: Card, suit: str) -> tuple[int, ...]:
    """What a shop card may count as, when the offered item is of this suit."""
    if card.suit == suit:
        return (0,)
    return (1, 11) if card.rank == ACE else (card.rank,)


def trades(shop: Sequence[Card], suit: str, offer: int) -> tuple[Cards, ...]:
    """Every three cards of the shop that can match the offer, in the shop's order."""
    # One long integer adds up all the triples at once, each in a byte of its own.
    parts, triples = _parts(len(shop), suit)
    sums = sum(map(getitem, parts, shop)).to_bytes(len(triples), "little")
    cards, found, at = [*shop], [], -1
    gaps = sums.translate(_fitting(offer)).split(b"\1")  # the misses around the fits
    gaps.pop()
    for gap in gaps:
        at += len(gap) + 1
        first, second, third = triples[at]
        found.append(Cards((cards[first], cards[second], cards[third])))
    return tuple(found)


@lru_cache(maxsize=16)
def _parts(size: int, suit: str) -> tuple[list[dict[Card, int]], list[tuple[int, int, int]]]:
    """Each card's share of the long sum at each shop place, and the triple for each byte."""
    worths = set(_MARKED[suit].values())
    parts = [{worth: worth * place for worth in worths} for place in _triples_with(size)]
    adds = [{card: part[worth] for card, worth in _MARKED[suit].items()} for part in parts]
    return adds, list(combinations(range(size), 3))


@cache
def _triples_with(size: int) -> list[int]:
    """For each place in the shop, a byte per triple: 1 if the triple has that place."""
    triples = list(combinations(range(size), 3))
    return [
        int.from_bytes([place in triple for triple in triples], "little") for place in range(size)
    ]


@cache
def _fitting(offer: int) -> bytes:
    """For each marked sum, 1 if raising some of its aces to 11 makes the offer."""
    sums = {offer - 10 * high + _ACE_MARK * aces for aces in range(4) for high in range(aces + 1)}
    return bytes(total in sums for total in range(256))


def closest_worths(cards: Sequence[Card], suit: str, offer: int) -> list[int]:
    """Each card's worth. An ace counts 11 when that does not overshoot the offer."""
    values = [worths(card, suit)[0] for card in cards]
    for place, value in enumerate(values):
        if value == 1 and sum(values) + 10 <= offer:
            values[place] = 11
    return values


def shortfall(cards: Sequence[Card], customer: Card, item: Card) -> str:
    """Why these three cards are not a trade."""
    values = [worths(card, item.suit)[0] for card in cards]
    aces = values.count(1)
    totals = listed((f"${sum(values) + 10 * high}" for high in range(aces + 1)), "or")
    terms = " + ".join("(1 or 11)" if value == 1 else str(value) for value in values)
    free = [card for card in cards if card.suit == item.suit]
    lead = "This"
    if free:
        lead = f"{listed(free)} {'is' if len(free) == 1 else 'are'} worth $0 here, so this"
    wants = f"The {customer.rank_name} wants ${offer_of(customer, item)}."
    return f"{lead} makes {terms} = {totals}. {wants}"
