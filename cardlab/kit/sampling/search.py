"""Finds one world that fits a seat's observations, by mending a random one a turn at a time.

The search may guess, since each guess is replayed. It need not be fair, since it only gives the
sampler somewhere to start.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from math import inf, log
from random import Random
from typing import NamedTuple

from cardlab.core.cards import Card, without
from cardlab.core.errors import CannotSample
from cardlab.kit.cards import traits
from cardlab.kit.dealable import usual_deal
from cardlab.kit.dealer import Run
from cardlab.kit.history import Layout, Turn
from cardlab.kit.rules import Piles
from cardlab.kit.sampling.replay import (
    CHOICE,
    SHUFFLE,
    TAKE,
    Frame,
    Match,
    Plan,
    Replayer,
    Step,
    World,
    mixed,
    pick,
    renamed,
)
from cardlab.kit.sampling.routes import varying

PATIENCE = 40_000  # turns of the rules, to mend one turn: a few seconds
_TEMPERATURE = 0.4  # a change with one fault more is kept about one time in twelve
_STUCK, _REHEATED = 1_000, 0.9  # after so many turns, one time in three, to leave a dead end
_GUESSES, _REMEMBERED = 40, 2_048
Swap = tuple[Card, Card, int]  # two cards, and the step from which they change places


class Found(NamedTuple):
    turns: list[Turn]
    world: World | None  # None if the search gave up
    varies: tuple[bool, ...]  # for each step, whether where its cards lay depends on the deal


_found: dict[int, Found] = {}  # for recent games, after each turn, since views come in order


def first_world(replayer: Replayer, start: int = 0) -> tuple[World, tuple[bool, ...]]:
    """A world that fits, and which steps vary. It is the same whatever was asked before.

    Each `start` gives a world that is independent of the others. Only 0 says which steps vary.
    """
    evidence = replayer.evidence
    turns, keys = evidence.turns, [hash((type(evidence.game), evidence.game, evidence.seat, start))]
    for turn in turns:
        keys.append(hash((keys[-1], turn)))
    known = (x for n in range(len(turns), 0, -1) if (x := _found.get(keys[n])))
    nothing = Found([], World([], [], replayer.outline.boxed), ())
    done, world, varies = next((x for x in known if x.turns == turns[: len(x.turns)]), nothing)
    for number in range(len(done), len(turns)):
        if world is None:
            break
        replayer.rng = Random(number + (start << 32))
        if (world := _extended(replayer, world)) and not start:
            varies += varying(replayer, world)
        if len(_found) > _REMEMBERED:
            _found.clear()
        _found[keys[number + 1]] = Found(turns[: number + 1], world, varies)
    if world is None:
        raise cannot_sample()
    return world, varies


def cannot_sample() -> CannotSample:
    return CannotSample(
        "No figure can be given for this position. So few deals fit what has been seen that "
        "they could not be drawn fairly in time."
    )


class _Fault:
    """A turn that does not fit, and the swaps that might mend it."""

    def __init__(self, replayer: Replayer, turn: int, before: Piles, steps: list[Step]) -> None:
        self.turn, self.before, self.steps = turn, before, steps + replayer.steps
        self.stuck, self.piles, self.looked = replayer.stuck, tuple(replayer.piles), replayer.looked
        self.progress = _progress(replayer, turn)
        self._evidence = replayer.evidence
        self.later: list[Step] = []  # the steps from here on, as they were forced

    @cached_property
    def _last_seen(self) -> dict[Card, int]:
        seen = enumerate(self._evidence.seen[: len(self.steps)])
        return {card: at for at, cards in seen for card in cards}

    @cached_property
    def _next_seen(self) -> dict[Card, set[Card]]:
        """For each card that is yet to be seen, the cards that it then lay among."""
        pairs = list(zip(self.later, self._evidence.seen[len(self.steps) :], strict=False))
        return {card: set(step.among) for step, cards in reversed(pairs) for card in cards}

    @cached_property
    def _chances(self) -> list[tuple[int, Step, set[Card]]]:
        steps = reversed(list(enumerate(self.steps)))
        return [(at, x, set(x.among)) for at, x in steps if x.kind in (SHUFFLE, CHOICE)]

    def _is_harmless(self, card: Card, partner: Card) -> bool:
        """Whether the card would still be in the right pile when it is next seen."""
        return card not in self._next_seen or partner in self._next_seen[card]

    def swap(self, one: Card, other: Card) -> Swap | None:
        """The latest shuffle or secret choice at which two cards can change places unseen."""
        since = max(self._last_seen.get(one, -1), self._last_seen.get(other, -1))
        for at, step, among in self._chances if one is not other else ():
            if at <= since:
                break
            if one in among and other in among and (one in step.cards or other in step.cards):
                return one, other, at
        return None

    def swaps(self, cards: list[Card], partners: list[Card], careful: bool) -> list[Swap]:
        """Pair each card with the first partner that it can change places with."""
        found, used, harmless = [], set[Card](), self._is_harmless
        for card in cards:
            fit = (x for x in partners if not careful or (harmless(card, x) and harmless(x, card)))
            possible = (self.swap(card, x) for x in fit if x not in used)
            if card not in used and (swap := next(filter(None, possible), None)):
                found.append(swap)
                used.update(swap[:2])
        return found

    def wanted(self, rng: Random) -> list[Swap]:
        """Swaps that bring the next cards that were seen to where they were seen."""
        evidence = self._evidence
        if self.stuck:
            pairs = zip(self.stuck.cards, evidence.seen[len(self.steps)], strict=True)
            found, used = [], set[Card]()
            for swap in filter(None, (self.swap(*pair) for pair in pairs)):
                if used.isdisjoint(swap[:2]):
                    found.append(swap)
                    used.update(swap[:2])
            return found
        flows = evidence.turns[self.turn].flows
        left = evidence.starts[self.turn + 1] - len(self.steps)
        for source, _, cards, _ in flows[max(0, len(flows) - left) :]:
            held = self.piles[source]
            if source in evidence.hidden and (missing := [x for x in cards if x not in held]):
                return self.swaps(missing, mixed(without(held, cards), rng), False)
        return []

    def guess(self, rng: Random) -> list[Swap]:
        """Random swaps: of one card, of a pile's suit or rank, or of every card."""
        evidence, piles = self._evidence, self.piles
        turn, places = evidence.turns[self.turn], evidence.game._outline.places
        hidden = [at for at in evidence.hidden if piles[at]]
        near = {*self.looked, *chain(*[flow[:2] for flow in turn.flows])}
        likely = [at for at in hidden if at in near or places[at].shows(turn.seat)]
        moved = chain(*[step.cards for step in self.steps[evidence.starts[self.turn] :]])
        drawn = [card for card in moved if isinstance(card, Card)]  # a sealed choice has words
        everywhere = mixed(dict.fromkeys(chain(drawn, *[piles[at] for at in hidden])), rng)
        careful = rng.random() < 0.85
        if not hidden or (lot := rng.random()) < 0.04:
            return self.swaps(everywhere, mixed(everywhere, rng), careful)
        pile = piles[pick(likely if likely and rng.random() < 0.8 else hidden, rng)]
        if lot < 0.7:
            return self.swaps([pile[-1] if lot < 0.2 else pick(pile, rng)], everywhere, careful)
        model = traits(pick(everywhere, rng))
        trait = pick(range(len(model)), rng)
        alike = {x for x in everywhere if traits(x)[trait] == model[trait]}
        leaving = mixed([x for x in pile if (x in alike) == (lot < 0.88)], rng)
        coming = [x for x in everywhere if x not in pile and (x in alike) != (lot < 0.88)]
        return self.swaps(leaving[: 1 + int(rng.random() * 2 * len(leaving))], coming, careful)


