"""Moves, their text, and their words."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlab.core.events import Event, Seat, row
from cardlab.games.trader.cards import Pile, TraderCard

SEATS = tuple(map(Seat, range(8)))  # shared, since a long log keeps all that it mentions
PLACINGS = ("bank", "table", "discard", "pass")
ACTIONS = ("rps", "raid", "swap", "fee", "dividend", "tip", "takeover")
AIMS = {
    "raid": "{who} played {0} on {1:own} {2}.",
    "swap": "{who} played {0}, offering {3} for {1:own} {2}.",
    "rps": "{who} played {0}, staking {3} against {1:own} {2}.",
    "takeover": "{who} played {0} on {1:own} set of {2}.",
    "fee": "{who} played {0} and charged {1:object} ${4:,}.",
    "dividend": "{who} played {0} and charged every rival ${4:,}.",
}
_WORDS = {
    "bank": "bank {0}",
    "table": "put {0} on the table",
    "join": "put {0} beside {1}",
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


class Move(NamedTuple):
    """A decision. `mine` and `theirs` are cards on the table: the mover's, and the rival's."""

    verb: str
    card: TraderCard | None = None  # the card that leaves the hand
    mine: Pile = ()
    rival: int | None = None
    theirs: Pile = ()
    exact: bool = False  # it means these very cards, and not the first that play alike

    def at(self, rival: int) -> "Move":
        return row(Move, (*self[:3], rival, *self[4:]))

    def __str__(self) -> str:
        def word(card: TraderCard) -> str:
            return card.face.id if self.exact else card.code

        words = [self.verb] * (self.card is None or self.verb in PLACINGS)
        words += [word(self.card)] if self.card else []
        words += map(word, self.mine)
        words += [] if self.rival is None else [f"P{self.rival + 1}"]
        return " ".join([*words, *map(word, self.theirs)])

    def __repr__(self) -> str:
        return f"<{self}>"


END, ALLOW, VETO = Move("end"), Move("allow"), Move("veto")
THROWS = (Move("rock"), Move("paper"), Move("scissors"))  # each beats the one before it


def plain_uses(card: TraderCard, rivals: Sequence[int]) -> tuple[Move, ...]:
    """The plays of a card that need nothing on any table."""
    if card.kind in ("certificate", "set maker", "cash"):
        return (Move("bank" if card.kind == "cash" else "table", card),)
    aims = [Move("fee", card, (), rival) for rival in rivals if card.kind == "fee"]
    alone = [Move(card.kind, card)] * (card.kind in ("tip", "dividend"))
    return (*aims, *alone, Move("discard", card))


def aiming(seat: int, move: Move) -> Event:
    verb, card, mine, rival, theirs, _ = move
    assert card
    details = (card, SEATS[rival or 0], theirs, mine, card.value)
    return row(Event, (verb, seat, AIMS[verb], details))


def in_words(move: Move, names: Sequence[str]) -> str:
    verb = "join" if move.verb == "table" and move.mine else move.verb
    value = move.card.value if move.card else 0
    details = (move.card, move.mine, Seat(move.rival or 0), move.theirs, value)
    words = Event(verb, None, _WORDS.get(verb, f"throw {verb}"), details)
    return words.tell(names)
