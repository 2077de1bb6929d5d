"""Klondike, which shows rows of piles and a layout of one's own."""

from collections.abc import Iterator
from random import Random
from typing import Any

from cardlab.core.cards import KING, SUITS, Card
from cardlab.core.game import Bot, random_bot
from cardlab.kit import PileGame


class Klondike(PileGame):
    """The best-known patience: build each suit up from its ace, out of seven columns.

    In the columns, build down in alternate colours. A face-up card takes along those that lie on
    it, and only a king fills an empty column.

    Turn the stock one card at a time, three times through. A card that has gone home stays there.

    You score a point for each card that is home, and win with all 52. A game has 300 moves at most.
    """

    name, title, credit = "klondike", "Klondike", "A traditional game."
    goal, later_play, playout_speed = "high score", "simple", 6_000
    piles = {
        "stock": "nobody",
        "waste": "everyone",
        "home": ("everyone", 4),
        "under": ("nobody", 7),
        "column": ("everyone", 7),
    }
    counters = {"passes_left": 2}
    table_layout = ["[stock] [waste] [home]", "under/column"]

    def start(self, table: Any) -> None:
        for number, column in enumerate(table.column):
            table.under[number].draw(table.stock, number)
            column.draw(table.stock)

    def moves(self, table: Any) -> Iterator[Any]:
        columns = [list(column) for column in table.column]
        for card in [*table.waste[-1:], *(column[-1] for column in columns if column)]:
            if card.rank == len(table.home[SUITS.index(card.suit)]) + 1:
                yield card, "home"
        loose = [*table.waste[-1:], *(card for column in columns for card in column)]
        for number, column in enumerate(columns, 1):
            rank = column[-1].rank - 1 if column else KING
            for card in loose:
                if card.rank == rank and not (column and _is_red(card) == _is_red(column[-1])):
                    yield card, "to column", number
        yield (
            "turn a card" if table.stock else "turn the waste over" if table.passes_left else "stop"
        )

    def play(self, table: Any, move: Any) -> None:
        if move == "turn a card":
            table.waste.draw(table.stock)
        elif move == "turn the waste over":
            table.stock.draw(table.waste, len(table.waste))
            table.passes_left -= 1
        elif move[1] == "home":
            table.home[SUITS.index(move[0].suit)].take(move[0])
        elif move != "stop":
            card, _, number = move
            runs = (column[column.index(card) :] for column in table.column if card in column)
            table.column[number - 1].take(next(runs, card))
        for under, column in zip(table.under, table.column, strict=True):
            if under and not column:
                column.draw(under)
        home = sum(map(len, table.home))
        if home == 52 or move == "stop" or table.moves_made == 299:
            table.end([home], winners=[0] * (home == 52))

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": uncover}


def uncover(view: Any, rng: Random) -> Any:
    """Send a card home, or uncover one, or play from the waste. Otherwise turn the stock."""
    *plays, otherwise = view.moves()
    covering = [column[0] for column, under in zip(view.column, view.under, strict=True) if under]
    useful = (x for x in plays if x[1] == "home" or x[0] in covering or x[0] in view.waste)
    return next(useful, otherwise)


def _is_red(card: Card) -> bool:
    return card.suit in "DH"