def _extended(replayer: Replayer, world: World) -> World | None:
    """The world, changed until it fits one more turn, by annealing the number of faults."""
    evidence, rng = replayer.evidence, replayer.rng
    turns, began = len(world.frames) + 1, replayer.turns_run
    secretive = replayer.outline.secretive
    plan = world.plan + [()] * (evidence.starts[turns] - len(world.steps))
    if turns == 1 and type(layout := evidence.turns[0].move) is Layout and layout.dealable:
        plan[0] = tuple(chain(*usual_deal(evidence.game)[1]))
    found = _forced(replayer, plan, world, turns, inf, 0 if secretive else turns - 1)
    assert found
    world, faults = found
    while faults:
        if (spent := replayer.turns_run - began) > PATIENCE:
            return None
        fault = faults[0] if rng.random() < 0.5 else pick(faults, rng)
        fault.later = world.steps[len(fault.steps) :]
        plan = world.plan
        swaps = rng.random() < 0.8 and fault.wanted(rng)
        choices = [at for at, step in enumerate(fault.steps) if step.kind == CHOICE]
        if secretive and choices and not swaps and rng.random() < 0.7:
            for _ in range(1 + int(rng.expovariate(1))):  # the latest are the likeliest at fault
                plan[choices[-1 - int(len(choices) * rng.random() ** 3)]] = ()
        else:
            plan = _swapped(plan, swaps or _best_guess(replayer, fault, plan), 0)
        if rng.random() < 0.1:  # secret choices are made afresh now and then
            for at, step in enumerate(world.steps):
                plan[at] = () if step.kind == CHOICE and rng.random() < 0.3 else plan[at]
        temperature = _REHEATED if spent > _STUCK else _TEMPERATURE
        most = len(faults) - temperature * log(1 - rng.random())
        replayer.turns_run += 1
        world, faults = _forced(replayer, plan, world, turns, most) or (world, faults)
    return world


