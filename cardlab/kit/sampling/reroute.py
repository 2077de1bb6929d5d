"""Changes the way by which cards came to where they were seen, such as on which turn one was drawn.

Two cards change places from one junction to the next at which they lie together. A junction is a
shuffle, or a step that could have taken either. Doing so twice changes nothing, so Metropolis's
rule keeps every world as likely as it should be.
"""

from collections.abc import Sequence
from random import Random

from cardlab.core.cards import Card
from cardlab.kit.sampling.redeal import accepted
from cardlab.kit.sampling.replay import SHUFFLE, Match, Replayer, World, pick, renamed

_SWEEPS = 3  # swaps tried for each card that passed a junction
_MOST_REPLAYS = 40


class Reroute:
    def __init__(
        self, replayer: Replayer, world: World, varies: Sequence[bool], first: int
    ) -> None:
        seen, steps = replayer.evidence.seen, world.steps
        self._junctions = [
            at for at in range(first, len(steps)) if varies[at] or steps[at].kind == SHUFFLE
        ]
        self._sightings: dict[Card, int] = {}  # as bits, by step
        for at, cards in enumerate(seen):
            for card in cards:
                self._sightings[card] = self._sightings.get(card, 0) | 1 << at
        # Where a redeal cannot change which cards moved unseen, swaps must run on to the present.
        onward = any(varies[at] and not seen[at] for at in self._junctions)
        self._starts: list[tuple[int, int]] = []  # a junction, and the direction to go in
        for number, at in enumerate(self._junctions):
            weight = min(len(steps[at].cards), 8)
            if weight and len(steps[at].among) > 1:
                self._starts += [(number, -1)] * weight * (number > 0)
                self._starts += [(number, 1)] * weight * (not seen[at] and (onward or number > 0))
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
        junctions, plan = self._junctions, world.plan
        among = [list(world.steps[at].among) for at in junctions]
        held = list(map(set, among))
        changed = False
        for _ in range(swaps):
            number, way = pick(self._starts, rng)
            one, other = pick(plan[junctions[number]], rng), pick(among[number], rng)
            if one is other:
                continue
            end = number + way
            while 0 <= end < len(junctions) and not (
                one in held[end]
                and other in held[end]
                and (one in plan[junctions[end]] or other in plan[junctions[end]])
            ):
                end += way
            low, high = min(number, end), max(number, end)
            if low < 0:
                continue
            start, stop = junctions[low], junctions[high] if high < len(junctions) else len(plan)
            sightings = self._sightings.get(one, 0) | self._sightings.get(other, 0)
            if sightings & (1 << stop) - (1 << start):
                continue
            names, changed = {one: other, other: one}, True
            for at in range(start, stop):
                if not replayer.evidence.seen[at] and not names.keys().isdisjoint(plan[at]):
                    plan[at] = renamed([plan[at]], names)[0]
            for between in range(low + 1, high):
                if (one in held[between]) != (other in held[between]):
                    held[between] ^= names.keys()
                    among[between] = [names.get(card, card) for card in among[between]]
        if not changed:
            return world
        found = replayer.replay(plan, Match.CARDS)
        return found if len(found.frames) == len(world.frames) else None
