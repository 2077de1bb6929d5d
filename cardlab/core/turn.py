"""A bot's turn, which is the same in a simulation, at a table and after an undo."""

from cardlab.core.chance import bot_stream
from cardlab.core.game import Bot
from cardlab.core.state import Move, State


def bot_move(bot: Bot, state: State, since: int = 0) -> Move:
    """What `bot` chooses for the seat to move, from that seat's view and its seeded `rng`.

    Decisions are counted from move `since`, where a match took up a sampled game.
    """
    seat = state.to_move
    assert seat is not None
    rng = bot_stream(state.start.seed if state.start else 0, seat, len(state.steps) - since)
    return bot(state.seen_by(seat), rng)
