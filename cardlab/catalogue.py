"""Every game that a link, a command or a saved game can name."""

import os
import runpy
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from inspect import isabstract
from pathlib import Path

from cardlab.classics import Blackjack, Hearts, KuhnPoker, LeducPoker
from cardlab.classics.hearts import EarlierHearts
from cardlab.core.errors import CardlabError, unknown
from cardlab.core.game import Game
from cardlab.games import GAMES

FILES_VARIABLE = "CARDLAB_GAMES"  # so that the server's kernels find the same games
_OURS = GAMES | {kind.name: kind for kind in (KuhnPoker, LeducPoker, Hearts)}
EARLIER: dict[type[Game], type[Game]] = {Hearts: EarlierHearts}  # for what was stored under them


def current(kind: type[Game]) -> type[Game]:
    """The game under today's rules."""
    return next((now for now, earlier in EARLIER.items() if kind is earlier), kind)


def for_a_new_deal(game: Game) -> Game:
    return current(type(game))(**game.settings) if type(game) in EARLIER.values() else game


def catalogue() -> dict[str, type[Game]]:
    """Ours, those of installed packages, and those in the files of `--game`."""
    from cardlab.examples import Beacons, GoFish, Klondike, MarketDay  # which read their cards

    games = _OURS | _installed()
    for path in added_files():
        for kind in games_in(path):
            if games.setdefault(kind.name, kind) is not kind:
                raise CardlabError(
                    f"There is a game called {kind.name!r} already. Give {kind.__name__}, in "
                    f'{path}, another: name = "my-{kind.name}".'
                )
    # A game of the user's own may take one of these names, since they are there to be copied.
    games = GAMES | {MarketDay.name: MarketDay} | _OURS | {Blackjack.name: Blackjack} | games
    return games | {x.name: x for x in (Klondike, GoFish, Beacons) if x.name not in games}


def added_files() -> list[Path]:
    """The files of `--game`."""
    return [Path(path) for path in os.environ.get(FILES_VARIABLE, "").split(os.pathsep) if path]


def added_games() -> list[type[Game]]:
    """The games in the files of `--game`."""
    return [kind for path in added_files() for kind in games_in(path)]


def first_game() -> Game:
    """The game that a page opens on."""
    return next(iter(_OURS.values()))()


def game_named(name: object) -> type[Game]:
    tidy = name.strip().lower() if isinstance(name, str) else ""
    games = _OURS if tidy in _OURS else {x.lower(): kind for x, kind in catalogue().items()}
    if tidy not in games:
        raise unknown("game", name, games)
    return games[tidy]


def add_file(path: Path) -> list[type[Game]]:
    """Add a file's games, for this process and those that it starts."""
    paths = added_files()
    found = games_in(path := path.expanduser().resolve())
    os.environ[FILES_VARIABLE] = os.pathsep.join(dict.fromkeys(map(str, [*paths, path])))
    catalogue()  # which refuses a name that is taken
    return found


@cache
def games_in(path: Path) -> list[type[Game]]:
    """The file is no module, so its games reach other processes whole, as a cell's do."""
    module = f"<{path.stem}>"
    try:
        with _importing_from(path.parent):
            things = runpy.run_path(str(path), run_name=module).values()
        kinds = [x for x in things if _is_a_game(x) and x.__module__ == module]
        for kind in kinds:
            kind().deal(0)
    except (Exception, SystemExit) as error:
        raise CardlabError(f"Could not load {path}. {type(error).__name__}: {error}") from error
    if not kinds:
        raise CardlabError(f"{path} has no game: no class that extends cardlab.PileGame or Game.")
    return list(dict.fromkeys(kinds))


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """The modules beside a game's file hide no other, and travel whole as its games do."""
    import cloudpickle

    before, paths = set(sys.modules), list(sys.path)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path[:] = paths
    for name in sys.modules.keys() - before:
        file = Path(getattr(sys.modules[name], "__file__", None) or "")
        if file in (folder / f"{name}.py", folder / name / "__init__.py"):
            cloudpickle.register_pickle_by_value(sys.modules[name])


@cache
def _installed() -> dict[str, type[Game]]:
    """A package that is broken must not take the other games with it."""
    from importlib.metadata import entry_points  # slow to load, and seldom needed

    games = {}
    for entry in entry_points(group="cardlab.games"):
        try:
            kind = entry.load()
            if not _is_a_game(kind) or kind.name in _OURS:
                raise CardlabError("It must name a game's class, with a name of its own.")
            games[kind.name] = kind
        except Exception as error:
            warnings.warn(f"The installed game {entry.value} was left out. {error}", stacklevel=2)
    return games


def _is_a_game(thing: object) -> bool:
    is_one = isinstance(thing, type) and issubclass(thing, Game) and not isabstract(thing)
    return is_one and not getattr(thing, "__name__", "").startswith("_")
