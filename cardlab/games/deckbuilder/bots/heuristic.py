"""The expert's heuristic: an estimate, at the end of a turn, of how many turns are left.

The estimate is a weighted sum of counts. The weights change as the market shrinks, and
`cardlab.games.deckbuilder.train` fits them to the expert's own games.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from math import prod
from operator import add, mul
from pathlib import Path
from random import Random

from cardlab.core.cards import ACE, SUITS, Card
from cardlab.games.deckbuilder.moves import exact_prices
from cardlab.games.deckbuilder.rules import DeckBuilderView

Weights = Sequence[Sequence[float]]  # a row for each number of cards left, a column for each count

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
HANDS = 16  # next hands sampled
# Market ranks that play alike: aces, 5 to 7, 8 to 10, Jacks, Queens, Kings.
_GROUP = {ACE: 0, 5: 1, 6: 1, 7: 1, 8: 2, 9: 2, 10: 2, 11: 3, 12: 4, 13: 5}

# A rule of thumb for any options: every card is worth gaining, aces and face cards a little more.
ROUGH_WEIGHTS: Weights = [[0.0], *([0.5 + n / 4, 0.2, 0, 0, 0.05, 0.1, 0.15] for n in range(1, 39))]


@cache
def fitted_weights() -> Weights:
    rows: Weights = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return rows


class Heuristic:
    """Estimates the turns left, for each set of lineup cards that this turn might gain."""

    def __init__(self, view: DeckBuilderView, rng: Random, weights: Weights) -> None:
        self._view, self._weights, self._market = view, weights, _by_group(view.market)
        size, reserve = view.game.hand_size, view.discard + view.aside + view.hand
        hands = [top_cards(view.deck, reserve, size, rng) for _ in range(HANDS)]
        prices = {suit: [exact_prices(hand, suit) for hand in hands] for suit in SUITS}
        # The chance that the next hand can pay for a card exactly, and that it can pay at all.
        self._exact = {
            card: sum([bits >> card.rank & 1 for bits in prices[card.suit]]) / HANDS
            for card in view.lineup + view.market
        }
        self._payable = {
            card: sum([bits >> card.rank > 0 for bits in prices[card.suit]]) / HANDS
            for card in view.lineup
            if card.rank != ACE
        }
        self._exact_in_market = sum(map(self._exact.__getitem__, view.market))
        self._reshuffled = max(0.0, 1 - len(view.deck) / size)  # this share of the next hand
        shares = [count / max(len(view.deck), size) for count in _by_group(view.deck)]
        self._deck = [*shares, len(view.deck) / 10, self._reshuffled]

    def turns_after(self, gained: Sequence[Card]) -> float:
        row = self._weights[self._view.cards_left - len(gained)]
        return float(sum(map(mul, row, self.counts(gained))))

    def counts(self, gained: Sequence[Card]) -> list[float]:
        kept = [card for card in self._view.lineup if card not in gained]
        showing = _by_group(kept)
        aces, low, middle, jacks, queens, kings = left = list(map(add, self._market, showing))
        others, hidden = sum(left) - aces, len(self._view.market)
        exact = [self._exact[card] for card in kept]
        refill = min(hidden, self._view.game.lineup_size - len(kept))
        exact_in_refill = self._exact_in_market * refill / max(hidden, 1)
        some_exact = 1 - prod([1 - chance for chance in exact])
        return [
            1.0,
            *left,
            *showing,
            *self._deck,
            sum(exact),
            sum([self._payable.get(card, 0.0) for card in kept]),
            exact_in_refill,
            some_exact,
            some_exact * (showing[0] > 0),  # an ace to take free
            some_exact * (showing[4] + showing[5] > 0),  # a Queen or a King to take free
            aces > 0,
            aces / (1 + max(0, others - aces)),
            aces / (0.3 + sum(exact) + self._exact_in_market),
            aces / (0.3 + 0.25 * low + 0.6 * middle + jacks + queens + kings),
            self._reshuffled * aces,
            self._reshuffled * (jacks + 2 * queens + 3 * kings) / 3,
        ]


def top_cards(deck: Sequence[Card], reserve: Sequence[Card], count: int, rng: Random) -> list[Card]:
    """`count` random draws from the deck and, once that is empty, from the reserve."""
    drawn: list[Card] = []
    for cards in (deck, reserve):
        pile = list(cards)
        while pile and len(drawn) < count:
            drawn.append(pile.pop(int(rng.random() * len(pile))))
    return drawn


def _by_group(cards: Iterable[Card]) -> list[int]:
    counts = [0] * 6
    for card in cards:
        if card.rank in _GROUP:
            counts[_GROUP[card.rank]] += 1
    return counts
