"""Games, bots and ranges, as they are typed on the command line."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any
from zipfile import BadZipFile, ZipFile

import typer

import cardlab
from cardlab.catalogue import game_named
from cardlab.core.decks import SheetDeck
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.core.words import listed
from cardlab.games import GAMES
from cardlab.tournaments.botfiles import BotFile, is_code, stem_of

Bots = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        help="A bot's name, or a file: code, or a trained bot. Repeat it for each seat.",
        show_default="simple",
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option(
        "--option",
        metavar="NAME=VALUE",
        help="A game option, or one cell of a card, as in raid.count=6. Repeat it for more.",
    ),
]
Encoding = Annotated[str | None, typer.Option(help="That of a deck's CSV file, such as cp1250.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook that holds the deck.")]
Games = Annotated[int, typer.Option(help="How many games a bot plays.")]
GAME_HELP = f"{', '.join(GAMES)}, a classic or your own."
Bar = Annotated[bool | None, typer.Option(help="By default, a terminal gets a progress bar.")]
_NUMBER = r"(-?\d{1,9}(?:\.\d{1,9})?)"
_RANGE = re.compile(rf"{_NUMBER}\s*\.\.\s*{_NUMBER}(?:\s*:\s*{_NUMBER})?")


@dataclass
class Batch:
    """The options of every command that plays many games."""

    game: Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP)]
    bot: Bots = None
    seed: Annotated[int, typer.Option(help="Each seed gives its own batch of deals.")] = 0
    jobs: Annotated[
        int, typer.Option(help="Workers, or -1 for every core. Results are the same.")
    ] = 1
    option: Options = None
    encoding: Encoding = None
    sheet: Sheet = None
    progress: Bar = None

    @property
    def files(self) -> list[str]:
        """Whatever was typed that may name a file."""
        return [*pairs(self.option).values(), *(self.bot or [])]

    @cached_property
    def rules(self) -> Game:
        kind, given = game_named(self.game), pairs(self.option)
        edits = {key: given.pop(key) for key in list(given) if "." in key}
        settings = {key: value(text) for key, text in given.items()}
        if upload := "deck" in kind.options and kind.options["deck"].upload:
            source = given["deck"] if settings.get("deck") is not None else None
            settings["deck"] = edited(upload.read(source, self.encoding, self.sheet), edits)
        elif edits or self.encoding or self.sheet:
            raise CardlabError(f"{kind.title} has no deck to read from a file or to edit.")
        return kind(**settings)

    def play(self, study: Callable[..., Any], games: int, bots: Any = None, **more: Any) -> Any:
        """Call `simulate` or its like. Unless `bots` are given, it loads those of `--bot`."""
        bots = bots or self._loaded_bots()
        return study(self.rules, bots, games, self.seed, self.jobs, progress=self.progress, **more)

    def _loaded_bots(self) -> Any:
        loaded: dict[str, Any] = {}
        for text in dict.fromkeys(self.bot or []):
            loaded[text] = bot_name(self.rules, text)
            if is_code(path := Path(text.strip())):
                loaded[text], name = partial(BotFile.read(path).load()), stem_of(path)
                loaded[text].__name__ = name + " (handed in)" * (name.casefold() in self.rules.bots)
        each = [loaded[text] for text in self.bot or []]
        return each if len(each) > 1 else next(iter(each), None)


def pairs(options: Iterable[str] | None) -> dict[str, str]:
    found = {}
    for option in options or []:
        key, equals, text = option.partition("=")
        if not equals:
            raise CardlabError(f"Write an option as name=value, not {quote(option)}.")
        key = key.strip().lower()
        found[key if "." in key else key.replace("-", "_")] = text.strip()
    return found


def edited(deck: SheetDeck, edits: dict[str, str]) -> SheetDeck:
    changes: dict[str, dict[str, Any]] = {}
    for key, text in edits.items():
        card, column = card_and_part(key, deck)
        cell = value(text)
        changes.setdefault(deck.code_of(card), {})[column] = (
            text if isinstance(cell, list) else cell
        )
    return deck.edited(changes) if changes else deck


def card_and_part(key: str, deck: SheetDeck) -> tuple[str, str]:
    card, _, part = key.rpartition(".")
    if not card or part not in deck.columns:
        example = f"{'raid' if 'raid' in deck.kinds else deck.kinds[0]}.count"
        raise CardlabError(
            f"Name a card's {listed(deck.columns, 'or')}, as in {example}, not {quote(key)}."
        )
    return card, part


def value(text: str) -> Any:
    word = text.lower()
    try:
        return None if word == "none" else json.loads(word if word in ("true", "false") else text)
    except (ValueError, RecursionError):
        return [part.strip() for part in text.split(",")] if "," in text else text


def values(text: str) -> list[Any]:
    """The values in a range or a list: 8..12, 0..20:5 or 2,4,8."""
    from cardlab.experiments.sweeps import stepped

    if found := _RANGE.fullmatch(text):
        return stepped(*(value(number or "1") for number in found.groups()))
    return [value(part.strip()) for part in text.split(",")]


def bot_name(rules: Game, text: str) -> Any:
    """One of the game's bots, by its name in any case, or a trained bot's file. Else the text."""
    if (name := text.strip().lower()) in rules.bots:
        return name
    if not is_code(path := Path(text.strip())) and _is_trained(path):
        return cardlab.load_bot(path)
    return text


def _is_trained(path: Path) -> bool:
    with suppress(OSError, ValueError, BadZipFile), ZipFile(path.expanduser()) as file:
        return "about.npy" in file.namelist()
    return path.suffix.lower() == ".npz"
