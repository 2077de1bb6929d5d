"""The class that a new game extends: its author's rules, with bots, a scene and an encoding."""

import inspect
import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any, ClassVar, NoReturn

from cardlab.core.encoding import Encoding
from cardlab.core.errors import CannotSample, CardlabError, unknown
from cardlab.core.files import FilePath
from cardlab.core.game import Bot, Game, Measure, random_bot
from cardlab.core.hooks import Aids
from cardlab.core.state import Move, Outcome, View
from cardlab.kit.effort import strongest_affordable
from cardlab.kit.encoding import PileEncoding
from cardlab.kit.features import features
from cardlab.kit.layout import lines_of
from cardlab.kit.models import models
from cardlab.kit.own_cards import OwnDeck, deck_option
from cardlab.kit.pile import Misuse
from cardlab.kit.positions import position
from cardlab.kit.rules import PileRules, is_a_sheet, outline_of
from cardlab.kit.scene import scene_of
from cardlab.kit.state import PileState, PileView, opening
from cardlab.kit.tabletop import Tabletop
from cardlab.search import flat_monte_carlo, ismcts
from cardlab.search.models import Model
from cardlab.search.playouts import choices

GOALS = {
    "win": Game.measure,
    "high score": Measure("expected score"),
    "low score": Measure("expected score", higher_is_better=False),
}
_MASTERS_SPEED = 1_500  # moves a second
_SAMPLING = 60_000  # moves' worth of time that a bot gives to samples, at most
_METHODS = dict.fromkeys(("start", "moves", "prompt", "status_line", "scoreboard"), "table")
_METHODS["play"] = "table, move"
_RESERVED = {*dir(PileView), *PileView.__annotations__, *dir(Tabletop), "seats", "next_seat"}


def simple(view: View, rng: Random) -> Move:
    """Flat Monte Carlo, with 30 random playouts for a move."""
    return _searching(flat_monte_carlo, view, rng, 30)


def expert(view: View, rng: Random) -> Move:
    """Information-set Monte Carlo tree search, with 500 playouts for a move."""
    return _searching(ismcts, view, rng, 500)


def _glance(view: View, rng: Random) -> Move:
    return _searching(flat_monte_carlo, view, rng, 1)


def _searching(search: Callable[..., Move], view: View, rng: Random, playouts: int) -> Move:
    """Search, with fewer playouts where samples are slow, and none where they cannot be had."""
    if len(moves := choices(view)) == 1:
        return moves[0]
    try:
        affordable = _SAMPLING / max(1.0, view.sample_cost())
        return search(view, rng, playouts=max(1, int(min(playouts, affordable))))
    except CannotSample:
        return random_bot(view, rng)


@lru_cache(maxsize=32)
def _affordable(game: Game) -> tuple[str, Bot, float] | None:
    """The strongest bot that is fast enough for playouts, or None if the author named one."""
    if game.later_play != PileGame.later_play:
        return None
    bots = [(name, game.bots[name]) for name in ("master", "expert", "simple") if name in game.bots]
    return strongest_affordable(game, [*bots, ("a search of one playout a move", _glance)])


