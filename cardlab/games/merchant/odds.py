"""The chance that the cards kept after a trade can serve the next customer by themselves."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardlab.core.cards import SUITS, Card, Cards, without
from cardlab.games.merchant.trades import offer_of, worths

if TYPE_CHECKING:
    from cardlab.games.merchant.state import MerchantView


def totals(cards: Iterable[Card], suit: str) -> int:
    """The sums that three of the cards can make, as bits: bit 16 is set if three make $16."""
    one = two = three = 0
    for card in cards:
        values = worths(card, suit)
        low, high = values[0], values[-1]
        three |= two << low | two << high
        two |= one << low | one << high
        one |= 1 << low | 1 << high
    return three


def next_offers(view: "MerchantView", trade: Cards) -> Counter[tuple[str, int]]:
    """The equally likely next offers, counted by the item's suit and the sum."""
    items: Iterable[Card | None] = view.unseen_items
    if len(view.unseen_items) < 4:  # the restock empties Items, so the item comes from a reshuffle
        items = (*view.traded, *trade, view.item)
    customers = view.waiting[:1] or view.unseen_customers
    return Counter(
        (item.suit, offer_of(customer, item)) for item in items if item for customer in customers
    )


def serve_chance(view: "MerchantView", trade: Cards) -> float:
    """The share of next offers that the kept cards serve without help from the restock."""
    offers = next_offers(view, trade)
    if not offers:
        return 1.0
    kept = without(view.shop, trade)
    sums = {suit: totals(kept, suit) for suit in SUITS}
    served = sum(count for (suit, offer), count in offers.items() if sums[suit] >> offer & 1)
    return served / offers.total()
