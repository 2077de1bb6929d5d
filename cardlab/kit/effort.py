"""Chooses the strongest bot that is fast enough for the coach's playouts."""

from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar

from cardlab.core.chance import Stream
from cardlab.core.game import Bot, Game
from cardlab.core.state import View
from cardlab.search.playouts import playout

AFFORDABLE = 300  # moves for one imagined game, counting those that the bot imagines in its turn
_left: ContextVar[list[int] | None] = ContextVar("left", default=None)


class _TooCostly(BaseException):
    """Stops a bot that is too slow. It is not an Exception, so that no bot catches it."""


def count_moves(count: int) -> None:
    if left := _left.get():
        left[0] -= count
        if left[0] < 0:
            raise _TooCostly


def strongest_affordable(
    game: Game, bots: Iterable[tuple[str, Bot]]
) -> tuple[str, Bot, float] | None:
    """The first of these bots that is quick enough, and its cost beside that of random play.

    Effort is counted in moves and not in seconds, so every machine makes the same choice.
    """
    for name, bot in bots:
        costs = [_cost(game, bot, deal) for deal in range(3)]
        if max(costs) <= AFFORDABLE:
            plain = sum(_cost(game, game.bot("random"), deal) for deal in range(3))
            return name, bot, max(1.0, sum(costs) / max(1, plain))
    return None


def looks_ahead(bot: Bot, view: View) -> bool:
    """Whether a bot imagines any move when it is asked for one."""
    token = _left.set([0])
    try:
        bot(view, Stream("effort"))
    except _TooCostly:
        return True
    finally:
        _left.reset(token)
    return False


def _cost(game: Game, bot: Bot, deal: int) -> int:
    state, left = game.deal(deal), [AFFORDABLE]
    token = _left.set(left)
    try:
        with suppress(_TooCostly):
            playout(state, Stream("effort", deal), bot)
    finally:
        _left.reset(token)
    return AFFORDABLE - left[0]
