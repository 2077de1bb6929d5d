"""What became of each card that a seat held, in any kit game."""

from collections.abc import Iterator
from itertools import chain

from cardlab.core.cards import Card
from cardlab.kit.history import as_seen
from cardlab.kit.moves import parts
from cardlab.kit.rules import Outline, Place
from cardlab.kit.state import PileState


def fates(end: PileState) -> Iterator[tuple[Card, str, int]]:
    """Each time that a card was "drawn", "used", "discarded" or left "dead", and by which seat.

    A card that leaves a hand is used if its holder's move names it, or moves it first and alone,
    unless that move begins with "discard".
    """
    places, hands = end.game._outline.places, _hands(end.game._outline)
    for turn in as_seen(end.turns, chain(*end.secrets)):
        named = parts(turn.move) if turn.seat is not None else ()
        for number, (source, target, cards, _) in enumerate(turn.flows):
            giver = _holder(places[source], turn.seat) if source in hands else None
            taker = _holder(places[target], turn.to_move) if target in hands else None
            for card in cards if giver != taker else ():
                if giver is not None:
                    used = giver == turn.seat and (card in named or (number, len(cards)) == (0, 1))
                    used = used and named[0] != "discard"
                    yield card, "used" if used else "discarded", giver
                if taker is not None:
                    yield card, "drawn", taker
    for at in hands:
        yield from ((card, "dead", _holder(places[at], 0)) for card in end.piles[at])


def _holder(place: Place, mover: int | None) -> int:
    """A shared hand is that of whoever is to play from it."""
    return (mover or 0) if place.owner is None else place.owner


def _hands(outline: Outline) -> list[int]:
    """The piles called hand, or else the private ones, or else all that are in sight."""
    places = list(enumerate(outline.places))
    private = [at for at, place in places if place.seen_by in ("owner", "others")]
    called = [at for at, place in places if place.name == "hand"]
    return called or private or [at for at, place in places if place.shows(None)]
