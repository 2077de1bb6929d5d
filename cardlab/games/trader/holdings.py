"""What a seat has face up: its bank, its sets and its singles."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from cardlab.games.trader.cards import Pile, TraderCard, less, worth

MOST_PAYMENTS = 200  # that are listed; any sufficient payment can be played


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
        cards = [card for card in self.cards if card.kind != "set maker"]
        return sorted(cards, key=lambda card: (-card.value, card.code))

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
            return _holdings(((*bank, card), sets, singles, waiting, wealth))
        if match := self.single(card.colour or beside):
            return Holdings(bank, (*sets, (match, card)), less(singles, [match]), waiting, wealth)
        if card.kind == "set maker":
            waiting = (*waiting, card)
        else:
            for at, (first, second) in enumerate(sets):
                if second.kind == "set maker" and first.colour == card.colour:
                    sets, waiting = (*sets[:at], (first, card), *sets[at + 1 :]), (*waiting, second)
                    break
            else:
                singles = (*singles, card)
        if waiting and singles:
            match = max(singles, key=lambda single: single.value)
            sets = (*sets, (match, waiting[0]))
            singles, waiting = less(singles, [match]), waiting[1:]
        return _holdings((bank, sets, singles, waiting, wealth))

    def gaining(self, cards: Iterable[TraderCard]) -> "Holdings":
        """With these cards too. A Set Maker stays with the certificate before it, if it can."""
        holdings, beside = self, ""
        for card in cards:
            holdings, beside = holdings.plus(card, beside), card.colour
        return holdings

    def losing(self, cards: Pile) -> "Holdings":
        """Without these cards. What is left of a broken set pairs up afresh."""
        gone = {card.index for card in cards}
        sets: list[Pile] = []
        loose: Pile = ()
        for pair in self.sets:
            if pair[0].index in gone or pair[1].index in gone:
                loose += less(pair, cards)
            else:
                sets.append(pair)
        bank, singles = less(self.bank, cards), less(self.singles, cards)
        wealth = self.wealth - worth(cards) - worth(loose)
        return Holdings(bank, tuple(sets), singles, self.waiting, wealth).gaining(loose)

    def payments(self, owed: int) -> list[Pile]:
        """Each way to pay with no needless card. With too little, the one way is to give all."""
        cards = self.payable
        if self.wealth < owed:
            return [tuple(cards)]
        return list(islice(_covers(cards, owed, self.wealth), MOST_PAYMENTS))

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


_holdings = partial(tuple.__new__, Holdings)  # twice as fast as calling Holdings


def _cost(cards: Pile) -> tuple[int, int]:
    return worth(cards), sum([card.kind != "cash" for card in cards])


def exchanged(
    tables: Sequence[Holdings], seat: int, rival: int, gives: Pile, takes: Pile
) -> tuple[Holdings, ...]:
    """Every seat's holdings after `seat` gives some cards to `rival` and takes others."""
    after = list(tables)
    for who, gone, come in ((seat, gives, takes), (rival, takes, gives)):
        after[who] = (tables[who].losing(gone) if gone else tables[who]).gaining(come)
    return tuple(after)


def _covers(cards: list[TraderCard], owed: int, left: int) -> Iterator[Pile]:
    code = ""
    for at, card in enumerate(cards):
        if left < owed:
            return
        left -= card.value
        if card.code == code:
            continue
        code = card.code
        if card.value >= owed:
            yield (card,)
        else:
            for rest in _covers(cards[at + 1 :], owed - card.value, left):
                yield (card, *rest)
