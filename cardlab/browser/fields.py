"""A view as a student reads it: its picture, its fields and its moves."""

import inspect
import reprlib
from typing import Any

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.play.match import Match
from cardlab.render import svg

_BRIEF = reprlib.Repr()
_BRIEF.maxtuple = _BRIEF.maxlist = 12
_BRIEF.maxstring = _BRIEF.maxother = 300


def seen_at(game: Game, seed: int, moves: int) -> dict[str, Any]:
    """The view of the seat to move, after the usual bot has made so many moves, or nearly all."""
    match = Match(game, seed)
    while match.at <= moves and match.state.outcome is None:
        match.play_bot()
    if not match.at:
        raise CardlabError(f"Deal {seed} is over before anyone can move.")
    view = (state := match.undo()).view(state.to_move)
    fields = [("view.moves()", _BRIEF.repr(view.moves()))]
    for name in dir(view):
        if not name.startswith("_") and not inspect.isroutine(value := getattr(view, name, dir)):
            fields.append((f"view.{name}", _BRIEF.repr(value)))
    return {"at": match.at, "players": game.players, "picture": svg(view.scene()), "fields": fields}
