"""How to make a report again, as a command and in Python."""

import json
import shlex
from typing import Any, NamedTuple

from cardlab.core.words import listed
from cardlab.experiments.results import Origin
from cardlab.games import GAMES


class Recipe(NamedTuple):
    command: str  # empty where the command line cannot say it
    python: str
    files: dict[str, bytes]
    own: str  # the code that is the author's own


def recipe_of(origin: Origin) -> Recipe:
    matchup, asked = origin.matchups[0], origin.recipe
    game, options, files = matchup.game, dict[str, Any](), dict[str, bytes]()
    for name, value in game.changed.items():
        spec = game.options[name]
        options[name] = spec.upload.filename if spec.upload else spec.to_data(value)
        files |= {spec.upload.filename: spec.upload.write(value)} if spec.upload else {}
    names = matchup.names[:1] if len(set(matchup.names)) == 1 else matchup.names
    known, kind = GAMES.get(game.name) is type(game), type(game).__name__
    own = [kind] * (not known) + [name for name in dict.fromkeys(names) if name not in game.bots]
    bots = ", ".join(repr(name) if name in game.bots else name for name in names)
    python = (
        f"import cardlab\ngame = {'cardlab.' * known}{kind}({_keywords(options)})\n"
        f"cardlab.report(game, {bots if len(names) == 1 else f'[{bots}]'}, {_keywords(asked)})"
        ".save('report.html')"
    )
    words = ["cardlab", "report", game.name]
    for name, value in options.items():
        words += ["--option", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    words += [word for name in names for word in ("--bot", name)]
    words += [word for k, v in asked.items() for word in (f"--{k.replace('_', '-')}", str(v))]
    command = shlex.join([*words, "--out", "report.html"])
    return Recipe("" if own else command, python, files, listed(own) * bool(own))


def _keywords(values: Any) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())
