"""The deck-builder's rules: its options, the legal moves, and what each move does."""

# Adding tuples is quicker than unpacking them.
# ruff: noqa: RUF005

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from random import Random
from typing import Any

from cardlab.core.cards import ACE, DECK, SUITS, Card, Cards, in_order, repeated, without
from cardlab.core.chance import drawn_seed, shuffled
from cardlab.core.errors import CardlabError, IllegalMove, as_text, quote
from cardlab.core.events import Event, Log, row
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.core.state import Outcome, State, View, built
from cardlab.core.words import counted
from cardlab.games.deckbuilder.moves import (
    ACES,
    DECLINE,
    DRAWS,
    END,
    VALUE,
    Move,
    can_pay,
    paying,
    read_move,
    shortfall,
    well_formed,
)

_PAIRS = tuple(map("".join, combinations(SUITS, 2)))
_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, " ,\ufe0e\ufe0f")


def _two_suits(name: str, rank: int, given: object) -> str:
    """Letters, signs, the suits' names, or the two cards of that rank."""
    text = " ".join(map(as_text, given)) if isinstance(given, list | tuple | Set) else given
    words = text[:40].upper() if isinstance(text, str) else ""
    letters = re.sub(rf"(?<=C)LUBS?|(?<=D)IAMONDS?|(?<=H)EARTS?|(?<=S)PADES?|AND|{rank}", "", words)
    pair = "".join(sorted(letters.translate(_LETTERS)))
    if pair not in _PAIRS:
        raise CardlabError(f"{name} must be two different suits, as in 'CD', not {quote(given)}.")
    return pair


class DeckBuilderRules(Game):
    fours: str = option(
        "CD", "Suits of your starting 4s", choices=_PAIRS, read=partial(_two_suits, "fours", 4)
    )
    fives: str = option(
        "HS", "Suits of the market's 5s", choices=_PAIRS, read=partial(_two_suits, "fives", 5)
    )
    lineup_size: int = option(5, "Cards in the lineup", 5, 38)
    hand_size: int = option(5, "Cards drawn each turn", 1, 20)
    max_turns: int = option(100, "Most turns", 1, 1000)

    @property
    def has_usual_sizes(self) -> bool:
        return self.hand_size == self.lineup_size == 5

    @cached_property
    def starting_cards(self) -> Cards:
        return Cards((*DECK[4:12], *(card for card in DECK[12:16] if card.suit in self.fours)))

    @cached_property
    def counter_cards(self) -> Cards:
        """The two 4s and two 5s that count the turns."""
        fives = (card for card in DECK[16:20] if card.suit not in self.fives)
        return Cards((*without(DECK[12:16], self.starting_cards), *fives))

    @cached_property
    def market_cards(self) -> Cards:
        return without(DECK, self.starting_cards, self.counter_cards)


# What the player sees, and the legal moves

_MOST_KEPT = 64  # a large hand has thousands of moves, and a match keeps every view
_DRAWING = {card: Move("draw", None, (card,)) for card in DRAWS}
_FREE = {card: Move("free", card) for card in DECK}


@dataclass(frozen=True, repr=False)
class DeckBuilderView(View):
    """Every card has a known place. `deck` and `market` are sorted, since their order is hidden."""

    game: DeckBuilderRules
    turn: int
    hand: Cards
    lineup: Cards
    market: Cards  # the face-down rest, behind the lineup
    deck: Cards
    discard: Cards
    aside: Cards  # what this turn has spent or gained
    events: Log[Event]
    free_card: bool = False  # an exact payment has just been made, and its free card is on offer
    outcome: Outcome | None = None
    to_move: int | None = 0
    seat: int | None = 0

    @property
    def cards_left(self) -> int:
        """How many cards are still to be acquired, the lineup included."""
        return len(self.lineup) + len(self.market)

    @property
    def aces_left(self) -> int:
        return len(ACES.intersection(self.lineup + self.market[:4]))

    @property
    def spare(self) -> int:
        """Cards left, less two for each ace: the ace, and the exact purchase that frees it."""
        return self.cards_left - 2 * self.aces_left

    @property
    def winnable(self) -> bool:
        return self.spare + (self.free_card and not ACES.isdisjoint(self.lineup)) >= 0

    def strands(self, move: Move | str) -> bool:
        """Whether the move makes a winnable game unwinnable, however its free card is used."""
        spare = self.spare
        if spare > 0 or not self.winnable:
            return False
        move = self.check(move)
        frees_ace = move.card in ACES or (move.exact and not ACES.isdisjoint(self.lineup))
        return not frees_ace and (move.card is not None or spare < 0)

    def moves(self) -> list[Move]:
        if self.to_move is None or self.seat is None:
            return []
        moves = [*map(_FREE.__getitem__, self.lineup), DECLINE] if self.free_card else _plays(self)
        if len(moves) <= _MOST_KEPT:
            self.__dict__["_listed"] = tuple(moves)
        return moves

    def check(self, move: object) -> Move:
        listed: Move
        for listed in self._listed:
            if listed is move:
                return listed
        if move is END and not self.free_card and self.to_move is not None:
            return END
        if not (isinstance(move, Move) and well_formed(move)):
            move = read_move(str(move) if isinstance(move, Move) else move)
        if refusal := self._out_of_order(move) or self._absent(move) or _misuse(move):
            raise IllegalMove(refusal)
        return move

    def _out_of_order(self, move: Move) -> str:
        if self.to_move is None:
            return "The game is over, so there is no move to make."
        if self.free_card == (move.kind in ("free", "decline")):
            return ""
        if self.free_card:
            return "You paid exactly, so first take a free card from the lineup, or decline."
        return "No free card is on offer. One comes straight after an exact payment."

    def _absent(self, move: Move) -> str:
        if move.card and move.card not in self.lineup[:]:
            return f"{move.card.pretty} is not in the lineup."
        if len(set(move.spent).intersection(self.hand)) == len(move.spent):
            return ""
        if twice := repeated(move.spent):
            return f"{twice.pretty} is named twice, and a card can be used only once."
        stray = next(card for card in move.spent if card not in self.hand)
        return f"{stray.pretty} is not in your hand."

    def sample(self, rng: Random) -> "DeckBuilderState":

        return dealt(self.but(seat=0), drawn_seed(rng))

    def picks(self, move: Move) -> tuple[str, ...]:
        return tuple(str(card) for card in (move.card, *move.spent) if card)

    def standing(self) -> tuple[float, ...]:
        return (len(self.game.market_cards) - self.cards_left,)


