"""The lessons, in order, as their notebooks describe them. The menus are made from this list."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_PACKED = Path(__file__).with_name("notebooks")
NOTEBOOKS = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2] / "notebooks"
PAGES = ("index", "play", "dashboard")  # the notebooks that are no lessons


class Cell(NamedTuple):
    id: str
    is_code: bool
    source: str
    tags: list[str]
    metadata: dict[str, Any]


class Lesson(NamedTuple):
    name: str
    file: str
    title: str
    teaches: str
    part: str


def cells_of(path: Path) -> list[Cell]:
    """Empty for a file that is no notebook. nbformat would take a second to load."""
    try:
        return [_cell(cell) for cell in json.loads(path.read_bytes())["cells"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []


def _cell(cell: Any) -> Cell:
    source, about = "".join(cell["source"]), cell["metadata"]
    return Cell(
        cell.get("id", ""), cell["cell_type"] == "code", source, about.get("tags", []), about
    )


def _titled(folder: Path, but: tuple[str, ...]) -> Iterator[Lesson]:
    """The notebooks whose prose opens with a title. That cell's metadata says the rest."""
    for path in sorted(folder.glob("*.ipynb")):
        if path.stem not in but and re.fullmatch(r"[\w-]+", path.stem):
            prose = next((cell for cell in cells_of(path) if not cell.is_code), None)
            if prose and (title := re.match(r"\s*# +(\S.*)", prose.source)):
                teaches, part = (str(prose.metadata.get(key, "")) for key in ("teaches", "part"))
                yield Lesson(path.stem, path.name, title[1].strip(), teaches, part)


LESSONS = tuple(_titled(NOTEBOOKS, PAGES))


def lessons_in(folder: Path) -> list[Lesson]:
    """The course, and after it the folder's own lessons, by name."""
    own = _titled(folder, (*PAGES, *(lesson.name for lesson in LESSONS)))
    return [*LESSONS, *(lesson._replace(part="More lessons") for lesson in own)]
