"""Leduc poker, which adds a shared card and a second round of bets to Kuhn's game."""

from typing import Any

from cardlab.kit import PileGame


class LeducPoker(PileGame):
    """Six cards, one of them shared, and two rounds of betting: poker that can still be solved.

    The deck is two jacks, two queens and two kings. Each player puts in 1 chip and gets one card.

    A round of bets of 2 chips is followed by a shared card, and then by a round of bets of 4. The
    first player opens both. A round allows one bet and one raise, and only a bet can be folded to.

    A pair with the shared card takes the pot, and otherwise the higher card. Equal cards split it.
    """

    name, title = "leduc-poker", "Leduc Poker"
    credit = "Devised by Finnegan Southey and colleagues at the University of Alberta in 2005."
    players, goal, deck = 2, "high score", "JS JH QS QH KS KH"
    piles = {"stock": "nobody", "board": "everyone"}
    seat_piles = {"hand": "owner", "shown_card": "everyone"}
    counters = {"bets": 0}
    seat_counters = {"stake": 1}

    def start(self, table: Any) -> None:
        for hand in table.hand:
            hand.draw(table.stock)

    def moves(self, table: Any) -> list[str]:
        return [["check", "bet"], ["fold", "call", "raise"], ["fold", "call"]][table.bets]

    def play(self, table: Any, move: str) -> None:
        if move == "fold":
            return self._pay(table, [seat != table.seat for seat in table.seats])
        table.stake[table.seat] = max(table.stake)
        if move in ("bet", "raise"):
            table.bets += 1
            table.stake[table.seat] += 4 if table.board else 2
        elif move == "call" or table.seat == 1:
            self._end_round(table)
        return None

    def scoreboard(self, table: Any) -> dict[str, int]:
        return {"pot": sum(table.stake)}

    def _end_round(self, table: Any) -> None:
        if not table.board:
            table.board.draw(table.stock)
            table.bets = table.next_seat = 0
            return
        for seat in table.seats:
            table.shown_card[seat].take(table.hand[seat])
        ranks = [shown.top.rank for shown in table.shown_card]
        self._pay(table, [(rank == table.board.top.rank, rank) for rank in ranks])

    def _pay(self, table: Any, strengths: list[Any]) -> None:
        gain = min(table.stake) * ((strengths[0] > strengths[1]) - (strengths[0] < strengths[1]))
        table.end([gain, -gain])
