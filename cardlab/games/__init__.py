"""The six games."""

from cardlab.core.game import Game
from cardlab.games.deckbuilder.game import DeckBuilder
from cardlab.games.merchant.game import Merchant
from cardlab.games.trader.decks.deck import Deck
from cardlab.games.trader.speed.game import SpeedTrader
from cardlab.games.trader.variants import PartnerTrader, StrategicTrader, WealthTrader

GAMES: dict[str, type[Game]] = {
    game.name: game
    for game in (Merchant, DeckBuilder, SpeedTrader, StrategicTrader, WealthTrader, PartnerTrader)
}
