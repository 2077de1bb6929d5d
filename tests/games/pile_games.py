"""Small games written with the kit, as a student would write them."""

# ruff: noqa: RUF012

from itertools import combinations

import cardlab
from cardlab.core.cards import DECK
from cardlab.kit import PileGame


class Tricks(PileGame):
    """Follow suit if you can. The highest card of the suit led takes the trick.

    The winner of a trick leads the next, and most tricks wins.
    """

    players = cardlab.option(2, "Players", 2, 5)
    hand_size = cardlab.option(5, "Cards in a hand", 1, 10)
    piles = {"stock": "nobody", "trick": "everyone"}
    seat_piles = {"hand": "owner", "won": "everyone"}
    seat_counters = {"tricks": 0}

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, self.hand_size)

    def moves(self, table):
        hand = table.hand[table.seat]
        return [card for card in hand if table.trick and card.suit == table.trick[0].suit] or hand

    def play(self, table, card):
        table.trick.take(card)
        if len(table.trick) == self.players:
            best = max(table.trick, key=lambda c: (c.suit == table.trick[0].suit, c.rank))
            table.next_seat = (table.next_seat + table.trick.index(best)) % self.players
            table.won[table.next_seat].take(table.trick)
            table.tricks[table.next_seat] += 1
        if not any(table.hand):
            table.end(table.tricks)


class Swaps(PileGame):
    """Trade cards with the market, the stock or your neighbour. The lowest hand wins."""

    players = 3
    goal = "low score"
    deck = DECK[:20]
    piles = {"stock": "nobody", "market": "everyone", "bin": "nobody"}
    seat_piles = {"hand": "owner"}

    def start(self, table):
        table.market.draw(table.stock, 2)
        for hand in table.hand:
            hand.draw(table.stock, 3)

    def moves(self, table):
        for card in table.hand[table.seat]:
            yield from (("swap", card, other) for other in table.market)
            yield from [("bin", card), ("give", card)]
        yield "pass"

    def play(self, table, move):
        hand = table.hand[table.seat]
        match move:
            case "swap", mine, other:
                table.market.take(mine)
                hand.take(other)
            case "bin", card:
                table.bin.take(card)
                if not table.stock:
                    table.stock.take(table.bin)
                    table.stock.shuffle()
                hand.draw(table.stock)
            case "give", card:
                table.hand[table.next_seat].take(card)
        if table.moves_made == 17:
            table.end([sum(card.rank for card in hand) for hand in table.hand])


class Elevens(PileGame):
    """Clear the deck in pairs that add up to eleven."""

    width = cardlab.option(8, "Cards laid out", 2, 12)
    deck = DECK[:40]
    piles = {"stock": "nobody", "layout": "everyone", "cleared": "everyone"}

    def start(self, table):
        table.layout.draw(table.stock, self.width - len(table.layout))
        if not self.moves(table):
            table.end([len(table.cleared)], winners=[] if table.layout else [0])

    def moves(self, table):
        return [(a, b) for a, b in combinations(table.layout, 2) if a.rank + b.rank == 11]

    def play(self, table, pair):
        table.cleared.take(pair)
        self.start(table)


class Stick(PileGame):
    """Turn up cards, or stop. You score their total, or nothing if it passes the limit."""

    goal = "high score"
    deck = "AS 2S 3S 4S 6S"
    limit = 9
    piles = {"stock": "nobody", "row": "everyone"}

    def moves(self, table):
        return ["turn", "stop"]

    def play(self, table, move):
        if move == "turn":
            table.row.draw(table.stock)
        total = sum(card.rank for card in table.row)
        if move == "stop" or total > self.limit:
            table.end([total * (total <= self.limit)])
