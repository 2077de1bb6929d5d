"""What a seat has face up: its bank, its sets and its singles."""

# Adding tuples is quicker than unpacking them.
# ruff: noqa: RUF005

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from cardlab.core.events import row
from cardlab.games.trader.cards import Pile, TraderCard, but_for, less, worth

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
        """With one more card. A Set Maker joins the single of colour `beside`, or the dearest."""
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
        """With these cards too. A Set Maker stays with the certificate before it, if it can."""
        holdings, beside = self, ""
        for card in cards:
            holdings, beside = holdings.plus(card, beside), card.colour
        return holdings

    def losing(self, cards: Pile) -> "Holdings":
        """Without these cards. What is left of a broken set pairs up afresh."""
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
        """Of `payments`, that which breaks fewest sets, then costs least, then is most cash."""
        return min(
            self.payments(owed), key=lambda paid: (-len(self.losing(paid).sets), *_cost(paid))
        )

    def usual_payment(self, owed: int) -> Pile:
        """The same, but it counts the colours whose sets it breaks into, and not the sets.

        The bots and Wealth's clock pay this way, so seeded and saved games depend on it.
        """
        paired = {card.index for pair in self.sets for card in pair}

        def cost(cards: Pile) -> tuple[int, int, int]:
            return len({card.colour for card in cards if card.index in paired}), *_cost(cards)

        return min(self.payments(owed), key=cost)


def _cost(cards: Pile) -> tuple[int, int]:
    return worth(cards), sum([card.kind != "cash" for card in cards])


def exchanged(
    tables: Sequence[Holdings], seat: int, rival: int, gives: Pile, takes: Pile
) -> tuple[Holdings, ...]:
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
