"""The simple bot, which is short enough to read in a minute."""

from random import Random

from cardlab.games.trader.cards import worth
from cardlab.games.trader.moves import THROWS, VETO, Move
from cardlab.games.trader.rules import TraderView


def simple(view: TraderView, rng: Random) -> Move:
    """Make a set if you can, or else the play that gains most. Always veto, and pay cheaply."""
    moves = view.moves()
    if view.phase == "throw":
        return rng.choice(THROWS)
    if view.phase == "play":
        return max(moves, key=lambda move: appeal(view, move))
    if moves[-1] == VETO:
        return VETO
    if view.phase == "pay":
        return Move("pay", mine=view.mine.usual_payment(view.owed))
    return moves[0]


def appeal(view: TraderView, move: Move) -> tuple[bool, int]:
    """Whether a play makes a set, and the dollars that it brings."""
    verb, card = move.verb, move.card
    if card is None:
        return False, 0
    if verb == "pass":
        wanted = view.holdings[view.partner or 0].single(card.colour) is not None
        return wanted and not view.mine.single(card.colour), -2
    if verb == "discard":  # makes room for a better card
        return False, -1 if card.kind == "veto" else 0
    if verb == "takeover" or card.kind == "set maker":
        return bool(move.theirs or move.mine), worth(move.theirs)
    if move.theirs:  # Raid, Swap or RPS
        (prize,) = move.theirs
        match = view.mine.single(prize.colour)
        if verb == "swap":
            return match is not None and match not in move.mine, prize.value - worth(move.mine)
        return match is not None, prize.value - worth(move.mine)
    if move.rival is not None:
        return False, min(card.value, view.holdings[move.rival].wealth)
    return verb == "table" and view.mine.single(card.colour) is not None, card.value
