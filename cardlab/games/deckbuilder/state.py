"""What each move does."""

# Adding tuples is quicker than unpacking them.
# ruff: noqa: RUF005

from dataclasses import dataclass
from typing import Any

from cardlab.core.cards import DECK, Card, Cards, in_order
from cardlab.core.chance import shuffled
from cardlab.core.events import Event, row
from cardlab.core.state import Outcome, State, built
from cardlab.core.words import counted
from cardlab.games.deckbuilder.moves import Move
from cardlab.games.deckbuilder.payments import ACES, DRAWS, VALUE
from cardlab.games.deckbuilder.view import DeckBuilderView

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
            table = judged(table)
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
    """`without`, twice as fast."""
    taken, kept = {*gone}, []
    for card in cards:
        if card not in taken:
            kept.append(card)
    return Cards(kept)


def dealt(seen: DeckBuilderView, seed: int) -> DeckBuilderState:
    """A state behind this view, with the face-down cards in the order that the seed gives."""
    deck, market = shuffled(seen.deck, seed, "deck"), shuffled(seen.market, seed, "market")
    return DeckBuilderState(seen, tuple(deck), tuple(market), seed)


def judged(seen: DeckBuilderView) -> DeckBuilderView:
    """The view with its outcome, if the market is down to nothing or to aces alone."""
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
