"""What one seat knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Literal

from cardlab.core.errors import IllegalMove, quote
from cardlab.core.events import Event, Log
from cardlab.core.scene import Scene
from cardlab.core.state import Outcome, View
from cardlab.games.trader import advice, hidden, reading, scene
from cardlab.games.trader.cards import HAND, Pile, less
from cardlab.games.trader.expert import ranked
from cardlab.games.trader.holdings import Holdings
from cardlab.games.trader.moves import Move, legal_moves

if TYPE_CHECKING:
    from cardlab.games.trader.game import Trader
    from cardlab.games.trader.state import TraderState

Phase = Literal["play", "veto", "pay", "throw"]


@dataclass(frozen=True, repr=False)
class TraderView(View):
    """The table from one seat. `turn` is whose turn it is; a rival may be `to_move`, to answer."""

    game: "Trader"
    holdings: tuple[Holdings, ...]
    hand_sizes: tuple[int, ...]
    locked: tuple[bool, ...]  # whose newest card was passed, and must wait for their turn
    deck_in: Pile
    deck_out_size: int
    round: int
    turn: int
    plays_left: int
    phase: Phase
    aimed: Move | None  # the card that is waiting for an answer
    ties: int  # drawn throws over that card
    idle: bool  # nothing has been drawn or played this round
    decisions: int
    elapsed: float
    turn_elapsed: float
    events: Log[Event]
    outcome: Outcome | None
    to_move: int | None

    # Only this seat knows the rest.
    seat: int | None
    hand: Pile  # longest held first
    passed: Pile  # cards passed between you and your partner, and not yet played
    throw: str  # your sealed throw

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
    def clock(self) -> float:
        return self.elapsed

    @cached_property
    def trail(self) -> hidden.Trail:
        """What the reshuffles give away about who may hold what."""
        return hidden.follow(self)

    @cached_property
    def legal(self) -> tuple[Move, ...]:
        """Listed on demand: a large deck can allow thousands, and a saved game needs none."""
        return legal_moves(self) if self.seat is not None and self.seat == self.to_move else ()

    def moves(self) -> list[Move]:
        return list(self.legal)

    def check(self, move: object) -> Move:
        if type(move) is Move and move in self.legal:
            return self.legal[self.legal.index(move)]
        if self.seat is None or self.seat != self.to_move:
            raise IllegalMove("It is not your move.")
        if not isinstance(move, str | Move):
            raise IllegalMove(f"{quote(move)} is not a move. Take one from view.moves().")
        return reading.read(self, str(move))

    def sample(self, rng: Random) -> "TraderState":
        return self.game.dealer(self, *hidden.guess(self, rng)).state()

    def draw(self, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
        return self.game.dress(scene.draw(self, picked, names), self)

    def picks(self, move: Move) -> tuple[str, ...]:
        return tuple(card.face.id for card in (move.card, *move.mine, *move.theirs) if card)

    def describe(self, move: Move, names: Sequence[str] | None = None) -> str:
        return advice.describe(self, move, names)

    def standing(self) -> tuple[float, ...]:
        return self.game.scores(self.holdings)

    def shortlist(self) -> list[Move]:
        return ranked(self)[:6] if self.legal else []

    def why(self, move: object, versus: object = None) -> str:
        return advice.why(self, self.check(move), None if versus is None else self.check(versus))

    def odds(self) -> dict[str, float]:
        return advice.odds(self)
