"""The best that a hand can do with the lineup, without drawing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardlab.core.cards import ACE, DECK, Card
from cardlab.games.deckbuilder.payments import ACES, payments, value_of

if TYPE_CHECKING:
    from cardlab.games.deckbuilder.view import DeckBuilderView

# What gaining a card of each rank is worth, counted in ordinary cards.
WORTH = {ACE: 1.8, 5: 0.9, 6: 0.9, 7: 0.95, 8: 1.0, 9: 1.05, 10: 1.1, 11: 1.2, 12: 1.35, 13: 1.5}
WAYS, BEAM = 8, 60  # payments tried for a card, and part plans kept: these bind only in big hands

_BIT = {card: 1 << card.index for card in DECK}


class Purchase(NamedTuple):
    card: Card
    paid: tuple[Card, ...]
    exact: bool


class Plan(NamedTuple):
    """Cards to buy, and cards to take with the free picks and aces in hand."""

    worth: float
    purchases: tuple[Purchase, ...]
    taken: list[Card]
    complete: bool  # no hand could do better


class Planner:
    """Plans for one lineup. No plan strands an ace."""

    def __init__(self, view: "DeckBuilderView") -> None:
        wanted = sorted(view.lineup, key=lambda card: (-WORTH[card.rank], card.index))
        self.aces = [card for card in wanted if card in ACES]
        self.others = [card for card in wanted if card not in ACES]
        self.free = int(view.free_card)
        self.spare = view.spare if view.winnable else len(DECK)
        self.most = len(self.aces) + min(len(self.others), self.spare + len(self.aces))
        self._known: dict[frozenset[Card], Plan] = {}

    def best(self, hand: Sequence[Card]) -> Plan:
        key = frozenset(hand)
        if key not in self._known:
            self._known[key] = self._search(hand)
        return self._known[key]

    def _search(self, hand: Sequence[Card]) -> Plan:
        purse = sorted((card for card in hand if card not in ACES), reverse=True)
        aces_held = len(hand) - len(purse)
        best = self._filled((), 0, aces_held)
        # Each part plan: the cards spent as bits, those bought as bits, exact payments, purchases.
        parts: list[tuple[int, int, int, tuple[Purchase, ...]]] = [(0, 0, 0, ())]
        tried = set()
        for card in reversed(self.others):
            ways = sorted(payments(purse, card), key=lambda paid: (value_of(paid), len(paid)))
            grown = []
            for paid in ways[:WAYS]:
                bits = sum(map(_BIT.__getitem__, paid))
                purchase = Purchase(card, paid, value_of(paid) == card.rank)
                grown += [
                    (spent | bits, bought | _BIT[card], exact + purchase.exact, (*made, purchase))
                    for spent, bought, exact, made in parts
                    if not spent & bits
                ]
            for _, bought, exact, made in grown:
                if best.complete:
                    return best
                if (bought, exact) not in tried:
                    tried.add((bought, exact))
                    plan = self._filled(made, exact, aces_held)
                    if plan.worth > best.worth:
                        best = plan
            parts += grown
            if len(parts) > BEAM:
                parts.sort(key=lambda part: 4 * -(len(part[3]) + part[2]) + part[0].bit_count())
                del parts[BEAM:]
        return best

    def _filled(self, purchases: tuple[Purchase, ...], exact: int, aces_held: int) -> Plan:
        """The plan that makes these purchases, and uses its free picks on aces first."""
        free = exact + self.free
        taken = self.aces[:free]
        room = self.spare + len(taken) - len(purchases)
        if room < 0:
            return Plan(-1.0, purchases, [], False)
        bought = [purchase.card for purchase in purchases]
        rest = [card for card in self.others if card not in bought]
        taken += rest[: min(room, free - len(taken) + aces_held)]
        gained = bought + taken
        worth = sum([WORTH[card.rank] for card in gained])
        return Plan(worth, purchases, taken, len(gained) == self.most)