def _plays(view: DeckBuilderView) -> list[Move]:
    """The moves when no free card is on offer."""
    purse, lineup, funds = view.hand[::-1], view.lineup, 0
    aces: tuple[Card, ...] = ()
    while purse and purse[-1].rank == ACE:
        purse, aces = purse[:-1], (*aces, purse[-1])
    moves, lowest = [], {}
    for coin in purse:
        funds += coin.rank
        lowest[coin.suit] = coin
    for card in lineup:
        if card.suit in lowest and ACE < card.rank <= funds:
            for spent in paying(purse, card.rank, funds - card.rank, lowest[card.suit]):
                moves.append(row(Move, ("buy", card, spent)))
    for ace in aces:
        for card in lineup:
            if card.rank != ACE:
                moves.append(row(Move, ("ace", card, (ace,))))
    for coin in purse:
        if coin not in DRAWS:
            break
        moves.append(_DRAWING[coin])
    moves.append(END)
    return moves


def _misuse(move: Move) -> str:
    """What is wrong with using the cards in this way, if anything."""
    kind, card, spent = move
    if kind == "draw" and not (len(spent) == 1 and spent[0] in DRAWS):
        return "Draw with one face card at a time: a Jack draws 1, a Queen 2 and a King 3."
    if card is None or kind == "free":
        return ""
    if card.rank == ACE:
        return f"{card.pretty} can only be taken as the free card after an exact payment."
    if kind == "ace":
        if len(spent) == 1 and spent[0].rank == ACE:
            return ""
        return f"Only a single ace takes a card. To pay for {card.pretty}, buy it."
    if not spent:
        return f"Name the cards that pay for {card.pretty}, as in: buy 10C with 9D 2C."
    return "" if can_pay(spent, card) else shortfall(spent, card)


# What each move does

Fields = dict[str, Any]
_NONE = Cards()
_DECLINED = Event("decline", 0, "{who} declined the free card.")
_GAINED = {
    "buy": "{who} bought {0} with {1}.",
    "exact": "{who} bought {0} with {1}, an exact payment.",
    "free": "{who} took {0} free.",
    "ace": "{who} took {0} with {1}.",
}


@dataclass(frozen=True, repr=False)
class DeckBuilderState(State):
    table: DeckBuilderView
    deck: tuple[Card, ...]  # top card first
    market: tuple[Card, ...]  # top card first
    seed: int
    reshuffles: int = 0

    def __post_init__(self) -> None:
        self.share(self.table)

    def seen_by(self, seat: int | None) -> DeckBuilderView:
        return self.table if seat == 0 else self.table.but(seat=None)

    def moves(self) -> list[Move]:
        return self.table.moves()

    def cards(self) -> list[Card]:
        seen = self.table
        face_up = (*seen.hand, *seen.lineup, *seen.discard, *seen.aside, *seen.game.counter_cards)
        return [*face_up, *self.deck, *self.market]

    def resolve(self, move: Move, seconds: float | None) -> "DeckBuilderState":
        # A move changes copies of the view's fields and the state's, which then become the next.
        seen, state = {**self.table.__dict__}, {**self.__dict__}
        seen["_listed"] = ()
        kind, card, spent = move
        if spent:
            seen["hand"] = _less(seen["hand"], spent)
        if card is not None:
            _gain(seen, kind, card, spent)
        elif kind == "end":
            _end_turn(seen, state)
        elif kind == "draw":
            seen["aside"] = Cards(seen["aside"] + spent)
            _draw(seen, state, DRAWS[spent[0]], (), "{who} played {1} and drew {0}.", spent[0])
        else:
            seen["free_card"], seen["events"] = False, seen["events"].plus(_DECLINED)
        table = built(DeckBuilderView, seen)
        if card is not None or kind == "decline":
            table = with_outcome(table)
        state["table"], state["events"], state["start"] = table, table.events, None
        state["to_move"], state["outcome"] = table.to_move, table.outcome
        return built(DeckBuilderState, state)


