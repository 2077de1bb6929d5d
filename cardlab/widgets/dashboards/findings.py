"""What a run shows, as words, numbers and charts."""

from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple

from cardlab import charts
from cardlab.charts.marks import number_format, ranked
from cardlab.charts.simulations import sample_note, who_wins
from cardlab.charts.template import Chart
from cardlab.core.game import Game
from cardlab.core.words import counted
from cardlab.experiments import running_estimate
from cardlab.experiments.comparison import paired
from cardlab.experiments.summaries import estimate, observed, score_name, scored_on_wins
from cardlab.stats.estimate import Estimate, is_settled
from cardlab.stats.samples import FEWEST, sample_to_settle
from cardlab.widgets.dashboards.experiment import MAX_GAMES
from cardlab.widgets.dashboards.scenario import Scenario


class Figure(NamedTuple):
    """A column to summarise, and the verdicts for when B has more of it or less."""

    column: str
    name: str
    unit: str
    more: str
    less: str


def figures(game: Game) -> list[Figure]:
    """The figures to show for a game. The win rate is first, because a mean needs it."""
    several, score = game.players > 1, score_name(game)
    named = "Player 1’s {}".format if several else str.capitalize
    who = "In B, Player 1" if several else "B"
    wins = f"{who} wins more often", f"{who} wins less often"
    found = [Figure("won", named("win rate"), " points", *wins)]
    if scored_on_wins(game):
        costs = f"{who} takes more {score} to win", f"{who} takes fewer {score} to win"
        return [*found, Figure("score", named(f"{score} in a win"), f" {score}", *costs)]
    found.append(
        Figure("score", named("mean score"), "", f"{who} scores more", f"{who} scores less")
    )
    lengths = "B’s games are longer", "B’s games are shorter"
    return found + [Figure("decisions", "Moves in a game", " moves", *lengths)] * several


def first_seat(rows: Any) -> Any:
    """A row per game. Where several play, the dashboard follows Player 1."""
    return rows[rows["seat"] == 0]


def findings(played: Any, scenarios: dict[str, Scenario]) -> dict[str, Any]:
    """The data that report.js draws."""
    rows, summed = first_seat(played), figures(game := scenarios["A"].game)
    sides = dict(list(rows.groupby("setting")))
    costly = scored_on_wins(game) and all(s["won"].sum() > 1 for s in sides.values())
    followed = summed[1] if costly else summed[0]
    return {
        "followed": followed.name,
        "percent": followed.column == "won",
        "sides": {
            letter: {
                "figures": [_summed(own, figure) for figure in summed],
                "endings": [[reason, int(n)] for reason, n in own["reason"].value_counts().items()],
                "even": _even_share(scenarios[letter].game),
                "path": _path(own, followed.column),
            }
            for letter, own in sides.items()
        },
        "differences": [_difference(rows, figure) for figure in summed if len(sides) > 1],
    }


def _even_share(game: Game) -> str:
    """A sentence that gives the win rate of equal players. It is empty for a solitaire."""
    return f"An even share is {len(game.team(0)) / game.players:.0%}" * (
        len(game.team(0)) < game.players
    )


def _summed(rows: Any, figure: Figure) -> dict[str, str]:
    found = estimate(rows, figure.column)
    value, interval = _written(found, number_format([found], figure.column == "won"))
    left_out = f"Leaves out {len(rows) - found.n:,} lost" * (found.n < len(rows))
    return {"name": figure.name, "value": value, "interval": interval, "left_out": left_out}


def _written(found: Estimate, spec: str) -> tuple[str, str]:
    if not found.n:
        return "–", "no such game"
    value, low, high = (format(number, spec).replace("-", "−") for number in found[:3])
    return value, f"{low} to {high}" if isfinite(found.reach) else "too few games to tell"


def _path(rows: Any, column: str) -> list[list[float]]:
    steps = running_estimate(rows, column, points=70)
    steps = steps[(steps["games"] >= FEWEST) & (steps["high"] - steps["low"]).map(isfinite)]
    path: list[list[float]] = steps.round(5).to_numpy().tolist()
    return path


def _difference(rows: Any, figure: Figure) -> dict[str, Any]:
    pairs, gap = paired(observed(rows, figure.column), rows, "setting", ("B", "A"))
    deals, scale = len(rows) // 2, 100 if figure.column == "won" else 1
    shown = gap.times(scale)
    value, interval = _written(shown, "+" + number_format([shown], percent=False))
    sample = counted(gap.n, "deal") + " that both won" * (gap.n < deals)
    settled = gap.n >= FEWEST and is_settled(gap)
    verdict, advice = figure.more if gap.value > 0 else figure.less, ""
    if not settled:
        verdict, advice = _unsettled(gap, deals, alike=pairs["A"].equals(pairs["B"]))
    lost = (~rows["won"]).groupby(rows["setting"]).sum()
    if gap.n < deals and settled and (lost["B"] - lost["A"]) * gap.value < 0:
        verdict += f", but loses {'more' if lost['B'] > lost['A'] else 'less'} often"
    return {
        "name": figure.name,
        "left_out": f"Left out: A lost {lost['A']:,} and B lost {lost['B']:,}." * (gap.n < deals),
        "told": f"{value}{figure.unit} ({interval}), over {sample}"
        if gap.n
        else "No deal to compare",
        "gap": [float(number) for number in shown[:3]] if isfinite(gap.reach) else None,
        "settled": settled,
        "verdict": verdict,
        "advice": advice,
    }


def _unsettled(gap: Estimate, deals: int, alike: bool) -> tuple[str, str]:
    """The verdict and the advice for a difference that is not clear."""
    if gap.n < FEWEST:
        return "Too few games to say", ""
    if alike:
        return "The same on every deal", ""
    # Where a figure needs a win, more deals must be played than are counted.
    needed = sample_to_settle(gap) * deals / gap.n
    advice = f"At this size, even {MAX_GAMES:,} games may not settle it."
    if needed <= MAX_GAMES:
        advice = (
            f"If it is really this size, about {float(f'{needed:.2g}'):,.0f} games would settle it."
        )
    return "Too close to call", advice


def charts_of(rows: Any, scenarios: dict[str, Scenario]) -> Iterator[Chart]:
    own, several, two = first_seat(rows), scenarios["A"].game.players > 1, len(scenarios) > 1
    by = "setting" if two else "seat" if several else "bot"
    games, each = (own, "setting") if two else (rows, None)
    if several:
        for letter, colour in zip(scenarios, charts.COLOURS, strict=False):
            yield _by_seat(rows[rows["setting"] == letter], f"In {letter}: " * two, colour)
    if observed(own, "score").notna().any():
        yield charts.outcomes(own, by=by, x="Score of Player 1" * (several and two))
    if several:
        yield charts.outcomes(games, column="decisions", by=each, x="Moves in a game")
    if own["reason"].nunique() > 1:
        yield charts.endings(games, by=each)


def _by_seat(rows: Any, heading: str, colour: str) -> Chart:
    """As `charts.win_rates`, but in the colour of its scenario."""
    seats = [
        (f"Player {seat + 1} ({bot})", estimate(own, "won"))
        for (seat, bot), own in rows.groupby(["seat", "bot"])
    ]
    title, note = heading + who_wins(seats), sample_note([("", rows)])
    return ranked(seats, True, title, "Games won", note, colours=[colour] * len(seats))
