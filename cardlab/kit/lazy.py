"""A dealer for the solver, which decides a shuffled card only when the rules look at it.

So a deck of 52 from which two are drawn makes thousands of deals, and not 52!.
"""

from collections.abc import Callable, Collection, Iterable
from math import comb
from typing import Any, NamedTuple

from cardlab.core.cards import Card, without
from cardlab.core.chance import Oracle
from cardlab.kit.dealer import Dealer, Run
from cardlab.kit.pile import Pile, Watched
from cardlab.kit.rules import Piles, Place
from cardlab.search.models import Unsound

_MOST_SETS = 10**12


class Loose(NamedTuple):
    """Cards of one pile whose order among themselves is undecided."""

    cards: frozenset[Card]
    shown_in: str = ""  # the pile in which a seat saw them, and so saw their order


class OrderMatters(BaseException):
    """The rules used the order of cards that a seat saw in this pile."""


class LazyDealer(Dealer):
    """Loose cards lie in the order of `rank`, which stands in for any order.

    With no `orderless` piles, and without `trusts`, the rules cannot tell what `rank` is.
    """

    loose: list[Loose]
    rank: Callable[[Card], Any]
    trusts: bool  # whether rules that go through a whole pile may leave its cards loose
    orderless: Collection[str]  # the piles in sight where cards may stay loose
    fixed: set[int]  # the flows whose cards were named in an order of the rules' own
    assumed: bool  # whether this turn has trusted the rules
    _whole = False
    _oracle = Oracle()

    def kind_of(self, place: Place) -> type[Pile]:
        return Watched

    def arranged(self, piles: Piles) -> Piles:
        """The piles with their loose cards in the order of `rank`."""
        for group in self.loose:
            cards = iter(sorted(group.cards, key=self.rank))
            piles = tuple(
                x if group.cards.isdisjoint(x) else _filled(x, group.cards, cards) for x in piles
            )
        return piles

    def look(self, at: int, where: int | slice | None) -> None:
        if where == slice(None) and self.trusts:
            self.assumed |= bool(self._groups(self.piles[at]))
        elif where is not None and self.loose:
            spots = range(len(self.piles[at]))[where]
            self._settle(at, reversed(spots) if isinstance(spots, range) else [spots])

    def whole(self, at: int) -> Run:
        self._whole = True
        return self.piles[at]

    def order(self, at: int) -> Run:
        pile, place = self.piles[at], self.outline.places[at]
        self._decide(pile)
        if not self._may_be_loose(place):
            return tuple(self._oracle.order(sorted(pile)))
        self._loosen(pile, place, "")
        return tuple(sorted(pile, key=self.rank))

    def draw(self, source: int, target: int, count: int) -> Run:
        pile, place = self.piles[source], self.outline.places[target]
        top = pile[: -count - 1 : -1]
        group = next((x for x in self.loose if top and x.cards.issuperset(top)), None)
        together = self.trusts and len(top) > 1 and self._may_be_loose(place)
        if not (group and together and comb(len(group.cards), len(top)) < _MOST_SETS):
            self._settle(source, range(len(pile) - 1, len(pile) - len(top) - 1, -1))
            return super().draw(source, target, count)
        if group.shown_in:
            raise OrderMatters(group.shown_in)
        drawn = tuple(sorted(self._some(sorted(group.cards), len(top)), key=self.rank))
        left = iter(sorted(group.cards.difference(drawn), key=self.rank))
        self._decide(drawn)
        self._loosen(drawn, place, "")
        self.assumed = True  # the rules are handed the cards, in order
        self.shift(source, target, drawn, _filled(pile[: -len(top)], group.cards, left), False)
        return drawn

    def take(self, cards: Run, target: int, under: bool) -> None:
        whole, self._whole, place = self._whole, False, self.outline.places[target]
        for group in self._groups(cards):
            at = next(n for n, pile in enumerate(self.piles) if not group.cards.isdisjoint(pile))
            spots = [n for n, card in enumerate(self.piles[at]) if card in group.cards]
            if not whole and spots[-1] - spots[0] >= len(spots):
                self._settle(at, spots)  # which spots they leave would tell on the other cards
                continue
            batch = [card for card in cards if card in group.cards]
            if batch != sorted(batch, key=self.rank):
                self.fixed.add(len(self.flows))
            self._decide(batch)
            if not (whole or (self.trusts and len(self.flows) not in self.fixed)):
                continue
            self.assumed |= not whole
            if self._may_be_loose(place):
                self._loosen(batch, place, group.shown_in)
            elif group.shown_in and len(batch) > 1:
                raise OrderMatters(group.shown_in)
            else:
                cards = _filled(cards, group.cards, iter(self._oracle.order(sorted(batch))))
        super().take(cards, target, under)

    def show(self, cards: Run, seat: int | None) -> None:
        if self._groups(cards):
            raise Unsound
        super().show(cards, seat)

    def _may_be_loose(self, place: Place) -> bool:
        return place.seen_by == "nobody" or place.name in self.orderless

    def _groups(self, cards: Iterable[Card]) -> list[Loose]:
        return [group for group in self.loose if not group.cards.isdisjoint(cards)]

    def _loosen(self, cards: Collection[Card], place: Place, shown_in: str) -> None:
        if len(cards) > 1:
            shown_in = shown_in or place.name * (place.seen_by != "nobody")
            self.loose.append(Loose(frozenset(cards), shown_in))

    def _decide(self, cards: Iterable[Card]) -> None:
        """Take cards out of their groups. A group of one is decided too."""
        left = (Loose(group.cards.difference(cards), group.shown_in) for group in self.loose)
        self.loose = [group for group in left if len(group.cards) > 1]

    def _settle(self, at: int, spots: Iterable[int]) -> None:
        """Have the oracle say which cards lie at these spots of a pile."""
        for spot in spots:
            pile = self.piles[at]
            for group in self._groups(pile[spot : spot + 1]):
                if group.shown_in:
                    raise OrderMatters(group.shown_in)
                card = sorted(group.cards)[self._oracle.choose(len(group.cards))]
                others = sorted(without(group.cards, [card]), key=self.rank)
                others.insert(len(group.cards.intersection(pile[:spot])), card)
                self.piles[at] = _filled(pile, group.cards, iter(others))
                self._decide([card])

    def _some(self, cards: list[Card], count: int) -> list[Card]:
        """Have the oracle choose a set of so many cards."""
        number, chosen = self._oracle.choose(comb(len(cards), count)), list[Card]()
        for at, card in enumerate(cards):
            with_it = (
                comb(len(cards) - at - 1, count - len(chosen) - 1) if count > len(chosen) else 0
            )
            if number < with_it:
                chosen.append(card)
            else:
                number -= with_it
        return chosen


def _filled(pile: Run, spots: Collection[Card], cards: Iterable[Card]) -> Run:
    """The pile with the next of `cards` wherever it holds one of `spots`."""
    supply = iter(cards)
    return tuple([next(supply) if card in spots else card for card in pile])
