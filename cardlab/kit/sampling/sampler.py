"""Draws one of the deals that look the same to a seat, each as likely as the shuffles make it.

Where enough random deals fit, it takes the first that does: rejection sampling, which is exact.
Elsewhere it runs a Markov chain over the deals that fit. Every sample is replayed by the rules.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from random import Random

from cardlab.core.cards import Card
from cardlab.kit.history import Turn
from cardlab.kit.rules import PileRules
from cardlab.kit.sampling.rechoose import rechosen
from cardlab.kit.sampling.redeal import Redeal
from cardlab.kit.sampling.replay import SHUFFLE, Evidence, Match, Replayer, World
from cardlab.kit.sampling.reroute import Reroute
from cardlab.kit.sampling.search import first_world

# Turns of the rules that rejection may take for a sample, beyond a replay. A small deck gets more,
# since a chain more often finds no way round a rule there.
SMALL_DECK, SMALL_BUDGET, BUDGET = 16, 500, 40
_PILOTS = 3
_BRANCHES, _DEPTH = 4, 3


class Sampler:
    """Samples for one view. Each depends on the view and its seed alone."""

    def __init__(self, game: PileRules, seat: int | None, turns: list[Turn]) -> None:
        self._evidence = Evidence(game, seat, turns)
        with self._replayer(Random(0)) as replayer:
            self._world, self._varies = first_world(replayer)
            self._pins, chance = self._pinned()
            replayer.rng = Random(0)
            small = len(game._outline.deck) <= SMALL_DECK
            self._budget = (SMALL_BUDGET if small else BUDGET) + 2 * len(turns)
            limit = replayer.turns_run + _PILOTS * self._budget
            self.rejects = chance * self._budget > 1 and all(
                self._by_rejection(replayer, limit) for _ in range(_PILOTS)
            )

    def sample(self, seed: int) -> World:
        with self._replayer(Random(seed)) as replayer:
            return self._sample(replayer)

    @cached_property
    def cost(self) -> float:
        """The turns of the rules that a sample takes, roughly."""
        chain = None if self.rejects else self._chain
        with self._replayer(Random(0)) as replayer:
            if chain:
                chain.step(replayer, self._world, Random(0))  # which may do some tuning
            before = replayer.turns_run
            for seed in range(_PILOTS):
                replayer.rng = Random(seed)
                chain.step(replayer, self._world, replayer.rng) if chain else self._sample(replayer)
            return (replayer.turns_run - before) / _PILOTS

    def _sample(self, replayer: Replayer) -> World:
        limit = replayer.turns_run + 30 * self._budget
        found = self.rejects and self._by_rejection(replayer, limit)
        return found or self._chain.sample(replayer, replayer.rng)

    def _by_rejection(self, replayer: Replayer, limit: int) -> World | None:
        while replayer.turns_run < limit:
            world = replayer.replay((), Match.SEEN, self._world, self._pins)
            if len(world.frames) == len(self._evidence.turns):
                return world
        return None

    def _pinned(self) -> tuple[dict[int, dict[int, Card]], float]:
        """Where seen cards must have lain in their shuffles, and the others' rough chance."""
        pins: dict[int, dict[int, Card]] = {}
        since: dict[Card, tuple[int, int] | None] = {}  # each unseen card's shuffle and position
        chance = 1.0
        for at, (step, seen) in enumerate(zip(self._world.steps, self._evidence.seen, strict=True)):
            if self._varies[at]:
                since |= {card: None for card in step.among if card in since}
            elif step.kind == SHUFFLE and not seen:
                since |= {card: (at, position) for position, card in enumerate(step.cards)}
            for card in seen:
                if card in since and (place := since.pop(card)):
                    pins.setdefault(place[0], {})[place[1]] = card
                elif self._varies[at]:
                    chance *= min(1.0, len(step.among) / (len(since) + 1))
        return pins, chance

    @cached_property
    def _chain(self) -> "_Chain":
        with self._replayer(Random(0)) as replayer:
            return _Chain(replayer, self._world, self._varies)

    @contextmanager
    def _replayer(self, rng: Random) -> Iterator[Replayer]:
        replayer = Replayer.hire(self._evidence.game)
        replayer.evidence, replayer.rng, replayer.kept = self._evidence, rng, {}
        yield replayer
        replayer.release()


class _Chain:
    """A Markov chain whose step reroutes the cards that were seen, and redeals the rest.

    If one step does not forget where it began, samples branch from a tree of earlier steps. That
    puts each far from the first world and from the others, for the price of about one step.
    """

    def __init__(self, replayer: Replayer, world: World, varies: tuple[bool, ...]) -> None:
        deck, rng = len(replayer.outline.deck), Random(0)
        shuffles = [at for at, step in enumerate(world.steps) if step.kind == SHUFFLE]
        # Nothing from before the whole deck was last shuffled can bear on the cards now.
        first = max(at for at in shuffles if len(world.steps[at].cards) == deck)
        redeals = (Redeal(replayer, world, at) for at in shuffles if at >= first)
        self._redeals = [redeal for redeal in redeals if not redeal.is_idle]
        self._reroute = reroute = Reroute(replayer, world, varies, first)
        self._tree = {(): world}  # type: dict[tuple[int, ...], World]
        whole = all(redeal.is_whole for redeal in self._redeals)
        self._depth = 0 if whole and not replayer.outline.secretive else _DEPTH
        for _ in range(4 if reroute.swaps else 0):
            world = self._redealt(replayer, world, rng)
            found = reroute.tried(replayer, world, rng, reroute.swaps)
            if found is None or found.ways != world.ways:
                reroute.slow_down(replayer, world, rng)
                self._depth = _DEPTH
                break
            world = found

    def sample(self, replayer: Replayer, rng: Random) -> World:
        path: tuple[int, ...] = ()
        for _ in range(self._depth):
            world, path = self._tree[path], (*path, int(rng.random() * _BRANCHES))
            if path not in self._tree:
                own = Random(str(path))
                for _ in range(2 if len(path) == 1 else 1):
                    world = self.step(replayer, world, own)
                self._tree[path] = world
        return self.step(replayer, self._tree[path], rng)

    def step(self, replayer: Replayer, world: World, rng: Random) -> World:
        if replayer.outline.secretive:
            world = rechosen(replayer, world, rng)
        return self._redealt(replayer, self._reroute(replayer, world, rng), rng)

    def _redealt(self, replayer: Replayer, world: World, rng: Random) -> World:
        for redeal in self._redeals:
            world = redeal(replayer, world, rng)
        return world
