"""What has been seen of a game: the turns that everyone saw, and each seat's secrets."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from cardlab.core.cards import Card, bits
from cardlab.core.events import Event, Log
from cardlab.core.state import Move, Outcome
from cardlab.kit.rules import Outline

_REMEMBERED = 2_000
OWN_MOVE, OWN_COUNTS = -1, -2  # in place of a flow's number, in a secret that is not of cards


class Flow(NamedTuple):
    """Cards going from one pile to another, by their places. A shuffle stays in its pile."""

    source: int
    target: int
    cards: tuple[Card, ...]  # those that were seen
    unseen: int


class Masked(tuple[Card | str | None, ...]):
    """The parts of a move as the other seats saw it, with None for each secret card."""

    __slots__ = ()


class Layout(NamedTuple):
    """What everyone knows of a set position. It stands for the move of the first turn."""

    sizes: tuple[int, ...]
    counts: tuple[Any, ...]
    seat: int
    dealable: bool  # whether the game's own deal could have led to it


class Turn(NamedTuple):
    """A move and all that came of it, as an onlooker saw it. The deal is a turn of no seat's."""

    seat: int | None
    move: Move
    flows: tuple[Flow, ...]
    events: tuple[Event, ...]
    counts: tuple[Any, ...]
    to_move: int | None
    outcome: Outcome | None


class Secret(NamedTuple):
    """What one seat saw beyond an onlooker: the cards of a flow, its move or its counters."""

    turn: int
    flow: int
    seen: Any


def as_seen(turns: Iterable[Turn], secrets: Iterable[Secret]) -> list[Turn]:
    """The turns with one seat's secrets filled in. It is all that the seat has observed."""
    seen = list(turns)
    for number, at, what in secrets:
        turn = seen[number]
        if at == OWN_MOVE:
            seen[number] = turn._replace(move=what)
        elif at == OWN_COUNTS:
            seen[number] = turn._replace(counts=what)
        else:
            flow = Flow(*turn.flows[at][:2], what, 0)
            seen[number] = turn._replace(flows=(*turn.flows[:at], flow, *turn.flows[at + 1 :]))
    return seen


def flows_of(turns: Iterable[Turn]) -> Iterator[Flow]:
    return (flow for turn in turns for flow in turn.flows)


def placed(outline: Outline, turns: Log[Turn], secrets: Log[Secret], seat: int | None) -> list[int]:
    """For each pile, as bits, the cards that were seen to go there and cannot have left since.

    It carries on from the latest turn that it was asked about, as views mostly come in order.
    """
    links, news, memory = turns, list[Turn](), None
    told, own = secrets, list[Secret]()
    while links and not (
        (memory := _memories.get((id(links), seat)))
        and (memory.secrets is told or not (told or memory.secrets))
    ):
        news[:0], links, memory = links._latest, links._before or Log(), None
        while told and told._latest[0].turn >= len(links):
            own[:0], told = told._latest, told._before or Log()
        if told and told._latest[-1].turn >= len(links):  # a sample's secrets are in one piece
            links, news, own = Log(), list(turns), list(secrets)
    known = list(memory.known) if memory else [0] * len(outline.places)
    sizes = list(memory.sizes if memory else map(len, outline.boxed))
    _follow(known, sizes, as_seen(news, (x._replace(turn=x.turn - len(links)) for x in own)))
    if len(_memories) > _REMEMBERED:
        _memories.clear()
    _memories[id(turns), seat] = _Memory(turns, secrets, known, sizes)
    return known


class _Memory(NamedTuple):
    turns: Log[Turn]  # kept, so that no other log gets its id
    secrets: Log[Secret]
    known: list[int]
    sizes: list[int]


_memories: dict[tuple[int, int | None], _Memory] = {}


def _follow(known: list[int], sizes: list[int], turns: Iterable[Turn]) -> None:
    for source, target, cards, unseen in flows_of(turns):
        if source == target:
            known[source] |= bits(cards)
            continue
        moved = bits(cards)
        if unseen == sizes[source]:
            moved = known[source]
        # Any card of the source may be one that left unseen.
        known[source] = 0 if unseen else known[source] & ~moved
        known[target] |= moved
        sizes[source] -= len(cards) + unseen
        sizes[target] += len(cards) + unseen
