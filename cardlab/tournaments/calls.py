"""Noticing, in a hand-in's process, when it calls one of our bots or the coach."""

import inspect
from types import FunctionType
from typing import Any

from cardlab.coach import Analysis
from cardlab.core.game import Game

COACH = "the coach"


class Calls:
    """`made` gains the name of each that is called, but not of those that it calls in turn."""

    def __init__(self, game: Game) -> None:
        self.made: set[str] = set()
        self._depth = 0
        for name, bot in game.bots.items():
            if name != "random" and isinstance(bot, FunctionType) and not bot.__closure__:
                self._divert(bot, name)
        for method in ("__init__", "advance"):
            setattr(Analysis, method, self._counted(getattr(Analysis, method), COACH))

    def _counted(self, function: Any, name: str) -> Any:
        def counted(*args: Any, **named: Any) -> Any:
            if not self._depth:
                self.made.add(name)
            self._depth += 1
            try:
                return function(*args, **named)
            finally:
                self._depth -= 1

        return counted

    def _divert(self, function: Any, name: str) -> None:
        """Change the function itself, so that no other name for it leads round the count."""
        copy = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
        copy.__kwdefaults__ = function.__kwdefaults__
        function.__signature__ = inspect.signature(function)
        function.__code__, function.__defaults__ = _diverted.__code__, None
        function.__kwdefaults__ = {"_counted": self._counted(copy, name)}


def _diverted(*args: Any, _counted: Any, **named: Any) -> Any:
    return _counted(*args, **named)
