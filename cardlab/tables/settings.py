"""A game's options as controls, and as the query string of a link."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from cardlab.catalogue import first_game, game_named
from cardlab.core.chance import read_seed
from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.options import Option
from cardlab.play.record import game_from_data, options_data

MAX_QUERY = 2_000


def controls(game: Game) -> list[dict[str, Any]]:
    """What settings.js needs to draw a control for each option."""
    return [
        {
            "name": name,
            "label": spec.label,
            "kind": spec.kind,
            "low": spec.low,
            "high": spec.high,
            "choices": list(spec.choices),
            "none": spec.none,
            "value": None if spec.upload else spec.to_data(value),
            "custom": spec.is_changed(name, value),
        }
        for (name, spec), value in zip(game.options.items(), game.settings.values(), strict=True)
    ]


def adjusted(game: Game, options: Mapping[str, Any], upload: bytes | None = None) -> Game:
    """The game with what its controls say. A file option takes "upload" or "default"."""
    data = options_data(game)
    for name, value in options.items():
        spec = game.options.get(name)
        if spec and spec.upload:
            value = spec.to_data(_from_file(name, spec, upload if value == "upload" else None))
        data[name] = value
    return game_from_data(type(game), data)


def _from_file(name: str, spec: Option, upload: bytes | None) -> Any:
    return (
        spec.upload.read(upload)
        if spec.upload and upload is not None
        else spec.check(name, spec.default)
    )


def option_file(game: Game, name: str) -> tuple[str, bytes]:
    """A file option's present value, as a file's name and its bytes."""
    if not (name in game.options and (upload := game.options[name].upload)):
        raise CardlabError("That option has no file.")
    return upload.filename, upload.write(game.settings[name])


def link(game: Game, seed: int | None) -> str:
    """The query string that opens this deal. A file cannot travel in it."""
    changed = {
        control["name"]: value if isinstance(value, str) else json.dumps(value)
        for control in controls(game)
        if control["custom"] and control["kind"] != "file"
        for value in [control["value"]]
    }
    return "?" + urlencode(
        {"game": game.name, **({} if seed is None else {"seed": seed}), **changed}
    )


def from_link(query: str) -> tuple[Game, int | None]:
    """The game and deal that a query string names. Other parameters are not ours to judge."""
    if len(query) > MAX_QUERY:
        raise CardlabError(f"A link to a deal has {MAX_QUERY:,} characters at most.")
    given = dict(parse_qsl(query.removeprefix("?")))
    kind = game_named(given.get("game", first_game().name))
    options = {
        name: typed(given[name])
        for name, spec in kind.options.items()
        if name in given and not spec.upload
    }
    return game_from_data(kind, options), read_seed(given["seed"]) if "seed" in given else None


def typed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
