"""Expectimax: each trade's chance to win under best later play, over every card that may come."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardlab.core.cards import Cards, in_order, without
from cardlab.core.state import Move
from cardlab.games.merchant.bots.afterstates import MONEY, Prospects, serve_chances
from cardlab.games.merchant.rules import MerchantView
from cardlab.games.merchant.trades import ITEMS, item_price, trades

MAX_WORK = 500_000  # a turn counts as its shop's triples plus _TURN; a unit is under a microsecond
_TURN = 15


class Lot(NamedTuple):
    """All that matters after a trade. Customers are known by their money."""

    kept: Cards
    pile: Cards
    waiting: tuple[int, ...]
    unseen: tuple[int, ...]

    @property
    def coming(self) -> tuple[int, ...]:
        return self.waiting[:1] or self.unseen


def win_chances(view: MerchantView) -> dict[Move, float] | None:
    """Every trade's value, or None where that would be too much work."""
    waiting, unseen = (
        tuple(who.rank for who in part) for part in (view.waiting, view.unseen_customers)
    )
    pile = view.unseen_items
    lots = [Lot(without(view.shop, trade), pile, waiting, unseen) for trade in view.moves()]
    values = _values(lots, view.to_come, MAX_WORK)
    return None if values is None else dict(zip(view.moves(), values, strict=True))


def _values(lots: list[Lot], left: int, allowance: int) -> list[float] | None:
    """The chance to serve `left` more customers from each lot."""
    if not (lots and left):
        return [1.0] * len(lots)
    if left == 1:
        return _last_customer(lots)
    if _work(lots, left - 1) > allowance:
        return None
    later: dict[Lot, int] = {}
    turns = [
        [
            (chance, [later.setdefault(choice, len(later)) for choice in choices])
            for chance, choices in _turns(lot, left)
            if choices
        ]
        for lot in lots
    ]
    values = _values(list(later), left - 1, allowance - _work(lots, 1))
    if values is None:
        return None
    return [
        min(1.0, sum((chance * max(values[at] for at in choices) for chance, choices in turn), 0.0))
        for turn in turns
    ]


def _last_customer(lots: list[Lot]) -> list[float]:
    rows = [
        (
            [card.index for card in lot.kept],
            [card.index for card in lot.pile],
            [lot.coming.count(money) for money in MONEY],
        )
        for lot in lots
    ]
    kept, pile, coming = (np.array(part, np.uint8).T for part in zip(*rows, strict=True))
    return list(map(float, serve_chances(Prospects(kept, pile, coming, coming))))


def _work(lots: list[Lot], customers: int) -> int:
    """The work of playing so many turns ahead, were there one trade at each."""
    kept, pile = len(lots[0].kept), len(lots[0].pile)
    turns = len(lots) * min(len(MONEY), len(lots[0].unseen) or 1)
    for _ in range(customers):
        draws, pool = (3, pile) if pile >= 4 else (3 - pile, len(ITEMS) - kept - pile)
        turns *= comb(pool, draws) * (pool - draws)
        pile = pool - draws - 1
    return turns * (comb(kept + 3, 3) + _TURN)


def _turns(lot: Lot, left: int) -> Iterator[tuple[float, list[Lot]]]:
    """Each way that the next turn can open, with its chance and the lots its trades leave."""
    held, pool, draws = lot.kept, lot.pile, 3
    if len(pool) < 4:
        held, pool, draws = Cards(held + pool), without(ITEMS, held, pool), 3 - len(pool)
    each = 1 / (comb(len(pool), draws) * (len(pool) - draws))
    lines = list(_lines(lot, left))
    for restock in combinations(pool, draws):
        shop, rest = in_order(held + restock), without(pool, restock)
        for item in rest:
            pile = without(rest, [item])
            for chance, (money, *waiting), unseen in lines:
                found = trades(shop, item.suit, money + item_price(item))
                choices = [Lot(without(shop, gone), pile, tuple(waiting), unseen) for gone in found]
                yield each * chance, choices


def _lines(lot: Lot, left: int) -> Iterator[tuple[float, tuple[int, ...], tuple[int, ...]]]:
    """The line moves up and shows one more customer, unless all that are left show already."""
    if len(lot.waiting) == left:
        yield 1.0, lot.waiting, lot.unseen
        return
    for money in sorted(set(lot.unseen)):
        at = lot.unseen.index(money)
        chance = lot.unseen.count(money) / len(lot.unseen)
        yield chance, (*lot.waiting, money), lot.unseen[:at] + lot.unseen[at + 1 :]
