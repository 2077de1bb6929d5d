"""The problem sets, as a course for nbgrader."""

import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardlab.cli import terminal
from cardlab.core.errors import CardlabError, unknown
from cardlab.core.files import copy_new, make_folder, write_whole
from cardlab.core.words import counted, listed
from cardlab.tournaments.downloads import Download, Files
from cardlab.tournaments.sites import gather


def assignments(folder: Annotated[Path, Argument(help="Where the course goes.")]) -> None:
    """Write the problem sets as a course for nbgrader, never over your own edits."""
    folder, sets = folder.expanduser().resolve(), Path(str(files("cardlab.course") / "sets"))
    wanted = {folder / "nbgrader_config.py": sets / "nbgrader_config.py"}
    for source in sorted(sets.glob("*.ipynb")):
        place = folder / "source" / source.stem
        # A set whose notebook the teacher has renamed must not get a second one.
        wanted[next(place.glob("*.ipynb"), place / source.name)] = source
    written = copy_new(wanted)
    make_folder(folder / "exchange")
    kept = len(wanted) - len(written)
    print(f"The course is in {folder} ({len(written)} new files, {kept} left as they were).")
    if not find_spec("nbgrader"):
        print('To mark it, install cardlab with its extra: pip install ".[nbgrader]"')
    print("In that folder, begin with: nbgrader generate_assignment week1")


def collect(
    download: Annotated[Path, Argument(help="A zip or a folder from your course site.")],
    problem_set: Annotated[str, Argument(help="Its name in the course, such as week1.")],
    course: Annotated[Path, Option(help="The folder of the nbgrader course.")] = Path(),
) -> None:
    """Put a course site's download where nbgrader looks for it, under each student's id."""
    sets = {path.parent.name: path.name for path in course.expanduser().glob("source/*/*.ipynb")}
    if not sets:
        raise CardlabError(
            f"{course.resolve()} has no problem sets. Name the course with --course."
        )
    if problem_set not in sets:
        raise unknown("problem set", problem_set, sorted(sets))
    found, told, placed = Download(download), [], 0
    if not (senders := gather(found)):
        raise CardlabError(f"{download} is not named as Canvas, Moodle or Blackboard names files.")
    for folder, sender in senders.items():
        own = {p.relative_to(folder): x for p, x in found.files.items() if folder in p.parents}
        told += [f"{p} {why}." for p, why in found.unread.items() if folder in p.parents]
        target = course / "submitted" / re.sub(r"[^\w.@-]", "_", sender.id) / problem_set
        try:
            told += [f"{sender.name} {news}" for news in _place(own, target / sets[problem_set])]
            told += [f"{sender.name} is LATE."] * sender.late
            placed += 1
        except CardlabError as error:
            told.append(f"{sender.name} is left out. {error}")
    others = (p for p in found.files if senders.keys().isdisjoint(p.parents))
    terminal.line(f"{placed} of {counted(len(senders), 'student')} are in {course / 'submitted'}.")
    terminal.paragraphs([*told, *(f"{place} is no student's." for place in others)])
    terminal.paragraphs([f"Next: nbgrader autograde {problem_set}"])
    raise Exit(placed < len(senders))


def _place(own: Files, target: Path) -> list[str]:
    """Write a student's notebook under the set's name, with the files beside it."""
    notebooks = [place for place in own if ".ipynb" in place.name.lower()]
    chosen = [place for place in notebooks if place.name.startswith(target.stem)] or notebooks
    if len(chosen) != 1:
        names = listed([str(place) for place in chosen])
        raise CardlabError(f"Choose among {names}." if chosen else "There is no notebook.")
    (main,), news = chosen, []
    make_folder(target.parent)
    if target.exists() and (before := target.read_bytes()) != own[main]:
        write_whole(target.with_suffix(".before"), before)
        news.append("has changed since the last download. Mark them again with --force.")
    write_whole(target, own[main])
    for place in own.keys() - notebooks:
        # nbgrader would take a student's timestamp.txt for the time of handing in.
        if main.parent in place.parents and place.name != "timestamp.txt":
            beside = target.parent.joinpath(*place.relative_to(main.parent).parts)
            write_whole(make_folder(beside.parent) / beside.name, own[place])
    return news
