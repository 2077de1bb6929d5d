"""Rejection sampling over real deals: the slow, plainly right way to sample a view."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import comb
from random import Random
from typing import Any

from cardlab.core.chance import Stream
from cardlab.core.game import Game
from cardlab.kit.cards import traits
from cardlab.kit.history import Masked
from cardlab.kit.moves import parts
from cardlab.kit.state import PileState

FALSE_ALARMS = 1e-4  # the chance that one comparison faults a fair sampler
_RARE, _GROUPS = (10, 30), 2  # the sizes of a group of rare deals, and how many groups to test
_PILOT, _OWN_MOVES = 100, 2


def real_deals(states: Sequence[Any], seat: int | None, seeds: Iterable[int]) -> list[list[Any]]:
    """For each state of a game, its like in each of these deals that the seat cannot tell apart."""
    game, rng = states[0].game, Stream("rejection")
    views, found = [state.view(seat) for state in states], [list[Any]() for _ in states]
    for seed in seeds:
        other = game.deal(seed)
        for at, view in enumerate(views):
            if at and not (other := _after_same_move(other, states[at], seat, rng)):
                break
            if other.view(seat) != view:
                break
            found[at].append(other)
    return found


def rare_deals(game: Game, seat: int, seeds: Iterable[int]) -> list[list[Any]]:
    """The smallest groups of deals that look the same to a seat, of those that are enough to test.

    Each deal is played on for as long as it is that seat's turn, up to its first few moves.
    """
    groups = defaultdict[Hashable, list[Any]](list)
    for number, seed in enumerate(seeds):
        state = game.deal(seed)
        for _ in range(_OWN_MOVES):
            if state.to_move != seat or (after := state.play(state.moves()[0])).outcome:
                break
            state = after
        groups[state.view(seat)].append(state)
        if number == _PILOT and max(map(len, groups.values())) < 3:
            return []
    rare = (x for x in groups.values() if _RARE[0] <= len(x) <= _RARE[1])
    return sorted(rare, key=len)[:_GROUPS]


def _after_same_move(other: Any, state: Any, seat: int | None, rng: Random) -> Any:
    """`other` after the move that led to `state`, or after any that the seat would take for it."""
    mover, move, _ = next(reversed(state.steps))
    if mover != seat and not isinstance(state, PileState):
        return None  # only the game knows how much of a rival's move is secret
    moves = [legal for legal in other.moves() if legal == move]
    if mover != seat and isinstance(mask := next(reversed(state.turns)).move, Masked):
        places = zip(other.game._outline.places, other.piles, strict=True)
        own = {
            x for place, cards in places if place.shows(mover) > place.shows(None) for x in cards
        }
        moves = [legal for legal in other.moves() if _fits(parts(legal), mask, own)]
        if mask[0] in other.game._outline.sealed:
            moves = [x for x in other.moves() if parts(x)[0] == mask[0] and parts(x)[1:]]
    return other.play(rng.choice(moves)) if moves else None


def _fits(words: Sequence[object], mask: Masked, own: set[Any]) -> bool:
    pairs = zip(words, mask, strict=False)
    return len(words) == len(mask) and all(x in own if y is None else x == y for x, y in pairs)


def disagreement(real: Sequence[Any], sampled: Sequence[Any]) -> str | None:
    """A fact about hidden cards whose frequency differs by more than chance, by Fisher's test."""
    ours, theirs = (Counter(x for state in each for x in _facts(state)) for each in (real, sampled))
    facts = {**ours, **theirs}
    pairs = {(ours[fact], theirs[fact]): fact for fact in facts}
    chances = {pair: _fisher(*pair, len(real), len(sampled)) for pair in pairs}
    worst = min(chances, key=chances.__getitem__, default=None)
    if worst is None or chances[worst] > FALSE_ALARMS / 2 / len(facts):
        return None
    return (
        f"{' '.join(map(str, pairs[worst]))} in {worst[0]} of {len(real)} real deals, and in "
        f"{worst[1]} of {len(sampled)} samples."
    )


def _facts(state: Any) -> Iterator[tuple[Hashable, ...]]:
    if not isinstance(state, PileState):
        for seat in range(state.game.players):
            zones = (zone for zone in state.view(seat).scene().zones if not zone.down)
            yield from {("Seat", seat, "sees", x.label) for zone in zones for x in zone.faces}
        return
    for (name, owner, seen_by), cards in zip(state.game._outline.places, state.piles, strict=True):
        pile = name if owner is None else f"{name}[{owner}]"
        for at, card in enumerate(cards if seen_by != "everyone" else ()):
            yield pile, "holds", card
            yield pile, "at", at, "is", card
            for number, trait in enumerate(traits(card)):
                yield pile, "at", at, "has", f"{trait} (trait {number})"
        for number, held in enumerate(zip(*map(traits, cards), strict=True)):
            yield pile, "is made of", *sorted(map(str, held)), f"(trait {number})"
    for at in state.game._outline.secret:
        name, each = state.game._outline.counters[at]
        yield name, "is", state.counts[at]
        yield from (
            (f"{name}[{seat}]", "is", x) for seat, x in enumerate(state.counts[at] if each else ())
        )


def _fisher(hits: int, others: int, count: int, other_count: int) -> float:
    """The chance of a split of the hits that is at least this uneven, in its own direction."""
    if hits * other_count > others * count:
        hits, others, count, other_count = others, hits, other_count, count
    total = hits + others
    ways = sum(comb(count, n) * comb(other_count, total - n) for n in range(hits + 1))
    return ways / comb(count + other_count, total)
