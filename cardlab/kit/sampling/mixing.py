"""Looks for evidence that a chain mixes: walks from independent starts must come to agree."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain

from cardlab.kit.cards import traits
from cardlab.kit.sampling.replay import Evidence, World

_FEWEST, _MOST = 4, 48  # steps from each start
_USUAL = 0.75  # what holds this often in one walk must be met in all the others


def agreeing(
    evidence: Evidence, starts: Sequence[World], step: Callable[[World], World]
) -> list[list[World]]:
    """A walk from each start, just long enough that they agree. Empty if they do not in time."""
    walks, tallies = [[start] for start in starts], [Counter[Hashable]() for _ in starts]
    for steps in range(1, _MOST + 1):
        for walk, tally in zip(walks, tallies, strict=True):
            walk.append(step(walk[-1]))
            tally.update(_facts(evidence, walk[-1]))
        counts = ([tally[fact] for tally in tallies] for fact in {*chain(*tallies)})
        if steps >= _FEWEST and not any(_apart(min(x), max(x), steps) for x in counts):
            return walks
    return []


def _apart(least: int, most: int, steps: int) -> bool:
    return (least == 0 or most == steps) and most - least >= _USUAL * steps


def _facts(evidence: Evidence, world: World) -> Iterator[Hashable]:
    outline = evidence.game._outline
    for at in evidence.hidden:
        pile = world.piles[at]
        held = Counter(trait for card in pile for trait in enumerate(traits(card)))
        yield from ((at, trait, n) for trait, count in held.items() for n in range(count))
        if outline.places[at].seen_by == "nobody":
            yield from ((at, n, x) for n, card in enumerate(pile) for x in enumerate(traits(card)))
    yield from ((at, world.frames[-1].counts[at]) for at in outline.secret)


def frozen(evidence: Evidence, worlds: Sequence[World]) -> set[tuple[int, int]]:
    """Each pile and trait for which these worlds all have the same unseen ranks, say.

    Either the rules leave no choice, or the chain cannot reach one.
    """
    seen, found = {*chain(*evidence.seen)}, set()
    unseen = [card for at in evidence.hidden for card in worlds[0].piles[at] if card not in seen]
    for at in evidence.hidden:
        piles = [[traits(x) for x in world.piles[at] if x not in seen] for world in worlds]
        for trait in range(len(piles[0][0]) if 0 < len(piles[0]) < len(unseen) else 0):
            first, *later = (Counter(card[trait] for card in pile) for pile in piles)
            if all(x == first for x in later) and len({traits(x)[trait] for x in unseen}) > 1:
                found.add((at, trait))
    return found
