"""What a game and its views may add to the contract. Each hook has a fallback, often None."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from cardlab.core.encoding import Encoding
from cardlab.core.errors import CardlabError, unknown
from cardlab.core.evaluator import Evaluator
from cardlab.core.scene import Scene

if TYPE_CHECKING:
    from cardlab.core.game import Bot, Game
    from cardlab.core.state import Outcome


@dataclass(frozen=True)
class Measure:
    """The unit in which a game's moves are valued, such as the chance to win."""

    name: str
    is_chance: bool = False
    higher_is_better: bool = True


@dataclass(frozen=True)
class Hindsight:
    """What someone who could see every card would know. `line` wins, if anything does."""

    winnable: bool
    line: tuple[Hashable, ...] = ()


class Exact(NamedTuple):
    """Every move's exact value, and words for the later play that the values assume."""

    values: Mapping[Hashable, float]
    later_play: str


def _no_scene(view: object, *_: object) -> Scene:
    raise CardlabError(f"{type(view).__name__} needs a method: def draw(self, picked, names).")


@dataclass(frozen=True)
class Aids:
    """The functions that draw a view and give advice on it, so the rules need not import them."""

    scene: Callable[[Any, tuple[str, ...], Sequence[str]], Scene] = _no_scene
    shortlist: Callable[[Any], list[Any]] = lambda view: view.moves()
    exact: Callable[[Any], Exact | None] = lambda view: None
    why: Callable[[Any, Any, Any], str | None] = lambda view, move, versus: None
    odds: Callable[[Any], Mapping[str, float]] = lambda view: {}
    evaluator: Callable[[Any, int], Evaluator | None] | None = None  # of a view and a seed
    alike: Callable[[Any, Any], Any] = lambda view, move: move  # one name for moves of equal worth
    # The later play that a game can afford: its name, the bot, and its cost beside random play.
    affordable: Callable[[Any], tuple[str, Any, float] | None] = lambda game: None
    seconds: float = 1.0  # of whole playouts for a decision, where there is no evaluator


class GameHooks:
    aids: ClassVar[Aids] = Aids()

    # For the coach

    measure: ClassVar[Measure] = Measure("chance to win", is_chance=True)
    later_play: ClassVar[str] = "simple"  # the bot that plays on when the coach values a move
    playout_speed: ClassVar[int] = 3_000  # roughly, its moves a second: sets the coach's budgets

    def team(self, seat: int) -> tuple[int, ...]:
        """The seats that win or lose together with this one, itself included."""
        return (seat,)

    def worth(self, outcome: "Outcome", seat: int) -> float:
        """An outcome's value for this seat, in the unit of `measure`."""
        return float(seat in outcome.winners)

    @property
    def penalty(self) -> float | None:
        """What a lost game is worth, if that only stands in for a score which it never got."""
        return None

    # For the table

    grades: ClassVar[tuple[str, ...]] = ()  # kinds of winnable deal that `graded_seed` finds

    @property
    def notice(self) -> str:
        """What every page that uses this game must say, if anything."""
        return ""

    def solve(self, state: Any) -> Hindsight | None:
        """Hindsight: whether the game can still be won, for someone who sees every card."""
        return None

    def graded_seed(self, grade: str, rng: Random) -> int:
        """Hindsight: a winnable deal of one of `grades`."""
        raise unknown("grade of deal", grade, self.grades)

    def par(self, seed: int) -> float | None:
        """The score to match on this deal."""
        return None

    # For experiments and learners

    def batch(self, bot: "Bot", seeds: Sequence[int]) -> Mapping[str, Any] | None:
        """Many solitaire games at once, exactly as `bot` would play them one by one.

        The arrays, an entry per seed, are won, score, payoff, reason and decisions.
        """
        return None

    def encoding(self) -> Encoding | None:
        """The game's actions and features for reinforcement learning, if it has them."""
        return None


class ViewHooks:
    game: "Game"

    # For the coach

    def shortlist(self) -> list[Any]:
        """The moves worth a search's effort, most plausible first."""
        return self.game.aids.shortlist(self)

    def exact(self) -> Exact | None:
        """Every move's value in the game's `measure`, where enumerating takes under a second."""
        return self.game.aids.exact(self)

    def why(self, move: Any, versus: Any | None = None) -> str | None:
        """A sentence on what a move does, compared with `versus` if that is given."""
        return self.game.aids.why(self, move, versus)

    def odds(self) -> Mapping[str, float]:
        """Exact chances that a player would like to know just now, by their labels."""
        return self.game.aids.odds(self)

    # For the table

    @property
    def clock(self) -> float:
        """Seconds gone on the game's own clock."""
        return 0.0

    @property
    def sealed(self) -> bool:
        """Whether the next move is a secret choice, which a table does not let a player retry."""
        return False

    def picks(self, move: Any) -> tuple[str, ...]:
        """The ids of the cards that a move uses."""
        return ()

    def describe(self, move: Any, names: Sequence[str] | None = None) -> str:
        """A move in a player's words."""
        return str(getattr(move, "pretty", move))

    # For experiments

    def standing(self) -> tuple[float, ...] | None:
        """How far each seat has got, in public terms. Higher is ahead."""
        return None
