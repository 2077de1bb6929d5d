"""One run of the dashboard: an experiment's games, which can be saved and resumed."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardlab.charts.reports import report_study
from cardlab.core.errors import CardlabError
from cardlab.experiments.cards import card_study
from cardlab.experiments.playing import KINDS, Block
from cardlab.experiments.results import Results
from cardlab.experiments.running import Runner, Study, send_rows
from cardlab.experiments.schedules import Schedule, deal_seeds, seated
from cardlab.experiments.sweeps import stepped, sweep_study
from cardlab.widgets.dashboards.experiment import Experiment
from cardlab.widgets.dashboards.scenario import LETTERS

MAX_VALUES = 25  # of a sweep


class Run:
    def __init__(self, experiment: Experiment, kept: Sequence[str] = ()) -> None:
        self.experiment, self.game = experiment, experiment.game
        self.scenarios = dict(zip(LETTERS, experiment.played, strict=False))
        self._study = _study(experiment)
        self._runners = [next(self._study)]
        self._results: Results | None = None
        for text in kept:
            self._runners[-1].resume(_unpacked(text))
            self._next_runner()

    @property
    def done(self) -> bool:
        return self._results is not None

    @property
    def finished(self) -> int:
        """How many deals every matchup has played, not counting a report's games of skill."""
        first = self._runners[0]
        return int(np.count_nonzero(first.whole_deals()["seat"] == 0)) // len(
            first.schedule.matchups
        )

    @property
    def played(self) -> int:
        return sum(runner.tally.games for runner in self._runners)

    def advance(self, seconds: float) -> None:
        self._runners[-1].advance(seconds)
        self._next_runner()

    def _next_runner(self) -> None:
        if self._runners[-1].complete:
            try:
                self._runners.append(self._study.send(self._runners[-1].results()))
            except StopIteration as end:
                self._results = end.value

    def results(self) -> Any:
        """What the study finds from the whole deals so far. There must be one at least."""
        if self._results is not None:
            return self._results
        study = _study(self.experiment)
        try:
            fresh = next(study)
            for runner in self._runners:
                fresh.interrupted = not runner.complete
                fresh = send_rows(study, fresh.results(runner.whole_deals()))
        except StopIteration as end:
            return end.value
        except KeyboardInterrupt:
            pass
        raise CardlabError("No game has been finished yet.")

    def row(self, setting: str, seed: int) -> dict[str, Any]:
        """Player 1's result in one game of a plain run."""
        rows = first_seat(self.results())
        return dict(rows[(rows["setting"] == setting) & (rows["seed"] == seed)].iloc[0])

    def packed(self) -> list[str]:
        return [_packed(runner.whole_deals()) for runner in self._runners]


def _packed(block: Block) -> str:
    text = json.dumps({name: column.tolist() for name, column in block.items()})
    return b64encode(zlib.compress(text.encode(), 1)).decode()


def _unpacked(text: str) -> Block:
    columns = json.loads(zlib.decompress(b64decode(text)))
    return {name: np.array(column, KINDS.get(name)) for name, column in columns.items()}


def _study(experiment: Experiment) -> Study:
    game, bots = experiment.game, experiment.scenarios[0].bots
    games, batch = experiment.games, experiment.batch
    match experiment.method:
        case "sweep":
            return sweep_study(
                game,
                bots[0] if len(set(bots)) == 1 else bots,
                deal_seeds(games, batch, None),
                _grid(experiment),
            )
        case "cards":
            return card_study(game, bots, games, batch)
        case "report":
            return report_study(game, bots, games, batch, None)
    return _play(experiment)


def _grid(experiment: Experiment) -> dict[str, Any]:
    values = experiment.axes[experiment.over].choices or stepped(*experiment.span)
    if len(values) > MAX_VALUES:
        raise CardlabError(f"A sweep here takes {MAX_VALUES} values at most. Take larger steps.")
    if experiment.over == "players" and len(set(experiment.scenarios[0].bots)) > 1:
        raise CardlabError("To vary the number of players, give every seat the same bot.")
    card, _, name = experiment.over.rpartition(".")
    return {name: values} | ({"card": card} if card else {})


def _play(experiment: Experiment) -> Study:
    """A row per game and seat, with its scenario's letter."""
    matchups = [seated(scenario.game, scenario.bots) for scenario in experiment.played]
    rows = yield Runner(Schedule(matchups, deal_seeds(experiment.games, experiment.batch, None)))
    rows.insert(0, "setting", np.array(LETTERS, object)[rows.pop("table")])
    in_order: Results = rows.sort_values("setting", kind="stable", ignore_index=True)
    return in_order


def first_seat(rows: Any) -> Any:
    """A row per game. Where several play, the dashboard follows Player 1."""
    return rows[rows["seat"] == 0]
