"""The six games."""

from cardlab.core.game import Game
from cardlab.games.deckbuilder import DeckBuilder
from cardlab.games.merchant import Merchant
from cardlab.games.trader import Deck, PartnerTrader, SpeedTrader, StrategicTrader, WealthTrader

__all__ = [
    "GAMES",
    "Deck",
    "DeckBuilder",
    "Merchant",
    "PartnerTrader",
    "SpeedTrader",
    "StrategicTrader",
    "WealthTrader",
]

GAMES: dict[str, type[Game]] = {
    game.name: game
    for game in (Merchant, DeckBuilder, SpeedTrader, StrategicTrader, WealthTrader, PartnerTrader)
}
