"""Finds which sets of lineup cards a hand can gain, for many hands at once in NumPy.

A haul is a set of the lineup's five places, as bits. Each bit of a word below is another hand, so
one operation serves 64 of them. A few rare baskets are overlooked, such as five purchases.
"""

from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np

from cardlab.games.deckbuilder.bots.features import HAND, flags
from cardlab.search.network import Array

HAULS = np.arange(2**HAND)
NO_CARD = 63  # in an empty place of a lineup
_PURSE = 8  # of a larger hand, only so many of the lowest cards pay
_AT_ONCE = 2**17  # hands times their subsets

Basket = tuple[tuple[int, int], ...]  # for each purchase, its place and whether it is paid exactly

_SINGLES = list(product(range(HAND), (0, 1)))
_BASKETS = [
    tuple(zip(places, exact, strict=True))
    for size in range(HAND)
    for places in combinations(range(HAND), size)
    for exact in product((0, 1), repeat=size)
    if size + sum(exact) <= HAND
]
# Pairs are dear to work out, and these places are enough to split any basket in two.
_NEAR = {(0, 1), (0, 2), (1, 2), (3, 4), (2, 3), (2, 4)}


def _halves(basket: Basket) -> tuple[Basket, Basket]:
    for half in combinations(basket, len(basket) // 2):
        halves = half, tuple(single for single in basket if single not in half)
        if all(len(part) < 2 or (part[0][0], part[1][0]) in _NEAR for part in halves):
            return halves
    raise AssertionError(basket)


_PAIRS = sorted({half for basket in _BASKETS for half in _halves(basket) if len(half) == 2})
_GROUPS = [(), *[(single,) for single in _SINGLES], *_PAIRS]
_HALVES = np.array([[_GROUPS.index(half) for half in _halves(basket)] for basket in _BASKETS]).T
_PAIRED = np.array([[_SINGLES.index(single) for single in pair] for pair in _PAIRS]).T


def within_reach(hands: Array, lineups: Array) -> Array:
    """For each hand and its lineup, a row that marks the hauls it can gain without drawing."""
    purses = hands >> 4 << 4
    sizes = np.clip(np.bitwise_count(purses), 5, _PURSE)
    aces = np.packbits(lineups < 4, 1, "little")[:, 0], np.bitwise_count(hands & 15)
    found = np.empty(len(hands), "<u4")
    for size in map(int, np.unique(sizes)):
        alike = np.flatnonzero(sizes == size)
        for start in range(0, len(alike), _AT_ONCE >> size):
            some = alike[start : start + (_AT_ONCE >> size)]
            paid = _affordable(purses[some], lineups[some], size)
            found[some] = np.bitwise_or.reduce(_gains()[aces[0][some], aces[1][some]] * paid.T, 1)
    return flags(found)[:, : len(HAULS)].view(bool)


def _affordable(purses: Array, lineups: Array, size: int) -> Array:
    """Whether each purse can pay for each basket. A purse is a hand without its aces."""
    singles = _paying(purses, lineups, size)
    # Each subset gets an axis for each card, so that a slice holds the subsets that lack some.
    firsts, seconds = (singles.take(side, 1) for side in _PAIRED)
    shape = (2,) * size + firsts.shape[1:]
    pairs, seconds = np.zeros(shape, np.uint64), seconds.reshape(shape)
    for subset, having, lacking in _slices(size):
        pairs[having] |= firsts[subset] & seconds[lacking]
    groups = np.concatenate(
        (~singles[:, :1] | singles[:, :1], singles, pairs.reshape(firsts.shape)), 1
    )
    both = groups.take(_HALVES[0], 1) & groups[::-1].take(_HALVES[1], 1)
    return np.unpackbits(np.bitwise_or.reduce(both).view(np.uint8), 1, len(purses))


def _paying(purses: Array, lineups: Array, size: int) -> Array:
    """For each subset of a purse's cards and each purchase, the purses where it can pay."""
    spare = -len(purses) % 64
    purses = np.concatenate((purses, np.zeros(spare, np.uint64)))
    cards = np.concatenate((lineups, np.zeros((spare, HAND), np.uint8))).T.copy()
    sums, suits = np.zeros((2, 2**size, 1, len(purses)), np.uint8)
    for place in range(size):
        lowest = purses & -purses
        purses ^= lowest
        card, half = np.bitwise_count(lowest - 1), 2**place
        sums[half : 2 * half] = sums[:half] + (card // 4 + 1) * (lowest > 0)
        suits[half : 2 * half] = suits[:half] | (1 << card % 4) * (lowest > 0)
    prices = np.where((cards < 4) | (cards == NO_CARD), 255, cards // 4 + 1)
    suited = _words(suits & 1 << cards % 4 != 0)
    paying = np.stack((_words(sums >= prices) & suited, _words(sums == prices) & suited), 2)
    for place in range(size):
        halves = paying.reshape(2**place, 2, -1)
        halves[:, 1] |= halves[:, 0]
    return paying.reshape(2**size, len(_SINGLES), -1)


def _words(marks: Array) -> Array:
    return np.packbits(marks).view(np.uint64).reshape(*marks.shape[:-1], -1)


@cache
def _slices(size: int) -> list[tuple[int, Any, Any]]:
    """Each subset of up to four cards, the subsets that have all of it, and those with none."""

    def fixed(cards: tuple[int, ...], side: int) -> Any:
        return tuple(side if held else slice(None) for held in cards)

    return [
        (subset, fixed(cards, 1), fixed(cards, 0))
        for subset, cards in enumerate(product((0, 1), repeat=size))
        if 0 < sum(cards) <= 4
    ]


@cache
def _gains() -> Array:
    """The hauls that a basket brings, as bits, indexed by lineup aces, hand aces and basket."""
    bought = np.array([sum(1 << place for place, _ in basket) for basket in _BASKETS])[:, None]
    free = np.array([sum(exact for _, exact in basket) for basket in _BASKETS])[:, None]
    on_sale, in_hand = HAULS[:, None, None, None], np.arange(5)[:, None, None]
    fits = (HAULS & bought == bought) & (np.bitwise_count(HAULS & on_sale) <= free)
    fits = fits & (np.bitwise_count(HAULS & ~bought) <= free + in_hand)
    return np.packbits(fits, -1, "little").view("<u4")[..., 0]
