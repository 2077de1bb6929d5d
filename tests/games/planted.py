"""A small sound game on the full contract, and copies of it with one fault each."""

from dataclasses import dataclass, field

import cardlab
from cardlab.core.cards import DECK
from cardlab.core.chance import drawn_seed, shuffled
from cardlab.core.events import Event, Log
from cardlab.core.scene import Action, Scene, Zone
from cardlab.core.state import Outcome, State, View

HAND, PLAYS = 5, 16


@dataclass(frozen=True, repr=False)
class ShedView(View):
    game: "Shed"
    seat: int | None
    to_move: int | None
    outcome: Outcome | None
    events: Log
    hand: tuple
    played: tuple
    known: tuple = ()
    unlisted: tuple = field(default=(), compare=False)

    def moves(self):
        return list(self.hand) if self.seat is not None and self.seat == self.to_move else []

    def check(self, move):
        card = super().check(move)
        if self.game.refuses(self, card):
            raise cardlab.IllegalMove("That card cannot be played.")
        return card

    def sample(self, rng):
        unseen = shuffled(set(DECK) - {*self.hand, *self.played}, drawn_seed(rng), "unseen")
        unseen = self.game.arrange(self, unseen)
        hands = [self.hand if seat == self.seat else _deal(unseen) for seat in (0, 1)]
        public = self.game, self.to_move, self.outcome, self.events
        return ShedState(*public, tuple(hands), self.played, Stock(unseen))

    def draw(self, picked, names):
        zones = [Zone(name, name, _faces(getattr(self, name))) for name in ("hand", "played")]
        actions = tuple(Action(card.pretty, str(card)) for card in self.moves())
        return Scene(tuple(zones), "Play a card.", actions=actions)


class Stock(list):
    """A list, so that careless rules can change it."""

    def __hash__(self):
        return hash(tuple(self))


@dataclass(frozen=True, repr=False)
class ShedState(State):
    game: "Shed"
    to_move: int | None
    outcome: Outcome | None
    events: Log
    hands: tuple
    played: tuple
    stock: Stock

    def seen_by(self, seat):
        public = self.game, seat, self.to_move, self.outcome, self.events
        hand = () if seat is None else self.hands[seat]
        return ShedView(*public, hand, self.played, **self.game.leak(self, seat))

    def resolve(self, card, seconds):
        seat, played, hands = self.to_move, (*self.played, card), list(self.hands)
        drawn, stock = self.game.take(self, card)
        hands[seat] = tuple(sorted({*hands[seat], drawn} - {card}))
        events = self.events.plus(Event("play", seat, "{who} played {0}.", (card,)))
        outcome = _outcome(played) if len(played) == PLAYS else None
        to_move = None if outcome else 1 - seat
        return ShedState(self.game, to_move, outcome, events, tuple(hands), played, Stock(stock))

    def cards(self):
        return [*self.hands[0], *self.hands[1], *self.played, *self.stock]


def _faces(cards):
    return tuple(card.face for card in cards)


def _deal(cards):
    return tuple(sorted(cards.pop(0) for _ in range(HAND)))


def _outcome(played):
    scores = tuple(sum(card.rank for card in played[seat::2]) for seat in (0, 1))
    winners = tuple(seat for seat in (0, 1) if scores[seat] == max(scores))
    return Outcome(winners, "all played", scores, scores)


class Shed(cardlab.Game):
    """Play a card and draw one, in turn. The higher total wins."""

    players = 2

    def setup(self, seed):
        cards = shuffled(DECK, seed, "deal")
        return ShedState(self, 0, None, Log(), (_deal(cards), _deal(cards)), (), Stock(cards))

    # The places where a fault can be planted.

    def leak(self, state, seat):
        return {}

    def arrange(self, view, unseen):
        """The order of a sample's unseen cards: hands first, then the stock."""
        return unseen

    def take(self, state, card):
        return state.stock[0], state.stock[1:]

    def refuses(self, view, card):
        return False


class ViewHoldsTheNextCard(Shed):
    def leak(self, state, seat):
        return {"known": (state.stock[0],)}


class ViewHoldsItOutsideEquality(Shed):
    def leak(self, state, seat):
        return {"unlisted": (state.stock[0],)}


class ViewHoldsItAndSamplesAgree(ViewHoldsTheNextCard):
    def arrange(self, view, unseen):
        unseen.remove(view.known[0])
        unseen.insert(HAND * (2 if view.seat is None else 1), view.known[0])
        return unseen


class SampleKeepsTheRivalsHand(Shed):
    from_play = 0

    def leak(self, state, seat):
        leaks = seat is not None and len(state.played) >= self.from_play
        return {"unlisted": state.hands[1 - seat]} if leaks else {}

    def arrange(self, view, unseen):
        return sorted(unseen, key=lambda card: card not in view.unlisted)


class SampleKeepsItLaterOn(SampleKeepsTheRivalsHand):
    from_play = 6


class LosesACard(Shed):
    def take(self, state, card):
        return state.stock[0], state.stock[2:]


class LosesACardAfterOneMove(Shed):
    def take(self, state, card):
        return state.stock[0], state.stock[1 + (card == cardlab.Card("QS")) :]


class DrawsInPlace(Shed):
    def take(self, state, card):
        return state.stock.pop(0), state.stock


class SortsInPlace(Shed):
    """No card is lost, and a second play from the same state changes nothing more."""

    def take(self, state, card):
        state.stock.sort()
        return super().take(state, card)


class RefusesWhatItLists(Shed):
    def refuses(self, view, card):
        return card.suit == "H"


class RefusesOneMoveAtOneTime(Shed):
    def refuses(self, view, card):
        return len(view.played) == 7 and card == view.hand[-1] and card.rank > 11
