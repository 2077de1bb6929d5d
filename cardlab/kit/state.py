"""The states and views of any game of piles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from random import Random
from typing import Any

from cardlab.core.cards import Card, Cards, bits, in_order, without
from cardlab.core.chance import drawn_seed, shuffled
from cardlab.core.errors import CardlabError, quote
from cardlab.core.events import Event, Log, Seat
from cardlab.core.state import Move, Outcome, State, View
from cardlab.core.words import won
from cardlab.kit.dealer import Dealer
from cardlab.kit.effort import count_a_move
from cardlab.kit.inference import Turn, clues, fitted
from cardlab.kit.moves import find, parts, tidy
from cardlab.kit.pile import Pile
from cardlab.kit.rules import PileRules
from cardlab.kit.tabletop import Tabletop

LONGEST_GAME = 5_000
Piles = tuple[tuple[Card, ...], ...]


@dataclass(frozen=True, repr=False)
class PileView(View):
    """What one seat knows. Piles and counters go by their names, as on the rules' table."""

    game: PileRules
    seat: int | None
    to_move: int | None
    outcome: Outcome | None
    events: Log[Event]
    moves_made: int
    _known: Piles  # a pile in sight, or the cards remembered to be in one that is not
    _sizes: tuple[int, ...]
    _counts: tuple[Any, ...]
    _common_memory: int
    _turns: Log[Turn] = field(compare=False)  # the events tell the same
    _moves: tuple[Move, ...] = field(default=(), compare=False)

    def moves(self) -> list[Move]:
        return list(self._moves)

    def check(self, move: object) -> Move:
        if move in self._moves:
            return self._moves[self._moves.index(move)]
        found = find(move, self._moves)
        return super().check(move) if found is None else found

    def sample(self, rng: Random) -> "PileState":
        outline, seed = self.game._outline, drawn_seed(rng)
        unseen = iter(shuffled(without(outline.deck, *self._known), seed, "unseen"))
        piles, remembered = [], 0
        for place, cards, size in zip(outline.places, self._known, self._sizes, strict=True):
            if not place.shows(self.seat):
                remembered |= bits(cards)
                cards = tuple(shuffled([*cards, *islice(unseen, size - len(cards))], seed, "pile"))
            piles.append(cards)
        if found := list(clues(reversed(self._turns), self.seat)):
            piles = fitted(piles, self._known, found, seed)
        memories = tuple(
            remembered if seat == self.seat else self._common_memory
            for seat in (*range(outline.players), None)
        )
        public = self.game, self.to_move, self.outcome, self.events, self.moves_made
        return PileState(*public, tuple(piles), self._counts, memories, seed, 0, self._turns)

    def picks(self, move: Move) -> tuple[str, ...]:
        places = zip(self.game._outline.places, self._known, strict=True)
        in_sight = {card for place, cards in places if place.shows(self.seat) for card in cards}
        return tuple(dict.fromkeys(str(part) for part in parts(move) if part in in_sight))

    def describe(self, move: Move, names: Sequence[str] | None = None) -> str:
        return " ".join(part.pretty if isinstance(part, Card) else part for part in parts(move))

    def _table(self) -> Tabletop:
        piles = [
            Pile(place, cards if place.shows(self.seat) else size)
            for place, cards, size in zip(
                self.game._outline.places, self._known, self._sizes, strict=True
            )
        ]
        return Tabletop(self.game, piles, self._counts, self.to_move, self.moves_made)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._table(), name)


