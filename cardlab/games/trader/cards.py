"""The cards in the Trader box, and how they lie on a table: in a bank, in sets or as singles."""

# Adding tuples is quicker than unpacking them.
# ruff: noqa: RUF005

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from cardlab.core import display
from cardlab.core.cards import faces
from cardlab.core.events import row
from cardlab.core.scene import Face, Scene, Zone


class Kind(NamedTuple):
    """How a kind of card is printed. `{}` in its text stands for its value."""

    title: str
    symbol: str
    ink: str
    text: str


KINDS = {
    "certificate": Kind("Certificate", "", "", ""),
    "set maker": Kind("Set Maker", "wild", "#5b3f9e", "Makes a set with any one single"),
    "cash": Kind("Cash", "coin", "#2e7d4f", ""),
    "rps": Kind("RPS Trader", "hands", "#a8480f", "Stake a single. The winner takes both"),
    "raid": Kind("Raid", "grab", "#b3261e", "Steal one single from a rival"),
    "swap": Kind("Swap", "swap", "#0b6e8a", "Trade a single for a rival's"),
    "fee": Kind("Fee", "bill", "#7a5c00", "One rival pays you ${}"),
    "dividend": Kind("Dividend", "bills", "#4d6b12", "Every rival pays you ${}"),
    "tip": Kind("Tip", "bulb", "#1f5fbf", "Draw {}"),
    "takeover": Kind("Takeover", "crown", "#8a1c5c", "Steal one set from a rival"),
    "veto": Kind("Veto", "shield", "#37474f", "Stop a card played on you"),
}
VALUED = ("certificate", "cash", "fee", "dividend", "tip")
HAND, PLAYS = 6, 3  # cards in a full hand, and plays in a turn

FILLER = ("against", "and", "at", "for", "from", "play", "to", "with")  # a move may add these


@dataclass(frozen=True, slots=True)
class TraderCard:
    """One card. Moves call it by its `code`, which all the cards that play alike share."""

    index: int
    kind: str
    value: int
    colour: str
    name: str = field(compare=False)
    code: str = field(compare=False)
    pretty: str = field(compare=False)
    face: Face = field(compare=False)

    @property
    def has_value(self) -> bool:
        return self.kind in VALUED

    def __str__(self) -> str:
        return self.face.label

    def __repr__(self) -> str:
        return f"<{self}>"

    def _repr_svg_(self) -> str:
        return display.svg(Scene((Zone("cards", "", faces([self])),)), felt=False)


Pile = tuple[TraderCard, ...]


def worth(cards: Iterable[TraderCard]) -> int:
    total = 0
    for card in cards:
        total += card.value
    return total


def less(cards: Iterable[TraderCard], gone: Iterable[TraderCard]) -> Pile:
    numbers = {card.index for card in gone}
    return tuple([card for card in cards if card.index not in numbers])


def but_for(cards: Pile, gone: TraderCard) -> Pile:
    """The cards without this one. It is quicker than `less`."""
    kept = []
    for card in cards:
        if card.index != gone.index:
            kept.append(card)
    return tuple(kept)


MOST_PAYMENTS = 200  # that are listed; any sufficient payment can be played
_by_code, _by_value = attrgetter("code"), attrgetter("value")


