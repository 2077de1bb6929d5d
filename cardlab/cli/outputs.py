"""The files that a command writes. They are checked first, and a failure loses no result."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import typer

from cardlab import experiments
from cardlab.cli.inputs import Batch
from cardlab.core.errors import CardlabError
from cardlab.core.files import check_writable, make_folder, read_up_to
from cardlab.experiments.faults import WorkerError
from cardlab.experiments.interrupts import first_interrupt_only

Writer = tuple[Path | None, Callable[..., object]]
INTERRUPTED = 130  # the status that shells give to Ctrl-C


def check(*outs: Path | None, folder: Path | None = None, read: Iterable[object] = ()) -> None:
    """Raise unless each output is distinct, writable and not in `read`. `folder` is created."""
    for one, other in combinations(filter(None, (*outs, folder)), 2):
        if _is_same(one, other):
            raise CardlabError(f"{one} is given for two outputs. Give each a name of its own.")
    for out in filter(None, outs):
        check_writable(out)
        if out.expanduser().exists() and any(_is_same(out, Path(str(name))) for name in read):
            raise CardlabError(f"{out} is read by this command. Write to another file.")
    if folder:
        check_writable(make_folder(folder) / "page.html")


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError, ValueError):
        return one.expanduser().samefile(other.expanduser())
    # Windows and macOS take two spellings for one file.
    first, second = (os.path.realpath(path.expanduser()).casefold() for path in (one, other))
    return first == second


@contextmanager
def results_of(
    batch: Batch, study: Callable[..., Any], games: int, csv: Path | None, *more: Writer, **how: Any
) -> Iterator[Any]:
    """Check the outputs, play, write the results, and yield them. A run cut short then fails.

    They go to `csv`, and to each path of `more` by its `write(results, path)`.
    """
    check(csv, read=batch.files)
    died = None
    with first_interrupt_only():
        try:
            results = batch.play(study, games, **how)
        except WorkerError as error:
            died, results = error, error.results
            if results is None:
                raise
        writers = (csv, experiments.write_csv), *more
        with writing([(path, partial(write, results)) for path, write in writers]):
            yield results
    if died:
        raise CardlabError(f"{died} The results are of the games before it.")
    if results.interrupted:
        raise typer.Exit(INTERRUPTED)


@contextmanager
def writing(writers: Iterable[Writer]) -> Iterator[None]:
    """Write the files, let the caller print its results, and then say how the writing went."""
    wrote, failed = [], []
    for path, write in writers:
        if path:
            try:
                write(path)
                wrote.append(path)
            except CardlabError as error:
                failed.append(f"{error} {_write_elsewhere(path, write)}".strip())
    yield
    for path in wrote:
        typer.echo(f"\nWrote {path}{_misnamed(path)}")
    if failed:
        raise CardlabError("\n".join(failed))


def _misnamed(path: Path) -> str:
    """A warning if the file's extension names a format that it is not in, or else nothing."""
    if (ending := path.suffix.lower()) not in (".pdf", ".xlsx", ".xls", ".ods", ".docx"):
        return ""
    if read_up_to(path, 9).lower().startswith(b"<!doctype"):
        return (
            f", which is HTML and not {ending}. Rename it to .html, and a browser can make a PDF."
        )
    return f", which is CSV and not {ending}. Rename it to .csv, and a spreadsheet will open it."


def _write_elsewhere(path: Path, write: Callable[[Path], object]) -> str:
    with suppress(CardlabError, OSError):
        write(spare := Path(tempfile.mkdtemp(prefix="cardlab-")) / path.name)
        return f"It is in {spare} instead."
    return ""
