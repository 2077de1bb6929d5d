"""Everything that the page draws, as JSON data made from one view."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from typing import Any

from msgspec import to_builtins

from cardlab.core.events import Event
from cardlab.core.game import Game
from cardlab.core.scene import BACK, Design, Scene
from cardlab.core.state import View
from cardlab.core.words import listed, won
from cardlab.play.match import Match, default_bot
from cardlab.play.record import MAX_BYTES
from cardlab.render.art import art
from cardlab.render.picture import bounds
from cardlab.tables import settings
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import MAX_NAME

_LOG_LINES = 150


class Narrator:
    """A client's log, newest line first. Only what is new since the last frame is worded."""

    def __init__(self) -> None:
        self._names: Sequence[str] = ()
        self._told: dict[int, tuple[Event, str]] = {}  # holding the event keeps its id its own

    def log(self, view: View, names: Sequence[str]) -> list[str]:
        before = self._told if names == self._names else {}
        newest = islice(reversed(view.events), _LOG_LINES)
        told = [before.get(id(event)) or (event, event.tell(names)) for event in newest]
        self._names, self._told = names, {id(pair[0]): pair for pair in told}
        return [line for _, line in told]


def choices(game: Game) -> dict[str, Any]:
    """What there is to know of a game, and to set in it, before it is dealt."""
    return {
        **{name: getattr(game, name) for name in ("name", "title", "credit", "notice")},
        "rules": game.rules,
        "grades": game.grades,
        "measure": vars(game.measure),
        "penalty": game.penalty,
        "options": settings.controls(game),
        "bots": [default_bot(game), *(bot for bot in game.bots if bot != default_bot(game))],
        "limits": {"name": MAX_NAME, "file": MAX_BYTES},
    }


def about(live: LiveMatch) -> dict[str, Any]:
    """What stays the same from move to move."""
    game, seed = live.match.game, deal_number(live.match)
    return choices(game) | {
        "seats": live.seating.kinds,
        "names": live.seating.given_names,
        "grade": live.grade,
        "seed": "" if seed is None else str(seed),
        "link": settings.link(game, seed) + f"&playtest={live.playtest}" * bool(live.playtest),
    }


def deal_number(match: Match) -> int | None:
    """None for a game that began at a set position, or in a sampled world."""
    start = match.state.start
    return start.seed if start and start.position is None else None


def frame(
    live: LiveMatch, view: View, scene: Scene, seats: list[int], deciding: bool
) -> dict[str, Any]:
    """`seats` are those that the page plays."""
    match, names = live.match, live.seating.names
    end = ending(live, seats) if view.outcome else None
    return {
        **_data(scene),
        "prompt": scene.prompt.removeprefix(f"{end['headline']}. ") if end else scene.prompt,
        "bounds": {z.name: bounds(z.faces) for z in scene.zones if z.layout == "free" and z.faces},
        "asking": "",
        "viewer": view.seat,
        "seats": seats,
        "names": names,
        "kinds": live.seating.kinds,
        "mover": view.to_move,
        "deciding": deciding,
        "botsMove": view.to_move is not None and not live.persons_move,
        "handOver": view.to_move in seats and not deciding,
        "at": match.at,
        "length": len(match.line) - 1,
        "canUndo": live.undo_point is not None,
        "canScrub": live.can_scrub,
        "told": len(view.events),
        "race": live.flip and live.flip.frame(seats),
        "end": end,
    }


def clocks(live: LiveMatch, scene: Scene | None) -> dict[str, Any]:
    """The match's own time, which runs on whatever else is on the felt."""
    if not live.clocked:
        return {"spent": 0, "running": False}
    scene = scene or live.match.state.view(live.match.state.to_move).scene()
    watch = {"spent": live.watch.spent, "running": live.watch.running}
    return {"clocks": _plain(scene.clocks), "deadline": _plain(scene.deadline), **watch}


def pictures(scene: Scene) -> dict[str, str]:
    """The art of the cards in this scene, and of no others."""
    return {"back": art(BACK.design)} | {_design(x)["key"]: art(x) for x in _designs(scene)}


def _designs(scene: Scene) -> Iterator[Design]:
    return (face.design for zone in scene.zones for face in zone.faces)


@lru_cache(maxsize=1024)
def _design(design: Design) -> dict[str, str]:
    return {"key": blake2b(repr(design).encode(), digest_size=6).hexdigest(), "style": design.style}


def _plain(part: object) -> Any:
    return to_builtins(part, enc_hook=lambda number: number.item())  # a game may count in NumPy


def _data(scene: Scene) -> dict[str, Any]:
    """A design goes as the key of its art. Faces are most of a frame, so they get a quick way."""
    zones = [
        vars(zone) | {"faces": [vars(x) | {"design": _design(x.design)} for x in zone.faces]}
        for zone in scene.zones
    ]
    return {**_plain(vars(scene) | {"zones": ()}), "zones": zones}


def plain_score(state: Any, seat: int) -> float:
    """A seat's final score as an int or a float, whatever kind of number the rules gave."""
    score = float(state.outcome.scores[seat])
    return int(score) if score.is_integer() else score


def ending(live: LiveMatch, seats: list[int]) -> dict[str, Any]:
    """How the line ended, for whoever plays these seats. A shared win is no victory."""
    state, names = live.match.line[-1], live.seating.names
    game, winners = state.game, state.outcome.winners
    called = listed(sorted((names[seat] for seat in winners), key=lambda name: name != "You"))
    verb = won(len(winners), game.players, len(game.team(winners[0]))) if winners else ""
    ours, unbeaten = any(seat in seats for seat in winners), ""
    if winners:
        headline, unbeaten = f"{called} {verb}", "Tied" * (ours and verb != "won")
    elif state.outcome.reason == "tie":
        headline, unbeaten = "It is a tie", "Tied"
    elif game.players > 1:
        headline = "Nobody won"
    elif getattr(game, "goal", "win") != "win" and state.outcome.reason != "lost":
        headline, unbeaten = f"{names[0]} scored {plain_score(state, 0):g}", "Finished"
    elif state.steps:
        headline = f"{names[0]} did not win"
    else:
        headline = "This deal is lost before the first move"
    return {
        "headline": headline,
        "won": verb == "won" and ours,
        "score": plain_score(state, 0) if game.players == 1 else None,
        **({"unbeaten": unbeaten} if unbeaten else {}),
    }
