"""What cards are worth, and which of them pay for a lineup card."""

from collections.abc import Iterable, Sequence

from cardlab.core.cards import ACE, DECK, SUIT_NAMES, SUITS, Card
from cardlab.core.words import listed

ACES = frozenset(DECK[:4])
VALUE = {card: 0 if card in ACES else card.rank for card in DECK}
_SUITED = {suit: frozenset(card for card in DECK[4:] if card.suit == suit) for suit in SUITS}
DRAWS = {card: card.rank - 10 for card in DECK[40:]}


def value_of(cards: Iterable[Card]) -> int:
    return sum(map(VALUE.__getitem__, cards))


def has_suit(cards: Iterable[Card], suit: str) -> bool:
    return not _SUITED[suit].isdisjoint(cards)


def can_pay(hand: Sequence[Card], card: Card) -> bool:
    return card.rank != ACE and value_of(hand) >= card.rank and has_suit(hand, card.suit)


def can_pay_exactly(hand: Iterable[Card], card: Card) -> bool:
    return bool(exact_prices(hand, card.suit) >> card.rank & 1)


def exact_prices(hand: Iterable[Card], suit: str) -> int:
    """The prices in this suit that the hand can pay exactly, as bits: bit 7 stands for 7."""
    sums, suited_sums = 1, 0
    for coin in hand:
        if coin.rank != ACE:
            suited_sums |= (sums if coin.suit == suit else suited_sums) << coin.rank
            sums |= sums << coin.rank
    return suited_sums


def payments(purse: Sequence[Card], card: Card) -> list[tuple[Card, ...]]:
    """Every payment for the card from which no card could be left out.

    The purse holds no ace and runs from high to low, and so does each payment.
    """
    suit, found = card.suit, []
    # Each part payment: its cards, what is still owed, whether it has the suit, where to go on.
    parts: list[tuple[tuple[Card, ...], int, bool, int]] = [((), card.rank, False, 0)]
    last_suited = len(purse) - 1
    while last_suited >= 0 and purse[last_suited].suit != suit:
        last_suited -= 1
    for paid, owed, suited, place in parts:
        for coin in purse[place:] if suited else purse[place : last_suited + 1]:
            place += 1
            if coin.rank < owed:
                parts.append(((*paid, coin), owed - coin.rank, suited or coin.suit == suit, place))
            elif suited or coin.suit == suit:
                found.append((*paid, coin))
            else:  # The price is met but not the suit, so a smaller card comes along just for that.
                for extra in purse[place : last_suited + 1]:
                    if extra.suit == suit and extra.rank < owed:
                        found.append((*paid, coin, extra))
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
        faults.append("An ace counts for neither price nor suit, but by itself it takes a card.")
    return " ".join(faults)
