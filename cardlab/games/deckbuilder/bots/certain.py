"""Finds the moves that clear the market in this turn, whatever is drawn."""

from contextlib import suppress

from cardlab.core.cards import Card
from cardlab.core.hooks import Certain
from cardlab.core.work import Allowance, OutOfWork
from cardlab.games.deckbuilder.moves import ACES, DRAWS, Move, high_first, payments, value_of
from cardlab.games.deckbuilder.rules import DeckBuilderView

MOST_STEPS = 20_000  # for the purchases, and as many again for the draws
Held = frozenset[Card]


def certain(view: DeckBuilderView) -> Certain | None:
    """The search, or None while the lineup is not all that is left to buy."""
    if view.market or not view.winnable:
        return None
    search = _Search(view)
    # A draw wins no sooner than the purchases that are left after it, so it comes last.
    moves = sorted(view.moves(), key=lambda move: (move.kind == "draw", move.card is None))
    found = []
    for draws in (False, True):
        search.allowance = Allowance(MOST_STEPS)
        with suppress(OutOfWork):
            for move in moves:
                if move not in found and search.keeps(move, draws):
                    found.append(move)
    if not found:
        return None
    return Certain(
        found, view.turn, f"clears the market in turn {view.turn} for certain", search.wins
    )


class _Search:
    def __init__(self, view: DeckBuilderView) -> None:
        self._view, self.allowance = view, Allowance(MOST_STEPS)
        self._cleared: dict[tuple[Held, Held, int, int, int], bool] = {}
        self._drawn: dict[tuple[Held, Held, Held, Held, int], bool] = {}

    def wins(self, move: Move) -> bool:
        """The same question for a move that is not listed, such as a wasteful payment."""
        self.allowance = Allowance(MOST_STEPS)
        with suppress(OutOfWork):
            return self.keeps(move, draws=True)
        return False

    def keeps(self, move: Move, draws: bool) -> bool:
        view = self._view
        if move.kind == "end":
            return False
        hand, lineup = frozenset(view.hand) - {*move.spent}, frozenset(view.lineup) - {move.card}
        if self._clears(hand, lineup, move.exact):
            return True
        count = DRAWS[move.spent[0]] if move.kind == "draw" else 0
        # The free card is chosen before any draw is seen.
        lineups = [lineup - {card} for card in lineup] if move.exact else [lineup]
        deck, discard = frozenset(view.deck), frozenset(view.discard)
        return draws and any(self._draws(hand, left, deck, discard, count) for left in lineups)

    def _draws(self, hand: Held, lineup: Held, deck: Held, discard: Held, count: int) -> bool:
        """Whether every way to draw `count` cards wins. Later draws go before any purchase."""
        self.allowance.spend()
        if self._clears(hand, lineup, False):
            return True  # more cards can do no harm
        if ACES.issuperset(lineup):
            return False
        if count and not deck:
            deck, discard = discard, deck
        if (key := (hand, lineup, deck, discard, count)) not in self._drawn:
            if count and deck:
                worst_first = sorted(deck, key=lambda card: (card in ACES, card.index))
                self._drawn[key] = all(
                    self._draws(hand | {card}, lineup, deck - {card}, discard, count - 1)
                    for card in worst_first
                )
            else:
                self._drawn[key] = any(
                    self._draws(hand - {face}, lineup, deck, discard, DRAWS[face])
                    for face in DRAWS
                    if face in hand
                )
        return self._drawn[key]

    def _clears(self, hand: Held, lineup: Held, free: bool) -> bool:
        """Whether the hand gains all of the lineup without drawing."""
        aces = len(lineup & ACES)
        return self._buys(hand - ACES, lineup - ACES, aces - free, len(hand & ACES), 0)

    def _buys(self, purse: Held, cards: Held, owed: int, aces: int, taken: int) -> bool:
        """Whether `cards` can be bought, or else `taken` as free cards and with `aces` in hand.

        `owed` is the lineup's aces, which only a free card can be, less the free cards earned.
        """
        if owed <= 0 and taken + len(cards) <= aces - owed:
            return True
        if not cards or taken + len(cards) > aces - owed + 2 * min(len(purse), len(cards)):
            return False
        if (key := (purse, cards, owed, aces, taken)) not in self._cleared:
            self.allowance.spend()
            rest = cards - {card := min(cards)}
            self._cleared[key] = any(
                self._buys(purse - {*paid}, rest, owed - (value_of(paid) == card.rank), aces, taken)
                for paid in payments(high_first([*purse]), card)
            ) or self._buys(purse, rest, owed, aces, taken + 1)
        return self._cleared[key]
