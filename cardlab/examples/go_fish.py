"""Go Fish, in which every answer tells something about a hidden hand."""

from collections import Counter
from random import Random
from typing import Any

from cardlab.core.game import Bot, random_bot
from cardlab.core.options import option
from cardlab.kit import PileGame

RANKS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings".split()  # noqa: SIM905


class GoFish(PileGame):
    """Ask for the cards that you need, and collect the most books of four.

    Ask a rival for a rank that you hold. They hand over all that they have, and you ask again. If
    they have none, go fish: draw a card, and your turn ends unless it is of that rank.

    Four of a rank make a book, which is laid down at once. The game ends when the pond or any hand
    is empty.
    """

    name, title, credit = "go-fish", "Go Fish", "A traditional game."
    players: int = option(2, "Players", 2, 4)
    later_play, playout_speed = "simple", 8_000
    piles = {"pond": "nobody"}
    seat_piles = {"hand": "owner", "laid_down": "everyone"}
    seat_counters = {"books": 0}

    def start(self, table: Any) -> None:
        for seat in table.seats:
            table.hand[seat].draw(table.pond, 7 if self.players < 4 else 5)
            self._lay_books(table, seat)

    def moves(self, table: Any) -> list[tuple[Any, ...]]:
        ranks = [RANKS[rank - 1] for rank in sorted({x.rank for x in table.hand[table.seat]})]
        if self.players == 2:
            return [("ask for", rank) for rank in ranks]
        rivals = [seat + 1 for seat in table.seats if seat != table.seat]
        return [("ask Player", rival, "for", rank) for rival in rivals for rank in ranks]

    def play(self, table: Any, move: Any) -> None:
        seat, rank = table.seat, RANKS.index(move[-1]) + 1
        rival = 1 - seat if self.players == 2 else move[1] - 1
        if found := sorted(card for card in table.hand[rival] if card.rank == rank):
            table.show_cards(found)
            table.hand[seat].take(found)
            table.next_seat = seat
        else:
            table.say("said “Go fish!”", seat=rival)
            if (fished := table.hand[seat].draw(table.pond)[0]).rank == rank:
                table.show_cards(fished)
                table.next_seat = seat
        self._lay_books(table, seat)
        if not (table.pond and all(table.hand)):
            table.end(table.books)

    def _lay_books(self, table: Any, seat: int) -> None:
        hand = sorted(table.hand[seat])
        for rank, count in Counter(card.rank for card in hand).items():
            if count == 4:
                table.laid_down[seat].take([card for card in hand if card.rank == rank])
                table.books[seat] += 1

    def prompt(self, table: Any) -> str:
        return "Ask for a rank that you hold."

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": angler}


def angler(view: Any, rng: Random) -> Any:
    """Ask at random, and more often for a rank of which it holds more."""
    rank = RANKS[rng.choice(sorted(view.hand[view.seat])).rank - 1]
    return rng.choice([move for move in view.moves() if move[-1] == rank])
