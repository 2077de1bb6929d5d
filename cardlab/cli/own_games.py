"""`--game FILE.py`, which every command takes."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cardlab.catalogue import add_file, catalogue

Files = Annotated[
    list[Path] | None,
    Option("--game", metavar="FILE.py", help="A game of your own. Give it again for more."),
]


def with_own_games(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--game` to a command. The files are loaded before the command runs."""

    @wraps(command)
    def loading(*, own_games: Files = None, **given: Any) -> Any:
        for file in own_games or ():
            add_file(file)
        return command(**given)

    signature, keyword = inspect.signature(command), inspect.Parameter.KEYWORD_ONLY
    added = inspect.Parameter("own_games", keyword, default=None, annotation=Files)
    parameters = [*signature.parameters.values(), added]
    loading.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    loading.__annotations__ = {**command.__annotations__, "own_games": Files}
    return loading


def with_game_name(words: list[str], commands: dict[str, Callable[..., Any]]) -> list[str]:
    """The command line with the game's name put in, if it is left out and `--game` has just one."""
    command = commands.get(words[0]) if words else None
    if command and "game" in command.__annotations__ and words[:-1].count("--game") == 1:
        found = add_file(Path(words[words.index("--game") + 1]))
        if len(found) == 1 and not {word.lower() for word in words} & catalogue().keys():
            return [words[0], found[0].name, *words[1:]]
    return words
