"""Flat Monte Carlo: try every move in many imagined deals, and keep the best average."""

from random import Random

from cardlab.core.chance import Stream
from cardlab.core.game import Bot
from cardlab.core.state import Move, View
from cardlab.search.playouts import allowance, check_count, choices, playout


def flat_values(
    view: View,
    rng: Random,
    playouts: int = 200,
    later_play: str | Bot = "random",
    *,
    seconds: float | None = None,
) -> dict[Move, float]:
    """Each move's average payoff. The moves share the playouts, and each gets at least one."""
    totals = dict.fromkeys(choices(view), 0.0)
    bot = view.game.bot(later_play)
    worlds = max(1, check_count("playouts", playouts) // len(totals))
    assert view.seat is not None
    for done in allowance(worlds, seconds):
        worlds = done + 1
        # Every move meets the same cards and the same luck, so only the move differs.
        world, luck = view.sample(rng), rng.getrandbits(64)
        for move in totals:
            totals[move] += playout(world.play(move), Stream(luck), bot).payoffs[view.seat]
    return {move: total / worlds for move, total in totals.items()}


def flat_monte_carlo(
    view: View,
    rng: Random,
    playouts: int = 200,
    later_play: str | Bot = "random",
    *,
    seconds: float | None = None,
) -> Move:
    """The move that does best when `later_play` finishes the game.

    With `seconds`, it searches for that long in place of counting playouts.
    """
    moves = choices(view)
    if len(moves) == 1:
        return moves[0]
    values = flat_values(view, rng, playouts, later_play, seconds=seconds)
    return max(moves, key=values.__getitem__)
