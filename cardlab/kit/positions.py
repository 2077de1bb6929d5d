"""A game of piles, set up by hand for a lesson or a test."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from cardlab.core.cards import Card, without
from cardlab.core.chance import MAX_SEED, check_seed
from cardlab.core.errors import CardlabError, quote, unknown
from cardlab.core.events import Log
from cardlab.core.state import Start, begun, check_seat
from cardlab.kit.cards import read, told_apart
from cardlab.kit.dealable import Stacked, could_be_dealt
from cardlab.kit.history import Layout
from cardlab.kit.rules import PileRules, plain
from cardlab.kit.state import PileState, opening, with_moves

AS_DEALT = "?"
_SEEDS = 30


def position(game: PileRules, seed: int, given: Mapping[str, Any]) -> PileState:
    """The position, from the first seed on whose other cards fit the game's deal, if one does."""
    first = as_laid(game, seed := check_seed(seed), given)
    seeds = range(seed + 1, min(seed + _SEEDS, MAX_SEED))
    states = chain([first], (as_laid(game, other, given) for other in seeds))
    return next((x for x in states if could_be_dealt(game, x.piles)), first)


def as_laid(game: PileRules, seed: int, given: Mapping[str, Any]) -> PileState:
    """The position with the other cards as this very seed deals them."""
    outline, dealt = game._outline, opening(game, seed)
    names = ["seat", *game.piles, *game.seat_piles, *game.counters, *game.seat_counters]
    if outline.secret:
        raise CardlabError("A game with secret counters cannot begin at a set position.")
    for name in given.keys() - names:
        raise unknown("part of a position", name, names)
    parts = {name: _savable(game, name, value) for name, value in given.items()}
    named, in_rows = {}, {at: (x, n) for x, row in outline.rows.items() for n, at in enumerate(row)}
    for at, place in enumerate(outline.places):
        name, number = in_rows.get(at, (place.name, place.owner))
        texts = [parts.get(name, AS_DEALT)] if number is None else parts.get(name, ())[number:]
        if texts and texts[0] != AS_DEALT:
            named[at] = read(texts[0], outline.own)
    counts = tuple(
        _count(game, parts.get(name, usual), name in parts)
        for (name, _), usual in zip(outline.counters, dealt.counts, strict=True)
    )
    seat = check_seat(parts.get("seat", dealt.to_move or 0), game.players)
    piles = _laid(game, dealt.piles, named)
    layout = Layout(tuple(map(len, piles)), counts, seat, could_be_dealt(game, piles))
    dealer = Stacked(game)
    dealer.orders = [tuple(chain(*piles))]
    turn = dealer.set_out(layout)
    secrets = [tuple(x for who, x in dealer.secrets if who == s) for s in range(game.players)]
    history = Log((turn,)), tuple(map(Log, secrets)), seed, dealt.shuffles
    state = with_moves(PileState(game, seat, None, Log(turn.events), 0, piles, counts, *history))
    return begun(state, Start(seed, tuple(parts.items())))


def _savable(game: PileRules, name: str, value: Any) -> Any:
    """A part of a position as it is saved: text or a number, or a tuple with one per seat."""
    row = game._outline.rows.get(name)
    if row or name in game.seat_piles or name in game.seat_counters:
        each = value.split("/") if isinstance(value, str) else value
        most, fewest = len(row or range(game.players)), game.players * (name in game.seat_counters)
        if not (isinstance(each, list | tuple) and fewest <= len(each) <= most):
            by = "pile" if row else "seat"
            raise CardlabError(f"Give {name} by {by}, as a list of {most}, not {quote(value)}.")
        return tuple(_value(name, one) if fewest else _text(game, one) for one in each)
    return _text(game, value) if name in game.piles else _value(name, value)


def _text(game: PileRules, cards: object) -> str:
    if isinstance(cards, str) and cards.strip() == AS_DEALT:
        return AS_DEALT
    return str(read(cards, game._outline.own))


def _value(name: str, value: object) -> Any:
    return str(value) if isinstance(value, Card) else plain(name, value)


def _count(game: PileRules, value: Any, given: bool) -> Any:
    if isinstance(value, tuple):
        return tuple(_count(game, one, given) for one in value)
    return next((card for card in game._outline.deck if given and str(card) == value), value)


def _laid(
    game: PileRules, dealt: Sequence[Sequence[Card]], named: Mapping[int, Sequence[Card]]
) -> tuple[tuple[Card, ...], ...]:
    """The piles with the named cards in place. Others keep their size, except the first."""
    wanted = told_apart(card for cards in named.values() for card in cards)
    if strays := without(wanted, game._outline.deck):
        raise CardlabError(f"The deck has no {strays[0].pretty}, or not so many of it.")
    copies = iter(wanted)
    piles = {at: [next(copies) for _ in cards] for at, cards in named.items()}
    spare = [card for at in sorted({0, *named}) for card in without(dealt[at], wanted)]
    for at, cards in enumerate(dealt):
        if at and at not in piles:
            piles[at] = list(without(cards, wanted))
            while spare and len(piles[at]) < len(cards):
                piles[at].append(spare.pop())
    piles[0] = [*spare, *piles.get(0, ())]
    return tuple(tuple(piles[at]) for at in range(len(dealt)))
