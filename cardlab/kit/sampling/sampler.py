"""Draws one of the deals that look the same to a seat, each as likely as the shuffles make it.

Where enough random deals fit, it takes the first that does: rejection sampling, which is exact.
Elsewhere it runs a Markov chain over the deals that fit, if there is evidence that the chain mixes.
Failing that it rejects for longer, and then gives up. Every sample is replayed by the rules.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from random import Random

from cardlab.core.cards import Card
from cardlab.core.errors import CannotSample
from cardlab.kit.history import Turn
from cardlab.kit.rules import PileRules
from cardlab.kit.sampling.mixing import agreeing, frozen
from cardlab.kit.sampling.rechoose import rechosen
from cardlab.kit.sampling.redeal import Redeal
from cardlab.kit.sampling.replay import SHUFFLE, Evidence, Match, Replayer, World, pick
from cardlab.kit.sampling.reroute import Reroute
from cardlab.kit.sampling.search import cannot_sample, first_world

# Turns of the rules that rejection may take for a sample, beyond a replay. A small deck gets more,
# since a chain more often finds no way round a rule there.
SMALL_DECK, SMALL_BUDGET, BUDGET = 16, 500, 40
_PILOTS = 3
_BRANCHES = 3
_TRIES = 100, 3_000  # whole redeals for one that fits: at first, and once swaps have failed to mix
_STARTS = 4, 12  # independent ones: at first, and where a walk left some pile much as it was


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

    @property
    def _chain(self) -> "_Chain":
        if not self._trusted:
            raise cannot_sample()
        return self._trusted

    @cached_property
    def _trusted(self) -> "_Chain | None":
        with self._replayer(Random(0)) as replayer:
            for tries in _TRIES:
                chain = _Chain(replayer, self._world, self._varies, tries)
                if (chain.is_whole or tries == _TRIES[0]) and chain.settle(replayer):
                    return chain
                if chain.is_whole:
                    break
        return None

    @contextmanager
    def _replayer(self, rng: Random) -> Iterator[Replayer]:
        replayer = Replayer.hire(self._evidence.game)
        replayer.evidence, replayer.rng, replayer.kept = self._evidence, rng, {}
        yield replayer
        replayer.release()


class _Chain:
    """A Markov chain whose step reroutes the cards that were seen, and redeals the rest.

    If one step does not forget where it began, samples branch from walks that began at independent
    worlds. It gives none unless those walks agree: see `settle`.
    """

    def __init__(
        self, replayer: Replayer, world: World, varies: tuple[bool, ...], tries: int
    ) -> None:
        deck, rng = len(replayer.outline.deck), Random(0)
        shuffles = [at for at, step in enumerate(world.steps) if step.kind == SHUFFLE]
        # Nothing from before the whole deck was last shuffled can bear on the cards now.
        first = max(at for at in shuffles if len(world.steps[at].cards) == deck)
        redeals = (Redeal(replayer, world, at, tries) for at in shuffles if at >= first)
        self._redeals = [redeal for redeal in redeals if not redeal.is_idle]
        self._reroute = reroute = Reroute(replayer, world, varies, first)
        self._roots, self._branches = [world], dict[tuple[int, int], World]()
        self.is_whole = all(redeal.is_whole for redeal in self._redeals)
        self._forgets = self.is_whole and len(self._redeals) < 2 and not replayer.outline.secretive
        for _ in range(4 if reroute.swaps else 0):
            world = self._redealt(replayer, world, rng)
            found = reroute.tried(replayer, world, rng, reroute.swaps)
            if found is None or found.ways != world.ways:
                reroute.slow_down(replayer, world, rng)
                self._forgets = False
                break
            world = found

    def settle(self, replayer: Replayer) -> bool:
        """Walk from independent starts, and say whether the chain can be trusted."""
        if self._forgets:
            return True
        evidence, rng = replayer.evidence, Random(0)

        def walked(starts: list[World]) -> list[list[World]]:
            replayer.rng = rng
            return agreeing(evidence, starts, lambda world: self.step(replayer, world, rng))

        walks = walked(_starts(replayer, _STARTS[0]))
        met = [world for walk in walks for world in walk]
        if walks and not self.is_whole and (kept := frozen(evidence, met)):
            starts = _starts(replayer, _STARTS[1])
            if not starts or frozen(evidence, met + starts) != kept:
                walks = walked(starts)
        self._roots = [world for walk in walks for world in walk[len(walk) // 2 :]]
        return bool(walks)

    def sample(self, replayer: Replayer, rng: Random) -> World:
        if self._forgets:
            return self.step(replayer, self._roots[0], rng)
        path = pick(range(len(self._roots)), rng), pick(range(_BRANCHES), rng)
        if path not in self._branches:
            self._branches[path] = self.step(replayer, self._roots[path[0]], Random(str(path)))
        return self.step(replayer, self._branches[path], rng)

    def step(self, replayer: Replayer, world: World, rng: Random) -> World:
        if replayer.outline.secretive:
            world = rechosen(replayer, world, rng)
        return self._redealt(replayer, self._reroute(replayer, world, rng), rng)

    def _redealt(self, replayer: Replayer, world: World, rng: Random) -> World:
        for redeal in self._redeals:
            world = redeal(replayer, world, rng)
        return world


def _starts(replayer: Replayer, count: int) -> list[World]:
    """Independent worlds that fit, or none if the search for too many of them fails."""
    starts = list[World]()
    for start in range(count):
        try:
            starts.append(first_world(replayer, start)[0])
        except CannotSample:
            if start - len(starts) >= count // 4:
                return []
    return starts
