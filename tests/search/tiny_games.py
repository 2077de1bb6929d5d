"""Games whose trees are small once the orders that no rule goes by are left out."""

# ruff: noqa: RUF012

import cardlab
from cardlab.core.cards import DECK


class Nim(cardlab.PileGame):
    """Take one, two or three cards from the heap. Whoever takes the last wins."""

    players = 2
    cards = cardlab.option(13, "Cards", 1, 13)
    piles = {"heap": "everyone"}
    seat_piles = {"taken": "everyone"}

    @property
    def deck(self):
        return DECK[: self.cards]

    def moves(self, table):
        return range(1, min(3, len(table.heap)) + 1)

    def play(self, table, count):
        table.taken[table.seat].draw(table.heap, count)
        if not table.heap:
            table.end(winners=[table.seat])


class Goofspiel(cardlab.PileGame):
    """Bid a card in secret for each prize. The higher bid takes it."""

    players, goal = 2, "high score"
    ranks = cardlab.option(4, "Ranks", 2, 13)
    piles = {"stock": "nobody", "prizes": "nobody", "prize": "everyone", "used": "everyone"}
    seat_piles = {"hand": "owner", "bid": "nobody"}
    counters = {"lead": 0}

    @property
    def deck(self):
        return [card for card in DECK if card.rank <= self.ranks and card.suit != "C"]

    def start(self, table):
        for pile, suit in zip([*table.hand, table.prizes], "SHD", strict=True):
            pile.take([card for card in table.stock if card.suit == suit])
        table.prize.draw(table.prizes)

    def moves(self, table):
        return table.hand[table.seat]

    def play(self, table, card):
        table.bid[table.seat].take(card)
        if table.seat:
            first, second = (bid.top.rank for bid in table.bid)
            table.lead += table.prize.top.rank * ((first > second) - (first < second))
            for pile in *table.bid, table.prize:
                table.used.take(pile)
            if not table.prize.draw(table.prizes):
                table.end([table.lead, -table.lead])
