"""Kuhn poker, the smallest game in which it pays to bluff."""

from typing import Any

from cardlab.kit import PileGame


class KuhnPoker(PileGame):
    """Three cards, one each, and one chip to bet: the smallest poker in which it pays to bluff.

    The deck is a jack, a queen and a king. Each player puts in 1 chip and is dealt one card.

    Check, or bet 1 more chip. Facing a bet, fold and lose what you put in, or call.

    After two checks or a call, the cards are shown, and the higher takes the pot.
    """

    name, title = "kuhn-poker", "Kuhn Poker"
    credit = "Devised by Harold W. Kuhn in 1950."
    players, goal, deck = 2, "high score", "JS QS KS"
    piles = {"stock": "nobody"}
    seat_piles = {"hand": "owner", "shown_card": "everyone"}
    seat_counters = {"stake": 1}

    def start(self, table: Any) -> None:
        for hand in table.hand:
            hand.draw(table.stock)

    def moves(self, table: Any) -> list[str]:
        return ["check", "bet"] if table.stake[0] == table.stake[1] else ["fold", "call"]

    def play(self, table: Any, move: str) -> None:
        if move in ("bet", "call"):
            table.stake[table.seat] += 1
        if move == "fold":
            self._pay(table, loser=table.seat)
        elif move == "call" or (move == "check" and table.seat == 1):
            for seat in table.seats:
                table.shown_card[seat].take(table.hand[seat])
            ranks = [shown.top.rank for shown in table.shown_card]
            self._pay(table, loser=ranks.index(min(ranks)))

    def scoreboard(self, table: Any) -> dict[str, int]:
        return {"pot": sum(table.stake)}

    def _pay(self, table: Any, loser: int) -> None:
        table.end([table.stake[loser] * (-1 if seat == loser else 1) for seat in table.seats])
