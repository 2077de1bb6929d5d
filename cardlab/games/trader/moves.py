"""Moves, their text, and which of them are legal."""

from typing import TYPE_CHECKING, NamedTuple

from cardlab.core.events import Event, Seat
from cardlab.games.trader.cards import Pile, TraderCard

if TYPE_CHECKING:
    from cardlab.games.trader.view import TraderView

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


class Move(NamedTuple):
    """A decision. `mine` and `theirs` are cards on the table: the mover's, and the rival's."""

    verb: str
    card: TraderCard | None = None  # the card that leaves the hand
    mine: Pile = ()
    rival: int | None = None
    theirs: Pile = ()
    exact: bool = False  # it means these very cards, and not the first that play alike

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


def aiming(seat: int, move: Move) -> Event:
    assert move.card
    details = (move.card, Seat(move.rival or 0), move.theirs, move.mine, move.card.value)
    return Event(move.verb, seat, AIMS[move.verb], details)


def legal_moves(view: "TraderView") -> tuple[Move, ...]:
    """For the seat to move."""
    if view.phase == "play":
        return _plays(view)
    if view.phase == "throw":
        return THROWS
    veto = (VETO,) * any(card.kind == "veto" for card in view.playable)
    if view.phase == "veto":
        return (ALLOW, *veto)
    return (*[Move("pay", None, cards) for cards in view.mine.payments(view.owed)], *veto)


def _plays(view: "TraderView") -> tuple[Move, ...]:
    # Of cards that play alike, the one held longest goes, which tells nothing of the others.
    distinct: dict[str, TraderCard] = {}
    for card in view.hand:
        distinct.setdefault(card.code, card)
    moves = []
    for card in distinct.values():
        if card.kind == "certificate":
            moves.append(Move("table", card))
        elif card.kind == "cash":
            moves.append(Move("bank", card))
        elif card.kind == "set maker":
            joins = [Move("table", card, (single,)) for single in view.mine.singles]
            moves += joins or [Move("table", card)]
        else:
            moves += _aims(view, card)
            moves.append(Move("discard", card))
    if view.can_pass:
        moves += [Move("pass", card) for card in distinct.values()]
    return (*moves, END)


def _aims(view: "TraderView", card: TraderCard) -> list[Move]:
    kind, holdings = card.kind, view.holdings
    if kind == "veto":
        return []
    if kind in ("tip", "dividend"):
        return [Move(kind, card)]
    if kind == "fee":
        return [Move(kind, card, (), rival) for rival in view.rivals]
    if kind == "takeover":
        sets: dict[object, Move] = {}
        for rival in view.rivals:
            for pair in holdings[rival].sets:
                alike = (rival, *sorted([pair[0].code, pair[1].code]))
                sets.setdefault(alike, Move(kind, card, (), rival, pair))
        return list(sets.values())
    stakes: list[Pile] = [()] if kind == "raid" else [(single,) for single in view.mine.singles]
    return [
        Move(kind, card, mine, rival, (theirs,))
        for mine in stakes
        for rival in view.rivals
        for theirs in holdings[rival].singles
    ]
