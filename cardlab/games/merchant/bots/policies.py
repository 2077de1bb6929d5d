"""NumPy versions of the bots, for many deals at once. Each picks the same trade as its bot."""

from functools import cache

import numpy as np

from cardlab.core.cards import SUITS
from cardlab.core.chance import GOLDEN, MAX_SEED, MIX_1, MIX_2
from cardlab.core.game import Bot, random_bot
from cardlab.games.merchant import bots
from cardlab.games.merchant.bots.afterstates import (
    HIGH,
    LOW,
    OFFERS,
    marked,
    offers_served,
    sums_of,
)
from cardlab.games.merchant.bots.batch import Policy, Turn
from cardlab.games.merchant.bots.network import first_best, learned, trade_values
from cardlab.search.network import Array

_BITS = np.uint64(1) << np.arange(40, dtype=np.uint64)


def at_random(turn: Turn) -> Array:
    """The trade that `random_bot` would pick, from the same random numbers."""
    z = turn.streams + np.uint64(((turn.served << 32) + 1) * GOLDEN & MAX_SEED)
    z = (z ^ z >> 30) * np.uint64(MIX_1)
    z = (z ^ z >> 27) * np.uint64(MIX_2)
    triples, deals = turn.legal.shape
    padded = np.zeros((triples, deals + -deals % 8), np.uint8 if triples < 256 else np.uint16)
    counts, words = padded[:, :deals], padded.view(np.uint64)
    counts[:] = turn.legal
    words.cumsum(0, out=words)  # several deals to a word, which is as many times quicker
    picks = ((z ^ z >> 31) % counts[-1]).astype(counts.dtype)
    chosen: Array = (counts <= picks).view(np.uint8).sum(0, counts.dtype)
    return chosen


def simple(turn: Turn) -> Array:
    triples, deals = np.nonzero(turn.legal)
    kept, _, coming, _ = turn.afterstates(triples, deals)
    stock = marked(turn.pile) if len(turn.pile) >= 4 else 1 - marked(turn.shop)
    in_stock = (_BITS @ stock.reshape(len(_BITS), -1))[deals]
    _, _, pairs, threes = sums_of(kept)
    unserved = offers_served(~threes & 1 << OFFERS, stock.take(deals, -1), coming)
    helpers = _completing()[np.arange(len(SUITS))[:, None], pairs >> OFFERS - 11 & 0xFFF]
    useless = np.bitwise_count(in_stock & ~helpers).astype(np.int32)
    risks = np.full(turn.legal.shape, np.inf)
    risks[triples, deals] = (useless * useless * useless * unserved).sum((0, 1))
    chosen: Array = risks.argmin(0)
    return chosen


@cache
def _completing() -> Array:
    """For each suit and set of missing amounts, the items worth one. Bit 11 is $0, bit 0 $11."""
    gaps = np.arange(0x1000)[:, None]
    fills = (gaps >> 11 - LOW[:, None] | gaps >> 11 - HIGH[:, None]) & 1
    items: Array = fills.astype(np.uint64) @ _BITS
    return items


def expert(turn: Turn) -> Array:
    return first_best(trade_values(turn, learned()))


POLICIES: dict[Bot, Policy] = {random_bot: at_random, bots.simple: simple, bots.expert: expert}
