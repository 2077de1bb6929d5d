"""Speed Trader: a race to spot matching colours."""

from cardlab.games.trader.speed.game import SpeedTrader

__all__ = ["SpeedTrader"]
