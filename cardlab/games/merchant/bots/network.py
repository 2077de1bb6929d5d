"""A trade's chance to win, as the expert and the master estimate it.

It is the exact chance to serve the next customer, times a learned chance to win from there.
"""

from pathlib import Path

import numpy as np

from cardlab.core.cards import Cards
from cardlab.games.merchant.bots.afterstates import OFFERS, Afterstates, NextOffer
from cardlab.games.merchant.bots.batch import Turn
from cardlab.games.merchant.rules import MerchantView
from cardlab.search.network import Array, SuitNetwork, Weights, load

TIE = 1e-9  # chances this close are equal, so that rounding never picks the trade

_PAIRS = np.arange(2, 23, dtype=np.uint32)[:, None, None]
_PILES = np.arange(9)[:, None]


def learned(precision: type = np.float64) -> Weights:
    return load(Path(__file__).with_name("expert.npz"), precision)


def features(offer: NextOffer, unserved: Array, left: int, precision: np.dtype) -> list[Array]:
    """The features of each suit, and the overall ones, with `left` customers still to serve."""
    held, pool, sums = offer.held, offer.pool, offer.sums
    items = pool.sum(0)
    size = items.sum(0)
    risks = (items - offer.ways / offer.ways_per_item) / size
    by_suit = (held, pool, sums[3] >> OFFERS & 1, sums[2] >> _PAIRS & 1, 30 * risks[None])
    ranks = held.sum(1)
    horizon = np.array([1, left / 6, left == 2, left == 3, left == 4])
    overall = (
        ranks,
        ranks > 0,
        pool.sum(1) * (10 / size) - 1,
        unserved * (3 / unserved.sum(0)) - 1,
        np.minimum(size // 4, 8) == _PILES,
        10 * risks.sum(0, keepdims=True),
        horizon[:, None].repeat(len(size), 1),
    )
    return [np.concatenate(part, dtype=precision) for part in (by_suit, overall)]


def win_chances(afterstates: Afterstates, left: int, weights: Weights) -> Array:
    """Each trade's estimated chance to win, with `left` customers to serve after this one."""
    chances = []
    for piece in afterstates.pieces():
        offer = NextOffer(piece)
        seen = features(offer, piece.unserved, left, weights["out"].dtype)
        chances.append(offer.chance * (SuitNetwork(weights).forward(*seen)[-1] if left > 1 else 1))
    return np.concatenate(chances)


def trade_values(turn: Turn, weights: Weights) -> Array:
    """The chance to win after every triple in every deal. It is -1 where that is no trade."""
    chances = np.full(turn.legal.shape, -1.0)
    trades = np.nonzero(turn.legal)
    chances[trades] = (
        win_chances(turn.afterstates(*trades), turn.to_come, weights) if turn.to_come else 1
    )
    return chances


def first_best(chances: Array) -> Array:
    best: Array = (chances >= chances.max(0) - TIE).argmax(0)
    return best


def best_trade(view: MerchantView) -> Cards:
    moves = view.moves()
    chances = win_chances(Afterstates.after(view, moves), view.to_come, learned())
    return moves[int(first_best(chances))]
