"""The options, and what a seat knows: all that is face up, and its own sealed answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from cardlab.core.chance import drawn_seed, shuffled
from cardlab.core.errors import CardlabError
from cardlab.core.events import Event, Log
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.core.state import Outcome, View
from cardlab.core.words import counted
from cardlab.games.trader.cards import Pile, less
from cardlab.games.trader.deck import Deck
from cardlab.games.trader.speed.reflexes import LEVELS, MOST_PLAYERS, read_reflexes

if TYPE_CHECKING:
    from cardlab.games.trader.speed.state import SpeedState

CLAIM, WAIT = "claim", "wait"


class SpeedRules(Game):
    players: int = option(2, "Players", 2, MOST_PLAYERS)
    window: float | None = option(3.0, "Seconds to claim", 0.1, 60, none="untimed")
    reflexes: str | tuple[str, ...] = option(
        "average", "Bots' reflexes", choices=tuple(LEVELS), read=read_reflexes
    )

    def validate(self) -> None:
        if not isinstance(self.reflexes, str) and len(self.reflexes) != self.players:
            raise CardlabError(
                f"reflexes names {counted(len(self.reflexes), 'level')} for {self.players} "
                "players. Give one for each seat, or a single word for all."
            )

    @cached_property
    def certificates(self) -> Pile:
        return Deck.stand_in().certificates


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
    game: SpeedRules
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

    @property
    def outs(self) -> tuple[int, int]:
        """How many cards in Deck Out would match this seat's card, and how many a rival's."""
        colours = [card.colour for (card,) in self.held]
        mine, unseen = colours.pop(self.seat or 0), [card.colour for card in self.unseen]
        return unseen.count(mine), sum(colour in colours for colour in unseen)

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

    def describe(self, move: str, names: Sequence[str] | None = None) -> str:
        return move.capitalize()

    def standing(self) -> tuple[float, ...]:
        return tuple(map(len, self.won))
