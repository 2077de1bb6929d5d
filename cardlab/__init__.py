"""Learn probability and game AI by playing cards."""

from typing import TYPE_CHECKING

import lazy_loader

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
from cardlab.kit import PileGame
from cardlab.play.match import Match

if TYPE_CHECKING:
    from cardlab.charts import report
    from cardlab.coach import explore, review
    from cardlab.experiments import compare, simulate, sweep
    from cardlab.experiments.training import train
    from cardlab.search.learned import load_bot
    from cardlab.search.solving import solve
    from cardlab.tournaments.ranking import tournament
    from cardlab.widgets.table.kinds import table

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
    "load_bot",
    "option",
    "report",
    "review",
    "simulate",
    "solve",
    "sweep",
    "table",
    "tournament",
    "train",
]

# These need pandas, plotly or ipywidgets, which are slow to load.
__getattr__, *_ = lazy_loader.attach(
    __name__,
    [
        "charts",
        "classics",
        "coach",
        "envs",
        "examples",
        "experiments",
        "search",
        "testing",
        "widgets",
    ],
    {
        "charts": ["report"],
        "coach": ["explore", "review"],
        "experiments": ["compare", "simulate", "sweep"],
        "tournaments.ranking": ["tournament"],
        "experiments.training": ["train"],
        "search.learned": ["load_bot"],
        "search.solving": ["solve"],
        "widgets.table.kinds": ["table"],
    },
)
__dir__ = __all__.copy
