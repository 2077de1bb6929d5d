"""Everything that the page draws, as JSON data made from one view."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from typing import Any

from cardlab.core.scene import BACK, Design, Scene
from cardlab.core.state import View
from cardlab.core.words import listed
from cardlab.play import settings
from cardlab.play.races import race_frame, reactions
from cardlab.play.record import MAX_BYTES
from cardlab.play.room import Room
from cardlab.play.seating import MAX_NAME, default_bot
from cardlab.render.art import art
from cardlab.render.picture import bounds

_LOG_LINES = 150


def about(room: Room) -> dict[str, Any]:
    """What stays the same from move to move."""
    game, start = room.match.game, room.match.state.start
    seed = start.seed if start and start.position is None else None
    return {
        **{name: getattr(game, name) for name in ("name", "title", "credit", "notice")},
        "rules": game.rules,
        "grades": game.grades,
        "measure": vars(game.measure),
        "options": settings.controls(game),
        "bots": [default_bot(game), *(bot for bot in game.bots if bot != default_bot(game))],
        "seats": room.seating.kinds,
        "names": room.seating.given_names,
        "seed": "" if seed is None else str(seed),
        "link": settings.link(game, seed),
        "setup": settings.link(game, None),
        "limits": {"name": MAX_NAME, "file": MAX_BYTES},
    }


def frame(room: Room, view: View, scene: Scene, deciding: bool) -> dict[str, Any]:
    match, names = room.match, room.seating.names
    waiting = view.to_move is not None and not room.persons_move
    newest = islice(reversed(view.events), _LOG_LINES)
    return {
        **_data(scene),
        "bounds": {z.name: bounds(z.faces) for z in scene.zones if z.layout == "free" and z.faces},
        "asking": "",
        "viewer": view.seat,
        "names": names,
        "kinds": room.seating.kinds,
        "mover": view.to_move,
        "deciding": deciding,
        "botsMove": waiting,
        "handOver": room.persons_move and not deciding,
        "at": match.at,
        "length": len(match.line) - 1,
        "canUndo": room.undo_point is not None,
        "log": [event.tell(names) for event in newest],
        "told": len(view.events),
        "race": race_frame(room, scene.race) if scene.race and not view.outcome else None,
        "end": _end(room) if view.outcome else None,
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


def _end(room: Room) -> dict[str, Any]:
    match, names, people = room.match, room.seating.names, room.seating.people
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
        "reactions": reactions(room),
    }
