"""Learn probability and game AI by playing cards."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardlab.core.cards import Card, Cards
from cardlab.core.errors import CardlabError, IllegalMove
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.games import (
    GAMES,
    Deck,
    DeckBuilder,
    Merchant,
    PartnerTrader,
    SpeedTrader,
    StrategicTrader,
    WealthTrader,
)
from cardlab.games.piles import PileGame
from cardlab.play.match import Match

if TYPE_CHECKING:
    from cardlab.charts import report
    from cardlab.coach import explore, review
    from cardlab.experiments import compare, simulate, sweep, tournament
    from cardlab.widgets.tables import table

__all__ = [
    "GAMES",
    "Card",
    "CardlabError",
    "Cards",
    "Deck",
    "DeckBuilder",
    "Game",
    "IllegalMove",
    "Match",
    "Merchant",
    "PartnerTrader",
    "PileGame",
    "SpeedTrader",
    "StrategicTrader",
    "WealthTrader",
    "compare",
    "explore",
    "option",
    "report",
    "review",
    "simulate",
    "sweep",
    "table",
    "tournament",
]

# These need pandas, plotly or ipywidgets, which are slow to load.
_LAZY = {
    "compare": "cardlab.experiments",
    "explore": "cardlab.coach",
    "report": "cardlab.charts",
    "review": "cardlab.coach",
    "simulate": "cardlab.experiments",
    "sweep": "cardlab.experiments",
    "table": "cardlab.widgets.tables",
    "tournament": "cardlab.experiments",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(_LAZY[name]), name)
    if name in ("charts", "coach", "envs", "experiments", "search", "widgets"):
        return import_module(f"cardlab.{name}")
    raise AttributeError(f"module 'cardlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
