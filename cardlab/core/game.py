"""A game: its options, its deal and its bots. What else it may offer is in `hooks`."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import wraps
from numbers import Integral
from random import Random
from typing import Any, ClassVar, Never, NoReturn, Self, TypeVar, cast

from cardlab.core.cards import MAX_TEXT, Cards
from cardlab.core.chance import MAX_SEED, check_seed, fresh_seed
from cardlab.core.errors import CardlabError, check_known, quote
from cardlab.core.events import row
from cardlab.core.hooks import GameHooks
from cardlab.core.hooks import Hindsight as Hindsight
from cardlab.core.hooks import Measure as Measure
from cardlab.core.options import Option
from cardlab.core.state import Move, Start, State, View, begun

Bot = Callable[[Any, Random], Move]
F = TypeVar("F", bound=Callable[..., State])


def random_bot(view: View, rng: Random) -> Move:
    """Any legal move, each as likely as the next."""
    move: Move = rng.choice(view.moves())
    return move


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("cardlab.")


class Game(GameHooks, ABC):
    """A set of rules with its options fixed. Subclasses declare options with `option`."""

    name: ClassVar[str]  # in URLs, commands and saved games
    title: ClassVar[str]
    blurb: ClassVar[str] = ""
    credit: ClassVar[str] = ""
    options: ClassVar[Mapping[str, Option]] = {}
    players: int = 1

    @abstractmethod
    def setup(self, seed: int) -> State:
        """The opening state for a seed that has been checked."""

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot}

    @property
    def rules(self) -> tuple[str, ...]:
        """A few sentences for the table's rules panel."""
        return ()

    def validate(self) -> None:
        """Raise CardlabError if the options do not fit together."""

    # That is the contract. Every game is given the rest.

    def __init_subclass__(cls) -> None:
        own = {name: spec for name, spec in vars(cls).items() if isinstance(spec, Option)}
        cls.options = {**cls.options, **own}
        cls.name = vars(cls).get("name", cls.__name__.lower())
        cls.title = vars(cls).get("title", cls.__name__)
        # Someone else's subclass may have changed any rule.
        if not (is_ours(cls) or "aids" in vars(cls) or cls.aids == cls.aids.for_other_rules()):
            cls.aids, cls.grades = cls.aids.for_other_rules(), vars(cls).get("grades", ())
        cls.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=spec.default)
                for name, spec in cls.options.items()
            ]
        )

    def __init__(self, *unnamed: Never, **options: Any) -> None:
        if unnamed:
            known = ", ".join(self.options) or "it has none"
            raise CardlabError(f"Give each option of {self.title} by its name: {known}.")
        for name in options:
            check_known(f"option of {self.title}", name, self.options)
        for name, spec in self.options.items():
            vars(self)[name] = spec.check(name, options.get(name, spec.default))
        self.validate()

    def deal(self, seed: int | None = None) -> Any:
        """The opening state of deal number `seed`, or of a fresh deal. It may be over already."""
        seed = fresh_seed() if seed is None else check_seed(seed)
        return begun(self.setup(seed), row(Start, (seed, None)))

    @property
    def settings(self) -> dict[str, Any]:
        """The value of every option."""
        return {name: getattr(self, name) for name in self.options}

    @property
    def changed(self) -> dict[str, Any]:
        """The value of every option that is not at its default."""
        return {k: v for k, v in self.settings.items() if self.options[k].is_changed(k, v)}

    def but(self, **options: Any) -> Self:
        """The same game with some options changed."""
        return type(self)(**{**self.settings, **options})

    def bot(self, bot: str | Bot) -> Bot:
        """The bot of that name, or the function itself."""
        if callable(bot):
            return bot
        return self.bots[check_known(f"bot for {self.title}", bot, self.bots)]

    def _cards_text(self, cards: object) -> str:
        """The text for a part of a set position that was given as a card or as several."""
        return str(Cards.parse(cards))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"Options are frozen. Use game.but({name}=...) for another game.")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.settings == other.settings

    def __hash__(self) -> int:
        return hash((self.name, *self.settings.values()))

    def __repr__(self) -> str:
        changed = [f"{name}={value!r}" for name, value in self.changed.items()]
        return f"{type(self).__name__}({', '.join(changed)})"


def set_position(arrange: F) -> F:
    """Decorates a game's `position` method, so that a game begun there can be saved.

    The method takes keywords only, `seed` among them. Cards reach it as text.
    """
    known = list(inspect.signature(arrange).parameters)[1:]

    @wraps(arrange)
    def position(game: Game, /, *unnamed: object, seed: int = 0, **named: Any) -> State:
        if unnamed:
            raise CardlabError(f"Name each part of a position: {', '.join(known)}.")
        for name, value in named.items():
            check_known("part of a position", name, known)
            named[name] = _savable(game, name, value)
        seed = check_seed(seed)
        return begun(arrange(game, seed=seed, **named), Start(seed, tuple(named.items())))

    return cast(F, position)


def _savable(game: Game, name: str, part: object) -> str | int | None:
    if isinstance(part, Integral) and not isinstance(part, bool):
        if abs(int(part)) > MAX_SEED:
            raise CardlabError(f"{name} cannot be as large as {quote(part)}.")
        return int(part)
    if isinstance(part, str) and len(part) > MAX_TEXT:
        raise CardlabError(f"{name} has {MAX_TEXT:,} characters at most.")
    return part if isinstance(part, str | None) else game._cards_text(part)
