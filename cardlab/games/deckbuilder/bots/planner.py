"""Finds the best purchases that a hand can make without drawing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardlab.core.cards import DECK, Card, by_index
from cardlab.games.deckbuilder.moves import ACES, can_pay, high_first, payments, value_of
from cardlab.games.deckbuilder.rules import DeckBuilderView

# Limits that bind only with a big hand or a long lineup.
SIGHT = 6  # lineup cards planned for at once
WAYS = 8  # payments tried for each
BEAM = 60  # part plans kept

Judge = Callable[[list[tuple[Card, ...]]], list[float]]  # the turns to go, after each haul

_BIT = {card: 1 << card.index for card in DECK}


class Purchase(NamedTuple):
    card: Card
    paid: tuple[Card, ...]
    exact: bool


class Haul(NamedTuple):
    """Lineup cards that a turn might gain, and the turns that the game should then still take."""

    turns: float
    bits: int
    cards: tuple[Card, ...]
    aces: int


class TurnPlan(NamedTuple):
    """A haul and the purchases that gain it. Free cards and aces in hand take the rest."""

    haul: Haul
    purchases: tuple[Purchase, ...]


class Planner:
    """Makes plans for one lineup of a winnable game. Every plan keeps the game winnable."""

    def __init__(self, view: DeckBuilderView, judge: Judge) -> None:
        lineup = sorted(view.lineup, key=by_index)
        if len(lineup) > SIGHT:
            lineup.sort(key=lambda card: (card not in ACES, not can_pay(view.hand, card)))
        self._for_sale = [card for card in lineup[:SIGHT] if card not in ACES]
        self._free = int(view.free_card)
        self._hauls = _hauls(view, lineup[:SIGHT], judge)
        self._plans: dict[frozenset[Card], TurnPlan] = {}
        self._reached: dict[tuple[int, int, int], Haul | None] = {}

    def is_ideal(self, plan: TurnPlan) -> bool:
        """Whether no hand at all could do better."""
        return plan.haul is self._hauls[0]

    def best(self, hand: Sequence[Card]) -> TurnPlan:
        key = frozenset(hand)
        if key not in self._plans:
            self._plans[key] = self._search(hand)
        return self._plans[key]

    def _search(self, hand: Sequence[Card]) -> TurnPlan:
        purse = high_first([card for card in hand if card not in ACES])
        aces = len(hand) - len(purse)
        unpaid = self._reach(0, 0, aces)
        assert unpaid  # while the game is winnable, it is safe to buy nothing
        best = TurnPlan(unpaid, ())
        # Each part plan: the cards spent and bought, as bits; its exact payments; its purchases.
        parts: list[tuple[int, int, int, tuple[Purchase, ...]]] = [(0, 0, 0, ())]
        for card in self._for_sale:
            if self.is_ideal(best):
                break
            grown = [
                (spent | cost, bought | _BIT[card], exact + way.exact, (*made, way))
                for cost, way in _ways(purse, card)
                for spent, bought, exact, made in parts
                if not spent & cost
            ]
            for _, bought, exact, made in grown:
                haul = self._reach(bought, exact, aces)
                if haul and haul.turns < best.haul.turns:
                    best = TurnPlan(haul, made)
            parts += grown
            if len(parts) > BEAM:
                parts.sort(key=lambda part: part[0].bit_count() - 4 * (len(part[3]) + part[2]))
                del parts[BEAM:]
        return best

    def _reach(self, bought: int, exact: int, aces: int) -> Haul | None:
        """The best haul that holds the cards bought, given the exact payments and aces in hand."""
        key = (bought, exact, aces)
        if key not in self._reached:
            free = exact + self._free
            most = bought.bit_count() + free + aces
            fits = (
                haul
                for haul in self._hauls
                if haul.bits & bought == bought and haul.aces <= free and len(haul.cards) <= most
            )
            self._reached[key] = next(fits, None)
        return self._reached[key]


def _ways(purse: tuple[Card, ...], card: Card) -> list[tuple[int, Purchase]]:
    """The cheapest payments for the card, each with its cards as bits."""
    cheapest = sorted(payments(purse, card), key=value_of)[:WAYS]
    return [
        (sum(map(_BIT.__getitem__, paid)), Purchase(card, paid, value_of(paid) == card.rank))
        for paid in cheapest
    ]


def _hauls(view: DeckBuilderView, lineup: Sequence[Card], judge: Judge) -> list[Haul]:
    """Every set of these cards that may safely be gained, best first."""
    sets: list[tuple[int, tuple[Card, ...], int]] = [(0, (), 0)]
    for card in lineup:
        sets += [(bits | _BIT[card], (*s, card), aces + (card in ACES)) for bits, s, aces in sets]
    spare = view.spare
    sets = [(bits, cards, aces) for bits, cards, aces in sets if len(cards) - 2 * aces <= spare]
    turns = judge([cards for _, cards, _ in sets])
    return sorted(Haul(after, *haul) for after, haul in zip(turns, sets, strict=True))
