"""A folder's course: its paths, their units, and the lessons of each. Menus are made from this."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cardlab.core.errors import CardlabError, quote
from cardlab.core.files import decoded, read_up_to
from cardlab.course.lessons import Lesson, titled_in

FILE = "course.toml"
OURS = Path(__file__).with_name(FILE)
_MOST_BYTES = 100_000


class Unit(NamedTuple):
    title: str
    lessons: list[Lesson]


class CoursePath(NamedTuple):
    title: str  # empty for the units that stand before any heading
    units: list[Unit]

    @property
    def lessons(self) -> list[Lesson]:
        return list(dict.fromkeys(lesson for unit in self.units for lesson in unit.lessons))


class Course(NamedTuple):
    paths: list[CoursePath]
    faults: list[str]  # in the teacher's file
    is_chosen: bool  # by that file

    @property
    def lessons(self) -> list[Lesson]:
        return list(dict.fromkeys(lesson for path in self.paths for lesson in path.lessons))


def lessons_in(folder: Path) -> list[Lesson]:
    """Each lesson of the folder's course once, in order."""
    return course_in(folder).lessons


def course_in(folder: Path) -> Course:
    """What the folder's course.toml lists. Without one, our paths and then its other lessons."""
    here, faults = titled_in(folder), []
    if (folder / FILE).exists():
        try:
            return _read(folder / FILE, here)
        except CardlabError as error:
            faults.append(f"{error} Until that is mended, every lesson is shown.")
    ours = _read(OURS, here)
    listed = ours.lessons
    own = [lesson for lesson in here if lesson not in listed]
    more = CoursePath("", [Unit("More lessons" if listed else "Lessons", own)])
    return Course([*ours.paths, *[more] * bool(own)], faults, is_chosen=False)


def _read(file: Path, here: list[Lesson]) -> Course:
    known = {name: lesson for lesson in here for name in (lesson.file, lesson.file[:-6])}
    known = {lesson.name: lesson for lesson in here} | known
    paths: dict[str, list[Unit]] = {}
    faults = []
    for path, unit, names in _units(file):
        absent = (quote(name) for name in names if name not in known)
        faults += [f"{FILE} lists {name}, which is no lesson in its folder." for name in absent]
        if lessons := [known[name] for name in names if name in known]:
            paths.setdefault(path, []).append(Unit(unit, lessons))
    return Course([CoursePath(*each) for each in paths.items()], faults, is_chosen=True)


def _units(file: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each unit's path, title and lessons."""
    if len(data := read_up_to(file, _MOST_BYTES)) > _MOST_BYTES:
        raise CardlabError(f"{FILE} is over {_MOST_BYTES:,} bytes long.")
    try:
        whole: dict[str, Any] = tomllib.loads(decoded(data))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CardlabError(f"{FILE} cannot be read: {error}.") from None
    if not whole:
        raise CardlabError(f"{FILE} lists no units.")
    for key, value in whole.items():
        path, units = (key, value) if isinstance(value, dict) else ("", {key: value})
        for title, names in units.items():
            if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
                raise CardlabError(
                    f"In {FILE}, {quote(title)} must be a list of lessons, as in "
                    '"Week 1" = ["01-merchant-rules"].'
                )
            yield path, title, names
