"""The Trader box: four games with one pack of cards."""

from cardlab.games.trader.deck import Deck
from cardlab.games.trader.speed import SpeedTrader
from cardlab.games.trader.strategic import PartnerTrader, StrategicTrader
from cardlab.games.trader.wealth import WealthTrader

__all__ = ["Deck", "PartnerTrader", "SpeedTrader", "StrategicTrader", "WealthTrader"]
