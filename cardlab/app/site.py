"""What turns Voila into cardlab's site, alone or inside any Jupyter server."""

import os
from pathlib import Path
from typing import Any

from cardlab.course.lessons import LESSONS

_HERE = Path(__file__).parent
_PACKED = _HERE / "notebooks"
NOTEBOOKS = _PACKED if _PACKED.is_dir() else _HERE.parents[1] / "notebooks"

HOME = "index.ipynb"
# These pages draw no chart, so neither their kernel nor the browser loads pandas or plotly.
LIGHT_PAGES = (HOME, "play.ipynb")
_TITLES = {HOME: "Learn probability and game AI by playing cards"}


def configure(config: Any) -> None:
    """Make Voila show notebooks as cardlab's pages. `config` is a Jupyter config file's `c`."""
    # Our template and this environment's Python then win over any that the user has.
    look_here_first("JUPYTER_PATH")
    voila = config.VoilaConfiguration
    voila.template = "cardlab"
    voila.allow_template_override = voila.allow_theme_override = "NO"
    voila.progressive_rendering = True
    voila.prelaunch_hook = _prepare


def look_here_first(variable: str) -> None:
    paths = [str(_HERE / "share"), os.environ.get(variable)]
    os.environ[variable] = os.pathsep.join(filter(None, paths))


def _prepare(request: Any, notebook: Any, cwd: str) -> None:
    # Reading this sets the cookie without which a closing tab may not end its kernel.
    request.xsrf_token  # noqa: B018
    notebook.cells = [c for c in notebook.cells if "lab-only" not in c.metadata.get("tags", ())]
    page = notebook.metadata["cardlab"] = _describe(request.path_args[0].rpartition("/")[2])
    # Only `cardlab serve` knows its visitors, and has a page for their work.
    page["keeps"] = "place" in page and "X-Cardlab-Visitor" in request.request.headers


def _describe(file: str) -> dict[str, Any]:
    """What the template needs to know of a page."""
    name = file.removesuffix(".ipynb")
    if name in ("index", "play", "dashboard"):
        title = _TITLES.get(file, name.capitalize())
        return {"kind": name, "title": title, "charts": file not in LIGHT_PAGES}
    page: dict[str, Any] = {"kind": "lesson", "title": name, "charts": True}
    links = {x.number: {"file": x.file, "title": x.title} for x in LESSONS}
    for lesson in LESSONS:
        if lesson.file == file:
            page["title"] = lesson.title
            page["place"] = f"Lesson {lesson.number} of {len(LESSONS)}"
            page["previous"] = links.get(lesson.number - 1)
            page["next"] = links.get(lesson.number + 1)
    return page
