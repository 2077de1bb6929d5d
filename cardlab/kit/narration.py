"""The sentences that the log gains as cards move."""

from collections.abc import Sequence
from functools import lru_cache

from cardlab.core.cards import Card
from cardlab.core.events import Event, Seat
from cardlab.core.game import Game
from cardlab.core.state import Outcome
from cardlab.core.words import counted, won
from cardlab.kit.rules import Place

MOST_NAMED = 6  # an event gives a count in place of a longer list of cards
Wording = tuple[int | None, str, tuple[Seat | None, ...]]


@lru_cache(maxsize=4096)
def wording(
    source: Place, target: Place, mover: int | None, under: bool, start_in: str, end_in: str
) -> Wording:
    """The seat, the template and the later details of an event in which cards move.

    The seat is the owner of the one pile that has an owner, and otherwise the seat that moved.
    `start_in` and `end_in` are what the table calls the two piles.
    """
    beneath = "the bottom of " * under
    if source != target and source.owner is target.owner is None and start_in == end_in:
        way = "up" if target.shows(None) else "down"
        return mover, f"The dealer turned {way} {{0}} in {end_in.replace('_', ' ')}.", ()
    source, target = source._replace(name=start_in), target._replace(name=end_in)
    if source.owner is None and target.owner is not None and not under:
        if mover is None:
            return target.owner, "The dealer dealt {0} to {who:object}.", ()
        return target.owner, f"{{who}} took {{0}} from {_shared(source)}.", ()
    if target.owner is None and source.owner is not None:
        verb = "drew" if source.seen_by == "nobody" and target.name == "hand" else "played"
        return source.owner, f"{{who}} {verb} {{0}} to {beneath}{_shared(target)}.", ()
    (start, giver), (end, taker) = _the(source, 1), _the(target, 2)
    return mover, f"{{0}} went from {start} to {beneath}{end}.", (giver, taker)


@lru_cache(maxsize=512)
def how_many(count: int) -> str:
    return counted(count, "card")


def shuffling(place: Place) -> Event:
    whose, owner = _the(place, 0)
    return Event("shuffle", None, f"The dealer shuffled {whose}.", (owner,))


@lru_cache(maxsize=4096)
def choosing(seat: int, words: Sequence[Card | str | None]) -> Event:
    """A move that the cards alone do not tell, with "a card" in place of each secret card."""
    said = ["a card" if word is None else getattr(word, "pretty", word) for word in words]
    return Event("move", seat, "{who} chose “{0}”.", (" ".join(map(str, said)),))


def sealing(seat: int, word: object) -> Event:
    return Event("move", seat, "{who} chose “{0}”, and kept the rest secret.", (word,))


def showing(place: Place, seat: int | None) -> Wording:
    whose, owner = _the(place, 1)
    whom = "everyone" if seat is None else "{2:object}"
    return None, f"The dealer showed {whom} {{0}} from {whose}.", (owner, Seat(seat or 0))


def ending(game: Game, outcome: Outcome) -> Event:
    winners = tuple(map(Seat, outcome.winners))
    verb = winners and won(len(winners), game.players, len(game.team(winners[0])))
    return Event("end", None, f"{{0}} {verb}." if verb else "The game ended.", (winners,))


def _the(place: Place, detail: int) -> tuple[str, Seat | None]:
    """The words for a pile in an event's template, and the seat that fills them in."""
    if place.owner is None:
        return _shared(place), None
    return f"{{{detail}:own}} {place.words}", Seat(place.owner)


def _shared(place: Place) -> str:
    """'the stock', or 'column 3'."""
    return "the " * (not place.words.split()[-1].isdecimal()) + place.words
