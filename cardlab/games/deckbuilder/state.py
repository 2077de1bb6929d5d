"""What each move does."""

from dataclasses import dataclass

from cardlab.core.cards import Card, Cards, in_order, without
from cardlab.core.chance import shuffled
from cardlab.core.events import Event
from cardlab.core.state import Outcome, State
from cardlab.core.words import counted
from cardlab.games.deckbuilder.moves import Move
from cardlab.games.deckbuilder.payments import ACES, DRAWS
from cardlab.games.deckbuilder.view import DeckBuilderView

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

    def cards(self) -> list[Card]:
        seen = self.table
        face_up = (*seen.hand, *seen.lineup, *seen.discard, *seen.aside, *seen.game.counter_cards)
        return [*face_up, *self.deck, *self.market]

    def resolve(self, move: Move, seconds: float | None) -> "DeckBuilderState":
        seen = self.table
        if move.kind == "end":
            return self._ended()
        if move.kind == "decline":
            return self._at(judged(seen.but(free_card=False, events=seen.events.plus(_DECLINED))))
        hand = Cards([card for card in seen.hand if card not in move.spent])
        if move.card is None:
            seen = seen.but(hand=hand, aside=Cards(seen.aside + move.spent))
            told = "{who} played {1} and drew {0}."
            return self._drawn(seen, DRAWS[move.spent[0]], told, move.spent[0])
        lineup = Cards([card for card in seen.lineup if card is not move.card])
        exact = move.exact
        told = _GAINED["exact" if exact else move.kind]
        seen = seen.but(
            hand=hand,
            lineup=lineup,
            aside=Cards((*seen.aside, *move.spent, move.card)),
            free_card=exact and bool(lineup),
            events=seen.events.plus(Event(move.kind, 0, told, (move.card, move.spent))),
        )
        return self._at(judged(seen))

    def _ended(self) -> "DeckBuilderState":
        seen, game = self.table, self.table.game
        if seen.turn == game.max_turns:
            told = "Turn {0} was the last one allowed, and the market still held {1}."
            details = (seen.turn, counted(seen.cards_left, "card"))
            return self._at(_over(seen, "capped", told, details))
        gap = game.lineup_size - len(seen.lineup)
        fresh, events = self.market[:gap], seen.events
        if fresh:
            events = events.plus(Event("refill", None, "{0} joined the lineup.", (fresh,)))
        seen = seen.but(
            turn=seen.turn + 1,
            hand=_NONE,
            aside=_NONE,
            discard=in_order(seen.discard + seen.aside + seen.hand),
            lineup=Cards(seen.lineup + fresh),
            market=without(seen.market, fresh) if fresh else seen.market,
            events=events,
        )
        told = "Turn {1}. {who} drew {0}."
        return self._drawn(seen, game.hand_size, told, seen.turn, market=self.market[gap:])

    def _drawn(
        self, seen: DeckBuilderView, count: int, told: str, detail: object, **changes: object
    ) -> "DeckBuilderState":
        deck, discard, events = self.deck, seen.discard, seen.events
        if len(deck) < count and discard:
            changes["reshuffles"] = reshuffles = self.reshuffles + 1
            shuffle = "The deck ran out, so the discard pile of {0} was shuffled."
            events = events.plus(Event("shuffle", None, shuffle, (len(discard),)))
            deck, discard = (*deck, *shuffled(discard, self.seed, f"deck {reshuffles}")), _NONE
        drawn, deck = deck[:count], deck[count:]
        seen = seen.but(
            hand=in_order(seen.hand + drawn),
            deck=in_order(deck),
            discard=discard,
            events=events.plus(Event("draw", 0, told, (drawn, detail))),
        )
        return self._at(seen, deck=deck, **changes)

    def _at(self, seen: DeckBuilderView, **changes: object) -> "DeckBuilderState":
        return self.but(
            table=seen, to_move=seen.to_move, outcome=seen.outcome, events=seen.events, **changes
        )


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
