"""The problem sets, as a course for nbgrader."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument

from cardlab.core.files import copy_new, make_folder


def assignments(folder: Annotated[Path, Argument(help="Where the course goes.")]) -> None:
    """Write six problem sets as a course for nbgrader, never over your own edits."""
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
