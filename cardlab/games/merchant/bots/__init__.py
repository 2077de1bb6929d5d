"""Merchant's bots."""

from random import Random

from cardlab.core.cards import Cards
from cardlab.games.merchant.bots.heuristic import risk_in
from cardlab.games.merchant.rules import MerchantView


def simple(view: MerchantView, rng: Random) -> Cards:
    """Keep the shop that is least at risk from the next offer."""
    moves = view.moves()
    return min(moves, key=risk_in(view)) if len(moves) > 1 and view.to_come else moves[0]


def expert(view: MerchantView, rng: Random) -> Cards:
    """Keep the shop with the best chance to win, as a small learned network judges it."""
    from cardlab.games.merchant.bots.network import best_trade

    moves = view.moves()
    return best_trade(view) if len(moves) > 1 and view.to_come else moves[0]


def master(view: MerchantView, rng: Random) -> Cards:
    """Play as the expert does, with a search between close trades."""
    from cardlab.games.merchant.bots.evaluator import searched_trade

    moves = view.moves()
    return searched_trade(view, rng) if len(moves) > 1 and view.to_come else moves[0]
