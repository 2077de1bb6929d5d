"""What a bot did wrong, and on which of its lines."""

import linecache
import sys
import sysconfig
from pathlib import Path
from traceback import walk_tb
from typing import Any, NamedTuple

from cardlab.core.errors import CardlabError, quote

_LIBRARIES = (
    str(Path(__file__).parents[1] / "_")[:-1],
    *(sysconfig.get_path(part) for part in ("stdlib", "purelib", "platlib")),
    "<frozen",
    *["/lib/"] * (sys.platform == "emscripten"),
)
MAX_MESSAGE = 300


class Fault(NamedTuple):
    """A bot's mistake and its place in the source, as plain data that a worker can send."""

    what: str
    file: str = ""
    line: int = 0
    function: str = ""

    def __str__(self) -> str:
        return f"{self.what} ({self.where})" if self.line else self.what

    @property
    def where(self) -> str:
        file = Path(self.file)
        # A notebook's cell, or a function that was sent to another process, has no file to open.
        nameless = file.parent.name.startswith("ipykernel_") or self.file.startswith("<")
        inside = f", in {self.function}" if self.function.isidentifier() else ""
        return f"line {self.line}{'' if nameless else f' of {file.name}'}{inside}"


class BotError(CardlabError):
    """A bot failed on deal `seed`."""

    def __init__(self, fault: Fault, bot: str, seed: int, moves: int, position: str) -> None:
        super().__init__(fault, bot, seed, moves, position)
        self.fault, self.seed = fault, seed

    def __str__(self) -> str:
        fault, bot, seed, moves, position = self.args
        source = linecache.getline(fault.file, fault.line).strip()
        lines = [f"On deal {seed}, at move {moves + 1}, the bot {bot} {fault.what}"]
        if fault.line:
            lines.append(f"See {fault.where}" + (f":\n    {source}" if source else "."))
        return "\n".join([*lines, "It was looking at this position:", position])


class WorkerError(CardlabError):
    """Workers kept dying. `results` is what the games before that give, or None without any."""

    results: Any = None


def raised(error: BaseException) -> Fault:
    """The fault for an exception, at the deepest line that is the bot's and not a library's."""
    try:
        said = " ".join(str(error)[:MAX_MESSAGE].split())
    except Exception:
        said = ""
    what = f"raised {type(error).__name__}" + (f": {said}" if said else "")
    lines = [(f.f_code.co_filename, n, f.f_code.co_name) for f, n in walk_tb(error.__traceback__)]
    own = [line for line in lines if not line[0].startswith(_LIBRARIES)] or lines[1:]
    return Fault(what, *own[-1]) if own else Fault(what)


def refused(bot: object, move: object, why: Exception) -> Fault:
    """The fault for an illegal move, at the line that defines the bot."""
    if move is None:
        what = "returned None instead of a move. Does every path through it end in a return?"
    else:
        text = quote(move)  # a default repr holds an address, which would differ from run to run
        shown = f"a {type(move).__name__}" if " at 0x" in text or text.startswith("<") else text
        what = f"returned {shown}, which is not a legal move."
        what += f" {str(why)[:MAX_MESSAGE]}" * isinstance(why, CardlabError)
    code = getattr(getattr(bot, "func", bot), "__code__", None)
    return Fault(what, code.co_filename, code.co_firstlineno, code.co_name) if code else Fault(what)
