"""Games, bots and ranges, as they are typed on the command line."""

import json
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cardlab.catalogue import game_named
from cardlab.core.errors import CardlabError, quote
from cardlab.core.game import Game
from cardlab.games import GAMES, Deck
from cardlab.tournaments.botfiles import BotFile, is_code, stem_of

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help=f"{', '.join(GAMES)}, a classic or your own.")
]
Bots = Annotated[
    list[str] | None,
    typer.Option(
        "--bot",
        help="A bot's name, a .py file or a notebook. Repeat it to give each seat its own.",
        show_default="simple",
    ),
]
Options = Annotated[
    list[str] | None,
    typer.Option(
        "--option",
        metavar="NAME=VALUE",
        help="A game option, or a card's count or value, as in raid.count=6. Repeat it for more.",
    ),
]
Encoding = Annotated[str | None, typer.Option(help="That of a deck's CSV file, such as cp1250.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook that holds the deck.")]
Games = Annotated[int, typer.Option(help="How many games a bot plays.")]
Seed = Annotated[int, typer.Option(help="Each seed gives its own batch of deals.")]
Jobs = Annotated[int, typer.Option(help="Workers, or -1 for every core. Results are the same.")]
Bar = Annotated[
    bool | None,
    typer.Option("--progress/--no-progress", help="By default, a terminal gets a progress bar."),
]
_NUMBER = r"(-?\d{1,9}(?:\.\d{1,9})?)"
_RANGE = re.compile(rf"{_NUMBER}\s*\.\.\s*{_NUMBER}(?:\s*:\s*{_NUMBER})?")


def pairs(options: Iterable[str] | None) -> dict[str, str]:
    found = {}
    for option in options or []:
        key, equals, text = option.partition("=")
        if not equals:
            raise CardlabError(f"Write an option as name=value, not {quote(option)}.")
        key = key.strip().lower()
        found[key if "." in key else key.replace("-", "_")] = text.strip()
    return found


def files_in(options: list[str] | None, bots: list[str] | None) -> list[str]:
    """Whatever was typed that may name a file."""
    return [*pairs(options).values(), *(bots or [])]


def game(name: str, options: list[str] | None, encoding: str | None, sheet: str | None) -> Game:
    kind, given = game_named(name), pairs(options)
    edits = {key: given.pop(key) for key in list(given) if "." in key}
    settings = {key: value(text) for key, text in given.items()}
    if "deck" in kind.options:
        source = given["deck"] if settings.get("deck") is not None else None
        settings["deck"] = edited(Deck.read(source, encoding, sheet), edits)
    elif edits or encoding or sheet:
        raise CardlabError(f"{kind.title} has no deck to read from a file or to edit.")
    return kind(**settings)


def edited(deck: Deck, edits: dict[str, str]) -> Deck:
    changes: dict[str, Any] = {}
    for key, text in edits.items():
        card, part = card_and_part(key)
        count, worth = changes.get(code := deck.code_of(card), (None, None))
        changes[code] = (value(text), worth) if part == "count" else (count, value(text))
    return deck.edited(changes) if changes else deck


def card_and_part(key: str) -> tuple[str, str]:
    card, _, part = key.rpartition(".")
    if not card or part not in ("count", "value"):
        raise CardlabError(f"Name a card's count or value, as in raid.count, not {quote(key)}.")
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


def bot_name(rules: Game, text: str) -> str:
    """The name of one of the game's bots, typed in any case, or else the text unchanged."""
    name = text.strip().lower()
    return name if name in rules.bots else text


def bots(rules: Game, given: list[str] | None) -> Any:
    loaded: dict[str, Any] = {}
    for text in dict.fromkeys(given or []):
        loaded[text] = bot_name(rules, text)
        if is_code(path := Path(text.strip())):
            loaded[text] = partial(BotFile.read(path).load())
            name = stem_of(path)
            loaded[text].__name__ = name + " (handed in)" * (name.casefold() in rules.bots)
    each = [loaded[text] for text in given or []]
    return each if len(each) > 1 else next(iter(each), None)
