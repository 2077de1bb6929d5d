"""Beacons, a game that the whole table wins or loses, with cards of its own."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from cardlab.core.game import Bot, random_bot
from cardlab.core.options import option
from cardlab.kit import PileGame

COLOURS = "blue", "red", "green"


class Beacons(PileGame):
    """Light three beacons together, though each of you sees every hand but your own.

    Build each colour's beacon from height 1 to 4. You all win if all twelve cards are lit.

    On your turn, spend one oil to reveal a partner's card to them. Or light a card of yours, even
    one that you cannot see. Or burn one, to gain one oil. Then draw back up to three cards.

    A card that does not fit is lost and brings a storm. The game ends at the third storm, or when
    the next player has no card left.
    """

    name, title = "beacons", "Beacons"
    credit = "Our own example. Holding cards the wrong way round is from Antoine Bauza's Hanabi."
    players: int = option(2, "Players", 2, 4)
    oil: int = option(3, "Oil at the start", 0, 12)
    deck = Path("beacons.csv")
    cooperative, goal = True, "high score"
    later_play, playout_speed = "simple", 5_000
    piles = {"stock": "nobody", "beacon": ("everyone", 3), "ashes": "everyone"}
    seat_piles = {"hand": "others", "revealed": "everyone"}
    counters = {"oil_left": 0, "storms": 0}
    table_layout = ["[stock] [beacon] [ashes]"]

    def start(self, table: Any) -> None:
        table.oil_left = self.oil
        for hand in table.hand:
            hand.draw(table.stock, 3)

    def moves(self, table: Any) -> Iterator[tuple[Any, ...]]:
        for verb in "light", "burn":
            yield from ((verb, card) for card in table.revealed[table.seat])
            yield from ((verb, "card", n + 1) for n in range(len(table.hand[table.seat])))
        for seat in table.seats if table.oil_left else ():
            yield from (
                ("reveal", card) for card in (table.hand[seat] if seat != table.seat else ())
            )

    def play(self, table: Any, move: Any) -> None:
        hand = table.hand[table.seat]
        verb, card = move[0], hand[move[2] - 1] if move[1] == "card" else move[1]
        if verb == "reveal":
            table.revealed[next(s for s in table.seats if card in table.hand[s])].take(card)
            table.oil_left -= 1
        else:
            lit = verb == "light" and _shortfall(table, card) == 1
            (_beacon(table, card) if lit else table.ashes).take(card)
            table.oil_left += verb == "burn"
            table.storms += verb == "light" and not lit
            hand.draw(table.stock)
        score, after = sum(map(len, table.beacon)), table.next_seat
        if score == 12 or table.storms == 3 or not (table.hand[after] or table.revealed[after]):
            table.end(score, winners=table.seats if score == 12 else [])

    def status_line(self, table: Any) -> str:
        return f"{sum(map(len, table.beacon))} of 12 are lit."

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": keeper}


def _beacon(table: Any, card: Any) -> Any:
    return table.beacon[COLOURS.index(card.colour)]


def _shortfall(table: Any, card: Any) -> int:
    """How far a card is above its beacon. At 1 it fits, and below that it is of no more use."""
    return int(card.height - len(_beacon(table, card)))


def keeper(view: Any, rng: Random) -> Any:
    """Light a card that fits, or reveal one that does or a last copy, or else burn the oldest."""

    def merit(move: Any) -> int:
        verb, card, *_ = move
        if card == "card":
            return 1 if verb == "burn" else -2
        short = _shortfall(view, card)
        if verb == "reveal":
            return 4 if short == 1 else 2 if card.count == 1 else 0
        return (5 if short == 1 else -3) if verb == "light" else 3 if short < 1 else -1

    return max(view.moves(), key=merit)
