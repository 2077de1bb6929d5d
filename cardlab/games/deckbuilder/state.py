"""What each move does."""

from dataclasses import dataclass
from itertools import filterfalse
from typing import Any

from cardlab.core.cards import Card, Cards, in_order
from cardlab.core.chance import shuffled
from cardlab.core.events import Event, event
from cardlab.core.state import Outcome, State, built
from cardlab.core.words import counted
from cardlab.games.deckbuilder.moves import Move
from cardlab.games.deckbuilder.payments import ACES, DRAWS, value_of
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
        kind, card, spent = move
        hand = Cards(filterfalse(spent.__contains__, seen.hand)) if spent else seen.hand
        if card is None:
            played = {"hand": hand, "aside": Cards(seen.aside + spent)}
            return self._drawn(played, DRAWS[spent[0]], "{who} played {1} and drew {0}.", spent[0])
        at, exact = seen.lineup.index(card), kind == "buy" and value_of(spent) == card.rank
        lineup = Cards(seen.lineup[:at] + seen.lineup[at + 1 :])
        told = event((kind, 0, _GAINED["exact" if exact else kind], (card, spent)))
        changes = {
            "hand": hand,
            "lineup": lineup,
            "aside": Cards((*seen.aside, *spent, card)),
            "free_card": exact and bool(lineup),
            "events": seen.events.plus(told),
        }
        return self._at(judged(built(DeckBuilderView, seen.__dict__ | changes)))

    def _ended(self) -> "DeckBuilderState":
        seen, game = self.table, self.table.game
        if seen.turn == game.max_turns:
            told = "Turn {0} was the last one allowed, and the market still held {1}."
            details = (seen.turn, counted(seen.cards_left, "card"))
            return self._at(_over(seen, "capped", told, details))
        changes: dict[str, Any] = {"turn": seen.turn + 1, "hand": _NONE, "aside": _NONE}
        changes["discard"] = in_order(seen.discard + seen.aside + seen.hand)
        if fresh := self.market[: game.lineup_size - len(seen.lineup)]:
            refill = event(("refill", None, "{0} joined the lineup.", (fresh,)))
            changes["events"], changes["lineup"] = (
                seen.events.plus(refill),
                Cards(seen.lineup + fresh),
            )
            changes["market"] = Cards(filterfalse(fresh.__contains__, seen.market))
        told = "Turn {1}. {who} drew {0}."
        return self._drawn(changes, game.hand_size, told, seen.turn + 1, len(fresh))

    def _drawn(
        self, changes: dict[str, Any], count: int, told: str, detail: object, refilled: int = 0
    ) -> "DeckBuilderState":
        """The state after these changes to the view, and then a draw."""
        seen, deck, reshuffles = self.table.__dict__ | changes, self.deck, self.reshuffles
        if len(deck) < count and (discard := seen["discard"]):
            reshuffles += 1
            shuffle = "The deck ran out, so the discard pile of {0} was shuffled."
            seen["events"] = seen["events"].plus(event(("shuffle", None, shuffle, (len(discard),))))
            deck = (*deck, *shuffled(discard, self.seed, f"deck {reshuffles}"))
            seen["discard"] = _NONE
        drawn, deck = deck[:count], deck[count:]
        seen["hand"], seen["deck"] = in_order(seen["hand"] + drawn), in_order(deck)
        seen["events"] = seen["events"].plus(event(("draw", 0, told, (drawn, detail))))
        after = self._at(built(DeckBuilderView, seen))
        after.__dict__.update(deck=deck, market=self.market[refilled:], reshuffles=reshuffles)
        return after

    def _at(self, seen: DeckBuilderView) -> "DeckBuilderState":
        fields = self.__dict__.copy()
        fields["table"], fields["events"] = seen, seen.events
        fields["to_move"], fields["outcome"], fields["start"] = seen.to_move, seen.outcome, None
        return built(DeckBuilderState, fields)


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
