"""The coach's findings as DataFrames. pandas loads only when one is asked for."""

import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from cardlab.coach.analysis import Analysis, MoveValue
from cardlab.coach.decisions import Review, check_match
from cardlab.coach.findings import Decision
from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot, Game
from cardlab.core.state import View
from cardlab.play.match import Match

if TYPE_CHECKING:
    from pandas import DataFrame

FIRST_LOOK, LONG_WAIT = 5, 60  # seconds
MOST_DRAWN = 50  # moves that a chart can name in a player's words; pandas copies attrs at each step


def explore(
    view: View, seed: int = 0, budget: int | None = None, later_play: str | Bot | None = None
) -> "DataFrame":
    """Each move's value with its 95% interval and a reason, best first.

    `budget` is how many games to play out. `later_play`, a bot or its name, finishes them.
    """
    analysis = Analysis(view, seed, budget, later_play).advance(FIRST_LOOK)
    if analysis.progress < FIRST_LOOK / LONG_WAIT:
        warnings.warn(
            "This will take over a minute. For a quicker answer, interrupt it and give a smaller "
            "budget, such as budget=20, or a faster later_play.",
            stacklevel=2,
        )
    values = analysis.advance().values()
    frame = _frame(values, MoveValue._fields, view.game)
    frame.attrs["words"] = {str(row.move): view.describe(row.move) for row in values[:MOST_DRAWN]}
    first = ["move", "value", "low", "high", "why"]
    return frame[[*first, *frame.columns.drop(first)]].assign(later_play=analysis.later_play)


def review(
    match: Match,
    seat: int | None = None,
    seed: int = 0,
    budget: int | None = None,
    later_play: str | Bot | None = None,
) -> "DataFrame":
    """A row for each decision, of one seat or of all: what it cost, and what the cards did next.

    `budget` is how many games to play out for a decision.
    """
    game = check_match(match).game
    seats = range(game.players) if seat is None else [seat]
    reviews = [Review(match, one, seed, budget, later_play) for one in seats]
    rows = [row for one in reviews for row in one.advance().decisions()]
    return _frame(sorted(rows, key=lambda row: row.at), Decision._fields, game)


def odds(view: View) -> "DataFrame":
    """The exact chances that the game offers for this moment, such as those of the next flip."""
    if not isinstance(view, View):
        raise CardlabError("Odds are worked out from what one seat knows. Give state.view(seat).")
    return _frame(view.odds().items(), ("event", "chance"), view.game)


def _frame(rows: Iterable[Sequence[Any]], columns: Sequence[str], game: Game) -> "DataFrame":
    import pandas as pd

    frame = pd.DataFrame(
        [
            # Moves go in as their text, which reads back and survives a trip through a file.
            [
                str(cell) if name in ("move", "better") and cell is not None else cell
                for name, cell in zip(columns, row, strict=True)
            ]
            for row in rows
        ],
        columns=list(columns),
    )
    frame.attrs.update(measure=game.measure.name, is_chance=game.measure.is_chance)
    return frame