def _forced(
    replayer: Replayer, plan: list[Run], like: World, turns: int, most: float, first: int = 0
) -> tuple[World, list[_Fault]] | None:
    """Replay a plan, and force the cards to move as was seen in any turn that does not fit."""
    evidence, faults = replayer.evidence, list[_Fault]()
    frames, steps = like.frames[:first], like.steps[: evidence.starts[first]]
    piles = like.piles if first else replayer.outline.boxed
    for number in range(first, turns):
        planned = evidence.of(number, plan)
        if not (frame := replayer.turn(number, piles, planned, Match.SEEN, like)):
            if len(faults) + 1 > most:
                return None
            faults.append(_Fault(replayer, number, piles, steps))
            frame = Frame(piles, (), 1, None)
            _force(replayer, number, planned)
        frames.append(frame)
        steps += replayer.steps
        piles = tuple(replayer.piles)
    return World(frames, steps, piles), faults


def _force(replayer: Replayer, number: int, plan: Plan) -> None:
    """Make the rest of a turn's steps without the rules, each with the likeliest cards."""
    piles, steps, flows = replayer.piles, replayer.steps, replayer.evidence.turns[number].flows
    if len(plan) > len(flows) and not steps:
        steps.append(Step(CHOICE, 0, (), plan[0]))
    for at in range(len(steps), len(plan)):
        source, target, seen, unseen = flows[at - len(plan)]
        among, count = piles[source], len(seen) + unseen
        if not seen:
            seen = (*dict.fromkeys([*filter(among.__contains__, plan[at]), *among[::-1]]),)[:count]
        missing, spare = without(seen, among), without(among, seen)
        if missing:
            piles[:] = renamed(piles, dict(zip(missing, spare[::-1], strict=False)))
        piles[source] = spare[: len(among) - count]
        piles[target] += seen
        steps.append(Step(TAKE, source, among, seen, target))


def _best_guess(replayer: Replayer, fault: _Fault, plan: list[Run]) -> list[Swap]:
    """Swaps with which a turn that went wrong gets further, or else any."""
    first = replayer.evidence.starts[fault.turn]
    for _ in range(_GUESSES):
        if swaps := fault.guess(replayer.rng):
            earlier = {a: b for x, y, at in swaps if at < first for a, b in ((x, y), (y, x))}
            piles = tuple(renamed(fault.before, earlier))
            planned = _swapped(list(replayer.evidence.of(fault.turn, plan)), swaps, first)
            if replayer.fits(fault.turn, piles, planned, Match.SEEN):
                return swaps
            if _progress(replayer, fault.turn) > fault.progress:
                return swaps
    return fault.guess(replayer.rng)[:1]


def _swapped(plan: list[Run], swaps: list[Swap], first: int) -> list[Run]:
    plan = [*plan]
    for since in {at for _, _, at in swaps}:
        names = {a: b for x, y, at in swaps if at == since for a, b in ((x, y), (y, x))}
        plan[max(0, since - first) :] = renamed(plan[max(0, since - first) :], names)
    return plan


def _progress(replayer: Replayer, number: int) -> tuple[int, ...]:
    """How much of the turn just played was as the seat saw it."""
    evidence, stuck, found = replayer.evidence, replayer.stuck, replayer.found
    seen, same = evidence.turns[number], 0
    if stuck:
        cards = evidence.seen[evidence.starts[number] + len(replayer.steps)]
        same = 1 + sum(map(_same, stuck.cards, cards))
    elif found and len(found.flows) == len(seen.flows):
        same = 1 + sum(map(_same, _words(found), _words(seen)))
    return replayer.legal, len(replayer.steps), same


def _same(one: object, other: object) -> bool:
    return one == other


def _words(turn: Turn) -> Iterator[object]:
    yield turn.to_move
    for count in turn.counts:
        yield from count if isinstance(count, tuple) else [count]
    for event in turn.events:
        yield from (event.seat, *str(event).split()) if event.kind == "say" else ()
