"""The archive of cardlab, and of any games of one's own, that a browser's Python unpacks."""

import io
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cardlab import catalogue
from cardlab.browser.runtime import PINS
from cardlab.core.children import Child, pipes_to_parent, same_imports
from cardlab.core.errors import CardlabError
from cardlab.play.match import Match

OWN_GAMES = "own-games"  # a folder for each file, and `list.json`, which names the files
_PACKAGE = Path(__file__).parents[1]
# The rest needs what a browser lacks, or holds the course's answers.
_PARTS = (
    "browser", "tables", "storage", "tournaments", "experiments", "coach", "play", "examples",
    "classics", "games", "kit", "search", "render", "stats", "core",
)  # fmt: skip
_LEFT_OUT = {"__pycache__", "static", "pins"}
_MOVES_TRIED = 200


def archive(games: dict[Path, list[Path]]) -> bytes:
    """`games` has each game's file, with its `needs`. The same files give the same bytes."""
    files = {f"cardlab/{x.relative_to(_PACKAGE).as_posix()}": x for x in _our_files()}
    mains = []
    for number, (main, needed) in enumerate(games.items()):
        mains.append(f"{number}/{main.name}")
        for file in needed:
            files[f"{OWN_GAMES}/{number}/{file.relative_to(main.parent).as_posix()}"] = file
    with ZipFile(data := io.BytesIO(), "w") as packed:
        packed.writestr(ZipInfo(f"{OWN_GAMES}/list.json"), json.dumps(mains))
        for name, file in sorted(files.items()):
            packed.writestr(ZipInfo(name), file.read_bytes(), ZIP_DEFLATED)
    return data.getvalue()


def _our_files() -> Iterator[Path]:
    yield from _PACKAGE.glob("*.py")
    for part in _PARTS:
        for file in (_PACKAGE / part).rglob("*"):
            if file.is_file() and not _LEFT_OUT.intersection(file.relative_to(_PACKAGE).parts):
                yield file


def needs(game_file: Path) -> list[Path]:
    """The files beside it that a game reads as it loads and plays. Nothing else there is copied.

    It is refused if it would not run in a browser.
    """
    child = Child("-m", __name__, str(game_file), env=same_imports(), cwd=game_file.parent)
    try:
        found = json.loads(child.communicate()[0] or '{"fault": "It ended Python."}')
    finally:
        child.close()
    if "fault" in found:
        raise CardlabError(f"{game_file.name} cannot be played in a browser. {found['fault']}")
    return sorted({game_file, *map(Path, found["files"])})


def _watch(game_file: Path) -> list[str]:
    """Load a file's games and play them, in a process that is as bare as a browser's Python."""
    folder, files = game_file.parent, set()
    pinned = re.findall(r"^\w+", (PINS / "wheels.txt").read_text(encoding="utf-8"), re.M)
    there = {*sys.stdlib_module_names, *pinned, "bs4", "cardlab"}
    installed = [Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve(), _PACKAGE.resolve()]

    class OnlyWhatABrowserHas:
        @staticmethod
        def find_spec(name: str, path: object, *_: object) -> None:
            beside = (folder / name).is_dir() or (folder / f"{name}.py").is_file()
            if not (path or name in there or beside or name.startswith("_sysconfig")):
                raise ModuleNotFoundError(f"It imports {name}, which a browser's Python lacks.")

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "subprocess.Popen":
            raise CardlabError("It starts a process, as reading a workbook does. Use a CSV file.")
        if event == "open" and isinstance(details[0], str | Path):
            file = Path(details[0]).resolve()
            if file.is_file() and not any(map(file.is_relative_to, installed)):
                if not file.is_relative_to(folder):
                    raise CardlabError(f"It reads {file}. Move that into the game's own folder.")
                files.add(str(file))

    sys.meta_path.insert(0, OnlyWhatABrowserHas)
    sys.pycache_prefix, sys.dont_write_bytecode = os.devnull, True  # so that source is opened
    sys.addaudithook(hear)
    for kind in catalogue.games_in(game_file):
        for bot in (game := kind()).bots:
            match = Match(game, 0)
            while match.state.outcome is None and match.at < (
                _MOVES_TRIED if bot == "random" else 1
            ):
                match.play_bot(bot)
    return sorted(files)


if __name__ == "__main__":
    _, _parent = pipes_to_parent()
    try:
        _found: dict[str, object] = {"files": _watch(Path(sys.argv[1]))}
    except Exception as _error:
        _found = {"fault": str(_error.__cause__ or _error)}
    _parent.write(json.dumps(_found).encode())
    _parent.flush()
