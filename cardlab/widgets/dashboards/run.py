"""One run of the dashboard: every setting on the same deals."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from cardlab.experiments.results import csv_bytes
from cardlab.experiments.simulation import Simulation
from cardlab.widgets.dashboards.scenario import LETTERS, Scenario


class Run:
    def __init__(self, settings: Sequence[Scenario], games: int, batch: int) -> None:
        self.settings = dict(zip(LETTERS, settings, strict=False))
        self.game, self.games = settings[0].game, games
        self._simulations = [Simulation(game, bots, games, batch) for game, bots in settings]

    @property
    def finished(self) -> int:
        """The deals that every setting has played."""
        return min(simulation.finished for simulation in self._simulations)

    def advance(self, seconds: float) -> None:
        min(self._simulations, key=lambda simulation: simulation.finished).advance(seconds)

    def rows(self) -> Any:
        """A row per game and seat, of the finished deals, with its setting's letter."""
        parts = []
        for (letter, scenario), simulation in zip(
            self.settings.items(), self._simulations, strict=True
        ):
            part = simulation.results().iloc[: self.finished * scenario.game.players].copy()
            part.insert(0, "setting", letter)
            parts.append(part)
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def csv(self) -> bytes:
        """For a run that has ended."""
        return csv_bytes(self.rows())


def first_seat(rows: Any) -> Any:
    """A row per game. Where several play, the dashboard follows Player 1."""
    return rows[rows["seat"] == 0]
