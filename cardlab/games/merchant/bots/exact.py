"""Expectimax: each trade's chance to win under best later play, over every card that may come."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardlab.core.cards import Cards, in_order, without
from cardlab.core.state import Move
from cardlab.games.merchant.bots.afterstates import MONEY, Afterstates, serve_chances
from cardlab.games.merchant.rules import MerchantView
from cardlab.games.merchant.trades import ITEMS, item_price, trades

MAX_WORK = 500_000  # a turn counts as its shop's triples plus _TURN; a unit is under a microsecond
_TURN = 15


class Afterstate(NamedTuple):
    """The position just after a trade. A customer is given as their amount of money."""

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
    afterstates = [
        Afterstate(without(view.shop, trade), pile, waiting, unseen) for trade in view.moves()
    ]
    values = _values(afterstates, view.to_come, MAX_WORK)
    return None if values is None else dict(zip(view.moves(), values, strict=True))


def _values(afterstates: list[Afterstate], left: int, allowance: int) -> list[float] | None:
    """The chance to serve `left` more customers from each afterstate. None if too much work."""
    if not (afterstates and left):
        return [1.0] * len(afterstates)
    if left == 1:
        return _last_customer(afterstates)
    if _work(afterstates, left - 1) > allowance:
        return None
    later: dict[Afterstate, int] = {}
    turns = [
        [
            (chance, [later.setdefault(choice, len(later)) for choice in choices])
            for chance, choices in _turns(after, left)
            if choices
        ]
        for after in afterstates
    ]
    values = _values(list(later), left - 1, allowance - _work(afterstates, 1))
    if values is None:
        return None
    return [
        min(1.0, sum((chance * max(values[at] for at in choices) for chance, choices in turn), 0.0))
        for turn in turns
    ]


def _last_customer(afterstates: list[Afterstate]) -> list[float]:
    rows = [
        (
            [card.index for card in after.kept],
            [card.index for card in after.pile],
            [after.coming.count(money) for money in MONEY],
        )
        for after in afterstates
    ]
    kept, pile, coming = (np.array(part, np.uint8).T for part in zip(*rows, strict=True))
    return list(map(float, serve_chances(Afterstates(kept, pile, coming, coming))))


def _work(afterstates: list[Afterstate], customers: int) -> int:
    """An estimate of the work to look `customers` turns ahead, with one trade in each."""
    kept, pile = len(afterstates[0].kept), len(afterstates[0].pile)
    turns = len(afterstates) * min(len(MONEY), len(afterstates[0].unseen) or 1)
    for _ in range(customers):
        draws, pool = (3, pile) if pile >= 4 else (3 - pile, len(ITEMS) - kept - pile)
        turns *= comb(pool, draws) * (pool - draws)
        pile = pool - draws - 1
    return turns * (comb(kept + 3, 3) + _TURN)


def _turns(after: Afterstate, left: int) -> Iterator[tuple[float, list[Afterstate]]]:
    """Each possible next turn: its chance, and the afterstates that its trades lead to."""
    held, pool, draws = after.kept, after.pile, 3
    if len(pool) < 4:
        held, pool, draws = Cards(held + pool), without(ITEMS, held, pool), 3 - len(pool)
    each = 1 / (comb(len(pool), draws) * (len(pool) - draws))
    lines = list(_lines(after, left))
    for restock in combinations(pool, draws):
        shop, rest = in_order(held + restock), without(pool, restock)
        for item in rest:
            pile = without(rest, [item])
            for chance, (money, *waiting), unseen in lines:
                found = trades(shop, item.suit, money + item_price(item))
                choices = [
                    Afterstate(without(shop, gone), pile, tuple(waiting), unseen) for gone in found
                ]
                yield each * chance, choices


def _lines(
    after: Afterstate, left: int
) -> Iterator[tuple[float, tuple[int, ...], tuple[int, ...]]]:
    """Each possible line after it moves up: its chance, who is in view, and who is unseen."""
    if len(after.waiting) == left:
        yield 1.0, after.waiting, after.unseen
        return
    for money in sorted(set(after.unseen)):
        at = after.unseen.index(money)
        chance = after.unseen.count(money) / len(after.unseen)
        yield chance, (*after.waiting, money), after.unseen[:at] + after.unseen[at + 1 :]
