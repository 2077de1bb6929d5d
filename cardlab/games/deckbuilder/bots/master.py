"""The master plans a turn as the expert does, but judges its end by a learned network.

The network also reads what is left in the deck, so the master draws to improve its next hand too.
`selfplay` makes its weights.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from cardlab.core.cards import Card, bits
from cardlab.games.deckbuilder.bots.expert import purchases
from cardlab.games.deckbuilder.bots.features import turns_to_go
from cardlab.games.deckbuilder.bots.lookahead import Choices, Positions, piles
from cardlab.games.deckbuilder.bots.planner import Planner
from cardlab.games.deckbuilder.moves import DRAWS, Move
from cardlab.games.deckbuilder.rules import DeckBuilderView
from cardlab.search.network import Array, Network, load

ORDERS, CUTS = 8, 8  # orders of the deck tried before a draw, and places where each is cut

Ending = tuple[int, int]  # the cards left in the lineup, and those left in the deck


def learned() -> Network:
    return Network(load(Path(__file__).with_name("master.npz"), np.float32), is_chance=False)


def as_position(view: DeckBuilderView) -> Positions:
    pack = view.game.starting_cards + view.game.market_cards
    parts = view.hand, view.lineup, view.market, view.deck, view.discard, pack
    return Positions(*np.array([[bits(cards)] for cards in parts], np.uint64))


def imagined(view: DeckBuilderView, rng: Random, orders: int, cuts: int = 1) -> Array:
    """Random orders of the cards still to be drawn, in the form that `piles` returns."""
    keys = np.random.default_rng(rng.getrandbits(64)).random((1, orders, 52))
    tops: Array = piles(as_position(view), keys, cuts)[0]
    return tops


class Turn:
    """Values the ways to finish one turn of a winnable game."""

    def __init__(self, view: DeckBuilderView, known: dict[Ending, float] | None = None) -> None:
        """`known` holds the endings judged so far, which any moment of one turn can share."""
        self.view, self._position = view, as_position(view)
        self._lineup, self._deck = bits(view.lineup), bits(view.deck)
        self._turns = {} if known is None else known
        self.plan = Planner(view, self._after_gaining).best(view.hand)

    def ways(self) -> list[Card | None]:
        """The choices now: None for buying, and then each face card that could draw."""
        view = self.view
        if view.free_card or not (view.deck or view.discard) or not self.plan.haul.turns:
            return [None]
        return [None, *[card for card in view.hand if card in DRAWS]]

    def turns(self, endings: Sequence[Ending]) -> list[float]:
        """How many more turns the game should take after each ending."""
        if new := [ending for ending in dict.fromkeys(endings) if ending not in self._turns]:
            sets = self._position.endings().repeat(len(new), 1)
            sets[::2] = np.array(new, np.uint64).T
            self._turns.update(zip(new, turns_to_go(learned(), sets).tolist(), strict=True))
        return [self._turns[ending] for ending in endings]

    def best(self, ways: Sequence[Card | None], tops: Array) -> tuple[Card | None, list[Ending]]:
        """The choice with the fewest turns left on average, and its ending for each pile."""
        ends: dict[Card | None, list[Ending]] = {
            None: [(self._lineup - self.plan.haul.bits, self._deck)] * len(tops)
        }
        if faces := [face for face in ways if face]:
            firsts = np.array([bits([face]) for face in faces], np.uint64).repeat(len(tops))
            games = np.zeros(len(firsts), np.intp)
            after = self._choices.after_drawing(games, firsts, np.tile(tops, (len(faces), 1)))
            found = list(zip(after.lineup.tolist(), after.deck.tolist(), strict=True))
            self.turns(found)
            for at, face in enumerate(faces):
                ends[face] = found[at * len(tops) : (at + 1) * len(tops)]
        way = min(ways, key=lambda way: fmean(self.turns(ends[way])))
        return way, ends[way]

    @cached_property
    def _choices(self) -> Choices:
        return Choices(self._position, learned())

    def _after_gaining(self, hauls: list[tuple[Card, ...]]) -> list[float]:
        return self.turns([(self._lineup - bits(cards), self._deck) for cards in hauls])


def planned_moves(view: DeckBuilderView, rng: Random) -> Iterator[Move]:
    """The next moves: a single draw, or all the purchases and the end of the turn."""
    turn = Turn(view)
    if len(ways := turn.ways()) > 1:
        face = turn.best(ways, imagined(view, rng, ORDERS, CUTS))[0]
        if face:
            return iter([Move("draw", None, (face,))])
    return purchases(view, turn.plan)
