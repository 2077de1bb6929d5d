"""The simple bot's heuristic: roughly how likely the next offer is to be missed."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from cardlab.core.cards import SUITS, Card, Cards, bits, without
from cardlab.games.merchant.rules import MerchantView
from cardlab.games.merchant.trades import ITEMS, TOP_OFFER, item_price, worths

_ENDS = {
    suit: {card: (worths(card, suit)[0], worths(card, suit)[-1]) for card in ITEMS}
    for suit in SUITS
}


def risk_in(view: MerchantView) -> Callable[[Cards], int]:
    """The risk of each trade: it grows with the chance that the next offer cannot be served.

    An offer that three kept cards make is safe. Any other is missed when none of the three new
    cards completes a kept pair, so it counts as the cube of the cards that would not help.
    """
    stock = view.unseen_items
    if len(stock) < 4:  # a reshuffle comes first, and then nearly any card may turn up
        stock = without(ITEMS, view.shop)
    in_stock, offers = bits(stock), _offers(stock, view.next_customers)

    def risk(trade: Cards) -> int:
        kept, total = without(view.shop, trade), 0
        for suit, counts in offers.items():
            pairs, threes = _gaps(kept, suit)
            for below_top, count in counts.items():
                if not threes >> below_top & 1:
                    helpers = in_stock & _cards_worth(suit, pairs >> below_top & 0xFFF)
                    total += count * (len(stock) - helpers.bit_count()) ** 3
        return total

    return risk


def _offers(items: Cards, customers: Iterable[Card]) -> dict[str, dict[int, int]]:
    """The next offers, counted by the item's suit and by how far they are below the top offer."""
    offers: dict[str, dict[int, int]] = {suit: {} for suit in SUITS}
    purses = Counter(customer.rank for customer in customers).items()
    for item in items:
        counts, room = offers[item.suit], TOP_OFFER - item_price(item)
        for money, count in purses:
            counts[room - money] = counts.get(room - money, 0) + count
    return offers


def _gaps(cards: Iterable[Card], suit: str) -> tuple[int, int]:
    """How far two, and three, of the cards can fall short of the top offer. Bit 5 means $5."""
    none, one, two, three = 1 << TOP_OFFER, 0, 0, 0
    for low, high in map(_ENDS[suit].__getitem__, cards):
        three |= two >> low | two >> high
        two |= one >> low | one >> high
        one |= none >> low | none >> high
    return two, three


@cache
def _cards_worth(suit: str, amounts: int) -> int:
    """A bit for each item that can count as one of these amounts, which are bits too."""
    ends = _ENDS[suit].items()
    return sum(
        (amounts >> low & 1 | amounts >> high & 1) << card.index for card, (low, high) in ends
    )
