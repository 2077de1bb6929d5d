"""Well-known games, written from their rules. Each takes a number of ranks, to shrink its deck."""

# ruff: noqa: RUF012

from collections import Counter
from itertools import combinations

import cardlab
from cardlab.core.cards import DECK


class _Shrinkable(cardlab.PileGame):
    ranks = cardlab.option(13, "Ranks", 2, 13)
    suits = cardlab.option("CDHS", "Suits", choices=["CDHS", "CHS", "HS"])

    @property
    def deck(self):
        return [card for card in DECK if card.rank <= self.ranks and card.suit in self.suits]


class GoFish(_Shrinkable):
    """Ask a rival for a rank that you hold. If they have none, draw. Most books wins."""

    players = cardlab.option(2, "Players", 2, 4)
    hand_size = cardlab.option(7, "Cards dealt", 1, 7)
    piles = {"stock": "nobody"}
    seat_piles = {"hand": "owner", "books": "everyone"}

    def start(self, table):
        for seat in table.seats:
            table.hand[seat].draw(table.stock, self.hand_size)
            self._lay_books(table, seat)
        self._end_if_out(table)

    def moves(self, table):
        ranks = sorted({card.rank for card in table.hand[table.seat]})
        return [(rival, rank) for rival in table.seats if rival != table.seat for rank in ranks]

    def play(self, table, move):
        (rival, rank), hand = move, table.hand[table.seat]
        if found := [card for card in table.hand[rival] if card.rank == rank]:
            hand.take(found)
            table.next_seat = table.seat
        elif any(card.rank == rank for card in hand.draw(table.stock)):
            table.say("fished their wish.", seat=table.seat)
            table.next_seat = table.seat
        self._lay_books(table, table.seat)
        self._end_if_out(table)

    def _lay_books(self, table, seat):
        for rank, count in Counter(card.rank for card in table.hand[seat]).items():
            if count == len(self.suits):
                table.books[seat].take([card for card in table.hand[seat] if card.rank == rank])

    def _end_if_out(self, table):
        if not (table.stock and all(table.hand)):
            table.end([len(books) for books in table.books])


class Klondike(_Shrinkable):
    """Build down in alternate colours, and up by suit from the aces. Turn one card at a time."""

    goal = "high score"
    columns = cardlab.option(7, "Columns", 2, 7)
    piles = {
        "stock": "nobody",
        "waste": "everyone",
        "home": "everyone",
        **{f"down{n}": "nobody" for n in range(7)},
        **{f"up{n}": "everyone" for n in range(7)},
    }

    def _columns(self, table):
        return [(getattr(table, f"down{n}"), getattr(table, f"up{n}")) for n in range(self.columns)]

    def start(self, table):
        for n, (down, up) in enumerate(self._columns(table)):
            down.draw(table.stock, n)
            up.draw(table.stock)

    def moves(self, table):
        ups = [up for _, up in self._columns(table)]
        yield "turn"
        for card in [pile.top for pile in (table.waste, *ups) if pile]:
            if card.rank == 1 + sum(other.suit == card.suit for other in table.home):
                yield card, "home"
        for card in [*table.waste[-1:], *(up[0] for up in ups if up)]:
            yield from ((card, n) for n, up in enumerate(ups) if self._goes_on(card, up))

    def _goes_on(self, card, up):
        if not up:
            return card.rank == self.ranks
        return up.top.rank == card.rank + 1 and (up.top.suit in "DH") != (card.suit in "DH")

    def play(self, table, move):
        columns = self._columns(table)
        if move == "turn" and table.stock:
            table.waste.draw(table.stock)
        elif move == "turn":
            table.stock.take(reversed(table.waste))
        elif move[1] == "home":
            table.home.take(move[0])
        else:
            run = next((list(up) for _, up in columns if move[0] in up), [move[0]])
            columns[move[1]][1].take(run)
        for down, up in columns:
            if down and not up:
                up.take(down.top)
        if len(table.home) == len(self.deck) or table.moves_made == 2 * len(self.deck):
            table.end([len(table.home)])


class PassingHearts(_Shrinkable):
    """Pass cards to the left. The lowest club leads, and suit is followed. Avoid the hearts."""

    goal = "low score"
    players = cardlab.option(4, "Players", 3, 4)
    passes = cardlab.option(3, "Cards passed", 0, 3)
    piles = {"stock": "nobody", "trick": "everyone"}
    seat_piles = {"hand": "owner", "passed": "nobody", "won": "everyone"}
    counters = {"broken": False}

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, len(self.deck) // self.players)
        if not self.passes:
            self._find_leader(table)

    def _find_leader(self, table):
        table.next_seat = next(seat for seat in table.seats if "AC" in table.hand[seat])

    def _is_passing(self, table):
        return self.passes and table.moves_made < self.players

    def moves(self, table):
        hand = sorted(table.hand[table.seat])
        if self._is_passing(table):
            return list(combinations(hand, self.passes))
        if table.trick:
            return [card for card in hand if card.suit == table.trick[0].suit] or hand
        lowest = [card for card in hand if str(card) == "AC"]
        return lowest or [card for card in hand if card.suit != "H" or table.broken] or hand

    def play(self, table, move):
        if self._is_passing(table):
            table.passed[table.seat].take(move)
            if table.seat == self.players - 1:
                for seat in table.seats:
                    table.hand[(seat + 1) % self.players].take(table.passed[seat])
                self._find_leader(table)
            return
        table.trick.take(move)
        table.broken = table.broken or move.suit == "H"
        if len(table.trick) == self.players:
            best = max(card for card in table.trick if card.suit == table.trick[0].suit)
            table.next_seat = (table.next_seat + table.trick.index(best)) % self.players
            table.won[table.next_seat].take(table.trick)
        if not any(table.hand):
            table.end([sum(card.suit == "H" for card in won) for won in table.won])


class CrazyEights(_Shrinkable):
    """Match the top card's suit or rank, or play an eight. Draw only if you cannot."""

    players = cardlab.option(2, "Players", 2, 4)
    hand_size = cardlab.option(7, "Cards dealt", 1, 7)
    piles = {"stock": "nobody", "discard": "everyone"}
    seat_piles = {"hand": "owner"}

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, self.hand_size)
        table.discard.draw(table.stock)

    def moves(self, table):
        top = table.discard.top
        hand = table.hand[table.seat]
        return [x for x in hand if x.suit == top.suit or x.rank in (8, top.rank)] or ["draw"]

    def play(self, table, move):
        hand = table.hand[table.seat]
        if move != "draw":
            table.discard.take(move)
        else:
            if not table.stock:
                table.stock.take(table.discard[:-1])
                table.stock.shuffle()
            hand.draw(table.stock)
        if not hand or table.moves_made == 80:
            table.end([-len(each) for each in table.hand])
