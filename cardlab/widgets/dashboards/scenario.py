"""A scenario is a game's options with a bot in each seat. The page calls it setting A or B."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.words import seat_names
from cardlab.play.seating import default_bot

LETTERS = ("A", "B")


class Scenario(NamedTuple):
    game: Game
    bots: tuple[str, ...]

    @classmethod
    def of(cls, game: Game, bots: Sequence[str] = ()) -> Self:
        """Seats that `bots` does not reach get the last of them."""
        bots = bots or [default_bot(game)]
        for bot in bots:
            game.bot(bot)
        return cls(game, (*bots, *[bots[-1]] * game.players)[: game.players])

    def with_bot(self, bot: str, seat: int) -> Self:
        return self.of(self.game, [bot if at == seat else old for at, old in enumerate(self.bots)])

    def described(self, other: Game) -> list[str]:
        """Who plays, and each option that is not as usual or not as in `other`."""
        game = self.game
        changed = [
            name
            for name, value in game.settings.items()
            if value != other.settings[name] or game.options[name].is_changed(name, value)
        ]
        return [self._players(), *(_option(game, name) for name in changed)]

    def _players(self) -> str:
        first, *rest = self.bots
        if set(rest) <= {first}:
            return f"{first} bot" + "s" * bool(rest)
        if len(set(rest)) == 1:
            return f"{seat_names(1)[0]} {first}, against {rest[0]}"
        return "By seat: " + ", ".join(self.bots)


def _option(game: Game, name: str) -> str:
    spec, value = game.options[name], game.settings[name]
    if spec.upload:
        value = "your own" if spec.is_changed(name, value) else "ours"
    elif isinstance(value, float):
        value = f"{value:g}"
    return f"{spec.label}: {spec.none if value is None else value}"


def questions(usual: Scenario) -> dict[str, list[Scenario]]:
    """Comparisons with a scenario, ready to run."""
    found = {}
    if usual.bots[0] != "random" and "random" in usual.game.bots:
        found["Does skill matter?"] = [usual.with_bot("random", 0), usual]
    for name, other in _neighbours(usual.game):
        found[f"{_option(other, name)}?"] = [usual, Scenario.of(other, usual.bots)]
    return dict(list(found.items())[:3])


def _neighbours(game: Game) -> Iterator[tuple[str, Game]]:
    """The game with one count moved by a step that its rules accept."""
    for name, spec in game.options.items():
        value = game.settings[name]
        if isinstance(value, int):
            steps = [choice for choice in spec.choices if choice != value] or [value + 1, value - 1]
            for step in steps:
                with suppress(CardlabError):
                    yield name, game.but(**{name: step})
                    break
