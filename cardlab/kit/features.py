"""The numbers that rules commonly turn on, from which the coach learns a game's later play."""

from collections.abc import Sequence
from functools import lru_cache
from numbers import Real
from typing import Any
from zlib import crc32

from cardlab.core.cards import SUITS, Card
from cardlab.kit.own_cards import OwnDeck
from cardlab.kit.state import PileView


def features(view: PileView) -> list[float]:
    """Each pile's size and the cards known to be in it, and each counter."""
    found: list[float] = [view.moves_made, *view._sizes]
    own = view.game._outline.own
    for cards in view._known:
        found += _of_own_pile(cards, own) if own else _of_pile(cards)
    for count in view._counts:
        found += map(_number, count if isinstance(count, tuple) else [count])
    return found


@lru_cache(maxsize=1024)
def _of_pile(cards: Sequence[Card]) -> tuple[float, ...]:
    ranks, suits = [card.rank for card in cards], [card.suit for card in cards]
    sums = sum(ranks), sum([min(rank, 10) for rank in ranks])
    ends = max(ranks, default=0), min(ranks, default=0), ranks[-1] if ranks else 0
    return *sums, *ends, *map(ranks.count, range(14)), *map(suits.count, SUITS)


@lru_cache(maxsize=1024)
def _of_own_pile(cards: Sequence[Any], deck: OwnDeck) -> tuple[float, ...]:
    codes, found = [card.code for card in cards], list[float]()
    for column in deck.attributes:
        cells = [_number(getattr(card, column)) for card in cards] or [0]
        found += sum(cells), max(cells), min(cells), cells[-1]
    return *found, *map(codes.count, deck.alike)


def _number(value: object) -> float:
    if isinstance(value, Card):
        return value.index
    return float(value) if isinstance(value, Real) else crc32(str(value).encode())
