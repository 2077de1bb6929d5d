"""The lessons in a folder, as their notebooks describe them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_PACKED = Path(__file__).with_name("notebooks")
NOTEBOOKS = _PACKED if _PACKED.is_dir() else Path(__file__).parents[2] / "notebooks"
PAGES = ("index", "play", "practice", "dashboard")  # the notebooks that are no lessons
NAME = re.compile(r"[\w-]{1,100}")  # of a lesson's file, and of any id
NEWER = ".new.ipynb"  # ends the name of our latest version, beside a copy that was edited


class Cell(NamedTuple):
    id: str
    is_code: bool
    source: str
    tags: list[str]
    metadata: dict[str, Any]


class Lesson(NamedTuple):
    name: str  # its id, under which its work is filed
    file: str
    title: str
    teaches: str

    @property
    def number(self) -> str:
        """From its file's name, if that begins with one."""
        return re.sub(r"^0*(\d*).*", r"\1", self.file)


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


def titled_in(folder: Path) -> list[Lesson]:
    """The notebooks whose prose opens with a title, by file name.

    A copy of a lesson has its original's id. The file that is named for the id keeps it, or else
    the first, and the others go by their own names.
    """
    found = list(_titled(folder))
    taken = {Path(lesson.file).stem for lesson in found}
    for place, lesson in enumerate(found):
        if lesson.name in taken:
            found[place] = lesson._replace(name=Path(lesson.file).stem)
        taken.add(lesson.name)
    return found


def _titled(folder: Path) -> Iterator[Lesson]:
    for path in sorted(folder.glob("*.ipynb")):
        if path.stem not in PAGES and NAME.fullmatch(path.stem):
            prose = next((cell for cell in cells_of(path) if not cell.is_code), None)
            if prose and (title := re.match(r"\s*# +(\S.*)", prose.source)):
                name, teaches = (str(prose.metadata.get(key, "")) for key in ("id", "teaches"))
                name = name if NAME.fullmatch(name) else path.stem
                yield Lesson(name, path.name, title[1].strip(), teaches)


def id_of(file: Path) -> str:
    """What a notebook's work is filed under. Our newer version shares that of the edited copy."""
    file = file.with_name(re.sub(r"(\.new)+\.ipynb$", ".ipynb", file.name))
    return next((x.name for x in titled_in(file.parent) if x.file == file.name), file.stem)


def page_in(folder: Path, file: str) -> Path:
    """A folder that lacks the home page, or another that is no lesson, is served with ours."""
    is_ours = Path(file).stem in PAGES and not (folder / file).exists()
    return (NOTEBOOKS if is_ours else folder) / file


LESSONS = tuple(titled_in(NOTEBOOKS))
