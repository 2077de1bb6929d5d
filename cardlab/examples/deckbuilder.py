"""The deck-builder on the kit, to copy and alter. It plays move for move as `DeckBuilder` does."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from cardlab.core.cards import ACE, Card, Cards
from cardlab.core.options import option
from cardlab.kit import PileGame

STARTERS = Cards.parse("2C 2D 2H 2S 3C 3D 3H 3S 4C 4D")
MARKET = Cards.parse([rank + suit for rank in "A 6 7 8 9 10 J Q K".split() for suit in "CDHS"])  # noqa: SIM905


class KitDeckBuilder(PileGame):
    """Start with ten small cards, and buy the rest of the pack in as few turns as you can.

    Each turn you draw five cards. To buy a lineup card, pay at least its value, with at least one
    card of its suit. Pay exactly, and you may take any other lineup card free.

    A Jack draws 1 card, a Queen 2 and a King 3. An ace takes any card but an ace. Aces come only as
    free cards, so you lose if nothing else is left.
    """

    name, title = "kit-deckbuilder", "Deck-builder on the kit"
    credit = "Posted, without a title, for the 2013 Solitaire Print and Play Contest."
    max_turns: int = option(100, "Most turns", 1, 200)
    goal, deck = "low score", (*STARTERS, *MARKET, *Cards.parse("5H 5S"))
    piles = {"market": "nobody", "draw_pile": "nobody", "lineup": "everyone", "hand": "everyone"}
    piles |= {"aside": "everyone", "discard": "everyone"}
    counters = {"turn": 0, "free_card": False}
    table_layout = ["market lineup", "draw_pile [discard] [aside]", "hand"]

    def start(self, table: Any) -> None:
        table.draw_pile.take(STARTERS)
        table.draw_pile.shuffle()
        table.market.shuffle()
        self._new_turn(table)

    def moves(self, table: Any) -> Iterator[Any]:
        if table.free_card:
            yield from [*(("take", card) for card in table.lineup), "decline"]
            return
        hand = sorted(table.hand, reverse=True)
        for card in (card for card in table.lineup if card.rank != ACE):
            yield from (("buy", card, "with", *paid) for paid in _payments(hand, card))
            yield from (("take", card, "with", ace) for ace in hand if ace.rank == ACE)
        yield from (("draw", "with", card) for card in hand if card.rank > 10)
        yield "end"

    def play(self, table: Any, move: Any) -> None:
        table.free_card = False
        if move == "end" and table.turn == self.max_turns:
            table.end([self.max_turns + 1], winners=[], reason="capped")
        elif move == "end":
            table.discard.take([*table.aside, *table.hand])
            self._new_turn(table)
        elif move[0] == "draw":
            table.aside.take(move[2])
            self._draw(table, move[2].rank - 10)
        elif move != "decline":
            card, paid = move[1], move[3:]
            table.aside.take(paid)
            table.aside.take(card)
            exact = move[0] == "buy" and sum(coin.rank for coin in paid) == card.rank
            table.free_card = exact and bool(table.lineup)
        if not (table.lineup or table.market):
            table.end([table.turn], winners=[0], reason="cleared")
        elif not table.free_card and _only_aces(table.lineup) and _only_aces(table.market):
            table.end([self.max_turns + 1], winners=[], reason="stranded")

    def _new_turn(self, table: Any) -> None:
        table.turn += 1
        table.lineup.draw(table.market, 5 - len(table.lineup))
        self._draw(table, 5)

    def _draw(self, table: Any, count: int) -> None:
        if (short := count - len(table.hand.draw(table.draw_pile, count))) and table.discard:
            table.draw_pile.take(table.discard)
            table.draw_pile.shuffle()
            table.hand.draw(table.draw_pile, short)


def _only_aces(pile: Any) -> bool:
    return len(pile) <= 4 and all(card.rank == ACE for card in pile)


def _payments(hand: list[Card], card: Card) -> Iterator[tuple[Card, ...]]:
    """Each payment from which no card could be left out."""
    coins, found = [coin for coin in hand if coin.rank != ACE], list[set[Card]]()
    for size in range(1, min(len(coins), 6) + 1):
        for paid in combinations(coins, size):
            enough = sum([coin.rank for coin in paid]) >= card.rank
            if enough and card.suit in [coin.suit for coin in paid]:  # noqa: SIM102
                if not any(smaller.issubset(paid) for smaller in found):
                    found.append(set(paid))
                    yield paid