class Holdings(NamedTuple):
    """A seat's cards on the table. Certificates and Set Makers pair up as they arrive."""

    bank: Pile = ()
    sets: tuple[Pile, ...] = ()  # each a certificate and its partner, which may be a Set Maker
    singles: Pile = ()  # never two of a colour
    waiting: Pile = ()  # Set Makers with no single to join
    wealth: int = 0

    @property
    def cash(self) -> int:
        return worth(self.bank)

    @property
    def cards(self) -> Pile:
        return (*self.bank, *self.singles, *sum(self.sets, ()), *self.waiting)

    @property
    def payable(self) -> list[TraderCard]:
        """The cards that can pay a fee, dearest first."""
        cards = [*self.bank, *self.singles]
        for pair in self.sets:
            cards += pair[:1] if pair[1].kind == "set maker" else pair
        cards.sort(key=_by_code)
        cards.sort(key=_by_value, reverse=True)
        return cards

    def single(self, colour: str) -> TraderCard | None:
        for card in self.singles:
            if card.colour == colour:
                return card
        return None

    def plus(self, card: TraderCard, beside: str = "") -> "Holdings":
        """The holdings with one more card. A Set Maker joins colour `beside`, or the top single."""
        bank, sets, singles, waiting, wealth = self
        wealth += card.value
        if card.kind == "cash":
            return row(Holdings, (bank + (card,), sets, singles, waiting, wealth))
        if match := self.single(card.colour or beside):
            sets, singles = sets + ((match, card),), but_for(singles, match)
            return row(Holdings, (bank, sets, singles, waiting, wealth))
        if card.kind == "set maker":
            waiting = (*waiting, card)
        else:
            for at, (first, second) in enumerate(sets):
                if second.kind == "set maker" and first.colour == card.colour:
                    sets, waiting = (*sets[:at], (first, card), *sets[at + 1 :]), (*waiting, second)
                    break
            else:
                singles += (card,)
        if waiting and singles:
            match = max(singles, key=lambda single: single.value)
            sets = (*sets, (match, waiting[0]))
            singles, waiting = but_for(singles, match), waiting[1:]
        return row(Holdings, (bank, sets, singles, waiting, wealth))

    def gaining(self, cards: Iterable[TraderCard]) -> "Holdings":
        """The holdings with these cards. A Set Maker joins the certificate before it, if it can."""
        holdings, beside = self, ""
        for card in cards:
            holdings, beside = holdings.plus(card, beside), card.colour
        return holdings

    def losing(self, cards: Pile) -> "Holdings":
        """The holdings without these cards. What is left of a broken set is paired again."""
        bank, sets, singles, waiting, wealth = self
        gone = set()
        for card in cards:
            gone.add(card.index)
            wealth -= card.value
            if card.kind == "cash":
                bank = but_for(bank, card)
            else:
                singles = but_for(singles, card)
        whole: list[Pile] = []
        loose: Pile = ()
        for pair in sets:
            if pair[0].index in gone or pair[1].index in gone:
                loose += less(pair, cards)
            else:
                whole.append(pair)
        left = row(Holdings, (bank, tuple(whole), singles, waiting, wealth - worth(loose)))
        return left.gaining(loose)

    def trading(self, gives: Pile, takes: Pile) -> "Holdings":
        return (self.losing(gives) if gives else self).gaining(takes)

    def payments(self, owed: int) -> list[Pile]:
        """Each way to pay with no needless card. With too little, the one way is to give all."""
        cards = self.payable
        if self.wealth < owed:
            return [tuple(cards)]
        found: list[Pile] = []
        _cover((), tuple(cards), owed, self.wealth, found)
        return found

    def cheapest_payment(self, owed: int) -> Pile:
        """The payment that breaks the fewest sets, then costs least, then uses the most cash."""
        return min(
            self.payments(owed), key=lambda paid: (-len(self.losing(paid).sets), *_cost(paid))
        )

    def usual_payment(self, owed: int) -> Pile:
        """Like `cheapest_payment`, but it counts the colours of the broken sets, not the sets.

        The bots and Wealth's clock pay this way, so seeded and saved games depend on it.
        """
        paired = {card.index for pair in self.sets for card in pair}

        def cost(cards: Pile) -> tuple[int, int, int]:
            return len({card.colour for card in cards if card.index in paired}), *_cost(cards)

        return min(self.payments(owed), key=cost)


Tables = tuple[Holdings, ...]  # every seat's holdings


def _cost(cards: Pile) -> tuple[int, int]:
    return worth(cards), sum([card.kind != "cash" for card in cards])


def exchanged(
    tables: Sequence[Holdings], seat: int, rival: int, gives: Pile, takes: Pile
) -> Tables:
    """Every seat's holdings after `seat` gives some cards to `rival` and takes others."""
    after = list(tables)
    after[seat] = tables[seat].trading(gives, takes)
    after[rival] = tables[rival].trading(takes, gives)
    return tuple(after)


def _cover(paid: Pile, cards: Pile, owed: int, left: int, found: list[Pile]) -> None:
    """Add to `found` each way to finish a payment with `cards`, which are worth `left`."""
    code, at = "", 0
    for card in cards:
        if left < owed or len(found) == MOST_PAYMENTS:
            return
        left, at = left - card.value, at + 1
        if card.code == code:
            continue
        code = card.code
        if card.value >= owed:
            found.append(paid + (card,))
        else:
            _cover(paid + (card,), cards[at:], owed - card.value, left, found)
