"""Many deals at once, in NumPy, move for move as the plain engine plays them.

Cards are their indexes, and the last axis of every array runs over the deals still in play.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardlab.core.cards import JACK
from cardlab.core.chance import check_seed, digests
from cardlab.games.merchant.prospects import HIGH, LOW, PRICES, Array, Prospects
from cardlab.games.merchant.state import MerchantRules

_TRIPLES_AT_ONCE = 250_000  # bounds the memory, whatever the number of deals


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

    def prospects(self, triples: Array, deals: Array) -> Prospects:
        is_money = self.line[:, None] == np.arange(3)[:, None]
        unserved = is_money.sum(0, np.uint8)
        coming = is_money[:1].sum(0, np.uint8) if self.game.preview else unserved
        kept = self.shop[_places(len(self.shop))[3:, triples], deals]
        return Prospects(kept, self.pile[:, deals], coming[:, deals], unserved[:, deals])


Policy = Callable[[Turn], Array]  # a triple for each deal


def play(game: MerchantRules, policy: Policy, seeds: Sequence[int]) -> dict[str, Array]:
    """The columns that `Game.batch` promises."""
    served = np.zeros(len(seeds), np.int64)
    step = _TRIPLES_AT_ONCE // max(comb(game.shop_size, 3), 100)
    for start in range(0, len(seeds), step):
        some = list(map(check_seed, seeds[start : start + step]))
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
    items = _ranks(seeds, 40, "items").argsort(0, stable=True).astype(np.uint8)
    line = (_ranks(seeds, 52, "line")[40:].argsort(0, stable=True) // 4).astype(np.uint8)
    streams = _ranks(seeds, 1, "bot/0")[0]  # as `bot_stream` names seat 0's
    shop, pile = items[: game.shop_size], items[game.shop_size :]
    deals, scores, reshuffles = np.arange(len(seeds)), np.zeros(len(seeds), np.int64), 0
    for served in range(game.customers):
        shop = np.sort(shop, 0)
        legal = _legal(shop, pile[0] % 4, JACK + line[0] + PRICES[pile[0]])
        playing = legal.any(0)
        if not playing.any():
            break
        deals, shop, pile, line, legal = (
            part.compress(playing, -1) for part in (deals, shop, pile[1:], line[1:], legal)
        )
        scores[deals] += 1
        turn = Turn(game, served, deals, streams[deals], shop, pile, line, legal)
        kept = np.take_along_axis(shop, _places(len(shop))[3:, policy(turn)], 0)
        if len(pile) < 4:
            reshuffles += 1
            ranks = _ranks([seeds[deal] for deal in deals.tolist()], 40, f"items {reshuffles}")
            pile = np.concatenate((pile, _reshuffled(ranks, np.concatenate((kept, pile)))))
        shop, pile = np.concatenate((kept, pile[:3])), pile[3:]
    return scores


def _ranks(seeds: Sequence[int], size: int, which: str) -> Array:
    """The numbers by which `shuffled` ranks the cards."""
    return np.frombuffer(digests(size, seeds, which), "<u8").reshape(-1, size).T


def _reshuffled(ranks: Array, held: Array) -> Array:
    """Every card but those held, in the order of its rank."""
    traded = np.ones(ranks.shape, bool)
    np.put_along_axis(traded, held, False, 0)
    order = ranks.argsort(0, stable=True)
    pile: Array = order.T[np.take_along_axis(traded, order, 0).T]
    return pile.reshape(ranks.shape[1], -1).T.astype(np.uint8)


def _legal(shop: Array, suit: Array, offer: Array) -> Array:
    triples = _places(len(shop))[:3]
    low, high = (worth[suit, shop][triples].sum(0, np.uint8) for worth in (LOW, HIGH))
    # Each ace can add ten, and no offer is more than twenty above what aces make at their least.
    fits: Array = (low == offer) | (high >= offer) & ((low + 10 == offer) | (low + 20 == offer))
    return fits


@cache
def _places(size: int) -> Array:
    """For each triple of a shop, its three places and then the places kept."""
    places = range(size)
    rows = [(*gone, *(at for at in places if at not in gone)) for gone in combinations(places, 3)]
    return np.array(rows, np.uint8).T
