"""Everything that the page draws, as JSON data made from one view."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from typing import Any

from cardlab.core.scene import BACK, Design, Scene
from cardlab.core.words import listed
from cardlab.play.sitting import Sitting
from cardlab.render.art import art
from cardlab.render.picture import bounds
from cardlab.widgets.table.races import race_frame, reactions

_LOG_LINES = 150


def frame(sitting: Sitting, scene: Scene) -> dict[str, Any]:
    match, view, names = sitting.match, sitting.view, sitting.seating.names
    waiting = view.to_move is not None and not sitting.persons_move
    newest = islice(reversed(view.events), _LOG_LINES)
    return {
        **_data(scene),
        "bounds": {z.name: bounds(z.faces) for z in scene.zones if z.layout == "free" and z.faces},
        "version": sitting.version,
        "viewer": view.seat,
        "names": names,
        "kinds": sitting.seating.kinds,
        "mover": view.to_move,
        "deciding": sitting.deciding,
        "botsMove": waiting,
        "handOver": sitting.persons_move and not sitting.deciding,
        "at": match.at,
        "length": len(match.line) - 1,
        "canUndo": sitting.undo_point is not None,
        "log": [event.tell(names) for event in newest],
        "told": len(view.events),
        "race": race_frame(sitting, scene.race) if scene.race and not view.outcome else None,
        "end": _end(sitting) if view.outcome else None,
    }


def pictures(scene: Scene) -> dict[str, str]:
    """The art of the cards in this scene, and of no others."""
    return {"back": art(BACK.design)} | {_key(design): art(design) for design in _designs(scene)}


def _designs(scene: Scene) -> Iterator[Design]:
    return (face.design for zone in scene.zones for face in zone.faces)


@lru_cache(maxsize=1024)
def _key(design: Design) -> str:
    return blake2b(repr(design).encode(), digest_size=6).hexdigest()


def _data(thing: Any) -> Any:
    if isinstance(thing, Design):
        return {"key": _key(thing), "style": thing.style}
    if isinstance(thing, tuple | list):
        return [_data(part) for part in thing]
    if isinstance(thing, str | int | float | None) or not is_dataclass(thing):
        return thing
    return {name: _data(value) for name, value in vars(thing).items()}


def _end(sitting: Sitting) -> dict[str, Any]:
    match, names, people = sitting.match, sitting.seating.names, sitting.seating.people
    game, outcome = match.game, match.state.outcome
    winners = sorted((names[seat] for seat in outcome.winners), key=lambda name: name != "You")
    if game.players == 1 and not people:
        headline = f"The bot {'won' if winners else 'did not win'}"
    elif winners:
        headline = f"{listed(winners)} won"
    else:
        headline = f"{names[0]} did not win" if game.players == 1 else "Nobody won"
    start = match.state.start
    dealt = start is not None and start.position is None
    return {
        "headline": headline,
        "won": any(seat in people for seat in outcome.winners),
        "score": outcome.scores[0] if game.players == 1 else None,
        "par": game.par(start.seed) if dealt and game.players == 1 else None,
        "dealt": dealt,
        "reactions": reactions(sitting),
    }
