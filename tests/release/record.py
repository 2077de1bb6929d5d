"""Write down what a release promises, by asking that release's own code.

git worktree add ../release COMMIT
PYTHONPATH=../release python -P tests/release/record.py > tests/release/COMMIT.json
"""

import inspect
import json
import re
import runpy
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import cardlab

HERE = Path(__file__).parent
RELEASE = Path(cardlab.__file__).parents[1]
sys.path.append(str(HERE))
import surface  # noqa: E402

MATCH = "cardlab.Match(cardlab.Merchant(), seed=1)"
EXERCISES = "find('cardlab.widgets.exercises')"
SAMPLES = [
    *(
        f"cardlab.{game.__name__}(){part}"
        for game in cardlab.GAMES.values()
        for part in ("", ".deal(1)", ".deal(1).view(0)")
    ),
    "cardlab.Card('7S')",
    "cardlab.Deck.stand_in()",
    MATCH,
    f"(m := {MATCH}, m.play_out())[0].state.outcome",
    f"(m := {MATCH}, m.play_out())[0].state.events[0]",
    f"(m := {MATCH}, m.play_out())[0].steps[0]",
    f"(m := {MATCH}, m.play_out(), cardlab.coach.hindsight(m))[2]",
    f"cardlab.coach.Analysis({MATCH}.state.view(0), budget=5)",
    f"cardlab.coach.Review({MATCH}, budget=5)",
    f"cardlab.table({MATCH})",
    "cardlab.simulate(cardlab.Merchant(), games=2)",
    "cardlab.report(cardlab.Merchant(), games=4)",
    "cardlab.experiments.rate_interval(1, 2)",
    "cardlab.envs.SolitaireEnv(cardlab.Merchant())",
    "cardlab.envs.aec(cardlab.StrategicTrader())",
    "(Snap().deal(1), Snap.table)[1]",
    "(Snap().deal(1), Snap.table)[1].stock",
    f"{EXERCISES}.Prediction('Which?', ['a', 'b'])",
    f"{EXERCISES}.Choice('Which?', ['a', 'b'], answer='a', hint='h', explanation='e')",
]
# The manual names these by their module alone, or by a name alone.
MODULES = ["cardlab.core.scene"]
NAMES = ["cardlab.core.state.State", "cardlab.core.state.View"]
# Members that the manual does not name, though it uses the same word for something else.
SAME_WORD = {
    "State": {"deck", "market", "seed", "start", "steps", "table", "throw", "items", "line"},
    "Table": {"error", "progress", "run", "window"},
    "Exercise": {"explanation", "hint", "kind"},
    **{
        game: {"counters", "pack", "rivals", "scores", "seconds"}
        for game in ("StrategicTrader", "WealthTrader", "PartnerTrader")
    },
}
KERNEL = "00000000-0000-0000-0000-000000000000"
REQUESTS = [
    *(f"GET /{path}" for path in ("", "voila", "voila/", "voila/render", "voila/tree/")),
    *(f"GET /voila/render/{page}.ipynb" for page in ("index", "dashboard", "01-merchant-rules")),
    "GET /voila/render/play.ipynb?game=deckbuilder&seed=7",
    "GET /voila/render/nothing.ipynb",
    "GET /voila/templates/cardlab/static/icon.svg",
    "GET /voila/static/voila.js",
    "GET /voila/labextensions/anywidget/package.json",
    # An unknown kernel is refused in JSON, and an unknown route by a page.
    f"GET /voila/execution/{KERNEL}",
    f"POST /voila/api/shutdown/{KERNEL}",
    f"GET /api/kernels/{KERNEL}",
    f"GET /api/kernels/{KERNEL}/channels",
    "GET /api/contents",
    *(f"GET /{path}" for path in ("me", "me/work.json", "class", "room", "table.js")),
]
TABLES = [(name, {}) for name in cardlab.GAMES if name != "wealth-trader"]
TABLES += [("wealth-trader", {"minutes": 4}), ("strategic-trader", {"players": 4})]


