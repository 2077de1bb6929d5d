"""The contract suite, for anyone's game."""

from cardlab.core.game import Game
from cardlab.play import match
from cardlab.testing.promises import PROMISES, hold

__all__ = ["check_game"]


def check_game(game: Game) -> None:
    """If a promise is broken, raise an AssertionError that names it and a deal that shows it."""
    for promise in PROMISES:
        hold(match.check_game(game), promise)
