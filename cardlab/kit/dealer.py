"""Moves the cards, tells everyone what they saw, and keeps track of what each seat remembers."""

from collections.abc import Iterable
from typing import NamedTuple

from cardlab.core.cards import Card, Cards, bits, repeated
from cardlab.core.chance import Oracle, shuffled
from cardlab.core.errors import CardlabError
from cardlab.core.events import Event, Seat
from cardlab.core.words import counted
from cardlab.kit.pile import Pile
from cardlab.kit.rules import Outline, Place

MOST_NAMED = 6  # an event gives a count in place of a longer list of cards


class Flow(NamedTuple):
    """Cards going from one pile to another, by their places, as an onlooker saw it."""

    source: int
    target: int
    cards: tuple[Card, ...]
    unseen: int


class Dealer:
    """Moves cards. `memories` has, for each seat and an onlooker, the hidden cards they track.

    For a solver, a shuffle leaves its cards `loose`: their order is decided only when the rules
    look, so that a deck of 52 from which two are drawn makes thousands of deals, and not 52!.
    """

    def __init__(
        self,
        outline: Outline,
        piles: Iterable[tuple[Card, ...]],
        memories: Iterable[int],
        seed: int,
        shuffles: int,
        loose: int = 0,
    ) -> None:
        self.piles = [Pile(*pile, self) for pile in zip(outline.places, piles, strict=True)]
        self._places = outline.places
        self.watchers = [*range(outline.players), None]
        self.memories, self.seed, self.shuffles = list(memories), seed, shuffles
        self.events: list[Event] = []
        self.flows: list[Flow] = []
        self.loose = loose

    def move(self, cards: Cards, target: Pile, under: bool) -> None:
        if twice := repeated(cards):
            raise CardlabError(f"{twice.pretty} cannot be taken twice at once.")
        sources = [self._pile_of(card) for card in cards]
        for source in self.piles:
            if leaving := [c for c, pile in zip(cards, sources, strict=True) if pile is source]:
                if self.loose & bits(leaving):  # taken by name, from among undecided cards
                    self.settle(source, len(source))
                self._witness(leaving, source, target)
                source._held = tuple([card for card in source._contents if card not in leaving])
        target._held = (*cards, *target._contents) if under else (*target._contents, *cards)

    def mix(self, pile: Pile, which: int) -> None:
        if type(self.seed) is Oracle and pile._place.seen_by == "nobody":
            self.loose |= bits(pile._contents)
        else:
            pile._held = tuple(shuffled(pile._contents, self.seed, which))

    def settle(self, pile: Pile, count: int) -> None:
        """Have the oracle decide which of a pile's loose cards are among its top ones."""
        assert isinstance(self.seed, Oracle)
        cards = list(pile._contents)
        spots = [at for at, card in enumerate(cards) if self.loose >> card.index & 1]
        while spots and spots[-1] >= len(cards) - count:
            chosen, top = spots[self.seed.choose(len(spots))], spots.pop()
            cards[chosen], cards[top] = cards[top], cards[chosen]
            self.loose &= ~(1 << cards[top].index)
        pile._held = tuple(cards)

    def shuffle(self, pile: Pile) -> None:
        self.shuffles += 1
        self.mix(pile, self.shuffles)
        whose, owner = _the(pile._place, 0)
        self.events.append(Event("shuffle", None, f"The dealer shuffled {whose}.", (owner,)))

    def _pile_of(self, card: Card) -> Pile:
        for pile in self.piles:
            if card in pile._contents:
                return pile
        raise CardlabError(f"{card.pretty} is not in this game's deck.")

    def _witness(self, cards: list[Card], source: Pile, target: Pile) -> None:
        moved = bits(cards)
        for number, seat in enumerate(self.watchers):
            if target._place.shows(seat):
                self.memories[number] &= ~moved
            elif source._place.shows(seat):
                self.memories[number] |= moved
            elif self.memories[number] and source is not target and len(cards) < len(source):
                # Any card of the source may be one that left, so none can be placed any more.
                self.memories[number] &= ~bits(source._contents)
        self.events.append(_told(cards, source._place, target._place))
        seen = tuple(cards) if source._place.shows(None) or target._place.shows(None) else ()
        ends = map(self._places.index, (source._place, target._place))
        self.flows.append(Flow(next(ends), next(ends), seen, len(cards) - len(seen)))


def _told(cards: list[Card], source: Place, target: Place) -> Event:
    public = source.shows(None) or target.shows(None)
    what = tuple(cards) if public and len(cards) <= MOST_NAMED else counted(len(cards), "card")
    if source.owner is None and target.owner is not None:
        return Event("cards", target.owner, f"{{who}} took {{0}} from the {source.words}.", (what,))
    if target.owner is None and source.owner is not None:
        return Event("cards", source.owner, f"{{who}} played {{0}} to the {target.words}.", (what,))
    (start, giver), (end, taker) = _the(source, 1), _the(target, 2)
    return Event("cards", None, f"{{0}} went from {start} to {end}.", (what, giver, taker))


def _the(place: Place, detail: int) -> tuple[str, Seat | None]:
    """The words for a pile in an event's template, and the seat that fills them in."""
    if place.owner is None:
        return f"the {place.words}", None
    return f"{{{detail}:own}} {place.words}", Seat(place.owner)
