"""What a saved game holds so as to notice, when it is opened, that its rules have been edited.

It is made of what happened, and of no wording, so a new title, message or unused rule alters none.
"""

import json
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from numbers import Real
from typing import Any

from cardlab.core.game import is_ours
from cardlab.core.state import State
from cardlab.kit.state import PileState

_INPUTS = ("game", "options", "seed", "position", "moves")


def fingerprint(record: Mapping[str, Any], state: State) -> dict[str, str]:
    """A digest of the record's own fields as "game", and one of each part of what they led to."""
    return {"game": _inputs(record)} | {name: _digest(part) for name, part in _parts(state)}


def applies_to(record: Mapping[str, Any]) -> bool:
    """Whether the record has a fingerprint, and has not itself been edited since."""
    return isinstance(record.get("check"), dict) and record["check"].get("game") == _inputs(record)


def differences(record: Mapping[str, Any], state: State) -> list[str]:
    """The parts that are not as they were. One that the rules have gained or lost is none."""
    then = record["check"]
    return [name for name, now in fingerprint(record, state).items() if then.get(name, now) != now]


def _parts(state: State) -> Iterator[tuple[str, object]]:
    outcome = state.outcome
    yield (
        "result",
        outcome and [list(map(int, outcome.winners)), _value([outcome.scores, outcome.payoffs])],
    )
    yield "order of play", [*(step.seat for step in state.steps), state.to_move]
    if isinstance(state, PileState):
        outline = state.game._outline
        for place, cards in zip(outline.places, state.piles, strict=True):
            whose = "" if place.owner is None else f" of seat {place.owner}"
            in_order = sorted if place.seen_by == "owner" else list  # a hand has no order
            yield f"pile {place.name}{whose}", in_order(map(str, cards))
        for (name, _), count in zip(outline.counters, state.counts, strict=True):
            yield f"counter {name}", _value(count)
    elif not is_ours(type(state)):  # a later cardlab may tell its own games in other events
        told: dict[str, list[object]] = {}
        for event in state.events:
            details = event._replace(template="{} " * len(event.details)).tell()
            told.setdefault(event.kind, []).append([event.seat, details])
        yield from ((f"{kind} events", events) for kind, events in told.items())


def _value(value: Any) -> object:
    """3 and 3.0 are one number, and so are two floats that differ only by rounding."""
    if type(value) in (tuple, list):
        return list(map(_value, value))
    return f"{float(value) + 0:.12g}" if isinstance(value, Real) else str(value)


def _inputs(record: Mapping[str, Any]) -> str:
    return _digest([record.get(name) for name in _INPUTS])


def _digest(part: object) -> str:
    text = json.dumps(part, sort_keys=True, default=str)
    return blake2b(text.encode(), digest_size=6).hexdigest()
