"""One run of the dashboard: an experiment's games, which can be saved and resumed."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cardlab import charts
from cardlab.charts.decks import NOTES, card_table, causes_in
from cardlab.charts.reports import readable, report_page, report_study, verdict
from cardlab.charts.strength import strength
from cardlab.charts.template import Chart
from cardlab.core.decks import deck_among
from cardlab.core.errors import CardlabError
from cardlab.experiments.cards import card_study
from cardlab.experiments.editions import EDITION, as_played
from cardlab.experiments.playing import KINDS, Block, states
from cardlab.experiments.replays import ends_as, not_replayed
from cardlab.experiments.results import Results, csv_bytes, origin_of
from cardlab.experiments.running import Study, dealt, send_rows
from cardlab.experiments.schedules import seated
from cardlab.experiments.summaries import observed, score_name
from cardlab.experiments.sweeps import SweptCard, stepped, sweep_study
from cardlab.experiments.wording import refusals, sweep_table
from cardlab.widgets.dashboards import findings
from cardlab.widgets.dashboards.experiment import Experiment
from cardlab.widgets.dashboards.scenario import LETTERS, unedited_deck

MAX_VALUES = 25  # of a sweep
_OF_THE_FIRST_SEAT = (
    "The win rate and the score are the first seat's. "
    "Its lead is its win rate less the others', in points."
)
_UNLIKE_BOTS = (
    "The win rate and the score are Player 1's. The seats have different bots, so nothing here "
    "says whether going first helps."
)


class Run:
    def __init__(
        self, experiment: Experiment, kept: Sequence[str] = (), edition: int = EDITION
    ) -> None:
        self._edition = edition
        self.experiment, self.game = experiment, experiment.game
        self.scenarios = dict(zip(LETTERS, experiment.played, strict=False))
        self._study = _study(experiment, edition)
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
        return int((first.whole_deals()["seat"] == 0).sum()) // len(first.schedule.matchups)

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
        study = _study(self.experiment, self._edition)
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

    def findings(self) -> dict[str, Any] | None:
        """The live estimates, which only "play" has."""
        is_live = self.finished and self.experiment.method == "play"
        return findings.findings(self.results(), self.scenarios) if is_live else None

    def study(self) -> dict[str, Any] | None:
        """The verdict, table and notes that report.js shows for any other method."""
        method, found, said, notes = self.experiment.method, self.results(), "", list[str]()
        if method == "play":
            return None
        if method == "sweep":
            table, notes = sweep_table(self.game, found), refusals(found, "game")
            notes += [_OF_THE_FIRST_SEAT] * ("lead" in found.columns)
            notes += [_UNLIKE_BOTS] * (len(set(self.scenarios["A"].bots)) > 1)
        elif method == "cards":
            table, notes = card_table(found), [*NOTES, *refusals(found, "card")]
        else:
            table, said, notes = readable(found), verdict(found), [strength(found)]
        return {
            "verdict": said,
            "columns": [name[:1].upper() + name[1:] for name in table.columns],
            "rows": table.fillna("–").astype(str).to_numpy().tolist(),
            "notes": notes,
            "download": "Download the report" if method == "report" else "Download the CSV",
        }

    def charts(self) -> Iterator[Chart]:
        method, found = self.experiment.method, self.results()
        if method == "play":
            yield from findings.charts_of(found, self.scenarios)
        elif method == "report":
            yield from found.charts()
        elif method == "sweep":
            yield charts.sweep(found, "lead" if "lead" in found else "win_rate")
            yield charts.sweep(found, "decisions" if self.game.players > 1 else "score")
        elif found["win_change"].notna().any():
            yield from (charts.cards(found, name) for name in causes_in(found))

    def file(self) -> tuple[str, bytes]:
        method, found = self.experiment.method, self.results()
        if method == "report":
            scenario, (option, _) = self.scenarios["A"], deck_among(self.game.settings)
            deck = scenario.file_named(option) if scenario.uploads or scenario.edits else ""
            return f"{self.game.name}-report.html", report_page(found, deck)
        return f"{self.game.name}-{'games' if method == 'play' else method}.csv", csv_bytes(found)

    def listed(self) -> tuple[dict[str, str], Any]:
        """The headings of the list of games, by column, and a row for each game."""
        rows = findings.first_seat(self.results())
        numbers = rows.groupby("setting").cumcount() + 1
        rows = rows.assign(score=observed(rows, "score"), number=numbers)
        return {
            "number": "Game",
            **({"setting": "Setting"} if len(self.scenarios) > 1 else {}),
            "seed": "Deal",
            "won": "Player 1" if self.game.players > 1 else "Result",
            "score": score_name(self.game).capitalize(),
            "decisions": "Moves",
            "reason": "Ending",
        }, rows.sort_values(["number", "setting"]).reset_index(drop=True)

    def states(self, row: dict[str, Any], edition: int) -> Iterator[Any]:
        """Each state of a listed game, played again. Raises if it does not end as it did."""
        scenario, seed = self.scenarios[row["setting"]], row["seed"]
        game = as_played(scenario.game, scenario.bots, edition)
        for state in states(seated(game, scenario.bots), seed):
            yield state
        rows = findings.first_seat(self.results())
        stored = rows[(rows["setting"] == row["setting"]) & (rows["seed"] == seed)].iloc[0]
        if not ends_as(state, dict(stored)):
            raise not_replayed(seed)

    def packed(self) -> list[str]:
        return [_packed(runner.whole_deals()) for runner in self._runners]


def _packed(block: Block) -> str:
    text = json.dumps({name: column.tolist() for name, column in block.items()})
    return b64encode(zlib.compress(text.encode(), 1)).decode()


def _unpacked(text: str) -> Block:
    columns = json.loads(zlib.decompress(b64decode(text)))
    return {name: np.array(column, KINDS.get(name)) for name, column in columns.items()}


def _study(experiment: Experiment, edition: int) -> Study:
    game, bots = experiment.game, experiment.scenarios[0].bots
    games, batch = experiment.games, experiment.batch
    match experiment.method:
        case "sweep":
            seats = bots[0] if len(set(bots)) == 1 else bots
            return sweep_study(game, seats, _grid(experiment), None, games, batch)
        case "cards":
            return card_study(game, bots, games, batch)
        case "report":
            return report_study(game, bots, games, batch, None, ladder=edition >= 2)
    return _play(experiment)


def _grid(experiment: Experiment) -> dict[str, Any]:
    values = experiment.axes[experiment.over].choices or stepped(*experiment.span)
    if len(values) > MAX_VALUES:
        raise CardlabError(f"A sweep here takes {MAX_VALUES} values at most. Take larger steps.")
    if experiment.over == "players" and len(set(experiment.scenarios[0].bots)) > 1:
        raise CardlabError("To vary the number of players, give every seat the same bot.")
    card, _, name = experiment.over.rpartition(".")
    if not card:
        return {name: values}
    first = experiment.scenarios[0]
    deck, edits = unedited_deck(type(first.game), first.uploads)[1], first.edits
    if not (deck and card in deck.cells):  # an edit made this code
        deck, edits = deck_among(first.game.settings)[1], {}
    assert deck
    return {name: values, "card": SweptCard(card, card, deck, edits)}


def _play(experiment: Experiment) -> Study:
    """A row per game and seat, with its scenario's letter."""
    matchups = [seated(scenario.game, scenario.bots) for scenario in experiment.played]
    rows = yield dealt(matchups, experiment.games, experiment.batch)
    rows.insert(0, "setting", np.array(LETTERS, object)[rows.pop("table")])
    return Results.of(
        rows.sort_values("setting", kind="stable", ignore_index=True), origin_of(rows)
    )
