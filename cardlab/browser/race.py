"""A reader's bot beside ours on the same deals, with the figures that `compare` would give."""

from collections.abc import Iterator, Sequence
from math import isfinite
from time import perf_counter
from typing import Any

import numpy as np

from cardlab.core.game import Bot, Game
from cardlab.core.state import State
from cardlab.core.work import Work
from cardlab.experiments.playing import Tally, play
from cardlab.experiments.schedules import (
    Chunk,
    Matchup,
    Player,
    deal_seeds,
    seated_by_side,
    sides,
)
from cardlab.play import record
from cardlab.play.match import default_bot
from cardlab.stats.estimate import Estimate, is_settled
from cardlab.stats.samples import FEWEST, rate_difference, rate_interval, surprise_in, wary_mean

YOURS = "your bot"
MOST_LOSSES = 6
_REPORT_EVERY = 0.3  # seconds
Rows = dict[str, Any]  # for each column, an array with a row per deal and a column per side
_ours: dict[tuple[str, str, range], Rows] = {}  # our bots play the same at every run


class Race:
    """Each bot takes every side of each deal in turn, among the game's usual bots."""

    def __init__(self, game: Game, bot: Bot, rivals: Sequence[str], games: int, seed: int) -> None:
        self.game, self._sides = game, sides(game)
        self._players: dict[str, Player] = {YOURS: bot} | {x: x for x in rivals if x in game.bots}
        self._tables = {name: self._seatings(name) for name in self._players}
        self._deals = deal_seeds(games, seed, None, len(self._sides))
        self._played: dict[str, list[Rows]] = {name: [] for name in self._players}
        self._losses: list[tuple[float, int, State]] = []

    def _seatings(self, name: str) -> list[Matchup]:
        own, other = (name, self._players[name]), (default_bot(self.game),) * 2
        return [
            seated_by_side(self.game, [own if one == side else other for one in self._sides])
            for side in self._sides
        ]

    def reports(self) -> Iterator[dict[str, Any] | None]:
        """A job that yields the figures as they sharpen."""
        reported = -_REPORT_EVERY
        for start in range(0, len(self._deals), FEWEST):
            seeds, played = self._deals[start : start + FEWEST], {}
            assert isinstance(seeds, range)
            for name in self._players:
                key = self.game.name, name, seeds
                played[name] = _ours.get(key) or (yield from self._play(name, seeds))
                if name != YOURS:
                    _ours[key] = played[name]
            for name, rows in played.items():
                self._played[name].append(rows)
            if seeds[-1] == self._deals[-1] or perf_counter() > reported + _REPORT_EVERY:
                yield self.report()
                reported = perf_counter()

    def _play(self, name: str, seeds: range) -> Any:
        blocks = []
        for side, table in zip(self._sides, self._tables[name], strict=True):
            tally, seat = Tally(), side[0]

            def note(states: Sequence[State], seat: int = seat) -> dict[str, Any]:
                self._note_a_loss(states[-1], seat)
                return {}

            chunk = Chunk(0, table, seeds, range(len(seeds)))
            yield from Work(play([chunk], tally, note if name == YOURS else None)).slices()
            rows = tally.in_order()
            blocks.append({column: rows[column][rows["seat"] == seat] for column in rows})
        return {x: np.stack([b[x] for b in blocks], 1) for x in ("won", "score", "payoff")}

    def _note_a_loss(self, end: Any, seat: int) -> None:
        """Keeps the first few. A game that is scored by its cost keeps the costliest."""
        is_a_cost = not self.game.measure.higher_is_better
        if is_a_cost or (seat not in end.outcome.winners and end.outcome.reason != "tie"):
            if any(step.seat == seat for step in end.steps):
                self._losses.append((end.outcome.payoffs[seat] * is_a_cost, seat, end))
            self._losses = sorted(self._losses, key=lambda loss: loss[0])[:MOST_LOSSES]

    def report(self) -> dict[str, Any]:
        rows = {
            name: {x: np.concatenate([block[x] for block in blocks]) for x in blocks[0]}
            for name, blocks in self._played.items()
        }
        measures = [self._measure("Games won", {name: x["won"] for name, x in rows.items()})]
        if not self.game.measure.higher_is_better:
            costs = {name: np.where(x["won"], x["score"], np.nan) for name, x in rows.items()}
            title = f"{self.game.measure.name.removeprefix('expected ').capitalize()} in a win"
            measures.append(self._measure(title, costs, better=-1))
        elif not self.game.measure.is_chance:
            payoffs = {name: x["payoff"] for name, x in rows.items()}
            measures.append(self._measure("Payoff", payoffs, self._tables[YOURS][0].stakes))
        return {
            "games": rows[YOURS]["won"].size,
            "of": len(self._deals) * len(self._sides),
            "measures": measures,
            "losses": [_loss(end, seat) for _, seat, end in self._losses],
        }

    def _measure(
        self, title: str, values: dict[str, Any], stakes: Sequence[float] = (), better: int = 1
    ) -> dict[str, Any]:
        is_rate, lines = values[YOURS].dtype == bool, []
        widest = [stakes[0] - stakes[1], stakes[1] - stakes[0]] if stakes else []
        for name, own in values.items():
            deals, each = np.repeat(np.arange(len(own)), own.shape[1]), own.ravel()
            gaps = _by_deal(values[YOURS]) - _by_deal(own)
            if is_rate:
                found, gap = rate_interval(each, deals=deals), rate_difference(gaps)
            else:
                found = wary_mean(each, deals, limits=stakes, fewest=FEWEST)
                far = surprise_in(np.concatenate([values[YOURS].ravel(), each]))
                gap = wary_mean(gaps, None, surprise=far, limits=widest, fewest=FEWEST)
            ahead = is_settled(gap) * (1 if gap.value * better > 0 else -1)
            lead = {"gap": _plain(gap), "ahead": ahead} if name != YOURS else {}
            lines.append({"bot": name, "mean": _plain(found), **lead})
        return {"title": title, "rate": is_rate, "lines": lines}


def _by_deal(values: Any) -> Any:
    """Each deal's mean over the sides that have a value."""
    return np.ma.masked_invalid(values.astype(float)).mean(1).filled(np.nan)


def _plain(found: Estimate) -> list[float | None]:
    return [float(x) if isfinite(x) else None for x in found]


def _loss(end: Any, seat: int) -> dict[str, Any]:
    return {
        "deal": str(end.start.seed),
        "seat": seat,
        "lost": seat not in end.outcome.winners,
        "saved": record.dumps(record.to_record(end)),
    }
