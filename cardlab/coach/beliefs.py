"""The chance that each rival holds each card, counted over deals imagined from a view."""

from collections import Counter
from collections.abc import Generator, Iterator
from typing import Any

from cardlab.core.cards import SUIT_SIGNS
from cardlab.core.chance import Stream
from cardlab.core.scene import Face
from cardlab.core.state import View
from cardlab.stats.estimate import level_among, wilson, z_quantile

DEALS = 400
_RANKS = [*map(str, range(2, 11)), "J", "Q", "K", "A", "JK"]
Counts = dict[int, Counter[str]]


def beliefs(view: View, before: View | None) -> Iterator[dict[str, Any] | None]:
    """Yield None while working, then the chances, marking those settled since `before`."""
    faces: dict[str, Face] = {}
    now = yield from _count(view, faces)
    then = (yield from _count(before, {})) if before else now
    cells = [(seat, label) for seat in now for label in faces]
    z = z_quantile(level_among(len(cells)))

    def cell(seat: int, label: str) -> dict[str, Any]:
        new, old = now[seat][label] / DEALS, then[seat][label] / DEALS
        noise = z * ((new * (1 - new) + old * (1 - old)) / DEALS) ** 0.5
        _, low, high = wilson(new, DEALS)[:3]
        # Among smaller changes, luck would mark one card and not another that is just like it.
        was = old if new in (0, 1) and abs(new - old) > noise else None
        return {"chance": new, "low": low, "high": high, "was": was}

    cards = sorted(faces.values(), key=_order)
    yield {
        "cards": [{"label": _short(face), "spoken": face.spoken} for face in cards],
        "rivals": [{"seat": x, "cells": [cell(x, face.label) for face in cards]} for x in now],
        "deals": DEALS,
    }


def _count(view: View, faces: dict[str, Face]) -> Generator[None, None, Counts]:
    """Count the samples in which each rival sees each card that this seat cannot."""
    counts: Counts = {x: Counter() for x in range(view.game.players) if x != view.seat}
    rng, ours = Stream("beliefs"), {face.id for face in _in_sight(view)}
    for _ in range(DEALS):
        world = view.sample(rng)
        for seat, held in counts.items():
            theirs = {x.label: x for x in _in_sight(world.seen_by(seat)) if x.id not in ours}
            held.update(theirs.keys())
            faces.update(theirs)
        yield
    return counts


def _in_sight(view: View) -> list[Face]:
    return [x for zone in view.scene().zones if not zone.down for x in zone.faces if x.id]


def _short(face: Face) -> str:
    playing = face.design.style == "playing" and face.design.symbol
    return face.design.value + SUIT_SIGNS[face.design.symbol] if playing else face.label


def _order(face: Face) -> tuple[Any, ...]:
    design = face.design
    if design.style == "playing":
        return "", design.symbol, _RANKS.index(design.value)
    return design.style, face.label, 0
