"""The options that commands share: `--game FILE.py`, and those of a `Batch`."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cardlab.catalogue import add_file, catalogue
from cardlab.cli.inputs import Batch

Files = Annotated[
    list[Path] | None,
    Option("--game", metavar="FILE.py", help="A game of your own. Give it again for more."),
]


def with_shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--game`, whose files are loaded first, and put Batch's fields in place of `batch`."""
    own = dict(inspect.signature(command).parameters)
    shared = dict(inspect.signature(Batch).parameters) if own.pop("batch", None) else {}

    @wraps(command)
    def run(*, own_games: Files = None, **given: Any) -> Any:
        for file in own_games or ():
            add_file(file)
        batch = [Batch(**{name: given[name] for name in shared})] if shared else []
        return command(*batch, **{name: given[name] for name in own})

    keyword = inspect.Parameter.KEYWORD_ONLY
    added = inspect.Parameter("own_games", keyword, default=None, annotation=Files)
    every = [one.replace(kind=keyword) for one in [*(shared | own).values(), added]]
    run.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in every}
    return run


def with_game_name(words: list[str], commands: list[str]) -> list[str]:
    """The command line with the game's name put in, if it is left out and `--game` has just one."""
    if words and words[0] in commands and words[:-1].count("--game") == 1:
        found = add_file(Path(words[words.index("--game") + 1]))
        if len(found) == 1 and not {word.lower() for word in words} & catalogue().keys():
            return [words[0], found[0].name, *words[1:]]
    return words