def _gain(seen: Fields, kind: str, card: Card, spent: tuple[Card, ...]) -> None:
    owed, lineup = card.rank, []
    for coin in spent:
        owed -= VALUE[coin]
    for other in seen["lineup"]:
        if other is not card:
            lineup.append(other)
    exact = not owed
    seen["lineup"] = Cards(lineup)
    seen["aside"] = Cards(seen["aside"] + spent + (card,))
    seen["free_card"] = exact and bool(lineup)
    told = _GAINED["exact" if exact else kind]
    seen["events"] = seen["events"].then((row(Event, (kind, 0, told, (card, spent))),))


def _end_turn(seen: Fields, state: Fields) -> None:
    game, turn, lineup = seen["game"], seen["turn"], seen["lineup"]
    if turn == game.max_turns:
        told = "Turn {0} was the last one allowed, and the market still held {1}."
        details = (turn, counted(len(lineup + seen["market"]), "card"))
        seen |= vars(_over(built(DeckBuilderView, seen), "capped", told, details))
        return
    seen["discard"] = in_order(seen["discard"] + seen["aside"] + seen["hand"])
    seen["turn"], seen["hand"], seen["aside"] = turn + 1, _NONE, _NONE
    events: tuple[Event, ...] = ()
    if fresh := state["market"][: game.lineup_size - len(lineup)]:
        events = (row(Event, ("refill", None, "{0} joined the lineup.", (fresh,))),)
        seen["lineup"], seen["market"] = Cards(lineup + fresh), _less(seen["market"], fresh)
        state["market"] = state["market"][len(fresh) :]
    _draw(seen, state, game.hand_size, events, "Turn {1}. {who} drew {0}.", turn + 1)


def _draw(
    seen: Fields, state: Fields, count: int, events: tuple[Event, ...], told: str, detail: object
) -> None:
    deck = state["deck"]
    if len(deck) < count and (discard := seen["discard"]):
        state["reshuffles"] += 1
        shuffle = "The deck ran out, so the discard pile of {0} was shuffled."
        events += (row(Event, ("shuffle", None, shuffle, (len(discard),))),)
        deck = (*deck, *shuffled(discard, state["seed"], f"deck {state['reshuffles']}", len(DECK)))
        seen["deck"], seen["discard"] = discard, _NONE
    drawn, state["deck"] = deck[:count], deck[count:]
    seen["hand"], seen["deck"] = in_order(seen["hand"] + drawn), _less(seen["deck"], drawn)
    seen["events"] = seen["events"].then(events + (row(Event, ("draw", 0, told, (drawn, detail))),))


def _less(cards: Cards, gone: tuple[Card, ...]) -> Cards:
    """The cards without those that are gone. It is twice as fast as `without`."""
    taken, kept = {*gone}, []
    for card in cards:
        if card not in taken:
            kept.append(card)
    return Cards(kept)


def dealt(seen: DeckBuilderView, seed: int) -> DeckBuilderState:
    """A state that fits this view, with the face-down cards shuffled by the seed."""
    deck, market = shuffled(seen.deck, seed, "deck"), shuffled(seen.market, seed, "market")
    return DeckBuilderState(seen, tuple(deck), tuple(market), seed)


def with_outcome(seen: DeckBuilderView) -> DeckBuilderView:
    """The view, with an outcome added if the market is empty or holds only aces."""
    if len(seen.market) > len(ACES) or seen.free_card:
        return seen
    left = seen.lineup + seen.market
    if not left:
        return _over(seen, "cleared", "The market was cleared in turn {0}.", (seen.turn,))
    if ACES.issuperset(left):
        told = "Only {0} remained, and no exact payment can free an ace now."
        return _over(seen, "stranded", told, (in_order(left),))
    return seen


def _over(
    seen: DeckBuilderView, reason: str, told: str, details: tuple[object, ...]
) -> DeckBuilderView:
    won = reason == "cleared"
    score = seen.turn if won else seen.game.max_turns + 1
    return seen.but(
        outcome=Outcome((0,) if won else (), reason, (score,), (-float(score),)),
        to_move=None,
        events=seen.events.plus(Event(reason, None, told, details)),
    )
