"""Deals again the cards of one shuffle that the seat has not seen since. All else stays."""

from itertools import chain
from math import log
from random import Random

from cardlab.core.cards import Card
from cardlab.kit.sampling.replay import Match, Replayer, World, mixed, pick, renamed
from cardlab.kit.sampling.search import cannot_sample

_IN_A_TREE = 0.5  # of a walk's length, where every sample follows several walks
_LEG = 50  # swaps between replays. A replay that does not fit undoes them
_PILOTS = 3  # whole redeals that must fit before they are relied on
_PATIENCE = 100  # times the pilots' tries, after which a sample is given up


class Redeal:
    """Takes the first whole redeal that fits, which is exactly fair, if about one in `tries` does.

    Otherwise it swaps cards, which may not reach every deal that fits.
    Either way a redeal is first held to the few turns that most often tell against one.
    """

    def __init__(self, replayer: Replayer, world: World, shuffle: int, tries: int) -> None:
        evidence = replayer.evidence
        self._shuffle, self._start = shuffle, world
        self._seen = {*chain(*evidence.seen[shuffle:])}
        self._suspects: list[int] = []  # their order changes the time taken, and no result
        self._telling: list[int] | None = None
        self._swaps = 0
        self.is_idle = len(self._unseen(world)) < 2
        self._tries, rng = tries, Random(0)
        pilots = (self._whole(replayer, world, rng, tries * n) for n in range(1, _PILOTS + 1))
        self.is_whole = self.is_idle or all(pilots)

    def __call__(self, replayer: Replayer, world: World, rng: Random) -> World:
        if self.is_whole:
            if not (found := self._whole(replayer, world, rng, _PATIENCE * _PILOTS * self._tries)):
                raise cannot_sample()
            return accepted(world, found, rng)
        if self._telling is None:
            self._tune(replayer)
        for done in range(0, self._swaps, _LEG):
            swaps = min(_LEG, self._swaps - done)
            found = self._walk(replayer, world, rng, self._telling or [], swaps)[0]
            if len(found.frames) == len(world.frames):
                world = accepted(world, found, rng)
        return world

    def _unseen(self, world: World) -> list[Card]:
        return [card for card in world.steps[self._shuffle].cards if card not in self._seen]

    def _whole(self, replayer: Replayer, world: World, rng: Random, tries: int) -> World | None:
        cards, suspects = self._unseen(world), [*self._suspects]
        for _ in range(tries):
            names = dict(zip(cards, mixed(cards, rng), strict=True))
            if self._allowed(replayer, world, names, suspects):
                found = self._replayed(replayer, world, names)
                if len(found.frames) == len(world.frames):
                    self._suspects = suspects
                    return found
                suspects.insert(0, len(found.frames))
        return None

    def _walk(
        self, replayer: Replayer, world: World, rng: Random, turns: list[int], swaps: int
    ) -> tuple[World, float]:
        """Metropolis steps, held to these turns. Also gives the share of swaps that were kept."""
        cards, turns = self._unseen(world), [*turns]
        names = {card: card for card in cards}
        paths = self._paths(world, cards)
        together = list(dict.fromkeys(paths.values()))
        kept, met = 0, {number: _met(replayer, world, number) for number in turns}
        for number in range(swaps + 1):
            if number in (0, swaps):  # cards that have always lain together often do not matter
                groups = [[x for x in cards if paths[x] == path] for path in together]
                old, new = [*chain(*groups)], [x for one in groups for x in mixed(one, rng)]
            else:
                # Small piles have more say, as the rules ask more of a hand than of a stock.
                old = [pick(pick(groups, rng), rng), pick(cards, rng)]
                old += [pick(cards, rng)] * (rng.random() < 0.2)
                old = list(dict.fromkeys(old))
                new = old[1:] + old[:1] if rng.random() < 0.5 else old[-1:] + old[:-1]
            tried = names | {a: names[b] for a, b in zip(old, new, strict=True)}
            touched = [turn for turn in turns if not met[turn].isdisjoint(old)]
            if len(old) > 1 and self._allowed(replayer, world, tried, touched):
                kept += any(paths[a] != paths[b] for a, b in zip(old, new, strict=True))
                names = tried
            elif touched:
                turns.insert(0, turns.pop(turns.index(touched[0])))
        return self._replayed(replayer, world, names), kept / max(1, swaps)

    def _paths(self, world: World, cards: list[Card]) -> dict[Card, int]:
        """For each card, as bits, the steps that moved it."""
        paths = dict.fromkeys(cards, 0)
        for at, step in enumerate(world.steps[self._shuffle :]):
            for card in step.cards:
                if card in paths:
                    paths[card] |= 1 << at
        return paths

    def _tune(self, replayer: Replayer) -> None:
        """Find the turns that tell against a walk, and how long a walk must be."""
        world, rng, turns, kept = self._start, Random(1), list[int](), list[float]()
        while len(kept) < 4:
            found, share = self._walk(replayer, world, rng, turns, _LEG)
            if len(found.frames) == len(world.frames):
                world = found
                kept.append(share)
            elif len(found.frames) in turns:
                break  # the rules are not the same from one run to the next
            else:
                turns.append(len(found.frames))
                kept.clear()
        paths = list(self._paths(world, self._unseen(world)).values())
        apart = len(paths) - max(map(paths.count, paths))  # cards outside the largest group
        share = sum(kept) / max(1, len(kept))
        needed = (apart + 2) * log(apart + 8) / max(share, 0.1) if share else 2 * apart + 8
        self._swaps, self._telling = int(needed * _IN_A_TREE) + 2, turns

    def _allowed(
        self, replayer: Replayer, world: World, names: dict[Card, Card], turns: list[int]
    ) -> bool:
        """Whether these turns fit. One that does not is moved to the front."""
        if replayer.outline.secretive:  # a turn then depends on all those before it
            return len(self._replayed(replayer, world, names).frames) == len(world.frames)
        starts, name = replayer.evidence.starts, names.get
        for at, number in enumerate(turns):
            first, piles = starts[number], [*world.frames[number].piles]
            plan = [step.cards for step in world.steps[first : starts[number + 1]]]
            same = max(0, self._shuffle - first)
            plan[same:] = renamed(plan[same:], names)
            for hidden in replayer.evidence.hidden if first > self._shuffle else ():
                piles[hidden] = (*map(name, piles[hidden], piles[hidden]),)
            if not replayer.turn(number, tuple(piles), plan, Match.ORDER, world):
                turns.insert(0, turns.pop(at))
                return False
        return True

    def _replayed(self, replayer: Replayer, world: World, names: dict[Card, Card]) -> World:
        plan = world.plan
        plan[self._shuffle :] = renamed(plan[self._shuffle :], names)
        return replayer.replay(plan, Match.ORDER, world)


def _met(replayer: Replayer, world: World, number: int) -> set[Card]:
    """The cards that the rules come across in a turn. Others cannot change how it goes."""
    (piles, _, _, looked, _), evidence = world.frames[number], replayer.evidence
    if looked is None:
        return set(replayer.outline.deck)
    steps, seat = evidence.of(number, world.steps), evidence.turns[number].seat
    met = {*chain(*[piles[at] for at in looked], *[step.cards for step in steps])}
    return met if seat is None else met | replayer.private(piles, seat)


def accepted(world: World, proposed: World, rng: Random) -> World:
    """Metropolis's rule. A world is as likely as the secret choices that were made in it."""
    before, after = world.ways, proposed.ways
    return proposed if after <= before or rng.random() < before / after else world
