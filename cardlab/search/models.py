"""How a solver lists a game's chance outcomes, and which differences it leaves out."""

from collections.abc import Callable, Hashable, Iterable
from random import Random

from cardlab.core.chance import Oracle
from cardlab.core.game import Game
from cardlab.core.state import Move, State, View


class Model:
    """Every order of every shuffle. A game may list smaller models in its `_models`."""

    ignores = ""  # words for what is left out, because trials showed it to make no difference

    def __init__(self, game: Game) -> None:
        self.game = game

    def outcomes(self, state: State | None, move: Move) -> Iterable[tuple[float, State]]:
        """Each state that a move can lead to, with its chance. With no state, each deal."""
        return Oracle().every_way(self._happening(state, move))

    def one_way(
        self, state: State | None, move: Move, rng: Random, number: int
    ) -> tuple[float, State]:
        """One outcome at random, after the log of how many there are."""
        return Oracle(number).one_way(self._happening(state, move), rng)

    def key(self, view: View) -> Hashable:
        """What this view has in common with those that the model takes for it."""
        return view

    def _happening(self, state: State | None, move: Move) -> Callable[[Oracle], State]:
        # A state's shuffles ask the oracle that is speaking.
        return self.game.setup if state is None else lambda oracle: state.play(move)


class Unsound(BaseException):
    """What a model leaves out does make a difference. It is no Exception, so no rule catches it."""

    def __init__(self, instead: Model | None = None) -> None:
        self.instead = instead


def models_of(game: Game) -> list[Model]:
    """The models to try, the exact one first."""
    own: Callable[[], list[Model]] | None = getattr(game, "_models", None)
    return own() if own else [Model(game)]
