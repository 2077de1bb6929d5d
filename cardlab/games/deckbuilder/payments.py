"""What cards are worth, and which of them pay for a lineup card."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import itemgetter

from cardlab.core.cards import ACE, DECK, SUIT_NAMES, SUITS, Card
from cardlab.core.words import listed

ACES = frozenset(DECK[:4])
VALUE = {card: 0 if card in ACES else card.rank for card in DECK}
_SUITED = {suit: frozenset(card for card in DECK[4:] if card.suit == suit) for suit in SUITS}
DRAWS = {card: card.rank - 10 for card in DECK[40:]}
Take = Callable[[tuple[Card, ...]], tuple[Card, ...]]


def value_of(cards: Iterable[Card]) -> int:
    return sum(map(VALUE.__getitem__, cards))


def has_suit(cards: Iterable[Card], suit: str) -> bool:
    return not _SUITED[suit].isdisjoint(cards)


def can_pay(hand: Sequence[Card], card: Card) -> bool:
    total, suited = 0, False
    for coin in hand:
        if coin.rank != ACE:
            total, suited = total + coin.rank, suited or coin.suit == card.suit
    return suited and ACE < card.rank <= total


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


def payments(purse: tuple[Card, ...], card: Card) -> list[tuple[Card, ...]]:
    """Every payment for the card from which no card could be left out.

    The purse holds no ace and runs from high to low, and so does each payment.
    """
    ranks, suited = counted_out(purse)
    return [take(purse) for take in takes(ranks, suited[card.suit], card.rank)]


def counted_out(purse: tuple[Card, ...]) -> tuple[bytes, dict[str, int]]:
    """A purse's ranks, and the places of each suit in it, as bits."""
    ranks, suited, place = [], {"C": 0, "D": 0, "H": 0, "S": 0}, 1
    for coin in purse:
        ranks.append(coin.rank)
        suited[coin.suit] |= place
        place += place
    return bytes(ranks), suited


def takes(ranks: bytes, suited: int, price: int) -> list[Take]:
    """`payments`, each as the function that takes it from the purse."""
    found = []
    # Sums depend on ranks alone, so usual hands look them up. A large hand has too many to keep.
    for places, take, extras in (_usual_sums if len(ranks) < 8 else _sums)(ranks, price):
        if places & suited:
            found.append(take)
        else:  # The price is met but not the suit, so a smaller card comes along just for that.
            for extra, take_more in extras:
                if extra & suited:
                    found.append(take_more)
    return found


def _sums(ranks: bytes, price: int) -> list[tuple[int, Take, list[tuple[int, Take]]]]:
    """Each set of places that just meets the price, with the cards too small to end it."""
    found, parts = [], [(0, price, 0)]  # each part payment: its places, the rest, where to go on
    for paid, owed, start in parts:
        for at in range(start, len(ranks)):
            places = paid | 1 << at
            if ranks[at] < owed:
                parts.append((places, owed - ranks[at], at + 1))
            else:
                extras = [1 << small for small in range(at + 1, len(ranks)) if ranks[small] < owed]
                found.append((places, _take(places), [(e, _take(places | e)) for e in extras]))
    return found


_usual_sums = lru_cache(maxsize=8192)(_sums)


@lru_cache(maxsize=4096)
def _take(places: int) -> Take:
    first, *more = [at for at in range(places.bit_length()) if places >> at & 1]
    return itemgetter(first, *more) if more else itemgetter(slice(first, first + 1))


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