class PileGame(PileRules):
    """A game of cards in named piles. Declare the piles, and write three methods.

    `piles` and `seat_piles` say who may see each: "everyone", "nobody" or, for a seat's pile,
    "owner" or "others". The shuffled `deck` begins in the first of `piles`. `counters` and
    `seat_counters` give their first values. Your class's docstring is its rules panel.
    """

    deck_file: ClassVar[Path | None] = None  # where `deck` was read from
    trained_bot: ClassVar[Any] = None  # a bot from `train`, or its file: the game's "master"
    later_play = "random"  # for a given budget, and where no other bot is quick enough
    playout_speed = 15_000
    aids = Aids(scene_of, affordable=_affordable, seconds=2.0, features=features)

    def __init_subclass__(cls) -> None:
        if is_a_sheet(source := vars(cls).get("deck")):
            if isinstance(source, str | os.PathLike):
                source = cls.deck_file = _beside(cls, source)
            cls.deck = deck_option(OwnDeck.read(source), f"{cls.__name__.lower()}-deck.csv")
        if isinstance(file := vars(cls).get("trained_bot"), str | os.PathLike):
            cls.trained_bot = _beside(cls, file)
        if file and "later_play" not in vars(cls):
            cls.later_play, cls.playout_speed = "master", _MASTERS_SPEED
        super().__init_subclass__()
        if cls.goal not in list(GOALS):
            raise unknown("goal", cls.goal, GOALS)
        cls.measure = GOALS[cls.goal]
        if cls.__doc__ and "blurb" not in vars(cls):
            cls.blurb = _paragraphs(cls.__doc__)[0]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        _check_methods(type(self))
        vars(self)["_outline"] = outline_of(self, _RESERVED)
        lines_of(self)  # which checks the layout

    def encoding(self) -> Encoding:
        return PileEncoding(self)

    def _models(self) -> list[Model]:
        return models(self)

    def _coder(self) -> type:
        from cardlab.kit.coder import PileCoder

        return PileCoder

    def setup(self, seed: int) -> PileState:
        return opening(self, seed)

    @property
    def bots(self) -> dict[str, Bot]:
        usual = {"random": random_bot, "simple": simple, "expert": expert}
        return usual | ({"master": _master(self.trained_bot)} if self.trained_bot else {})

    @property
    def rules(self) -> tuple[str, ...]:
        written = (kind.__doc__ for kind in type(self).__mro__ if kind not in PileGame.__mro__)
        return _paragraphs(next(filter(None, written), ""))

    def position(self, *, seed: int = 0, **parts: Any) -> PileState:
        """A set position: piles and counters by name, and the `seat` to move.

        A seat's pile is given for each seat, as in `hand="KS / QS"`, with `?` for one as it was
        dealt. The seed deals whatever is not named.
        """
        return position(self, seed, parts)

    def team(self, seat: int) -> tuple[int, ...]:
        return tuple(range(self.players)) if self.cooperative else (seat,)

    def worth(self, outcome: Outcome, seat: int) -> float:
        """An outcome's value for this seat. A win shared with rivals counts as a part of a win."""
        if not self.measure.is_chance:
            return outcome.scores[seat]
        return min(1.0, len(self.team(seat)) * outcome.payoffs[seat])

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise Misuse(
            f"A game never changes. Declare {name} in counters and set table.{name}, or, for an "
            f"option, use game.but({name}=...)."
        )


def _beside(kind: type[PileGame], path: FilePath) -> Path:
    """A relative path begins beside the file that is defining this game, if it is there."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") != kind.__module__:
        frame = frame.f_back
    beside = Path(frame.f_globals.get("__file__", "") if frame else "").parent / path
    return (beside if beside.is_file() else Path(path)).absolute()


@lru_cache(maxsize=32)
def _master(trained: Any) -> Bot:
    def master(view: View, rng: Random) -> Move:
        """A network that was trained by playing this game."""
        from cardlab.search.learned import loaded_once  # and NumPy, which a list of bots can spare

        return (trained if callable(trained) else loaded_once(trained))(view, rng)

    return master


def _paragraphs(text: str) -> tuple[str, ...]:
    return tuple(" ".join(part.split()) for part in inspect.cleandoc(text).split("\n\n") if part)


def _check_methods(kind: type[PileGame]) -> None:
    for name in ("deal", "setup"):
        if getattr(kind, name) is not getattr(PileGame, name):
            raise CardlabError(f"Rename {kind.__name__}.{name}: deal in def start(self, table).")
    for name, takes in _METHODS.items():
        method, wanted = getattr(kind, name), f"def {name}(self, {takes})"
        if name in ("moves", "play") and method is getattr(PileGame, name):
            raise CardlabError(f"{kind.__name__} needs a method: {wanted}.")
        try:
            inspect.signature(method).bind(*wanted.split(","))
        except TypeError:
            raise CardlabError(f"{kind.__name__}.{name} must be a method: {wanted}.") from None
