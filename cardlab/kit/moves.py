"""Moves as a game's author lists them: a card, a word, a number, or a tuple of those."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise
from typing import Any

from cardlab.core.cards import DECK, Card, separated
from cardlab.core.errors import CardlabError, as_text, quote
from cardlab.core.state import Move
from cardlab.kit.cards import Extra, read
from cardlab.kit.own_cards import OwnCard
from cardlab.kit.pile import BySeat, Pile

MAX_LISTED = 10_000
_CARDS, _WORDS, _FEW = {Card, Extra, OwnCard}, {str, int}, 30
_BY_TEXT = {str(card): card for card in DECK}


class Phrase(tuple[Card | str | int, ...]):
    """A move in several parts. It prints as a player would type it."""

    @cached_property
    def _text(self) -> str:
        return " ".join(map(str, self))

    def __reduce__(self) -> tuple[object, ...]:
        return Phrase, (tuple(self),)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{self}>"


def tidy(listed: object) -> tuple[Move, ...]:
    """What `moves` returned, as distinct moves in a stable order, each with text of its own."""
    if type(listed) not in (list, tuple, Pile):
        listed = _listed(listed)
    moves: tuple[Move, ...] = (*listed,)  # type: ignore[misc]
    if len(moves) > MAX_LISTED:
        raise CardlabError(f"moves can list {MAX_LISTED:,} at most. Split the turn into steps.")
    kinds = {*map(type, moves)}
    if kinds <= _CARDS:
        return moves if len({*moves}) == len(moves) else tuple(dict.fromkeys(moves))
    if kinds <= _WORDS and len(moves) <= _FEW:
        return _distinct_words(*moves)
    if kinds <= {tuple, str} and _are_plain(moves):
        return (*[Phrase(x) if type(x) is tuple else x for x in dict.fromkeys(moves)],)
    return _distinct(*map(_move, moves))


def _are_plain(moves: tuple[Any, ...]) -> bool:
    """Whether these words and tuples can only be written differently. It spares spelling each."""
    tuples = [move for move in moves if type(move) is tuple]
    try:
        every: set[Any] = {*chain(*tuples), *[move for move in moves if type(move) is str]}
    except TypeError:  # a part that is a list
        return False
    cards = {part for part in every if type(part) in _CARDS}
    tokens = _tokens(frozenset(every - cards))
    if tokens is None or min(map(len, tuples), default=2) < 2:
        return False
    return not tokens or tokens.isdisjoint([card.face.id.casefold() for card in cards])


@lru_cache(maxsize=1024)
def _tokens(words: frozenset[object]) -> frozenset[str] | None:
    """What these are spelled with. None if one is no word, or is spelled as another begins."""
    if not {*map(type, words)} <= _WORDS:
        return None
    spelled = sorted(spelling(str(word)) for word in words)
    if () in spelled or any(later[: len(first)] == first for first, later in pairwise(spelled)):
        return None
    return frozenset(token.casefold() for token in chain(*spelled))


def _listed(listed: object) -> Iterable[object]:
    if isinstance(listed, BySeat):
        listed._refuse()
    if isinstance(listed, str) or not isinstance(listed, Iterable):
        raise CardlabError(f"moves must return a list of moves, not {quote(listed)}.")
    if isinstance(listed, set | frozenset):
        return sorted(map(_move, listed), key=str)
    return islice(listed, MAX_LISTED + 1)


def _distinct(*moves: Move) -> tuple[Move, ...]:
    by_text: dict[tuple[str, ...], Move] = {}
    for move in moves:
        if by_text.setdefault(spelling(str(move)), move) != move:
            raise CardlabError(f"Two different moves are both written {quote(str(move))}.")
    if () in by_text:
        raise CardlabError('A move cannot be empty. For doing nothing, list a word such as "pass".')
    return tuple(by_text.values())


_distinct_words = lru_cache(maxsize=1024)(_distinct)


def parts(move: Move) -> tuple[Card | str, ...]:
    """A move's cards and other words, in order."""
    if not isinstance(move, tuple):
        return _parts(move)
    return tuple(chain(*map(_parts, move)))


@lru_cache(maxsize=4096, typed=True)
def _parts(given: object) -> tuple[Card | str, ...]:
    if isinstance(given, Card):
        return (given,)
    return tuple([_BY_TEXT.get(word, word) for word in str(given).split()])


def find(given: object, moves: tuple[Move, ...]) -> Move | None:
    """The listed move that `given` names, ignoring case, suit signs and card order, or None."""
    if isinstance(given, list | tuple):
        given = Phrase(given)
    spelled = {spelling(str(move)): move for move in moves}
    for move in moves:  # any copy of a card will do for its plain name
        spelled.setdefault(spelling(plain := re.sub(r"#\d+", "", str(move))), move)
        spelled.setdefault(spelling(re.sub(r"(?<=\w)-(?=\w)", " ", plain)), move)  # Gold Mine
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


@lru_cache(maxsize=8192, typed=True)
def _phrase(*found: Card | str | int) -> Phrase | None:
    return Phrase(found) if all(isinstance(part, Card | str | int) for part in found) else None


def _move(move: object) -> Move:
    if type(move) is tuple:
        try:
            if phrase := _phrase(*move):
                return phrase
        except TypeError:  # a part that is a list, which is refused below
            pass
    if isinstance(move, (Card, str, int)):
        return move
    if isinstance(move, Iterable):
        found = sorted(move, key=str) if isinstance(move, set | frozenset) else list(move)
        if all(isinstance(part, Card | str | int) for part in found):
            return Phrase(found)
    raise CardlabError(
        f"{quote(move)} cannot be a move. A move is a card, a word, a whole number, or a flat "
        'tuple of those, such as ("discard", *cards).'
    )
