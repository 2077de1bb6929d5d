"""Positions whose true values are known, for the tests and the honesty benchmark."""

# ruff: noqa: RUF012

from itertools import combinations, count, islice, permutations
from statistics import fmean

import cardlab
from cardlab.core.cards import without
from cardlab.core.chance import Stream, shuffled
from cardlab.games.merchant.trades import FACES, ITEMS
from cardlab.kit import PileGame
from cardlab.search import playout


class Guess(PileGame):
    """Each round, turn up one of six face-down cards and score it. Every choice is as good."""

    goal = "high score"
    rounds = cardlab.option(6, "Rounds", 1, 8)
    piles = {"stock": "nobody", "row": "everyone"}

    def moves(self, table):
        return range(6)

    def play(self, table, depth):
        table.row.take(table.stock[depth])
        if len(table.row) == self.rounds:
            total = sum(card.rank for card in table.row)
            table.end([total], winners=[0] * (total > 7 * self.rounds))


class GuessToWin(Guess):
    goal = "win"


def endgames(number, to_come, first_seed=0):
    """Merchant positions with a choice, `to_come` more customers, and just the items they need."""

    def position(seed):
        game = cardlab.Merchant(shop_size=8)
        served = shuffled(FACES, seed, "served")[: 11 - to_come]
        traded = shuffled(ITEMS, seed, "traded")[: 31 - 4 * to_come]
        return game.position(served=served, traded=traded, seed=seed)

    positions = map(position, count(first_seed))
    return list(islice((state for state in positions if len(state.moves()) > 2), number))


def true_values(state, bot="simple"):
    """Each move's chance to win when `bot` plays on, from every order of the hidden cards."""
    worlds = [
        state.but(items=items, line=line)
        for items in _orders(state.items)
        for line in permutations(state.line)
    ]
    play = state.game.bot(bot)
    return {
        move: fmean(playout(world.play(move), Stream(), play).payoffs[0] for world in worlds)
        for move in state.moves()
    }


def _orders(items):
    """Three cards restock the shop, in any order, and a fourth is offered."""
    if not items:
        yield ()
    for three in combinations(items, 3):
        for item in without(items, three):
            for rest in _orders(without(items, three, [item])):
                yield (*three, item, *rest)
