"""One hand of Blackjack, whose exact values are known, and so test the general coach."""

from collections.abc import Iterable
from typing import Any

from cardlab.core.cards import ACE, Card
from cardlab.kit import PileGame


class Blackjack(PileGame):
    """One hand from a fresh deck, for one point: get nearer to 21 than the dealer, and not past it.

    Court cards count 10, and an ace 11 or 1. A blackjack is 21 in two cards, and pays 1.5.

    The dealer peeks at the hole card. A dealer's blackjack ends the game at once: it ties with your
    own, and beats any other hand.

    Hit to take a card, or stand. On your first two cards you may double: the bet becomes 2, and you
    take exactly one more card. There is no splitting, insurance or surrender.

    The dealer then draws to 17, and stands on every 17.
    """

    name, title, credit = "blackjack", "Blackjack", "A traditional game."
    goal = "high score"
    piles = {"stock": "nobody", "hole": "nobody", "dealer": "everyone"}
    seat_piles = {"hand": "everyone"}

    def start(self, table: Any) -> None:
        table.hand[0].draw(table.stock, 2)
        table.dealer.draw(table.stock)
        table.hole.draw(table.stock)
        ours = total(table.hand[0]) == 21
        theirs = total(table.dealer) >= 10 and total(table.dealer + table.hole) == 21
        if ours or theirs:
            table.dealer.take(table.hole)
            who = "Both have" if ours and theirs else "You have" if ours else "The dealer has"
            self._pay(table, 0 if ours and theirs else 1.5 if ours else -1, f"{who} a blackjack.")

    def moves(self, table: Any) -> list[str]:
        if len(hand := table.hand[0]) > 2:
            return ["hit", "stand"]
        return ["stand"] if total(hand) == 21 else ["hit", "stand", "double"]

    def play(self, table: Any, move: str) -> None:
        hand, bet = table.hand[0], 2 if move == "double" else 1
        if move != "stand":
            hand.draw(table.stock)
        if (ours := total(hand)) > 21:
            self._pay(table, -bet, f"You went bust with {ours}.")
        elif ours == 21 and len(hand) == 2:  # in a set position, which has had no deal
            self._pay(table, 1.5, "You have a blackjack.")
        elif move != "hit":
            table.dealer.draw(table.hole)
            while (theirs := total(table.dealer)) < 17:
                table.dealer.draw(table.stock)
            sign = 1 if theirs > 21 else (ours > theirs) - (ours < theirs)
            did = "went bust with" if theirs > 21 else "stood on"
            self._pay(table, sign * bet, f"The dealer {did} {theirs}, against your {ours}.")

    def _pay(self, table: Any, gain: float, why: str) -> None:
        table.say(why)
        table.end([gain], [0] * (gain > 0), "won" if gain > 0 else "lost" if gain else "tie")

    def scoreboard(self, table: Any) -> dict[str, int]:
        return {"your total": total(table.hand[0]), "dealer's total": total(table.dealer)}


def total(cards: Iterable[Card]) -> int:
    """The count of a hand, with one ace as 11 if that does not pass 21."""
    ranks = [card.rank for card in cards]
    hard = sum([min(rank, 10) for rank in ranks])
    return hard + 10 if hard <= 11 and ACE in ranks else hard
