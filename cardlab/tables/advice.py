"""The coach's answers as JSON data, sharpening slice by slice."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cardlab.coach.analysis import Analysis
from cardlab.coach.decisions import Review
from cardlab.coach.postmortem import hindsight
from cardlab.coach.summary import until_lost
from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.state import Move, View
from cardlab.core.words import renamed
from cardlab.core.work import SLICE
from cardlab.play.match import Match

Answer = dict[str, Any]
_FIRST_ANSWER, _BETWEEN_ANSWERS = 0.15, 0.35
_MOST_MOVES = 40
MOST_SECONDS = 180


def explore(view: View, names: Sequence[str]) -> Iterator[Answer | None]:
    analysis = Analysis(view)
    odds = [(renamed(label, names), chance) for label, chance in view.odds().items()]

    def answer() -> Answer | None:
        values = analysis.values()
        if math.isnan(values[0].value) and not analysis.done:
            return None  # the first move is not yet a hint
        moves = [
            {
                "move": str(value.move),
                "words": view.describe(value.move, names),
                "cards": view.picks(value.move),
                "why": renamed(value.why or "", names),
                "exact": value.exact,
                "samples": value.samples,
                **_numbers(value, "value", "low", "high"),
            }
            for value in values[:_MOST_MOVES]
        ]
        return {
            "moves": moves,
            "hint": str(values[0].move),
            "more": len(values) - len(moves),
            "odds": odds,
            "laterPlay": analysis.later_play,
            "progress": analysis.progress,
        }

    yield from _sharpen(analysis, answer)


def review(match: Match, seat: int, names: Sequence[str]) -> Iterator[Answer | None]:
    study, states = Review(match, seat), match.states

    def words(at: int, move: object) -> str:
        return "" if move is None else str(states[at].view(seat).describe(move, names))

    def answer() -> Answer:
        made, fatal = until_lost(match.game, study.decisions())
        if fatal:  # its cost is the game, which is no number of turns
            made = [*made, fatal._replace(after=fatal.before, next=fatal.before, cost=0, luck=0)]
        decisions = [
            {
                "at": decision.at,
                "words": words(decision.at, decision.move),
                "better": words(decision.at, decision.better),
                "verdict": decision.verdict,
                "fatal": fatal is not None and decision.at == fatal.at,
                "samples": decision.samples,
                **_numbers(decision, "before_low", "before_high"),
                "why": renamed(decision.why or "", names),
                **_numbers(decision, "before", "after", "next", "cost", "luck", "low", "high"),
            }
            for decision in made
        ]
        known = hindsight(match) if study.done and match.state.outcome else None
        return {
            "seat": seat,
            "summary": list(study.summary(names).sentences) if study.done else [],
            "decisions": decisions,
            "hindsight": known.text if known else "",
            "progress": study.progress,
        }

    yield from _sharpen(study, answer)


def verdict(view: View, move: Move, names: Sequence[str]) -> Iterator[Answer | None]:
    """What a review would say of this move."""
    match = Match(view.sample(Stream("verdict")))
    match.play(move)
    study = Review(match, view.seat)
    yield from study.slices()
    (made,) = study.decisions()
    yield {
        "move": view.describe(move, names),
        "right": made.verdict != "slip",
        "best": made.verdict in ("best", "forced"),
        "exact": made.exact,
        "cost": None if until_lost(view.game, [made])[1] else made.cost,
        "better": view.describe(made.better, names) if made.verdict == "slip" else "",
        "why": renamed((view.why(move) if made.verdict == "close" else made.why) or "", names),
    }


def _sharpen(
    work: Analysis | Review, answer: Callable[[], Answer | None]
) -> Iterator[Answer | None]:
    """After each slice of work, a better answer if one is due."""
    due, last = time.monotonic() + _FIRST_ANSWER, time.monotonic() + MOST_SECONDS
    while not work.done:
        if time.monotonic() > last:
            yield answer()
            raise CardlabError(f"The coach stopped after {MOST_SECONDS} s. This is how far it got.")
        work.advance(SLICE)
        if time.monotonic() > due and not work.done:
            yield (found := answer())
            due = time.monotonic() + _BETWEEN_ANSWERS * bool(found)
        else:
            yield None
    yield answer()


def _numbers(record: object, *names: str) -> dict[str, float | None]:
    values = {name: getattr(record, name) for name in names}
    return {name: value if math.isfinite(value) else None for name, value in values.items()}