@dataclass(frozen=True, repr=False)
class PileState(State):
    game: PileRules
    to_move: int | None
    outcome: Outcome | None
    events: Log[Event]
    moves_made: int
    piles: Piles
    counts: tuple[Any, ...]
    memories: tuple[int, ...]
    seed: int
    shuffles: int
    turns: Log[Turn] = field(compare=False, default=Log())
    loose: int = 0
    mover: PileView | None = field(init=False, compare=False, default=None)

    def __post_init__(self) -> None:
        if self.to_move is None:
            return
        # Moves are listed from the view, so that no rule can leak a hidden card through them.
        view = self.seen_by(self.to_move)
        moves = tidy(self.game.moves(view._table()))
        if not moves:
            raise CardlabError(
                f"Seat {self.to_move} has no move, yet {self.game.title} has not ended. Call "
                'table.end(...) when the game is over, or list a move such as "pass".'
            )
        vars(self)["mover"] = view.but(_moves=moves)

    def seen_by(self, seat: int | None) -> PileView:
        if self.mover and seat == self.to_move:
            return self.mover
        memory = self.memories[-1 if seat is None else seat]
        known = [
            cards if place.shows(seat) else _remembered(cards, memory)
            for place, cards in zip(self.game._outline.places, self.piles, strict=True)
        ]
        public = self.to_move, self.outcome, self.events, self.moves_made
        sizes = tuple(map(len, self.piles))
        return PileView(
            self.game,
            seat,
            *public,
            tuple(known),
            sizes,
            self.counts,
            self.memories[-1],
            self.turns,
        )

    def cards(self) -> list[Card]:
        return list(chain(*self.piles))

    def resolve(self, move: Move, seconds: float | None) -> "PileState":
        count_a_move()
        game = self.game
        dealer = Dealer(
            game._outline, self.piles, self.memories, self.seed, self.shuffles, self.loose
        )
        table = Tabletop(game, dealer.piles, self.counts, self.to_move, self.moves_made, dealer)
        _check_silent("play", game.play(table, move), table)
        if self.moves_made >= LONGEST_GAME and not table._outcome:
            raise CardlabError(
                f"A game of {game.title} has gone past {LONGEST_GAME:,} moves. Give it a limit: "
                "call table.end(...) once table.moves_made is large."
            )
        secret = self._secret(move, dealer)
        log = self.events.plus(*self._announce(move, secret))
        piles = zip(game._outline.places, self.piles, strict=True)
        seen = tuple(
            [cards if place.seen_by == "everyone" else len(cards) for place, cards in piles]
        )
        made = table.seat, None if secret else move, seen, self.counts, self.moves_made
        turns = self.turns.plus(Turn(game, *made, tuple(dealer.flows)))
        return _settle(table, dealer, log, self.moves_made + 1, turns)

    def _secret(self, move: Move, dealer: Dealer) -> set[Card]:
        """The cards of a move that only the mover saw."""
        named = {word for word in parts(move) if isinstance(word, Card)}
        own = {
            card
            for pile, before in zip(dealer.piles, self.piles, strict=True)
            if pile._place.shows(self.to_move) and not pile._place.shows(None)
            for card in named.intersection(before)
        }
        return own.difference(*(x._contents for x in dealer.piles if x._place.shows(None)))

    def _announce(self, move: Move, secret: set[Card]) -> list[Event]:
        """The public event for a move, with "a card" in place of each secret card."""
        words = parts(move)
        if all(isinstance(word, Card) for word in words):
            return []
        said = ["a card" if word in secret else getattr(word, "pretty", word) for word in words]
        return [Event("move", self.to_move, "{who} chose “{0}”.", (" ".join(map(str, said)),))]


def opening(game: PileRules, seed: int) -> PileState:
    outline = game._outline
    piles = [tuple(outline.deck), *[()] * (len(outline.places) - 1)]
    dealer = Dealer(outline, piles, [0] * (outline.players + 1), seed, 0)
    dealer.mix(dealer.piles[0], 0)
    table = Tabletop(game, dealer.piles, outline.opening_counts, None, 0, dealer)
    _check_silent("start", game.start(table), table)
    return _settle(table, dealer, Log(), 0, Log())


def _settle(
    table: Tabletop, dealer: Dealer, log: Log[Event], moves_made: int, turns: Log[Turn]
) -> PileState:
    outcome, log = table._outcome, log.plus(*dealer.events)
    if outcome:
        winners, game = tuple(map(Seat, outcome.winners)), table._game
        verb = winners and won(len(winners), game.players, len(game.team(winners[0])))
        log = log.plus(
            Event("end", None, f"{{0}} {verb}." if verb else "The game ended.", (winners,))
        )
    public = table._game, None if outcome else table.next_seat, outcome, log, moves_made
    piles = tuple([pile._contents for pile in dealer.piles])
    chance = dealer.seed, dealer.shuffles, turns, dealer.loose
    return PileState(*public, piles, table._counts(), tuple(dealer.memories), *chance)


def _remembered(cards: tuple[Card, ...], memory: int) -> tuple[Card, ...]:
    return in_order(card for card in cards if memory >> card.index & 1) if memory else ()


def _check_silent(method: str, returned: object, table: Tabletop) -> None:
    # `return hand.draw(...)` and `return table` are harmless.
    if not (returned is None or returned is table or isinstance(returned, Cards)):
        raise CardlabError(
            f"{method} returned {quote(returned)}, but it works only by changing the table. "
            "Set table.next_seat to choose who moves, and call table.end(...) to end the game."
        )
