"""Running what a reader has typed: its printing is capped, and an error names its line."""

import io
import linecache
import re
import sys
from collections.abc import Callable
from traceback import TracebackException, walk_tb
from types import ModuleType
from typing import Any, NamedTuple

from cardlab.core.errors import CardlabError

YOURS = "<your code>"  # the file name of the code in the editor
MOST_PRINTED, MOST_LINES = 20_000, 500  # in one run
_LONGEST_ERROR = 600
_LACKED = (
    "A browser has Python's own modules, NumPy, and cardlab's games, bots and coach. "
    "The rest, cardlab's experiments and charts included, needs JupyterLab."
)


class Mistake(NamedTuple):
    """An error as it is shown. `line` is in the editor, or is 0."""

    words: str
    line: int = 0


class Printer(io.TextIOBase):
    """Passes on each line at once, since the code may never return."""

    def __init__(self, show: Callable[[str], object]) -> None:
        self._show, self._unsent, self._left, self._lines = show, "", MOST_PRINTED, MOST_LINES

    def write(self, text: str) -> int:
        if self._left > 0 and self._lines > 0:
            kept = "".join(text[: self._left].splitlines(keepends=True)[: self._lines])
            self._left, self._lines = self._left - len(kept), self._lines - kept.count("\n")
            self._unsent += kept
            if kept != text or self._left == 0 or self._lines == 0:
                self._left = 0
                self._unsent += "\n… The rest of what this run prints is not shown.\n"
            if "\n" in self._unsent:
                self.flush()
        return len(text)

    def flush(self) -> None:
        if self._unsent:
            text, self._unsent = self._unsent, ""
            self._show(text)


def new_module(name: str) -> dict[str, Any]:
    """An empty namespace. It is a module's, because a dataclass looks its module up."""
    sys.modules[name] = ModuleType(name)
    return vars(sys.modules[name])


def run(source: str, names: dict[str, Any], file: str = YOURS) -> None:
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec", dont_inherit=True), names)


def mistake(error: BaseException, file: str = YOURS) -> Mistake:
    """What went wrong, at the deepest line of it that is the reader's own."""
    lines = [n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, said = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ModuleNotFoundError):
        said = f"There is no module called {error.name} here. {_LACKED}"
    elif isinstance(error, CardlabError):
        said = str(error)
    else:  # this form suggests the name that may have been meant
        said = "".join(TracebackException.from_exception(error).format_exception_only()).strip()
        said = re.sub(r"^[\w.]+\.(?=\w+:)", "", said)
    if not lines:
        return Mistake(said[:_LONGEST_ERROR])
    source = linecache.getline(file, lines[-1]).strip()[:200]
    return Mistake(f"Line {lines[-1]}: {said[:_LONGEST_ERROR]}\n    {source}".rstrip(), lines[-1])
