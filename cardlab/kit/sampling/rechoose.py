"""Makes some of the rivals' secret choices again, in a game whose secrets are not only cards."""

from math import prod
from random import Random

from cardlab.kit.history import Masked
from cardlab.kit.sampling.replay import CHOICE, SHUFFLE, Match, Plan, Replayer, World, pick


def rechosen(replayer: Replayer, world: World, rng: Random) -> World:
    """Metropolis steps, each of which redraws one choice, or a few that may hang together."""
    evidence = replayer.evidence
    turns = [number for number, turn in enumerate(evidence.turns) if type(turn.move) is Masked]
    for _ in range(len(turns) + 4 if turns else 0):
        again, plan = {pick(turns, rng) for _ in range(1 + int(rng.expovariate(1)))}, world.plan
        for number in again:
            plan[evidence.starts[number]] = ()
        found = replayer.replay(plan, Match.SEEN)
        if len(found.frames) == len(world.frames) and _keeps(found, plan):
            # The redrawn choices came with their own chances, so only the others' count.
            before, after = (_ways(one, again) for one in (world, found))
            world = found if rng.random() * after < before else world
    return world


def _keeps(world: World, plan: Plan) -> bool:
    pairs = zip(world.steps, plan, strict=True)
    return all(x.cards == cards for x, cards in pairs if cards and x.kind in (CHOICE, SHUFFLE))


def _ways(world: World, without: set[int]) -> int:
    return prod([frame.ways for at, frame in enumerate(world.frames) if at not in without])
