"""Merchant Solitaire on the kit, to copy and alter. It plays move for move as `Merchant` does."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Any

from cardlab.core.cards import ACE, DECK, Card, in_order
from cardlab.core.options import option
from cardlab.kit import PileGame


class KitMerchant(PileGame):
    """Serve twelve customers, each with three cards that match their offer to the dollar.

    The offer is the customer's money (Jack 11, Queen 12, King 13) plus their item (an ace is 11).

    Shop cards in the item's suit are worth 0. Each other ace is 1 or 11.

    The shop is restocked after each trade. If no three cards match an offer, you lose.
    """

    name, title, credit = "kit-merchant", "Merchant on the kit", "Designed by Gregg Jewell."
    shop_size: int = option(10, "Cards in the shop", 3, 20)
    piles = {"items": "nobody", "line": "nobody", "customer": "everyone", "item": "everyone"}
    piles |= {"shop": "everyone", "traded": "everyone", "served": "everyone"}
    table_layout = ["line customer item items [traded] [served]", "shop"]

    def start(self, table: Any) -> None:
        table.line.take(DECK[40:])
        table.line.shuffle()
        table.items.shuffle()
        table.shop.draw(table.items, self.shop_size)
        self._next_customer(table)

    def moves(self, table: Any) -> Iterator[tuple[Card, ...]]:
        offer, suit = _offer(table), table.item.top.suit
        shop = in_order(table.shop)
        worths = [0 if card.suit == suit else card.rank for card in shop]
        trades = zip(combinations(shop, 3), combinations(worths, 3), strict=True)
        return (cards for cards, three in trades if offer in _totals(three))

    def play(self, table: Any, cards: Any) -> None:
        table.traded.take(cards)
        table.traded.take(table.item)
        table.served.take(table.customer)
        if not table.line:
            return table.end([12], winners=[0], reason="served")  # type: ignore[no-any-return]
        self._draw(table, table.shop, 3)
        return self._next_customer(table)

    def _next_customer(self, table: Any) -> None:
        table.customer.draw(table.line)
        self._draw(table, table.item, 1)
        if not any(self.moves(table)):
            table.end([len(table.served)], winners=[], reason="stuck")

    def _draw(self, table: Any, pile: Any, count: int) -> None:
        if short := count - len(pile.draw(table.items, count)):
            table.items.take(table.traded)
            table.items.shuffle()
            pile.draw(table.items, short)

    def scoreboard(self, table: Any) -> dict[str, int]:
        return {"offer": _offer(table)} if table.item else {}


def _offer(table: Any) -> int:
    item = table.item.top
    return int(table.customer.top.rank + (11 if item.rank == ACE else item.rank))


@cache
def _totals(worths: tuple[int, ...]) -> set[int]:
    return {sum(worths) + 10 * high for high in range(worths.count(ACE) + 1)}
