"""What cards are worth, which of them pay for a lineup card, and the six kinds of move."""

# Adding tuples is quicker than unpacking them.
# ruff: noqa: RUF005

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from cardlab.core.cards import ACE, DECK, SUIT_NAMES, SUITS, Card, Cards, by_index
from cardlab.core.errors import IllegalMove, quote
from cardlab.core.words import counted, listed

ACES = frozenset(DECK[:4])
VALUE = {card: 0 if card in ACES else card.rank for card in DECK}
_SUITED = {suit: frozenset(card for card in DECK[4:] if card.suit == suit) for suit in SUITS}
DRAWS = {card: card.rank - 10 for card in DECK[40:]}
_Part = tuple[tuple[Card, ...], int, int, bool, tuple[Card, ...]]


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
    spare, last = -card.rank, None
    for coin in purse:
        spare += coin.rank
        if coin.suit == card.suit:
            last = coin
    return paying(purse, card.rank, spare, last) if last and spare >= 0 else []


def paying(purse: tuple[Card, ...], price: int, spare: int, last: Card) -> list[tuple[Card, ...]]:
    """Like `payments`. `spare` is the purse less the price, and `last` its lowest suited card."""
    suit, found = last.suit, []
    # Each part payment: its cards, what is owed and spare, whether it has the suit, what is left.
    parts: list[_Part] = [((), price, spare, False, purse)]
    for paid, owed, spare, suited, rest in parts:
        at = 0
        for coin in rest:
            at, rank = at + 1, coin.rank
            if rank < owed:
                fits = suited or coin.suit == suit
                parts.append((paid + (coin,), owed - rank, spare, fits, rest[at:]))
            elif suited or coin.suit == suit:
                found.append(paid + (coin,))
            else:  # The price is met but not the suit, so a smaller card comes along just for that.
                for small in rest[at:]:
                    if small.suit == suit and small.rank < owed:
                        found.append(paid + (coin, small))
            spare -= rank
            if spare < 0 or (coin is last and not suited):
                break  # nothing pays without this coin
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


_FORMS = re.compile(
    r"(?P<verb>buy|take) (?P<card>\S+)(?: with (?P<spent>.+))?|draw with (?P<face>.+)"
)


class Move(NamedTuple):
    """`card` is the lineup card gained, and `spent` the hand cards used, highest first."""

    kind: Literal["buy", "free", "decline", "ace", "draw", "end"]
    card: Card | None = None
    spent: tuple[Card, ...] = ()

    @property
    def exact(self) -> bool:
        """Whether this is a purchase for exactly the price."""
        return self.kind == "buy" and self.card is not None and self.paid == self.card.rank

    @property
    def paid(self) -> int:
        return value_of(self.spent)

    @property
    def pretty(self) -> str:
        if self.kind == "draw":
            return f"Draw {counted(DRAWS[self.spent[0]], 'card')} with {listed(self.spent)}"
        if self.card is None:
            return "End the turn" if self.kind == "end" else "Decline the free card"
        if self.kind == "free":
            return f"Take {self.card.pretty} free"
        spent = " ".join(card.pretty for card in self.spent)
        return f"{'Buy' if self.kind == 'buy' else 'Take'} {self.card.pretty} with {spent}"

    def __str__(self) -> str:
        verb = "take" if self.kind in ("free", "ace") else self.kind
        words = [verb, self.card, self.spent and "with", *self.spent]
        return " ".join(str(word) for word in words if word)

    def __repr__(self) -> str:
        return f"<{self}>"


END, DECLINE = Move("end"), Move("decline")

_CARDS = frozenset(DECK)
_GAINS, _SPENDS = ("buy", "free", "ace"), ("buy", "ace", "draw")


def well_formed(move: Move) -> bool:
    """Whether a move has the parts that its kind needs, as one made by `_replace` may not."""
    kind, card, spent = move
    if not (type(card) is Card if kind in _GAINS else card is None):
        return False
    if kind in _SPENDS:
        return type(spent) is tuple and _CARDS.issuperset(spent)
    return not spent and kind in ("free", "decline", "end")


def high_first(cards: Cards | list[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=by_index, reverse=True))


def read_move(text: object) -> Move:
    """The move that the text names, legal or not."""
    plain = " ".join(text.lower().replace(",", " ").split()) if isinstance(text, str) else ""
    if plain in ("end", "decline"):
        return END if plain == "end" else DECLINE
    form = _FORMS.fullmatch(plain)
    if not form:
        raise IllegalMove(
            f"{quote(text)} is not a move. Moves look like this: buy 10C with 9D 2C, take 7H, "
            "decline, take 10C with AS, draw with KS, end."
        )
    spent = high_first(Cards.parse(form["spent"] or form["face"] or ""))
    if form["face"]:
        return Move("draw", None, spent)
    if form["verb"] == "buy":
        return Move("buy", Card(form["card"]), spent)
    return Move("ace" if spent else "free", Card(form["card"]), spent)
