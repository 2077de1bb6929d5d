"""Positions just after a trade, and their exact chance of serving the next customer.

Cards are their indexes, and the last axis of every array runs over the trades being weighed.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple, Self

import numpy as np

from cardlab.core.cards import JACK, KING, QUEEN, SUITS, Card, Cards
from cardlab.games.merchant.rules import MerchantView
from cardlab.games.merchant.trades import ITEMS, TOP_OFFER, item_price, worths
from cardlab.search.network import Array

MONEY = (JACK, QUEEN, KING)
OFFERS = np.arange(JACK + 2, TOP_OFFER + 1, dtype=np.uint32)[:, None, None]
PRICES = np.array([item_price(item) for item in ITEMS], np.uint8)
# A card's least and greatest worth, by the offered item's suit and the card.
LOW, HIGH = (
    np.array([[worths(card, suit)[end] for card in ITEMS] for suit in SUITS], np.uint8)
    for end in (0, -1)
)
_PIECE = 192  # trades weighed at once: their arrays then fit the processor's cache

# Once glibc has freed a block this large it keeps smaller ones for reuse, where it would otherwise
# ask the system for fresh pages at every step. That makes weighing trades three times as fast.
np.empty(16_000_000, np.uint8)


class Afterstates(NamedTuple):
    """Many positions, each after a trade and before the restock."""

    kept: Array  # the cards left in the shop
    pile: Array  # the cards in Items, whose order is never read
    coming: Array  # how many jacks, queens and kings the next customer could be
    unserved: Array  # how many of each have not been served

    @classmethod
    def after(cls, view: MerchantView, trades: Sequence[Cards]) -> Self:
        kept = [[card.index for card in view.shop if card not in gone] for gone in map(set, trades)]
        shared = (
            [card.index for card in view.unseen_items],
            by_money(view.next_customers),
            by_money(view.waiting + view.unseen_customers),
        )
        columns = (np.array(part, np.uint8)[:, None].repeat(len(trades), 1) for part in shared)
        return cls(np.array(kept, np.uint8).T, *columns)

    def pieces(self) -> Iterable["Afterstates"]:
        for start in range(0, self.kept.shape[1], _PIECE):
            yield Afterstates(*(part[:, start : start + _PIECE].copy() for part in self))


class NextOffer:
    """The exact `chance` to serve the next customer. A suit axis is the next item's suit."""

    def __init__(self, afterstates: Afterstates) -> None:
        kept, pile, coming, _ = afterstates
        if len(pile) < 4:
            # The last of Items is sure to arrive, and every other card is reshuffled.
            held, draws = np.concatenate((kept, pile)), 3 - len(pile)
            self.held = marked(held)
            self.pool = 1 - self.held
        else:
            held, draws = kept, 3
            self.held, self.pool = marked(held), marked(pile)
        self.sums = sums_of(held)
        self.ways = _ways_to_serve(self.sums, self.pool, draws, coming)
        size = int(self.pool[..., 0].sum())
        self.ways_per_item = prod(range(size - draws, size)) * coming.sum(0, np.int64)
        self.chance: Array = self.ways.sum(0) / (self.ways_per_item * size)


def serve_chances(afterstates: Afterstates) -> Array:
    return np.concatenate([NextOffer(piece).chance for piece in afterstates.pieces()])


def by_money(customers: Iterable[Card]) -> tuple[int, ...]:
    ranks = [customer.rank for customer in customers]
    return tuple(map(ranks.count, MONEY))


def sums_of(cards: Array) -> Array:
    """The sums that none, one, two and three of the cards can make, as bits, by suit."""
    sums = np.zeros((4, len(SUITS), cards.shape[1]), np.uint32)
    sums[0] = 1
    for low, high in zip(LOW[:, cards].swapaxes(0, 1), HIGH[:, cards].swapaxes(0, 1), strict=True):
        sums[1:] |= sums[:3] << low | sums[:3] << high
    return sums


def offers_served(sums: Array, pool: Array, coming: Array) -> Array:
    """How many pairs of a pool item and a coming customer make one of these sums, by suit."""
    prices = (pool.astype(np.uint32) << PRICES[::4, None, None]).sum(0, np.uint32)
    served = np.zeros(sums.shape, np.uint8)
    for money, count in zip(MONEY, coming, strict=True):
        served += np.bitwise_count(sums & prices << money) * count
    return served


def marked(cards: Array) -> Array:
    """An array by rank and suit, with 1 for each of these cards."""
    marks = np.zeros((len(ITEMS), cards.shape[1]), np.uint8)
    marks[cards, np.arange(cards.shape[1])] = 1
    return marks.reshape(10, len(SUITS), -1)


def _ways_to_serve(sums: Array, pool: Array, draws: int, coming: Array) -> Array:
    """Counts the ordered restocks, items and customers that leave a trade, by suit.

    Once the item's suit is fixed, only a drawn card's worth matters: 0, ace, or 2 to 10. So the
    thousands of restocks come down to 286 kinds.
    """
    stock = np.empty((11, *pool.shape[1:]), np.int32)
    stock[0] = pool.sum(0, np.int32) - 1  # the item itself is one of its suit
    stock[1:] = pool.sum(1, np.uint8, keepdims=True) - pool
    sums, ways = sums[3 - draws :, None], np.ones_like(stock[:1])
    for drawn in range(1, draws + 1):
        before, worth, repeats, aces = _restocks(drawn)
        shorter, sums = sums[:-1].take(before, 1), sums[1:].take(before, 1)
        sums[:, aces] |= shorter[:, aces] << 11
        shorter <<= worth[:, None, None]
        sums |= shorter
        ways = ways.take(before, 0)
        ways *= np.concatenate((stock, stock - 1, stock - 2)[:drawn]).take(worth + 11 * repeats, 0)
    ways *= offers_served(sums[0], pool, coming)
    served: Array = np.einsum("k,ksn->sn", _orders(draws), ways)
    return served


def _kinds(drawn: int) -> list[tuple[int, ...]]:
    return list(combinations_with_replacement(range(11), drawn))


@cache
def _restocks(drawn: int) -> tuple[Array, ...]:
    """Each kind of restock, as a shorter kind and one more card."""
    kinds, shorter = _kinds(drawn), _kinds(drawn - 1)
    before = np.array([shorter.index(kind[:-1]) for kind in kinds])
    worth = np.array([kind[-1] for kind in kinds], np.uint32)
    repeats = np.array([kind.count(kind[-1]) - 1 for kind in kinds])
    return before, worth, repeats, np.flatnonzero(worth == 1)


@cache
def _orders(drawn: int) -> Array:
    """In how many orders each kind of restock can come."""
    alike = [prod(factorial(kind.count(worth)) for worth in set(kind)) for kind in _kinds(drawn)]
    return factorial(drawn) // np.array(alike, np.int32)