def manual():
    pages = [RELEASE / "README.md", *RELEASE.glob("docs/**/*.md")]
    return "\n".join(page.read_text("utf-8") for page in pages)


def programs():
    code = [path.read_text("utf-8") for path in RELEASE.glob("binder/*.py")]
    for path in RELEASE.glob("notebooks/*.ipynb"):
        cells = json.loads(path.read_text("utf-8"))["cells"]
        code += ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return "\n".join(code)


def names(text):
    found = {*NAMES, *re.findall(r"(?<![\w/.-])cardlab(?:\.[A-Za-z]\w*)+", text)}
    for module, listed in re.findall(r"from (cardlab[\w.]*) import (\([^)]*\)|.*)", text):
        found |= {f"{module}.{name}" for name in re.findall(r"\w+", listed)}
    for module in map(import_module, MODULES):
        own = (k for k, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__)
        found |= {f"{module.__name__}.{name}" for name in own if name[0] != "_"}
    return found - {"cardlab.sqlite"}  # a file


def named_alone(prose):
    """The manual names a package once, and then what it holds by a word in code type."""
    packages = [name for name in names(prose) if inspect.ismodule(resolve_name(name))]
    return {
        f"{package}.{name}"
        for package in ["cardlab", *packages]
        for name in getattr(import_module(package), "__all__", ())
        if (
            re.search(rf"`{name}\b", prose)
            and (package == "cardlab" or name not in cardlab.__all__)
        )
        or f"{package.rpartition('.')[2]}.{name}(" in prose + programs()
    }


def mentioned(prose, code):
    """Words that follow a dot in any code, or open a piece of code in the manual's prose."""
    after_a_dot = re.findall(r"[\w)\]`]\.([a-z]\w*)", prose + code)
    return {*after_a_dot, *re.findall(r"(?<!\w)`([a-z]\w*)[`(]", prose)}


def members(thing, words):
    classes = (thing if inspect.isclass(thing) else type(thing)).__mro__
    ours = [kind for kind in classes if kind.__module__.startswith("cardlab")]
    own = {name for kind in ours for name in vars(kind)}
    if not inspect.isclass(thing):
        own |= {name for kind in ours for name in vars(kind).get("__annotations__", ())}
        own |= set(getattr(thing, "__dict__", ()))
    for kind, accidents in SAME_WORD.items():
        own -= accidents if any(each.__name__ == kind for each in ours) else set()
    return {name: surface.member(thing, name) for name in sorted(own & words) if name in dir(thing)}


def routes():
    with runpy.run_path(str(HERE.parent / "servers.py"))["serve"](cwd=RELEASE) as server:
        return {request: surface.answer(server, request) for request in REQUESTS}


def promises():
    prose, code = manual(), programs()
    public = names(prose + code) | named_alone(prose)
    things = {name: resolve_name(name) for name in sorted(public)}
    sampled = {type(surface.sample(each)) for each in SAMPLES}
    classes = {thing: name for name, thing in reversed(things.items()) if inspect.isclass(thing)}
    holders = sorted(f"find({name!r})" for kind, name in classes.items() if kind not in sampled)
    words = mentioned(prose, code)
    held = {each: members(surface.sample(each), words) for each in holders + SAMPLES}
    return {
        "names": {name: surface.arguments(thing) for name, thing in things.items()},
        "members": {each: found for each, found in held.items() if found},
        "commands": surface.commands(),
        "routes": routes(),
        "play": [
            {"batch": batch, "rows": surface.rows(*batch)}
            for name, options in TABLES
            for bot, games in (("random", 3), ("simple", 3), ("expert", 2))
            for batch in [[name, options, bot, games]]
        ],
    }


def written(value, depth):
    """JSON with one entry a line, down to a depth."""
    if not depth or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return "[\n" + ",\n".join(written(each, depth - 1) for each in value) + "\n]"
    lines = (f"{json.dumps(key)}: {written(each, depth - 1)}" for key, each in value.items())
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    print(written(promises(), depth=2))
