"""The master plans a turn as the expert does, but judges its end by a learned network.

The network also reads what is left in the deck, so the master draws to improve its next hand too.
`selfplay` makes its weights.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from cardlab.core.cards import Card
from cardlab.games.deckbuilder.expert import idle_face, purchases
from cardlab.games.deckbuilder.features import Ending, bits, rows
from cardlab.games.deckbuilder.moves import Move
from cardlab.games.deckbuilder.outlook import top_cards
from cardlab.games.deckbuilder.payments import DRAWS
from cardlab.games.deckbuilder.planner import Planner
from cardlab.games.deckbuilder.view import DeckBuilderView
from cardlab.search.network import Network, load

WEIGHTS = Path(__file__).with_name("master.npz")
SAMPLES, DEPTH = 24, 16  # orders of the deck tried before a draw, and cards deep


class Way(NamedTuple):
    """A way to finish a turn: a face card to draw with, if any, and how to draw after that.

    It goes on with face cards that the plan leaves idle, or, if `bold`, with any, until nothing
    better can be bought.
    """

    face: Card | None = None
    bold: bool = False


def learned() -> Network:
    return Network(load(WEIGHTS), is_chance=False)


def piles(view: DeckBuilderView, rng: Random, samples: int) -> list[list[Card]]:
    return [top_cards(view.deck, view.discard, DEPTH, rng) for _ in range(samples)]


class Turn:
    """The rest of a turn in a winnable game."""

    def __init__(
        self, view: DeckBuilderView, network: Network, known: dict[Ending, float] | None = None
    ) -> None:
        """`known` holds the endings judged so far, which any moment of one turn can share."""
        self.view, self.network = view, network
        self._lineup, self._deck = bits(view.lineup), bits(view.deck)
        self._turns = {} if known is None else known
        self.planner = Planner(view, self._after_gaining)

    def ways(self) -> list[Way]:
        view = self.view
        faces = [card for card in view.hand if card in DRAWS and (view.deck or view.discard)]
        if not faces:
            return [Way()]
        ideal = self.planner.is_ideal(self.planner.best(view.hand))
        return [Way(), *[Way(face, bold) for face in faces for bold in (False, True)[: 2 - ideal]]]

    def ending(self, way: Way, pile: list[Card]) -> Ending:
        face, hand, drawn = way.face, list(self.view.hand), 0
        plan = self.planner.best(hand)
        while face:
            hand.remove(face)
            hand += pile[drawn : drawn + DRAWS[face]]
            drawn += DRAWS[face]
            plan = self.planner.best(hand)
            if self.planner.is_ideal(plan) or drawn >= len(pile):
                break
            face = idle_face(hand, plan)
            if way.bold and not face:
                face = max((card for card in hand if card in DRAWS), default=None)
        deck = self._deck | bits(self.view.discard) * (drawn > len(self.view.deck))
        return self._lineup - plan.haul.bits, deck - bits(pile[:drawn])

    def turns(self, endings: Sequence[Ending]) -> list[float]:
        """How many more turns the game should take after each ending."""
        if new := [ending for ending in dict.fromkeys(endings) if ending not in self._turns]:
            guesses = self.network(rows(self.view, new)).tolist()
            for ending, guess in zip(new, guesses, strict=True):
                left = ending[0].bit_count() + len(self.view.market)
                fewest = -(-left // self.view.game.lineup_size)
                self._turns[ending] = max(guess, fewest + guess / 100) if left else 0.0
        return [self._turns[ending] for ending in endings]

    def best(self, ways: Sequence[Way], orders: list[list[Card]]) -> tuple[Way, list[Ending]]:
        """The way that leaves the fewest turns on average, and where it ends in each order."""
        ends = {way: [self.ending(way, pile) for pile in orders] for way in ways}
        self.turns([ending for endings in ends.values() for ending in endings])
        way = min(ways, key=lambda way: fmean(self.turns(ends[way])))
        return way, ends[way]

    def _after_gaining(self, hauls: list[tuple[Card, ...]]) -> list[float]:
        return self.turns([(self._lineup - bits(cards), self._deck) for cards in hauls])


def planned_moves(
    view: DeckBuilderView, rng: Random, network: Network, samples: int = SAMPLES
) -> Iterator[Move]:
    """One draw, or else the rest of the turn."""
    turn = Turn(view, network)
    if not view.free_card and len(ways := turn.ways()) > 1:
        face = turn.best(ways, piles(view, rng, samples))[0].face
        if face:
            return iter([Move("draw", None, (face,))])
    return purchases(view, turn.planner.best(view.hand))
