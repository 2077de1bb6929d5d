"""What cards are worth, and which of them pay for a lineup card."""

from collections.abc import Iterable, Sequence

from cardlab.core.cards import ACE, DECK, SUIT_NAMES, Card
from cardlab.core.words import listed

ACES = frozenset(DECK[:4])
VALUE = {card: 0 if card in ACES else card.rank for card in DECK}
DRAWS = {card: card.rank - 10 for card in DECK[40:]}


def value_of(cards: Iterable[Card]) -> int:
    return sum(map(VALUE.__getitem__, cards))


def has_suit(cards: Iterable[Card], suit: str) -> bool:
    return any(card.suit == suit and card.rank != ACE for card in cards)


def can_pay(hand: Sequence[Card], card: Card) -> bool:
    return card.rank != ACE and value_of(hand) >= card.rank and has_suit(hand, card.suit)


def can_pay_exactly(hand: Iterable[Card], card: Card) -> bool:
    sums, suited_sums = 1, 0  # as bits: bit 7 is set if some of the cards make 7
    for coin in hand:
        if coin.rank != ACE:
            suited_sums |= (sums if coin.suit == card.suit else suited_sums) << coin.rank
            sums |= sums << coin.rank
    return bool(suited_sums >> card.rank & 1)


def payments(purse: Sequence[Card], card: Card) -> list[tuple[Card, ...]]:
    """Every payment for the card from which no card could be left out.

    The purse holds no ace and runs from high to low, and so does each payment.
    """
    price, suit = card.rank, card.suit
    found: list[tuple[Card, ...]] = []
    # Each part payment: its cards, what is still owed, how many have the suit, where to go on.
    parts: list[tuple[tuple[Card, ...], int, int, int]] = [((), price, 0, 0)]
    for paid, owed, suited, place in parts:
        for coin in purse[place:]:
            place += 1
            matches = coin.suit == suit
            if coin.rank < owed:
                parts.append(((*paid, coin), owed - coin.rank, suited + matches, place))
            elif suited or matches:
                found.append((*paid, coin))
            else:
                # The price is met but not the suit: a smaller card must come along just for that.
                found += [
                    (*paid, coin, extra)
                    for extra in purse[place:]
                    if extra.suit == suit and extra.rank < owed
                ]
    return found


def shortfall(paid: Sequence[Card], card: Card) -> str:
    """Why these cards do not pay for that one."""
    total, faults = value_of(paid), []
    if total < card.rank:
        makes = "makes" if len(paid) == 1 else "make"
        faults.append(f"{listed(paid)} {makes} {total}, and {card.pretty} costs {card.rank}.")
    if not has_suit(paid, card.suit):
        one = SUIT_NAMES[card.suit].removesuffix("s")
        faults.append(f"To buy {card.pretty}, at least one card that you pay must be a {one}.")
    if ACES.intersection(paid):
        faults.append("An ace has no value and gives no suit, but by itself it takes a card.")
    return " ".join(faults)
