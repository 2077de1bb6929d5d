from cardlab.games.trader.bots import simple as expert

__all__ = ["expert"]
