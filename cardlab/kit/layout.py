"""Where a game's shared piles lie on the table, as its `table_layout` says."""

from functools import lru_cache
from typing import NamedTuple

from cardlab.core.errors import CardlabError, check_known, quote
from cardlab.kit.rules import PileRules


class Spot(NamedTuple):
    """A place on the table, and the piles that lie there, from the lowest up."""

    places: tuple[int, ...]
    squared: bool  # whether only its top card shows


@lru_cache(maxsize=32)
def lines_of(game: PileRules) -> list[list[Spot]]:
    """The lines of shared piles, from the far side in. Piles that are not named make the last."""
    outline, lines = game._outline, game.table_layout
    if not (isinstance(lines, list | tuple) and all(isinstance(line, str) for line in lines)):
        raise CardlabError(
            f'table_layout is a list of lines, such as ["stock"], not {quote(lines)}.'
        )
    shared = [at for at, place in enumerate(outline.places) if place.owner is None]
    named = {outline.places[at].name: range(at, at + 1) for at in shared} | dict(outline.rows)
    found = [[spot for word in line.split() for spot in _spots(word, named)] for line in lines]
    placed = [at for line in found for spot in line for at in spot.places]
    if len(set(placed)) < len(placed):
        raise CardlabError("table_layout names a pile twice.")
    rest = [Spot((at,), False) for at in shared if at not in placed]
    return [line for line in (*found, rest) if line]


def _spots(word: str, named: dict[str, range]) -> list[Spot]:
    layers = [named[check_known("shared pile", x, named)] for x in word.strip("[]").split("/")]
    if len(set(map(len, layers))) > 1:
        raise CardlabError(f"In table_layout, the rows of {word} must have as many piles each.")
    return [Spot(places, word.startswith("[")) for places in zip(*layers, strict=True)]


@lru_cache(maxsize=32)
def spots_of(game: PileRules) -> list[str]:
    """For each place, the name of the topmost pile that lies in its spot."""
    names = [place.name for place in game._outline.places]
    for spot in (spot for line in lines_of(game) for spot in line):
        for at in spot.places:
            names[at] = names[spot.places[-1]]
    return names
