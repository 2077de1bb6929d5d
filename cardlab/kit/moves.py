"""Moves as a game's author lists them: a card, a word, a number, or a tuple of those."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from cardlab.core.cards import DECK, Card, separated
from cardlab.core.errors import CardlabError, as_text, quote
from cardlab.core.state import Move
from cardlab.kit.cards import read
from cardlab.kit.pile import BySeat

MAX_LISTED = 10_000
_BY_TEXT = {str(card): card for card in DECK}


class Phrase(tuple[Card | str | int, ...]):
    """A move in several parts. It prints as a player would type it."""

    __slots__ = ()

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<{self}>"


def tidy(listed: object) -> tuple[Move, ...]:
    """What `moves` returned, as distinct moves in a stable order, each with text of its own."""
    if isinstance(listed, BySeat):
        listed._refuse()
    if isinstance(listed, str) or not isinstance(listed, Iterable):
        raise CardlabError(f"moves must return a list of moves, not {quote(listed)}.")
    moves = list(map(_move, islice(listed, MAX_LISTED + 1)))
    if len(moves) > MAX_LISTED:
        raise CardlabError(f"moves can list {MAX_LISTED:,} at most. Split the turn into steps.")
    if isinstance(listed, set | frozenset):
        moves.sort(key=str)
    by_text: dict[tuple[str, ...], Move] = {}
    for move in moves:
        if by_text.setdefault(spelling(str(move)), move) != move:
            raise CardlabError(f"Two different moves are both written {quote(str(move))}.")
    if () in by_text:
        raise CardlabError('A move cannot be empty. For doing nothing, list a word such as "pass".')
    return tuple(by_text.values())


def parts(move: Move) -> list[Card | str]:
    """A move's cards and other words, in order."""
    own = {str(x): x for x in (move if isinstance(move, tuple) else [move]) if isinstance(x, Card)}
    return [own.get(word) or _BY_TEXT.get(word, word) for word in str(move).split()]


def find(given: object, moves: tuple[Move, ...]) -> Move | None:
    """The listed move that `given` names, ignoring case, suit signs and card order, or None."""
    if isinstance(given, list | tuple):
        given = Phrase(given)
    spelled = {spelling(str(move)): move for move in moves}
    for move in moves:  # any copy of a card will do for its plain name
        spelled.setdefault(spelling(re.sub(r"#\d", "", str(move))), move)
    # A game may have "+" or "and" among its own words, so they part cards only at the second try.
    for text in as_text(given), " ".join(separated(as_text(given))):
        if (words := spelling(text)) in spelled:
            return spelled[words]
    alike = [move for other, move in spelled.items() if sorted(other) == sorted(words)]
    # Cards may come in any order, unless the order tells two moves apart.
    if len(alike) == 1 and _others(words) == _others(spelling(str(alike[0]))):
        return alike[0]
    return None


@lru_cache(maxsize=4096)
def spelling(text: str) -> tuple[str, ...]:
    return tuple(map(_word, text.replace(",", " ").split()))


def _word(word: str) -> str:
    with suppress(CardlabError):
        return str(read([word])[0])
    return word.casefold()


def _others(words: tuple[str, ...]) -> list[str]:
    return [word for word in words if word not in _BY_TEXT]


def _move(move: object) -> Move:
    if isinstance(move, Card | str | int):
        return move
    if isinstance(move, Iterable):
        found = sorted(move, key=str) if isinstance(move, set | frozenset) else list(move)
        if all(isinstance(part, Card | str | int) for part in found):
            return Phrase(found)
    raise CardlabError(
        f"{quote(move)} cannot be a move. A move is a card, a word, a whole number, or a flat "
        'tuple of those, such as ("discard", *cards).'
    )
