"""Changes the way by which cards came to where they were seen, such as on which turn one was drawn.

Two cards change places from one junction to the next at which they lie together. A junction is a
shuffle, or a step that could have taken either. Doing so twice changes nothing, so Metropolis's
rule keeps every world as likely as it should be.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from cardlab.core.cards import Card
from cardlab.kit.sampling.redeal import accepted
from cardlab.kit.sampling.replay import SHUFFLE, Match, Replayer, World, pick

_SWEEPS = 2  # swaps tried for each card that passed a junction
_MOST_REPLAYS = 40


class Reroute:
    def __init__(
        self, replayer: Replayer, world: World, varies: Sequence[bool], first: int
    ) -> None:
        seen, steps = replayer.evidence.seen, world.steps
        self._junctions = [
            at for at in range(first, len(steps)) if varies[at] or steps[at].kind == SHUFFLE
        ]
        self._deck = replayer.outline.deck
        self._seen = sum(1 << at for at, cards in enumerate(seen) if cards)
        # Where a redeal cannot change which cards moved unseen, swaps must run on to the present.
        onward = any(varies[at] and not seen[at] for at in self._junctions)
        self._starts: list[tuple[int, bool]] = []  # a junction, and whether to go forward from it
        for number, at in enumerate(self._junctions):
            weight = min(len(steps[at].cards), 8)
            if weight and len(steps[at].among) > 1:
                self._starts += [(at, False)] * weight * (number > 0)
                self._starts += [(at, True)] * weight * (not seen[at] and (onward or number > 0))
        self.swaps = self.at_once = _SWEEPS * len(self._starts)

    def __call__(self, replayer: Replayer, world: World, rng: Random) -> World:
        for _ in range(0, self.swaps, max(1, self.at_once)):
            world = accepted(world, self.tried(replayer, world, rng, self.at_once) or world, rng)
        return world

    def slow_down(self, replayer: Replayer, world: World, rng: Random) -> None:
        """Make as few swaps at once as lets about half of the replays fit."""
        while self.at_once > 1:
            self.at_once = max(1, self.at_once // 3)
            tries = [self.tried(replayer, world, rng, self.at_once) for _ in range(10)]
            if sum(found is None for found in tries) <= 5:
                break
        self.swaps = min(self.swaps, 2 * _MOST_REPLAYS * self.at_once)

    def tried(self, replayer: Replayer, world: World, rng: Random, swaps: int) -> World | None:
        """The world after some random swaps, or None if it no longer fits."""
        plan, chance = world.plan, rng.random
        # For each card, as bits by step: the junctions where it lay, and the steps that moved it.
        lay, moved = dict.fromkeys(self._deck, 0), defaultdict[Card, int](int)
        for at in self._junctions:
            for card in world.steps[at].among:
                lay[card] |= 1 << at
        for at, cards in enumerate(plan):
            for card in cards:
                moved[card] |= 1 << at
        changed = False
        for _ in range(swaps):
            at, onward = pick(self._starts, rng)
            one = pick(plan[at], rng)
            while not lay[other := self._deck[int(chance() * len(self._deck))]] >> at & 1:
                pass
            shared = lay[one] & lay[other] & (moved[one] | moved[other])
            if onward:
                later = shared >> at + 1 << at + 1 | 1 << len(plan)
                span = (later & -later) - (1 << at)
            elif earlier := shared & (1 << at) - 1:
                span = (1 << at) - (1 << earlier.bit_length() - 1)
            else:
                continue
            if one is other or (moved[one] | moved[other]) & self._seen & span:
                continue
            names, steps, changed = (
                {one: other, other: one},
                (moved[one] | moved[other]) & span,
                True,
            )
            while steps:
                steps ^= 1 << (step := steps.bit_length() - 1)
                plan[step] = (*map(names.get, plan[step], plan[step]),)
            for masks in lay, moved:
                differ = (masks[one] ^ masks[other]) & span
                masks[one] ^= differ
                masks[other] ^= differ
        if not changed:
            return world
        found = replayer.replay(plan, Match.CARDS, world)
        return found if len(found.frames) == len(world.frames) else None
