"""States, which hold everything, and views, which hold what one seat knows.

Both are immutable and compare by value: write them as `@dataclass(frozen=True, repr=False)`.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from cardlab.core import display
from cardlab.core.cards import MAX_TEXT, Piece
from cardlab.core.errors import CardlabError, IllegalMove, as_text, quote
from cardlab.core.events import Event, Log, row
from cardlab.core.hooks import Exact as Exact
from cardlab.core.hooks import ViewHooks
from cardlab.core.scene import Scene
from cardlab.core.words import listed, seat_names

if TYPE_CHECKING:
    from cardlab.core.game import Game

Move = Hashable  # anything whose str() reads back
S = TypeVar("S", bound="State")
D = TypeVar("D", bound="_Drawn")
MAX_SECONDS = 1_000_000


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `scores` are the game's own, and higher `payoffs` are better."""

    winners: tuple[int, ...]
    reason: str
    scores: tuple[float, ...]
    payoffs: tuple[float, ...]


class Start(NamedTuple):
    """Where a game began: a deal, or a set position whose other cards the seed deals."""

    seed: int
    position: tuple[tuple[str, Any], ...] | None = None


class Step(NamedTuple):
    """A move as it was made."""

    seat: int
    move: Move
    seconds: float | None


class _Stepped(Log[Step]):
    """A log with one more move. It builds that Step only when read, to keep playouts fast."""

    __slots__ = ("_parts",)
    _parts: tuple[int, Move, float | None]

    @property
    def _latest(self) -> tuple[Step]:  # type: ignore[override]
        return (row(Step, self._parts),)


_blank = object.__new__


def built(kind: type[D], fields: dict[str, Any]) -> D:
    """A state or a view with just these fields, in a third of the time that `__init__` takes."""
    new = _blank(kind)
    _fill(new, fields)
    return new


class _Drawn(ABC):
    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. It checks nothing, and is for writing rules."""
        fields = {**self.__dict__, **changes}
        fields.pop("start", None)
        if "_listed" in fields:
            fields["_listed"] = ()
        return built(type(self), fields)

    @abstractmethod
    def scene(self) -> Scene: ...

    def __repr__(self) -> str:
        return display.text(self.scene())

    def _repr_svg_(self) -> str:
        return display.svg(self.scene())


_fill = vars(_Drawn)["__dict__"].__set__


class View(ViewHooks, _Drawn):
    """What one seat knows: no hidden card and no seed. Seat None is an onlooker."""

    game: "Game"
    seat: int | None
    to_move: int | None
    outcome: Outcome | None
    events: Log[Event]

    # A view may note here the moves that it has listed, to know them again. A copy forgets them.
    _listed = ()  # type: tuple[Any, ...]

    @abstractmethod
    def moves(self) -> list[Any]:
        """The legal moves in a stable order. Empty unless it is this seat's move."""

    @abstractmethod
    def sample(self, rng: Random) -> "State":
        """A state that this seat cannot tell from the true one, with fresh future shuffles."""

    def draw(self, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
        """The scene, with the cards of these ids picked, oldest pick first."""
        return self.game.aids.scene(self, picked, names)

    # That is the contract, and `hooks` has what a view may add. Every view is given the rest.

    def scene(self, picked: Iterable[str] = (), names: Sequence[str] | None = None) -> Scene:
        return self.draw(tuple(picked), names or seat_names(self.game.players, self.seat))

    def check(self, move: object) -> Any:
        """The legal move that `move`, or its text, names. Otherwise IllegalMove says why not.

        Each of our games overrides this, in its own view, to refuse a move in its own words.
        """
        moves = self.moves()
        if not moves:
            raise IllegalMove("It is not your move.")
        words = as_text(move).casefold().split()
        for legal in moves:
            if str(legal).casefold().split() == words:
                return legal
        some = listed([*moves[:8], *["…"] * (len(moves) > 8)], "or")
        raise IllegalMove(f"{quote(move)} is not a move here. You can play {some}.")


class State(_Drawn):
    """A moment in a game, hidden cards and all. It draws itself as the seat to move sees it."""

    game: "Game"
    to_move: int | None
    outcome: Outcome | None
    events: Log[Event]

    # How this state came about. A sampled state has no start.
    start = None  # type: Start | None
    steps = Log()  # type: Log[Step]

    @abstractmethod
    def seen_by(self, seat: int | None) -> View:
        """The view of `seat`. The caller has checked that the seat exists."""

    @abstractmethod
    def resolve(self, move: Any, seconds: float | None) -> Self:
        """The state after a move. The caller has checked that the move is legal."""

    @abstractmethod
    def cards(self) -> Iterable[Piece]:
        """Every card of the game, gathered from wherever it lies."""

    # That is the contract. Every state is given the rest.

    def share(self, view: View) -> None:
        """Copy the public fields from a view that this state holds. Call it in `__post_init__`."""
        vars(self).update(
            game=view.game, to_move=view.to_move, outcome=view.outcome, events=view.events
        )

    def view(self, seat: int | None) -> Any:
        """What `seat` knows. None is an onlooker, who knows what is public."""
        return self.seen_by(None if seat is None else check_seat(seat, self.game.players))

    def moves(self) -> list[Any]:
        return [] if self.to_move is None else self.seen_by(self.to_move).moves()

    def play(self, move: object, seconds: float | None = None) -> Self:
        """The state after a move, or its text. `seconds` is the time it took, where that counts."""
        seat = self.to_move
        if seat is None:
            raise IllegalMove("The game is over, so there is no move to make.")
        if seconds is not None:
            seconds = _check_seconds(seconds)
        if isinstance(move, str) and len(move) > MAX_TEXT:
            raise IllegalMove(f"A move has {MAX_TEXT:,} characters at most.")
        try:
            legal = self.seen_by(seat).check(move)
        except IllegalMove:
            raise
        except CardlabError as unreadable:
            raise IllegalMove(str(unreadable)) from None
        after = self.resolve(legal, seconds)
        if after is self:
            after = self.but()
        fields = after.__dict__
        before, steps = self.steps, _blank(_Stepped)
        steps._parts, steps._before = (seat, legal, seconds), before
        steps._length = before._length + 1
        fields["start"], fields["steps"] = self.start, steps
        return after

    def scene(self) -> Scene:
        return self.seen_by(0 if self.game.players == 1 else self.to_move).scene()


def begun(state: S, start: Start) -> S:
    fields = state.__dict__
    fields["start"], fields["steps"] = start, State.steps
    return state


def check_seat(seat: Any, players: int) -> int:
    if isinstance(seat, int | Integral) and 0 <= int(seat) < players:
        return int(seat)
    raise CardlabError(f"Seats run from 0 to {players - 1}, so {quote(seat)} is not one.")


def _check_seconds(seconds: Any) -> float:
    if isinstance(seconds, Real) and not isinstance(seconds, bool):
        number: Any = seconds
        if 0 <= number <= MAX_SECONDS:
            return float(number)
    raise IllegalMove(f"seconds must be a number from 0 to {MAX_SECONDS:,}, not {quote(seconds)}.")
