"""Move values for the coach: the master finishes the turn, and its network values the end."""

from collections import Counter
from statistics import fmean

from cardlab.core.cards import DECK, Card, Cards, bits
from cardlab.core.chance import Stream
from cardlab.core.evaluator import STREAM, Evaluator, Look, Uncertainty
from cardlab.core.words import listed
from cardlab.games.deckbuilder.bots import appeal
from cardlab.games.deckbuilder.bots.master import Ending, Turn, imagined
from cardlab.games.deckbuilder.moves import ACES, DRAWS, END, Move
from cardlab.games.deckbuilder.rules import DeckBuilderView
from cardlab.search.network import Array

LOOKS = Look(60, 16), Look(8, 64), Look(3, 200)
UNCERTAINTY = Uncertainty(value=0.11, gap=0.06, share=0.28)
PICKS = 2  # free cards tried, when a draw may follow


class DeckBuilderEvaluator(Evaluator):
    later_play = "the master bot plays on"
    looks, uncertainty = LOOKS, UNCERTAINTY

    def __init__(self, view: DeckBuilderView, seed: int) -> None:
        self._view, rng = view, Stream(seed, STREAM)
        self._piles, self._world = imagined(view, rng, LOOKS[-1].deals), view.sample(rng)
        self._known: dict[Ending, float] = {}
        self._turns: dict[tuple[Cards, Cards, bool], Turn] = {}
        self._found: dict[tuple[Move, int], list[Ending]] = {}
        if not view.winnable:
            self.uncertainty = Uncertainty()

    def moves(self) -> list[Move]:
        view = self._view
        return list(dict.fromkeys([*view.shortlist(), *sorted(view.moves(), key=appeal)[::-1]]))

    def results(self, move: Move, deals: int) -> list[float]:
        view = self._view
        if not view.winnable or view.strands(move):
            return [view.game.max_turns + 1.0] * deals
        return [view.turn + turns for turns in self._turn(view).turns(self._endings(move, deals))]

    def reason(self, better: Move, worse: Move, gap: float) -> str | None:
        view, deals = self._view, LOOKS[1].deals
        if view.strands(worse):
            return "keeps another card in the market for each ace, so the game can still be won"
        ours, theirs = self._endings(better, deals), self._endings(worse, deals)
        turns = self._turn(view).turns
        mixed = [(lineup, deck) for (lineup, _), (_, deck) in zip(ours, theirs, strict=True)]
        if fmean(turns(theirs)) - fmean(turns(mixed)) > gap / 2:
            return self._haul(ours, theirs)
        if fmean(turns(mixed)) - fmean(turns(ours)) > gap / 2:
            return "leaves better cards to come in your next hand"
        return None

    def _turn(self, view: DeckBuilderView) -> Turn:
        key = view.hand, view.lineup, view.free_card
        if key not in self._turns:
            self._turns[key] = Turn(view, self._known)
        return self._turns[key]

    def _endings(self, move: Move, deals: int) -> list[Ending]:
        if (move, deals) not in self._found:
            self._found[move, deals] = self._played(move, self._piles[:deals])
        return self._found[move, deals]

    def _played(self, move: Move, orders: Array) -> list[Ending]:
        view, turn = self._view, self._turn(self._view)
        if move == END:
            return [(bits(view.lineup), bits(view.deck))] * len(orders)
        if move.kind == "draw":
            ways = [way for way in turn.ways() if way is move.spent[0]]
            return turn.best(ways or turn.ways(), orders)[1]
        state = self._world.resolve(move, None)
        after = [self._turn(state.table)]
        if state.table.free_card and not DRAWS.keys().isdisjoint(state.table.hand):
            # The free card is picked before any draw is seen.
            picks = [pick for pick in state.moves() if not state.table.strands(pick)]
            after = [self._turn(state.resolve(pick, None).table) for pick in picks]
            after.sort(key=lambda then: then.plan.haul.turns)
        found = [then.best(then.ways(), orders)[1] for then in after[:PICKS]]
        return min(found, key=lambda endings: fmean(turn.turns(endings)))

    def _haul(self, ours: list[Ending], theirs: list[Ending]) -> str | None:
        """How the cards gained in this turn differ."""
        mine, other = self._gained(ours), self._gained(theirs)
        counts = mine.total() / len(ours), other.total() / len(ours)
        if counts[0] - counts[1] >= 0.25:
            usually = "" if all(count.is_integer() for count in counts) else " on average"
            cards = f"{counts[0]:.2g} card{'s' * (counts[0] != 1)}"
            return f"gains {cards} in the rest of this turn{usually}, against {counts[1]:.2g}"
        more, fewer = (
            [card for card in DECK if one[card] - two[card] >= len(ours) / 4]
            for one, two in ((mine, other), (other, mine))
        )
        if more:
            instead = f" rather than {listed(fewer)}" * bool(fewer)
            ace = ", and an ace comes in no other way" * (not ACES.isdisjoint(more))
            sure = all(mine[card] == len(ours) for card in more)
            return f"{'gains' if sure else 'is likelier to gain'} {listed(more)}{instead}{ace}"
        return f"leaves {listed(fewer)} in the lineup, to buy later" if fewer else None

    def _gained(self, endings: list[Ending]) -> Counter[Card]:
        lineup = self._view.lineup
        return Counter(card for kept, _ in endings for card in lineup if not kept >> card.index & 1)
