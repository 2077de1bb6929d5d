"""The features of a turn's end, which are the input of the master's network.

Sets of cards are bits, by their index. The last axis of every array runs over the endings.
"""

import numpy as np

from cardlab.search.network import Array, Network

HAND = 5  # cards in a hand, and in a lineup
_SOLD = [0, *range(4, 13)]  # the market's ranks, counted from 0 for an ace
_RANKS = np.arange(1, 14, dtype=np.float32)
_PIECE = 768  # endings judged at once: their arrays then fit the processor's cache


def flags(sets: Array) -> Array:
    """A row for each set, with a one for each of its cards."""
    return np.unpackbits(sets.astype("<u8")[:, None].view(np.uint8), 1, 52, "little")


def turns_to_go(network: Network, endings: Array) -> Array:
    """The network's estimate of the turns left, raised to the fewest that are possible."""
    guess = np.concatenate([network(rows(piece)) for piece in pieces(endings)])
    left = np.bitwise_count(endings[0] | endings[1])
    turns: Array = np.maximum(guess, np.ceil(left / HAND) + guess / 100) * (left > 0)
    return turns


def pieces(endings: Array) -> list[Array]:
    return [endings[:, at : at + _PIECE] for at in range(0, endings.shape[1], _PIECE)]


def rows(endings: Array) -> Array:
    """A row of features for each ending: four sets, of lineup, market, deck and all cards."""
    marks = np.ascontiguousarray(flags(endings.ravel()).T).reshape(13, 4, 4, -1)
    kept, market, deck, pack = np.ascontiguousarray(np.moveaxis(marks, 2, 0), np.float32)
    left, rest = kept + market, pack - market - kept - deck
    hidden, showing, size = _count(market), _count(kept), _count(deck)
    # Each card's chance to be on sale next turn, to be in the next hand, and in the one after.
    lineup = kept + np.minimum(hidden, HAND - showing) / np.maximum(1, hidden) * market
    first = _within(HAND, deck, rest)
    draws = (_RANKS[:3] @ first[10:].sum(1)) * np.float32(1.2)
    drawn = _within(HAND + draws, deck, rest)
    second = _within(2 * HAND + draws, deck, rest) - drawn
    count, aces = hidden + showing, left[0].sum(0)
    exact = _exact(np.concatenate((first, drawn), -1))
    columns = [
        count == np.arange(1, 39)[:, None],
        np.minimum(size, 15) == np.arange(16)[:, None],
        aces == np.arange(1, 5)[:, None],
        np.minimum(count - 2 * aces, 4) == np.arange(4)[:, None],
        *[cards.sum(1)[_SOLD] for cards in (kept, lineup, left / 2)],
        *[cards.sum(1) for cards in (first, second, deck / 2)],
        [count / 16, showing / 3, size / 12, draws / 3, aces / (1 + count - aces)],
    ]
    for hand, chances in zip((first, drawn), np.split(exact, 2, -1), strict=True):
        columns += _payments(hand, chances, kept, lineup, left)
    return np.concatenate([*columns, np.ones((1, len(count)))], dtype=np.float32).T


def _count(cards: Array) -> Array:
    count: Array = cards.sum((0, 1))
    return count


def _within(draws: Array | int, deck: Array, rest: Array) -> Array:
    """Each card's chance to be among the next `draws` cards drawn."""
    size = _count(deck)
    later = np.clip((draws - size) / np.maximum(_count(rest), 1), 0, 1)
    chances: Array = deck * np.minimum(1, draws / np.maximum(size, 1)) + rest * later
    return chances


def _exact(hand: Array) -> Array:
    """Roughly each card's chance of an exact payment, from the number of them to be expected.

    Those are the coefficients of the product of 1 + chance * x**rank over the cards, less the
    same without the suit. It is quickest to add the factors' logarithms, as power series.
    """
    logs, power = np.zeros((14, 5, hand.shape[-1]), np.float32), hand[1:11]
    for times in range(1, 7):
        top = min(11, 13 // times)
        power = power[: top - 1]
        logs[2 * times : top * times + 1 : times, :4] -= (
            power * _RANKS[1:top, None, None] * (-1) ** times
        )
        power = power * hand[1:top]
    logs[:, 4] = logs[:, :4].sum(1)
    logs[:, :4] = logs[:, 4:] - logs[:, :4]
    ways = np.zeros_like(logs)  # by sum: without each suit, and with all four
    ways[0] = 1
    for total in range(2, 14):
        ways[total] = np.einsum("ksn,ksn->sn", logs[2 : total + 1], ways[total - 2 :: -1]) / total
    suited = ways[5:, 4:] - ways[5:, :4]
    chances: Array = suited / np.sqrt(1 + suited * suited)
    return chances


def _payments(hand: Array, exact: Array, kept: Array, lineup: Array, left: Array) -> list[Array]:
    """Features for what a hand can pay for, exactly or with too much."""
    sure, likely, ever = (cards[4:] * exact for cards in (kept, lineup, left))
    no_suit, none = (1 - hand[1:]).prod(0), (1 - likely).prod((0, 1))
    cash = _RANKS[1:] @ hand[1:].sum(1)
    totals = [
        _count(sure),
        _count(likely),
        _count(ever) / 4,
        none,
        (1 - ever).prod((0, 1)),
        none * lineup[0].sum(0),
        left[0].sum(0) / (1 + _count(ever)),
        (kept[4:].sum(0) * no_suit).sum(0),
        (lineup[4:].sum(0) * no_suit).sum(0),
        (np.square(lineup[4:].sum(0)) / (1 + hand[1:].sum(0))).sum(0) / 3,
        (np.square(likely.sum(0))).sum(0) / 2,
        cash / 25,
        (1 - hand[10:]).prod((0, 1)),
    ]
    return [likely.sum(1), np.array(totals)]
