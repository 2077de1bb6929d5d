"""What one seat knows, and which moves the rules allow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import Literal, cast

from cardlab.core.errors import IllegalMove, quote
from cardlab.core.events import Event, Log
from cardlab.core.state import Outcome, State, View
from cardlab.core.words import seat_names
from cardlab.games.trader import hidden, reading
from cardlab.games.trader.cards import HAND, PLAYS, Pile, TraderCard, less
from cardlab.games.trader.holdings import Holdings
from cardlab.games.trader.moves import ALLOW, END, THROWS, VETO, Move, in_words
from cardlab.games.trader.rules import TraderRules

Phase = Literal["play", "veto", "pay", "throw"]
_TARGETED = frozenset(("raid", "swap", "rps", "takeover"))  # at cards on a table
_move = partial(tuple.__new__, Move)  # twice as fast as calling Move


@dataclass(frozen=True, repr=False)
class TraderView(View):
    """The table from one seat. `turn` is whose turn it is; a rival may be `to_move`, to answer."""

    game: TraderRules
    holdings: tuple[Holdings, ...]
    hand_sizes: tuple[int, ...]
    locked: tuple[bool, ...]  # whose newest card was passed, and must wait for their turn
    deck_in: Pile
    deck_out_size: int
    events: Log[Event]
    round: int = 1
    turn: int = 0
    plays_left: int = PLAYS
    phase: Phase = "play"
    aimed: Move | None = None  # the card that is waiting for an answer
    ties: int = 0  # drawn throws over that card
    idle: bool = True  # nothing has been drawn or played this round
    decisions: int = 0
    elapsed: float = 0.0
    turn_elapsed: float = 0.0
    outcome: Outcome | None = None
    to_move: int | None = 0

    # Only this seat knows the rest.
    seat: int | None = None
    hand: Pile = ()  # longest held first
    passed: Pile = ()  # cards passed between you and your partner, and not yet played
    throw: str = ""  # your sealed throw

    @property
    def mine(self) -> Holdings:
        return Holdings() if self.seat is None else self.holdings[self.seat]

    @property
    def rivals(self) -> tuple[int, ...]:
        return () if self.seat is None else self.game.rivals[self.seat]

    @property
    def partner(self) -> int | None:
        return None if self.seat is None else self.game.partners[self.seat]

    @property
    def partner_holds(self) -> Pile:
        """The cards that you passed, and that your partner has yet to play."""
        return less(self.passed, self.hand)

    @property
    def playable(self) -> Pile:
        """Your hand, less a passed card that must wait for your turn."""
        return self.hand[:-1] if self.seat is not None and self.locked[self.seat] else self.hand

    @property
    def can_pass(self) -> bool:
        partner = self.partner
        return partner is not None and not self.locked[partner] and self.hand_sizes[partner] < HAND

    @property
    def owed(self) -> int:
        """What the seat to move must pay."""
        card = self.aimed.card if self.aimed else None
        return card.value if card and self.phase == "pay" else 0

    @property
    def face_up(self) -> Pile:
        """The cards that everyone can see."""
        aimed = [self.aimed.card] if self.aimed and self.aimed.card else []
        tabled = [card for holdings in self.holdings for card in holdings.cards]
        return (*self.deck_in, *aimed, *tabled)

    @property
    def unseen(self) -> Pile:
        """The cards in Deck Out and in other hands, in no telling order."""
        return less(self.game.pack, [*self.hand, *self.passed, *self.face_up])

    @property
    def sealed(self) -> bool:
        return self.phase == "throw" and not self.outcome

    @property
    def clock(self) -> float:
        return self.elapsed

    @cached_property
    def trail(self) -> hidden.Trail:
        """What the reshuffles give away about who may hold what."""
        return hidden.follow(self)

    @property
    def legal(self) -> tuple[Move, ...]:
        """Listed on demand: a large deck can allow thousands, and a saved game needs none."""
        fields = self.__dict__  # `cached_property` takes a lock, which costs too much here
        if "legal" not in fields:
            fields["legal"] = legal_moves(self) if self.seat == self.to_move is not None else ()
        moves: tuple[Move, ...] = fields["legal"]
        return moves

    def moves(self) -> list[Move]:
        return list(self.legal)

    def check(self, move: object) -> Move:
        if type(move) is Move:
            for legal in self.legal:
                if legal is move:
                    return legal
            if move in self.legal:
                return self.legal[self.legal.index(move)]
        if self.seat is None or self.seat != self.to_move:
            raise IllegalMove("It is not your move.")
        if not isinstance(move, str | Move):
            raise IllegalMove(f"{quote(move)} is not a move. Take one from view.moves().")
        return reading.read(self, str(move))

    def sample(self, rng: Random) -> State:
        return cast(State, self.game.dealer(self, *hidden.guess(self, rng)).state())

    def picks(self, move: Move) -> tuple[str, ...]:
        return tuple(card.face.id for card in (move.card, *move.mine, *move.theirs) if card)

    def describe(self, move: Move, names: Sequence[str] | None = None) -> str:
        return in_words(move, names or seat_names(self.game.players, self.seat))

    def standing(self) -> tuple[float, ...]:
        return self.game.scores(self.holdings)


def legal_moves(view: TraderView) -> tuple[Move, ...]:
    """For the seat to move."""
    if view.phase == "play":
        return _plays(view)
    if view.phase == "throw":
        return THROWS
    veto = (VETO,) * ("veto" in [card.kind for card in view.playable])
    if view.phase == "veto":
        return (ALLOW, *veto)
    return (
        *[_move(("pay", None, cards, None, (), False)) for cards in view.mine.payments(view.owed)],
        *veto,
    )


def _plays(view: TraderView) -> tuple[Move, ...]:
    # Of cards that play alike, the one held longest goes, which tells nothing of the others.
    distinct: dict[str, TraderCard] = {}
    moves: list[Move] = []
    uses = view.game.uses[view.turn]
    for card in view.hand:
        if card.code in distinct:
            continue
        distinct[card.code] = card
        if card.kind in _TARGETED:
            moves += _aims(view, card)
        elif card.kind == "set maker" and (singles := view.mine.singles):
            moves += [_move(("table", card, (single,), None, (), False)) for single in singles]
            continue
        moves += uses[card.index]
    if view.game.partners[0] and view.can_pass:
        moves += [view.game.passes[card.index] for card in distinct.values()]
    moves.append(END)
    return tuple(moves)


def _aims(view: TraderView, card: TraderCard) -> Iterable[Move]:
    kind, holdings, rivals = card.kind, view.holdings, view.game.rivals[view.turn]
    if kind == "takeover":
        sets: dict[object, Move] = {}
        for rival in rivals:
            for pair in holdings[rival].sets:
                alike = (rival, *sorted([pair[0].code, pair[1].code]))
                sets.setdefault(alike, _move((kind, card, (), rival, pair, False)))
        return sets.values()
    moves = []
    for mine in ((),) if kind == "raid" else zip(holdings[view.turn].singles):
        for rival in rivals:
            for theirs in holdings[rival].singles:
                moves.append(_move((kind, card, mine, rival, (theirs,), False)))
    return moves
