"""A moment in a game of Trader, hidden cards and all."""

from dataclasses import dataclass

from cardlab.core.state import State
from cardlab.games.trader.cards import Pile, TraderCard
from cardlab.games.trader.moves import Move
from cardlab.games.trader.rules import TraderRules
from cardlab.games.trader.view import TraderView


@dataclass(frozen=True, repr=False)
class TraderState(State):
    mover: TraderView  # the view of the seat to move, or an onlooker's at the end
    hands: tuple[Pile, ...]
    deck_out: Pile  # top card first
    passed: Pile  # passed cards that are still in a hand
    throw: str  # sealed, by the seat whose turn it is
    seed: int
    reshuffles: int

    def __post_init__(self) -> None:
        self.share(self.mover)

    def seen_by(self, seat: int | None) -> TraderView:
        seen = self.mover
        if seat == seen.seat:
            return seen
        if seat is None:
            return seen.but(seat=None, hand=(), passed=(), throw="")
        return seen.but(
            seat=seat,
            hand=self.hands[seat],
            passed=passed_within(seen.game, seat, self.hands, self.passed),
            throw=self.throw if seat == seen.turn else "",
        )

    def moves(self) -> list[Move]:
        return [*self.mover.legal]

    def cards(self) -> list[TraderCard]:
        return [*sum(self.hands, ()), *self.deck_out, *self.mover.face_up]

    def resolve(self, move: Move, seconds: float | None, draws: bool = True) -> "TraderState":
        """Without `draws`, a new turn stops short of its draw, where the masters value it."""
        seen = self.mover
        dealer = seen.game.dealer(
            seen, self.hands, self.deck_out, self.passed, self.throw, self.seed, self.reshuffles
        )
        dealer.draws = draws
        dealer.decide(move, seconds)
        after: TraderState = dealer.state()
        return after


def passed_within(
    game: TraderRules, seat: int | None, hands: tuple[Pile, ...], passed: Pile
) -> Pile:
    """The passed cards that the seat and its partner hold."""
    if not passed or seat is None:
        return ()
    partner = game.partners[seat]
    held = hands[seat] if partner is None else hands[seat] + hands[partner]
    known: Pile = ()
    for card in passed:
        for other in held:
            if other.index == card.index:
                known += (card,)
                break
    return known
