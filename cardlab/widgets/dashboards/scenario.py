"""A scenario is a game's options with a bot in each seat. The page calls it setting A or B."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from cardlab.core.decks import Edits, SheetDeck
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.words import seat_names
from cardlab.play.match import default_bot
from cardlab.play.record import options_data
from cardlab.widgets.dashboards.saved import Upload

LETTERS = ("A", "B")


@dataclass(frozen=True)
class Scenario:
    """`game` has the `uploads` for its file options, and the `edits` made to its deck."""

    game: Game
    bots: tuple[str, ...]
    uploads: Mapping[str, Upload] = field(default_factory=dict)
    edits: Edits = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game, bots: Sequence[str] = ()) -> Self:
        uploads = {
            name: Upload.of("your own", name, game.options[name].to_data(value))
            for name, value in game.changed.items()
            if game.options[name].upload
        }
        return cls(game, _seated(game, bots), uploads)

    @classmethod
    def made(
        cls,
        kind: type[Game],
        options: Mapping[str, Any],
        bots: Sequence[str],
        uploads: Mapping[str, Upload],
        edits: Edits,
    ) -> Self:
        """Build a scenario from options as plain data, as a page or a link holds them."""
        values = {name: kind.options[name].from_data(data) for name, data in options.items()}
        values |= {name: _file_value(kind, name, uploads) for name in uploads}
        if edits:
            name, deck = unedited_deck(kind, uploads)
            if deck is None or not edits.keys() <= deck.cells.keys():
                raise CardlabError("An edit names a card that this deck does not hold.")
            values[name] = deck.edited(edits)
        game = kind(**values)
        return cls(game, _seated(game, bots), dict(uploads), dict(edits))

    @property
    def options(self) -> dict[str, Any]:
        """The options that are not files, as plain data."""
        return {k: v for k, v in options_data(self.game).items() if not self.game.options[k].upload}

    def but(self, game: Game | None = None, bots: Sequence[str] = ()) -> Self:
        game = game or self.game
        return replace(self, game=game, bots=_seated(game, bots or self.bots))

    def with_bot(self, bot: str, seat: int) -> Self:
        return self.but(bots=[bot if at == seat else old for at, old in enumerate(self.bots)])

    def described(self, other: Game) -> list[str]:
        """Who plays, and each option that is not as usual or not as in `other`."""
        ours, unusual = self.game.settings, self.game.changed
        changed = [name for name in ours if name in unusual or ours[name] != other.settings[name]]
        return [self._players(), *map(self._option, changed)]

    def _players(self) -> str:
        first, *rest = self.bots
        if set(rest) <= {first}:
            return f"{first} bot" + "s" * bool(rest)
        if len(set(rest)) == 1:
            return f"{seat_names(1)[0]} {first}, against {rest[0]}"
        return "By seat: " + ", ".join(self.bots)

    def file_named(self, option: str) -> str:
        """The file of an option, and the edits made to it."""
        edits = [f"{card} {column} {cell}" for card, column, cell in each_edit(self.edits)]
        return ", ".join([self.uploads[option].label if option in self.uploads else "ours", *edits])

    def _option(self, name: str) -> str:
        spec, value = self.game.options[name], self.game.settings[name]
        if spec.upload:
            value = self.file_named(name)
        elif isinstance(value, float):
            value = f"{value:g}"
        return f"{spec.label}: {spec.none if value is None else value}"


def each_edit(edits: Edits) -> list[tuple[str, str, Any]]:
    return sorted((card, *cell) for card, cells in edits.items() for cell in cells.items())


def unedited_deck(kind: type[Game], uploads: Mapping[str, Upload]) -> tuple[str, SheetDeck | None]:
    """The name of a game's deck option and its deck, if it has one."""
    for name, spec in kind.options.items():
        if spec.upload and isinstance(deck := _file_value(kind, name, uploads), SheetDeck):
            return name, deck
    return "", None


def _file_value(kind: type[Game], name: str, uploads: Mapping[str, Upload]) -> Any:
    spec = kind.options[name]
    return spec.check(name, spec.from_data(uploads[name].data) if name in uploads else spec.default)


def _seated(game: Game, bots: Sequence[str]) -> tuple[str, ...]:
    """A bot for each seat. The last of `bots` fills any seats left over."""
    bots = bots or [default_bot(game)]
    for bot in bots:
        game.bot(bot)
    return (*bots, *[bots[-1]] * game.players)[: game.players]


def questions(usual: Scenario) -> dict[str, list[Scenario]]:
    """Up to three suggested comparisons with a scenario, by the question that each answers."""
    found = {}
    if usual.bots[0] != "random" and "random" in usual.game.bots:
        found["Does skill matter?"] = [usual.with_bot("random", 0), usual]
    for name, game in _neighbours(usual.game):
        other = usual.but(game)
        found[f"{other._option(name)}?"] = [usual, other]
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
