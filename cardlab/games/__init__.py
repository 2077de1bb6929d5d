"""The catalogue: the one place outside a game's own folder that names it."""

from cardlab.core.errors import unknown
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
    "game_named",
]

GAMES: dict[str, type[Game]] = {
    game.name: game
    for game in (Merchant, DeckBuilder, SpeedTrader, StrategicTrader, WealthTrader, PartnerTrader)
}


def game_named(name: object) -> type[Game]:
    if isinstance(name, str) and name.strip().lower() in GAMES:
        return GAMES[name.strip().lower()]
    raise unknown("game", name, GAMES)
