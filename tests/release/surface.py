"""How the installed cardlab looks from outside. Recording a release and testing share this."""

import hashlib
import inspect
import json
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from pkgutil import resolve_name
from urllib.parse import urlsplit

from typer.main import get_command

import cardlab
from cardlab.cli.main import app


def arguments(thing):
    """As in "game", "seed=", "*", "jobs=": the signature without types or default values."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    words = []
    for each in parameters:
        if each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in words):
            words.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        words.append(stars + each.name + ("" if each.default is each.empty else "="))
    return " ".join(words)


def member(thing, name):
    """A member's arguments, if it is a method. A property is not run."""
    if isinstance(getattr(type(thing), name, None), property):
        return None
    found = getattr(thing, name)
    return arguments(found) if inspect.isroutine(found) else None


class Snap(cardlab.PileGame):
    """Keeps the table that the kit hands to a game's rules."""

    piles = {"stock": "nobody"}  # noqa: RUF012

    def start(self, table):
        Snap.table = table

    def moves(self, table):
        return ["stop"]

    def play(self, table, move):
        table.end(winners=[0])


@cache
def sample(expression):
    """An object that a program can get hold of, though its class may have no public name."""
    return eval(expression, {"cardlab": cardlab, "find": resolve_name, "Snap": Snap})


def commands():
    return {
        name: {
            "arguments": [p.name + "=" * (not p.required) for p in command.params if _is_bare(p)],
            "flags": {
                flag: {"switch": p.is_flag, "required": p.required, "variable": p.envvar}
                for p in command.params
                if not _is_bare(p)
                for flag in p.opts + p.secondary_opts
            },
        }
        for name, command in get_command(app).commands.items()
    }


def _is_bare(parameter):
    return parameter.param_type_name == "argument"


def answer(server, request):
    """The status, the kind of content, and where it leads, for a request such as "GET /"."""
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=90)) as connection:
        connection.request(*request.split(), headers={"Cookie": "_xsrf=a1", "X-XSRFToken": "a1"})
        reply = connection.getresponse()
        reply.read()
        kind = reply.getheader("Content-Type", "").split(";")[0].split("/")[-1]
        return f"{reply.status} {reply.getheader('Location') or kind}"


def rows(name, options, bot, games):
    """A seeded batch's rows, with a digest of each game's moves."""
    game = cardlab.GAMES[name](**options)
    results = cardlab.simulate(game, bot, games=games, seed=11, progress=False)
    found = json.loads(results.to_json(orient="records"))
    for at, row in enumerate(found):
        if row["seat"] == 0:
            match = cardlab.experiments.replay(results, at)
            match.go_to(len(match.line) - 1)
            row["digest"] = hashlib.sha256(" ".join(map(str, match.moves)).encode()).hexdigest()[
                :12
            ]
    return found
