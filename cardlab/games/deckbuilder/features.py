"""The end of a turn, as the master's network reads it. Sets of cards are bits, by their index."""

from collections.abc import Iterable, Sequence

import numpy as np

from cardlab.core.cards import ACE, DECK, Card
from cardlab.core.chance import digest
from cardlab.games.deckbuilder.view import DeckBuilderView
from cardlab.search.network import Array

HAND, HANDS = 5, 16  # cards in a hand, and next hands tried
Ending = tuple[int, int]  # the cards left in the lineup, and those left in the deck

_RANKS, _SUITS = np.arange(52, dtype=np.int32) // 4 + 1, np.arange(52) % 4
_GROUPS = np.array(
    [(low <= _RANKS) & (high >= _RANKS) for low, high in ((1, 1), (5, 7), (8, 10))]
    + [_RANKS == 11, _RANKS == 12, _RANKS == 13, (_RANKS > ACE) * _RANKS / 20],
    np.float32,
).T
# The same few orders of the pack deal every next hand, so that two endings differ by no luck.
_ORDERS = np.frombuffer(digest(HANDS * 52, "next hands"), "<u8").reshape(HANDS, 52)
_KEYS = (_ORDERS.argsort(1) << 6 | np.arange(52)).astype(np.int16)
_DRAWS = np.maximum(_RANKS - 10, 0)


def bits(cards: Iterable[Card]) -> int:
    return sum([1 << card.index for card in cards])


def rows(view: DeckBuilderView, endings: Sequence[Ending]) -> Array:
    kept, deck = _flags([end[0] for end in endings]), _flags([end[1] for end in endings])
    market, pack = _flags([bits(view.market), bits(DECK) - bits(view.game.counter_cards)])
    left, rest = kept + market, pack - market - kept - deck
    hidden, showing, size = len(view.market), kept.sum(1), deck.sum(1)
    refill = np.minimum(hidden, HAND - showing) / max(1, hidden)
    lineup = kept + refill[:, None] * market  # each card's chance to be on sale next turn
    count, (aces, low, middle) = left.sum(1), (left @ _GROUPS).T[:3]
    first, both = _within(HAND, deck, rest), _within(2 * HAND, deck, rest)
    columns = [
        count[:, None] == np.arange(39),
        left @ _GROUPS / 4,
        lineup @ _GROUPS / 2,
        aces / (1 + np.maximum(0, count - 2 * aces)),
        aces / (0.3 + count - aces - 0.75 * low - 0.4 * middle),
        first @ _GROUPS,
        (both - first) @ _GROUPS,
        deck @ _GROUPS / 4,
        np.maximum(0, 1 - np.abs(size[:, None] - np.arange(0, 25, 5)) / 5),
        *_payments(deck, rest, kept, lineup, left),
        np.ones(len(kept)),
    ]
    return np.column_stack(columns).astype(np.float32)


def _flags(sets: list[int]) -> Array:
    flags = np.unpackbits(np.array(sets, "<u8")[:, None].view(np.uint8), 1, 52, "little")
    return flags.astype(np.float32)


def _within(draws: int, deck: Array, rest: Array) -> Array:
    """Each card's chance to be among the next so many drawn."""
    size, others = deck.sum(1, keepdims=True), rest.sum(1, keepdims=True)
    later = np.clip((draws - size) / np.maximum(others, 1), 0, 1)
    chances: Array = deck * np.minimum(1, draws / np.maximum(size, 1)) + rest * later
    return chances


def _payments(deck: Array, rest: Array, kept: Array, lineup: Array, left: Array) -> list[Array]:
    """What the next hand can pay for, exactly and at all."""
    behind = (4096 * (2 - 2 * deck - rest)).astype(np.int16)
    hands = np.sort(_KEYS + behind[:, None], -1)[..., :HAND] & 63
    sums, suited = (
        np.ones((*hands.shape[:2], 1), np.int32),
        np.zeros((*hands.shape[:2], 4), np.int32),
    )
    for cards in np.moveaxis(hands, -1, 0)[..., None]:
        ranks = np.where(cards < 4, 15, _RANKS[cards])  # an ace makes no price that exists
        suited |= np.where(cards % 4 == _SUITS[:4], sums, suited) << ranks
        sums |= sums << ranks
    exact = (suited[:, :, None] >> _RANKS[::4, None] & 1).reshape(*hands.shape[:2], 52)
    exact = exact.astype(np.float32)
    cash, draws = np.where(hands < 4, 0, _RANKS[hands]).sum(-1), _DRAWS[hands].sum(-1)
    sure, likely, ever = np.moveaxis(exact @ np.stack([kept, lineup, left], -1), -1, 0)
    some, aces = 1 - (1 - np.minimum(sure, 1)) * np.exp(sure - likely), lineup[:, :4].sum(1)
    by_hand = [sure / 2, likely / 2, np.minimum(sure, 2), some, some * (draws == 0), draws == 0]
    by_hand += [np.minimum(cash, 30) / 15, some * np.minimum(cash, 30) / 15, np.minimum(ever, 2)]
    chance = some.mean(1)
    return [
        *[column.mean(1) for column in by_hand],
        chance * np.minimum(aces, 1),
        (1 - chance) * np.minimum(aces, 2),
        chance * np.minimum(lineup[:, 44:].sum(1), 1),
        left[:, :4].sum(1) / (0.5 + ever.mean(1)),
    ]
