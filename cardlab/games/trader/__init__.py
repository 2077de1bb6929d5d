"""The Trader box: four games with one pack of cards."""

from cardlab.games.trader.deck import Deck

__all__ = ["Deck"]
