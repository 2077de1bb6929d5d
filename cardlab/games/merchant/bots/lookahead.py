"""Playouts after a trade, in many sampled deals at once, with their variance reduced."""

from collections.abc import Iterator
from itertools import accumulate, islice
from operator import mul
from random import Random
from typing import NamedTuple

import numpy as np

from cardlab.core.cards import JACK, Cards
from cardlab.core.chance import MIX_1
from cardlab.games.merchant.bots.afterstates import Afterstates, serve_chances
from cardlab.games.merchant.bots.batch import Turn, legal_triples, reshuffled
from cardlab.games.merchant.bots.network import first_best, trade_values, win_chances
from cardlab.games.merchant.rules import MerchantView
from cardlab.games.merchant.trades import ITEMS
from cardlab.search.network import Array, Weights


class Futures(NamedTuple):
    """Sampled orders of the hidden cards, with a column for each sample."""

    pile: Array
    line: Array  # money, counted from 0 for a jack
    ranks: Array  # by which a reshuffle would order the items

    @classmethod
    def imagined(cls, view: MerchantView, rng: Random, deals: int) -> "Futures":
        numbers = np.random.default_rng(rng.getrandbits(64))

        def orders(things: list[int]) -> Array:
            return numbers.permuted(np.tile(np.array(things, np.uint8), (deals, 1)), axis=1).T

        waiting = np.tile(
            np.array([who.rank - JACK for who in view.waiting], np.uint8), (deals, 1)
        ).T
        line = np.concatenate((waiting, orders([who.rank - JACK for who in view.unseen_customers])))
        pile = orders([card.index for card in view.unseen_items])
        return cls(pile, line, numbers.integers(2**64, size=(deals, len(ITEMS)), dtype=np.uint64).T)

    def part(self, start: int, stop: int) -> "Futures":
        return Futures(*(column[:, start:stop] for column in self))


def play_on(
    view: MerchantView, trade: Cards, futures: Futures, weights: Weights, depth: int = 1
) -> Array:
    """The chance to win after a trade, in each future, looking `depth` customers ahead.

    It is the network's value, plus what the network had not foreseen at each turn. Whether a
    customer can be served is luck whose chance is known exactly, so it never enters. At full depth
    the mean is the true chance under the network's play, however wrong its values may be.
    """
    steps = islice(_steps(view, trade, futures, weights), depth + 1)
    _, value, chance = next(steps)
    results, foreseen = value.astype(float), value / np.maximum(chance, 1e-12)
    for deals, value, chance in steps:
        results[deals] += value - foreseen[deals]
        foreseen[deals] = value / np.maximum(chance, 1e-12)
    return results


def serving(
    view: MerchantView, trade: Cards, futures: Futures, weights: Weights, customers: int
) -> list[float]:
    """The chances to serve the next customer, the next two, and so on up to `customers`."""
    steps = islice(_steps(view, trade, futures, weights), customers)
    chances = [float(chance.mean()) for _, _, chance in steps]
    return list(accumulate([*chances, *[0.0] * (customers - len(chances))], mul))


def _steps(
    view: MerchantView, trade: Cards, futures: Futures, weights: Weights
) -> Iterator[tuple[Array, Array, Array]]:
    """For this trade and each later one, yield the samples that get there and two chances.

    Those are the network's chance to win, and the exact chance to serve the next customer.
    """
    pile, line, ranks = futures
    deals, after = np.arange(pile.shape[1]), Afterstates.after(view, [trade])
    kept, value = after.kept.repeat(len(deals), 1), win_chances(after, view.to_come, weights)
    yield deals, value.repeat(len(deals)), serve_chances(after).repeat(len(deals))
    for ahead in range(1, view.to_come):
        if len(pile) < 4:
            held = np.concatenate((kept, pile))
            pile = np.concatenate((pile, reshuffled(_scrambled(ranks[:, deals], ahead), held)))
        shop = np.sort(np.concatenate((kept, pile[:3])), 0)
        legal = legal_triples(shop, pile[3], line[0])
        parts = deals, shop, pile[4:], line[1:], legal
        deals, shop, pile, line, legal = (part.compress(legal.any(0), -1) for part in parts)
        if not len(deals):
            return
        turn = Turn(view.game, len(view.served) + ahead, deals, deals, shop, pile, line, legal)
        values = trade_values(turn, weights)
        after = turn.afterstates(first_best(values), np.arange(len(deals)))
        kept = after.kept
        yield deals, values.max(0), serve_chances(after)


def _scrambled(ranks: Array, shuffle: int) -> Array:
    """New random ranks, which differ for each reshuffle."""
    mixed: Array = (ranks ^ ranks >> 29) * np.uint64(2 * shuffle + MIX_1)
    return mixed
