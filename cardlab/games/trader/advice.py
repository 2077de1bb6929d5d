"""Moves in a player's words, and what the coach can say about them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardlab.core.events import Event, Seat
from cardlab.core.words import seat_names
from cardlab.games.trader.bots import appeal
from cardlab.games.trader.moves import Move

if TYPE_CHECKING:
    from cardlab.games.trader.view import TraderView

_WORDS = {
    "bank": "bank {0}",
    "table": "table {0}",
    "join": "table {0} beside {1}",
    "discard": "discard {0}",
    "pass": "pass {0} to your partner",
    "raid": "raid {2:own} {3}",
    "swap": "swap {1} for {2:own} {3}",
    "rps": "stake {1} against {2:own} {3}",
    "takeover": "take over {2:own} set of {3}",
    "fee": "charge {2:object} ${4:,}",
    "dividend": "charge every rival ${4:,}",
    "tip": "play {0} to draw {4}",
    "pay": "pay {1}",
    "end": "end the turn",
    "allow": "allow it",
    "veto": "veto it",
}


def describe(view: "TraderView", move: Move, names: Sequence[str] | None) -> str:
    verb = "join" if move.verb == "table" and move.mine else move.verb
    value = move.card.value if move.card else 0
    details = (move.card, move.mine, Seat(move.rival or 0), move.theirs, value)
    words = Event(verb, None, _WORDS.get(verb, f"throw {verb}"), details)
    return words.tell(names or seat_names(view.game.players, view.seat))


def shortlist(view: "TraderView") -> list[Move]:
    return sorted(view.legal, key=lambda move: appeal(view, move), reverse=True)[:6]


def why(view: "TraderView", move: Move, versus: Move | None) -> str | None:
    return None


def odds(view: "TraderView") -> dict[str, float]:
    return {}
