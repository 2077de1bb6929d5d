"""Plays many deals at once in NumPy, with the same moves and results as the plain rules.

Cards are their indexes, and the last axis of every array runs over the deals still in play.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardlab.core.cards import JACK
from cardlab.core.chance import MAX_SEED, check_seed, digests
from cardlab.games.merchant.bots.afterstates import HIGH, LOW, PRICES, Afterstates
from cardlab.games.merchant.rules import MerchantRules
from cardlab.games.merchant.trades import TOP_OFFER
from cardlab.search.network import Array

_TRIPLES_AT_ONCE = 500_000  # bounds the memory, whatever the number of deals
_MARKED = (LOW + 64 * (HIGH > LOW)).astype(np.uint8).ravel()  # a sum also counts its aces
_PAR = TOP_OFFER  # a sum less its offer starts from here, so that it never falls below 0


class Turn(NamedTuple):
    """One customer's turn in every deal that has a trade for them."""

    game: MerchantRules
    served: int
    deals: Array  # places in the list of seeds
    streams: Array  # where each deal's bot stream starts
    shop: Array
    pile: Array
    line: Array  # the money of those to come, counted from 0 for a jack
    legal: Array  # by triple of shop places

    @property
    def to_come(self) -> int:
        return self.game.customers - self.served - 1

    def afterstates(self, triples: Array, deals: Array) -> Afterstates:
        is_money = self.line[:, None] == np.arange(3)[:, None]
        unserved = is_money.sum(0, np.uint8)
        coming = is_money[:1].sum(0, np.uint8) if self.game.preview else unserved
        kept = self.shop[_places(len(self.shop))[3:, triples], deals]
        return Afterstates(kept, self.pile[:, deals], coming[:, deals], unserved[:, deals])


Policy = Callable[[Turn], Array]  # a triple for each deal


def play(game: MerchantRules, policy: Policy, seeds: Sequence[int]) -> dict[str, Array]:
    """Play these deals, and return the arrays that `Game.batch` describes."""
    served = np.zeros(len(seeds), np.int64)
    step = _TRIPLES_AT_ONCE // max(comb(game.shop_size, 3), 100)
    for start in range(0, len(seeds), step):
        some = list(seeds[start : start + step])
        if set(map(type, some)) != {int} or min(some) < 0 or max(some) > MAX_SEED:
            some = [check_seed(seed) for seed in some]
        served[start : start + step] = _served(game, policy, some)
    won = served == game.customers
    return {
        "won": won,
        "score": served,
        "payoff": won.astype(float),
        "reason": np.where(won, "served", "stuck"),
        "decisions": served.copy(),
    }


def _served(game: MerchantRules, policy: Policy, seeds: Sequence[int]) -> Array:
    items = _ordered(_ranks(seeds, 40, "items"))
    line = _ordered(_ranks(seeds, 52, "line")[40:]) // 4
    streams = _ranks(seeds, 1, "bot/0")[0]  # as `bot_stream` names seat 0's
    shop, pile = items[: game.shop_size], items[game.shop_size :]
    deals, scores, reshuffles = np.arange(len(seeds)), np.zeros(len(seeds), np.int64), 0
    for served in range(game.customers):
        shop = _sorted(shop, max(1, len(shop) - 3) if served else 1)
        legal = legal_triples(shop, pile[0], line[0])
        playing = np.asarray(legal.any(0))
        if not playing.any():
            break
        deals, shop, pile, line, legal = _only(playing, deals, shop, pile[1:], line[1:], legal)
        scores[deals] += 1
        turn = Turn(game, served, deals, streams[deals], shop, pile, line, legal)
        places = _places(len(shop))[3:].take(policy(turn), 1)
        kept = shop.take(places * np.intp(len(deals)) + np.arange(len(deals)))
        if len(pile) < 4:
            reshuffles += 1
            ranks = _ranks([seeds[deal] for deal in deals.tolist()], 40, f"items {reshuffles}")
            pile = np.concatenate((pile, reshuffled(ranks, np.concatenate((kept, pile)))))
        shop, pile = np.concatenate((kept, pile[:3])), pile[3:]
    return scores


def _only(playing: Array, *parts: Array) -> list[Array]:
    """Keep only the deals still playing. The last ones move into the gaps, in place."""
    count = np.count_nonzero(playing)
    gaps, last = np.flatnonzero(~playing[:count]), count + np.flatnonzero(playing[count:])
    for part in parts:
        part[..., gaps] = part[..., last]
    return [part[..., :count] for part in parts]


def _ranks(seeds: Sequence[int], size: int, which: str) -> Array:
    """The numbers by which `shuffled` ranks the cards."""
    return np.frombuffer(digests(size, seeds, which), "<u8").reshape(-1, size).T


def _ordered(ranks: Array) -> Array:
    """Like argsort, but quicker: it stores each index in the last six bits of its rank.

    Two ranks of a shuffle agree in the other 58 bits about once in 10¹⁴ shuffles.
    """
    keys = ranks.T & ~np.uint64(63) | np.arange(len(ranks), dtype=np.uint64)
    keys.sort()
    return np.ascontiguousarray((keys.astype(np.uint8) & 63).T)


def reshuffled(ranks: Array, held: Array) -> Array:
    """Every card but those held, in the order of its rank."""
    ranks = ranks.copy("K")
    ranks[held, np.arange(held.shape[1])] = MAX_SEED
    return _ordered(ranks)[: len(ranks) - len(held)]


def _sorted(shop: Array, ready: int) -> Array:
    """Sort in place. The first `ready` rows are in order, so insertion beats `np.sort`."""
    for last in range(ready, len(shop)):
        raised = np.maximum(shop[:last], shop[last])
        np.minimum(shop[0], shop[last], out=shop[0])
        np.minimum(shop[1:last], raised[:-1], out=shop[1:last])
        shop[last] = raised[-1]
    return shop


def legal_triples(shop: Array, item: Array, money: Array) -> Array:
    worths, (first, second, third) = _MARKED.take(item % 4 * 40 + shop), _places(len(shop))[:3]
    over = (worths + (_PAR - JACK - money - PRICES[item]).astype(np.uint8))[first]
    over += worths[second]
    over += worths[third]
    # Each ace can add ten, and no offer is more than twenty above what aces make at their least.
    least = over & 63
    fits: Array = least == _PAR
    for aces in (1, 2):
        raised = least == _PAR - 10 * aces
        raised &= over >= 64 * aces
        fits |= raised
    return fits


@cache
def _places(size: int) -> Array:
    """For each triple of a shop, its three places and then the places kept."""
    places = range(size)
    rows = [(*gone, *(at for at in places if at not in gone)) for gone in combinations(places, 3)]
    return np.array(rows, np.uint8).T
