"""One hand of Hearts, where a seat that fails to follow suit gives its hand away."""

from random import Random
from typing import Any

from cardlab.core.cards import Card
from cardlab.core.game import Bot
from cardlab.kit import PileGame


class Hearts(PileGame):
    """Four players, thirteen tricks: take as few hearts as you can, and never the queen of spades.

    The 2♣ leads. Follow suit if you can. The highest card of the suit led, with aces high, takes
    the trick and leads the next. No cards are passed.

    A heart cannot be led until one has been played, and neither a heart nor the Q♠ can be played
    to the first trick, unless you hold nothing else.

    A heart costs 1 point and the Q♠ 13. Take all 26, and each of the others is charged 26 instead.
    """

    name, title, credit = "hearts", "Hearts", "A traditional game."
    players, goal, aces_high = 4, "low score", True
    piles = {"stock": "nobody", "trick": "everyone"}
    seat_piles = {"hand": "owner", "won": "everyone"}
    counters, seat_counters = {"hearts_broken": False}, {"points": 0}

    def start(self, table: Any) -> None:
        for seat, hand in enumerate(table.hand):
            if "2C" in hand.draw(table.stock, 13):
                table.next_seat = seat

    def moves(self, table: Any) -> list[Card]:
        hand = sorted(table.hand[table.seat])
        if table.trick:
            led = table.trick[0]
            return [card for card in hand if card.suit == led.suit] or self._discards(hand, led)
        allowed = [card for card in hand if card.suit != "H" or table.hearts_broken]
        return [card for card in hand if card is Card("2C")] or allowed or hand

    def _discards(self, hand: list[Card], led: Card) -> list[Card]:
        """What a seat may play when it cannot follow suit."""
        return [card for card in hand if led is not Card("2C") or not _cost(card)] or hand

    def play(self, table: Any, card: Card) -> None:
        table.trick.take(card)
        table.hearts_broken |= card.suit == "H"
        if len(table.trick) == 4:
            winner = (table.next_seat + table.trick.index(_winning(table.trick))) % 4
            table.points[winner] += sum(map(_cost, table.trick))
            table.won[winner].take(table.trick)
            table.next_seat = winner
        if not any(table.hand):
            if 26 in (points := list(table.points)):
                told = "shot the moon, taking all 26 points, so each of the others is charged 26."
                table.say(told, points.index(26))
                table.points = [26 - own for own in points]
            table.end(table.points)

    @property
    def bots(self) -> dict[str, Bot]:
        return {**super().bots, "simple": duck}


class EarlierHearts(Hearts):
    """Hearts as cardlab first had it, which let a heart or the Q♠ be played to the first trick.

    This game was saved under those rules. A new deal has today's.
    """

    name, title, blurb = Hearts.name, Hearts.title, Hearts.blurb

    @property
    def rules(self) -> tuple[str, ...]:
        return (*Hearts().rules, *super().rules)

    def _discards(self, hand: list[Card], led: Card) -> list[Card]:
        return hand


def duck(view: Any, rng: Random) -> Card:
    """Shed the worst card that cannot take the trick, or else play low."""
    moves, trick = view.moves(), list(view.trick)
    safe = [card for card in moves if trick and _winning([*trick, card]) is not card]
    worst: Card = max(
        safe or moves, key=lambda x: (1 if safe else -1) * (_height(x) + 2 * _cost(x))
    )
    return worst


def _winning(trick: Any) -> Card:
    best: Card = max(trick, key=lambda card: (card.suit == trick[0].suit, _height(card)))
    return best


def _height(card: Card) -> int:
    return 14 if card.rank == 1 else card.rank


def _cost(card: Card) -> int:
    return 13 if card is Card("QS") else int(card.suit == "H")
