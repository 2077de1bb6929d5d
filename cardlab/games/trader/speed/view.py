"""What a seat knows: all that is face up, and its own sealed answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from cardlab.core.chance import drawn_seed, shuffled
from cardlab.core.events import Event, Log
from cardlab.core.scene import Scene
from cardlab.core.state import Outcome, View
from cardlab.core.words import counted
from cardlab.games.trader.cards import Pile, less
from cardlab.games.trader.speed.odds import next_flip
from cardlab.games.trader.speed.scene import CLAIM, WAIT, draw

if TYPE_CHECKING:
    from cardlab.games.trader.speed.game import SpeedTrader
    from cardlab.games.trader.speed.state import SpeedState


class Answer(NamedTuple):
    """A sealed answer. A claim that was timed carries its seconds."""

    move: str
    seconds: float | None = None


class Claim(NamedTuple):
    """A claim in a finished flip. It is `valid` if the colours matched, however late it came."""

    flip: int
    seat: int
    seconds: float | None  # None in the untimed game, unless a time was given
    valid: bool
    won: bool


@dataclass(frozen=True, repr=False)
class SpeedView(View):
    game: "SpeedTrader"
    flip: int  # counted from 1
    held: tuple[Pile, ...]  # by seat: one card, or none once Deck Out is empty
    centre: Pile  # top card last
    won: tuple[Pile, ...]
    events: Log[Event]
    claims: tuple[Claim, ...] = ()
    elapsed: float = 0.0
    answer: Answer | None = None  # this seat's, until the flip is settled
    outcome: Outcome | None = None
    to_move: int | None = 0
    seat: int | None = 0

    @property
    def clock(self) -> float:
        return self.elapsed

    @property
    def unseen(self) -> Pile:
        """What Deck Out holds, in no telling order."""
        face_up = [card for pile in (self.centre, *self.held, *self.won) for card in pile]
        return less(self.game.certificates, face_up)

    @property
    def matching(self) -> tuple[int, ...]:
        """The seats whose card has the colour of the top centre card."""
        if self.outcome:
            return ()
        colour = self.centre[-1].colour
        return tuple([seat for seat, (card,) in enumerate(self.held) if card.colour == colour])

    def moves(self) -> list[str]:
        return [CLAIM, WAIT] if self.seat is not None and self.seat == self.to_move else []

    def check(self, move: object) -> str:
        if (move is CLAIM or move is WAIT) and self.seat == self.to_move is not None:
            return str(move)
        return str(super().check(move))

    def sample(self, rng: Random) -> "SpeedState":
        """Rivals who have answered are taken to have answered rightly."""
        from cardlab.games.trader.speed.state import SpeedState

        right = [Answer(CLAIM if s in self.matching else WAIT) for s in range(self.to_move or 0)]
        if self.seat is not None and self.answer:
            right[self.seat] = self.answer
        seed, table = drawn_seed(rng), self.but(seat=self.to_move, answer=None)
        return SpeedState(table, tuple(shuffled(self.unseen, seed, "deck")), seed, tuple(right))

    def draw(self, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
        return draw(self, names)

    def describe(self, move: str, names: Sequence[str] | None = None) -> str:
        return move.capitalize()

    def standing(self) -> tuple[float, ...]:
        return tuple(map(len, self.won))

    def shortlist(self) -> list[str]:
        return self.moves()[:: 1 if self.seat in self.matching else -1]

    def why(self, move: object, versus: object = None) -> str | None:
        if self.seat is None or self.outcome:
            return None
        move = self.check(move)
        mine, top = self.held[self.seat][0].colour, self.centre[-1].colour
        if mine != top:
            result = "a claim is false and wins nothing" if move == CLAIM else "you have no claim"
            return f"your card is {mine} and the centre card is {top}, so {result}"
        rivals = len(self.matching) - 1
        prize = counted(len(self.centre) + rivals + 1, "card")
        if move == WAIT:
            return f"lets a {top} match go, with {prize} at stake"
        race = f"{counted(rivals, 'rival')} can claim too" if rivals else "no rival can claim"
        return f"your {mine} card matches, for {prize}, and {race}"

    def odds(self) -> Mapping[str, float]:
        return next_flip(self)
