"""Tells the steps that take cards by where they lie from those that depend on what they are."""

from collections import Counter
from itertools import chain

from cardlab.kit.moves import parts
from cardlab.kit.rules import Piles
from cardlab.kit.sampling.replay import (
    CHOICE,
    DRAW,
    SHUFFLE,
    TAKE,
    Match,
    Replayer,
    Step,
    World,
    mixed,
    renamed,
)

_FEW = 8  # trials of a turn in which the rules only drew cards
_SURE = 3  # trials that must agree before cards taken by name count as taken by position


def varying(replayer: Replayer, world: World) -> tuple[bool, ...]:
    """For each step of the last turn, whether another deal may give it cards from elsewhere.

    If the rules looked at a hidden pile, the turn is played again with each hidden card in each
    hidden place.
    """
    evidence, number = replayer.evidence, len(world.frames) - 1
    steps, piles = evidence.of(number, world.steps), world.frames[number].piles
    varies = {at for at, step in enumerate(steps) if step.kind == CHOICE}
    chosen = {*steps[0].cards} if varies else set()
    named = {*parts(evidence.turns[number].move)} if number and not varies else set()
    unsure = set()
    for at, step in enumerate(steps):
        if step.kind in (DRAW, TAKE) and step.source in evidence.hidden and len(step.among) > 1:
            if step.kind == DRAW or (named | chosen).isdisjoint(step.cards):
                unsure.add(at)
            elif not chosen.issuperset(step.cards):  # the choice itself stands for those
                varies.add(at)
    if replayer.outline.secretive:  # a secret may say where a card is taken from
        varies |= {at for at in unsure if steps[at].kind == TAKE}
    elif unsure:
        varies |= _tried(replayer, number, piles, list(steps), unsure)
    return tuple(at in varies for at in range(len(steps)))


def _tried(
    replayer: Replayer, number: int, piles: Piles, steps: list[Step], unsure: set[int]
) -> set[int]:
    evidence, plan = replayer.evidence, [step.cards for step in steps]
    replayer.fits(number, piles, plan, Match.SIZES)
    by_name = {at for at in unsure if steps[at].kind == TAKE}
    looked = by_name or not replayer.looked.isdisjoint(evidence.hidden)
    if not looked and all(evidence.of(number, evidence.seen)[at] for at in unsure):
        return set()
    mixed_in = [step.among for step in steps if step.kind == SHUFFLE and not number]
    hidden = chain(*[piles[at] for at in evidence.hidden], *mixed_in)
    cards = mixed(dict.fromkeys(hidden), replayer.rng)
    varies, agreed = set[int](), Counter[int]()
    for turn in range(1, len(cards) if looked else min(_FEW, len(cards))):
        names = dict(zip(cards, cards[turn:] + cards[:turn], strict=True))
        replayer.fits(number, tuple(renamed(piles, names)), renamed(plan, names), Match.SIZES)
        for at in unsure - varies:
            if at < len(replayer.steps):
                agreed[at] += 1
                if _positions(replayer.steps[at]) != _positions(steps[at]):
                    varies.add(at)
        if varies == unsure:
            break
    return varies | {at for at in by_name if agreed[at] < min(_SURE, len(cards) - 1)}


def _positions(step: Step) -> list[int]:
    where = {card: at for at, card in enumerate(step.among)}
    return [where[card] for card in step.cards]
