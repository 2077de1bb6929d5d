"""Merchant's bots."""

from random import Random

from cardlab.core.cards import Cards
from cardlab.games.merchant.odds import serve_chance
from cardlab.games.merchant.state import MerchantView


def simple(view: MerchantView, rng: Random) -> Cards:
    """Keep the shop that can serve the most next offers."""
    return max(view.moves(), key=lambda trade: serve_chance(view, trade))
