"""Market Day, our variant of the deck-builder for two to four, with cards from a sheet."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from cardlab.core.game import Bot, random_bot
from cardlab.core.options import option
from cardlab.kit import PileGame

ROUNDS = {2: 12, 3: 9, 4: 7}
HEAD_STARTS = {2: [0, 0.5], 3: [0, 1, 1.5], 4: [0, 0.5, 0.5, 2]}


class MarketDay(PileGame):
    """Our variant of the deck-builder for two to four: buy from one lineup, and score the most.

    On your turn, draw five cards from your own deck, and buy as often as they allow. Pay at least a
    card's cost, with at least one card of its colour. There is no change.

    Pay exactly, and you may also take a cheaper lineup card free. In place of paying with it, play
    a card that draws.

    A card scores its points when you gain it. All that you held or gained is then discarded, and
    comes round again, so cards that score well will clog your deck.

    Two play 12 rounds, three 9 and four 7. Later seats begin with up to two points.
    """

    name, title = "market-day", "Market Day"
    credit = "Our variant of the deck-builder from the 2013 Solitaire Print and Play Contest."
    players: int = option(2, "Players", 2, 4)
    head_start: str = option("yes", "Head start for later seats", choices=["yes", "no"])
    deck = Path("market_day.csv")
    later_play, playout_speed = "simple", 4_000
    piles = {"market": "nobody", "lineup": "everyone", "box": "nobody"}
    piles |= {"hand": "everyone", "aside": "everyone"}
    seat_piles = {"deck": "nobody", "discard": "everyone"}
    counters, seat_counters = {"rounds_left": 0, "free_card_under": 0}, {"points": 0}
    table_layout = ["market lineup", "box [aside] hand"]

    def start(self, table: Any) -> None:
        starters = sorted(card for card in table.market if not card.cost)
        for seat in range(4):  # the sheet has a starting deck for each of four
            pile = table.deck[seat] if seat in table.seats else table.box
            pile.take(starters[seat::4])
            pile.shuffle()
        table.market.shuffle()
        table.rounds_left = ROUNDS[self.players]
        if self.head_start == "yes":
            table.points = HEAD_STARTS[self.players]
        self._new_turn(table, 0)

    def moves(self, table: Any) -> Iterator[Any]:
        if table.free_card_under:
            yield from (
                ("take", card) for card in table.lineup if card.cost < table.free_card_under
            )
            yield "decline"
            return
        hand = sorted(table.hand, key=lambda coin: -coin.pays)
        for card in table.lineup:
            if any(coin.colour == card.colour for coin in hand):
                yield from (("buy", card, "with", *x) for x in _payments(hand, card, (), card.cost))
        yield from (("draw with", card) for card in table.hand if card.draws)
        yield "end turn"

    def play(self, table: Any, move: Any) -> None:
        seat = table.next_seat = table.seat
        table.free_card_under = 0
        if move == "end turn":
            table.discard[seat].take(table.aside)
            table.discard[seat].take(table.hand)
            table.next_seat = (seat + 1) % self.players
            table.rounds_left -= table.next_seat == 0
            if table.rounds_left:
                self._new_turn(table, table.next_seat)
            else:
                table.end(table.points)
        elif move[0] == "draw with":
            table.aside.take(move[1])
            self._draw(table, seat, move[1].draws)
        elif move != "decline":
            card, paid = move[1], move[3:]
            table.aside.take(paid)
            table.aside.take(card)
            table.points[seat] += card.points
            exact = sum(coin.pays for coin in paid) == card.cost
            if exact and any(other.cost < card.cost for other in table.lineup):
                table.free_card_under = card.cost

    def _new_turn(self, table: Any, seat: int) -> None:
        table.lineup.draw(table.market, 5 - len(table.lineup))
        self._draw(table, seat, 5)

    def _draw(self, table: Any, seat: int, count: int) -> None:
        deck = table.deck[seat]
        if (short := count - len(table.hand.draw(deck, count))) and table.discard[seat]:
            deck.take(table.discard[seat])
            deck.shuffle()
            table.hand.draw(deck, short)

    def prompt(self, table: Any) -> str:
        if table.free_card_under:
            return "You paid exactly. Pick a cheaper lineup card to take free, or decline."
        return "Pick a lineup card and the cards that pay for it, or end your turn."

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": spender, "expert": planner}


def _payments(coins: list[Any], card: Any, paid: tuple[Any, ...], owed: int) -> Iterator[Any]:
    """Each way to go on paying in which every card is needed. The coins run from high to low."""
    coloured = card.colour in [coin.colour for coin in paid]
    for at, coin in enumerate(coins, 1):
        if coin.pays < owed:
            yield from _payments(coins[at:], card, (*paid, coin), owed - coin.pays)
        elif coloured or coin.colour == card.colour:
            yield *paid, coin
        else:  # a smaller card comes along just for its colour
            small = (x for x in coins[at:] if x.colour == card.colour and x.pays < owed)
            yield from ((*paid, coin, other) for other in small)


def spender(view: Any, rng: Random) -> Any:
    """Draw if it can. Then gain the dearest card, paying exactly or else as little as it can."""

    def merit(move: Any) -> float:
        if isinstance(move, str) or move[0] == "draw with":
            return 0 if isinstance(move, str) else 100
        spare = sum(coin.pays for coin in move[3:]) - move[1].cost
        return float(move[1].cost + 4 * (spare == 0) - max(0, spare) / 10)

    return max(view.moves(), key=merit)


def planner(view: Any, rng: Random) -> Any:
    """Value a card by its points, and by what it will pay in the rounds that are left."""
    later = 0.06 * max(0, view.rounds_left - 2)
    worths = {x: 1 + x.points + later * (x.pays + 2.5 * (x.draws - 1)) for x in view.lineup}

    def merit(move: Any) -> float:
        if isinstance(move, str) or move[0] == "draw with":
            return 0 if isinstance(move, str) else 100
        card, spent = move[1], sum(coin.pays for coin in move[3:])
        free = [worths[x] for x in worths if x.cost < card.cost == spent]
        return float((worths[card] + max([0, *free])) / max(1, spent) ** 0.2)

    return max(view.moves(), key=merit)
