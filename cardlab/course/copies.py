"""A user's own copies of the lessons, kept up to date without losing an edit."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from cardlab.core.files import make_folder, write_whole
from cardlab.course.lessons import NEWER, NOTEBOOKS, cells_of
from cardlab.course.outline import digest

_GIVEN = ".cardlab-copies.json"  # in the user's folder: the versions that it has been given
# The same for the copies that cardlab 0.1.0 made, since it wrote no such file.
_FIRST_RELEASE = Path(__file__).with_name("first-release.json")


class Copied(NamedTuple):
    new: list[Path]
    replaced: list[Path]
    offered: list[Path]  # each beside a copy that was edited


def update_copies(folder: Path, *, restore: bool = True) -> Copied:
    """Add what is missing, replace what was not edited, and put a newer version beside what was.

    Without `restore`, a lesson that has been deleted stays so.
    """
    done = Copied([], [], [])
    before = _versions(folder / _GIVEN)
    given = before or (_versions(_FIRST_RELEASE) if any(folder.glob("*.ipynb")) else {})
    after = {}
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        copy, version, had = folder / source.name, version_of(source), given.get(source.name, [])
        beside = folder / f"{source.stem}{NEWER}"
        after[source.name] = had if version in had else [*had, version]
        if not _is_there(copy):
            if restore or not had:
                done.new.append(_copy(source, copy))
        elif copy.is_symlink() or (theirs := version_of(copy)) == version:
            continue
        elif theirs in had:
            done.replaced.append(_copy(source, copy))
        elif version not in had:
            while _is_there(beside) and version_of(beside) not in after[source.name]:
                beside = beside.with_name(beside.name.replace(NEWER, f".new{NEWER}", 1))
            done.offered.append(_copy(source, beside))
    if after != before and (before or any(done)):
        write_whole(folder / _GIVEN, json.dumps(after).encode())
    return done


def version_of(notebook: Path) -> str:
    """A digest of what its author wrote. Running it, folding a cell and saving are no edits."""
    cells = [cell for cell in cells_of(notebook) if cell.source.strip()]
    about = [[cell.metadata.get(key) for key in ("id", "teaches")] for cell in cells[:1]]
    return digest([(cell.is_code, cell.source.strip(), sorted(cell.tags)) for cell in cells], about)


def _versions(file: Path) -> dict[str, list[str]]:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(file.read_bytes(), type=dict[str, list[str]])
    return {}


def _is_there(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _copy(source: Path, target: Path) -> Path:
    make_folder(target.parent)
    write_whole(target, source.read_bytes())
    return target
