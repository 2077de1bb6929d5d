"""Speed Trader's bots decide whether to claim. How fast they are is the game's `reflexes`."""

from random import Random

from cardlab.games.trader.speed.rules import CLAIM, WAIT, SpeedView

TWITCH = 0.04  # how often the simple bot claims a flip that it does not match


def simple(view: SpeedView, rng: Random) -> str:
    """Claim every match, and now and then a flip that is not one."""
    return CLAIM if view.seat in view.matching or rng.random() < TWITCH else WAIT


def expert(view: SpeedView, rng: Random) -> str:
    """Claim every match, and nothing else."""
    return CLAIM if view.seat in view.matching else WAIT


def master(view: SpeedView, rng: Random) -> str:
    """Claim every match, unless a count of the cards says that the pile can safely grow."""
    if view.seat not in view.matching:
        return WAIT
    ours, theirs = view.outs
    if len(view.matching) > 1 or not ours or theirs > ours:
        return CLAIM
    from cardlab.games.trader.speed.bots.evaluator import waiting_pays

    return WAIT if waiting_pays(view, rng) else CLAIM
