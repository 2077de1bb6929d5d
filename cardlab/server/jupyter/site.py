"""What turns Voila into cardlab's site, alone or inside any Jupyter server."""

import os
import re
from pathlib import Path
from typing import Any

from jinja2 import BytecodeCache, FileSystemLoader

from cardlab.course.lessons import PAGES, Lesson, id_of
from cardlab.course.paths import CoursePath, course_in

SHARE = Path(__file__).with_name("share")  # laid out as one of Jupyter's data folders
TEMPLATE = SHARE / "voila/templates/cardlab"

HOME = "index.ipynb"
# These pages draw no chart, so neither their kernel nor the browser loads pandas or plotly.
LIGHT_PAGES = (HOME, "play.ipynb")
_COMPILED: dict[tuple[str, str], Any] = {}
_FOLD = re.compile(r"\A<details>\s*<summary>.*?</summary>(.*)</details>\s*\Z", re.S)


def configure_own_server(config: Any) -> None:
    """Make every notebook a cardlab page, and `python3` this environment's Python."""
    look_here_first("JUPYTER_PATH")
    configure_voila(config)


def configure_voila(config: Any) -> None:
    """The settings that cardlab's pages need."""
    voila = config.VoilaConfiguration
    voila.template = "cardlab"
    voila.allow_template_override = voila.allow_theme_override = "NO"
    voila.progressive_rendering = True
    voila.prelaunch_hook = prepare


class CompiledOnce(FileSystemLoader, BytecodeCache):
    """Our templates. Voila makes a new Jinja for each page, which would compile them again."""

    def __init__(self) -> None:
        from voila.exporter import VoilaExporter

        super().__init__(TEMPLATE)
        VoilaExporter.extra_loaders.tag(config=True)  # or nbconvert would ignore that setting

    def load(self, environment: Any, *how: Any, **more: Any) -> Any:
        environment.bytecode_cache = self
        return super().load(environment, *how, **more)

    def load_bytecode(self, bucket: Any) -> None:
        bucket.code = _COMPILED.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Any) -> None:
        _COMPILED[bucket.key, bucket.checksum] = bucket.code


def look_here_first(variable: str) -> None:
    paths = [str(SHARE), os.environ.get(variable)]
    os.environ[variable] = os.pathsep.join(filter(None, paths))


def prepare(request: Any, notebook: Any, cwd: str) -> None:
    """Turn a notebook into a page, before Voila runs it."""
    # Reading this sets the cookie without which a closing tab may not end its kernel.
    request.xsrf_token  # noqa: B018
    notebook.cells = [c for c in notebook.cells if "lab-only" not in c.metadata.get("tags", ())]
    for cell in notebook.cells:  # the page holds these back itself, so they need no fold
        if {"reveal", "reveal-all"} & set(cell.metadata.get("tags", ())):
            cell.source = _FOLD.sub(r"\1", cell.source)
    within, _, file = request.path_args[0].rpartition("/")
    folder = Path(request.contents_manager.root_dir, within)
    page = _describe(file, folder)
    page["share"] = request.settings.get("cardlab_share", "")
    # Only `cardlab serve` knows its users, and has a page for their work.
    page["stamp"] = getattr(request, "stamp", "")
    page["keeps"] = ("place" in page or page["kind"] == "practice") and bool(page["stamp"])
    notebook.metadata["cardlab"] = page  # last, for this takes a copy


def _describe(file: str, folder: Path) -> dict[str, Any]:
    """What the template needs to know of a page."""
    name = file.removesuffix(".ipynb")
    if name in PAGES:
        title = "Learn probability and game AI by playing cards" if file == HOME else name.title()
        return {"kind": name, "title": title, "charts": file not in LIGHT_PAGES}
    page: dict[str, Any] = {"kind": "lesson", "title": name, "charts": True}
    course, name = course_in(folder), id_of(folder / file)
    if lesson := next((each for each in course.lessons if each.name == name), None):
        turns = [_turn(path, lesson) for path in course.paths if lesson in path.lessons]
        place = [f"Lesson {lesson.number}"] * bool(lesson.number) + [x["unit"] for x in turns]
        page |= {"title": lesson.title, "place": " · ".join(place), "turns": turns}
    return page


def _turn(path: CoursePath, lesson: Lesson) -> dict[str, Any]:
    """Where a lesson stands on one path."""
    links, at = dict(enumerate(x._asdict() for x in path.lessons)), path.lessons.index(lesson)
    unit = next(unit.title for unit in path.units if lesson in unit.lessons)
    unit = f"{path.title}: {unit}" if path.title else unit
    return {
        "path": path.title,
        "unit": unit,
        "previous": links.get(at - 1),
        "next": links.get(at + 1),
    }
