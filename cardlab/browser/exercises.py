"""A lesson's coding exercise, run from the lesson's own cells with the reader's code among them."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from types import ModuleType
from typing import Any, NamedTuple

from msgspec import Struct

from cardlab.browser.checking import Verdict, judge
from cardlab.browser.scripts import Mistake, mistake, new_module, run
from cardlab.core.game import Game

_STOPS = Exception, SystemExit
_WIDGETS = "cardlab.widgets", "cardlab.widgets.exercises", "cardlab.widgets.table.kinds"


class Cell(Struct, frozen=True):
    source: str
    exercise: int = 0  # which of the lesson's coding exercises it answers, if it is the reader's


class Checked(NamedTuple):
    verdict: Verdict
    answer: Any
    plays: Game | None


@dataclass
class _Coding:
    """What a browser keeps of `Coding`. The server shows its question, hint and worked answer."""

    test: Callable[[Any], object]
    plays: Game | None

    def check(self, answer: Any) -> Any:
        return answer


@contextmanager
def _without_widgets() -> Iterator[None]:
    """A lesson's tables, questions and prose are the server's to show, so here they do nothing."""

    def tool(name: str) -> Callable[..., object]:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *_, **given: (
            _Coding(given["test"], given.get("plays")) if name == "Coding" else None
        )

    stand_in = ModuleType("cardlab.widgets")
    vars(stand_in)["__getattr__"] = tool
    real = {name: sys.modules[name] for name in _WIDGETS if name in sys.modules}
    sys.modules.update(dict.fromkeys(_WIDGETS, stand_in))
    try:
        yield
    finally:
        for name in _WIDGETS:
            del sys.modules[name]
        sys.modules.update(real)


def attempt(cells: Sequence[Cell], code: str, check: str) -> Checked | Mistake:
    """Run the cells and then the code, and judge what the expression `check` passes on."""
    names = new_module("lesson")
    for place, cell in enumerate(cells):
        file = f"<cell {place}>"
        try:
            with _without_widgets(), redirect_stdout(StringIO()):
                run(cell.source, names, file)
        except _STOPS as error:
            words = mistake(error, file).words
            if not cell.exercise:
                return Mistake(f"The lesson's own code cannot run in a browser. {words}")
            print(f"Your code for coding exercise {cell.exercise} did not run. {words}")
    # Held now, since the reader's code may give the exercise's name to something else.
    checker, _, asked = check.partition(".check")
    exercise: _Coding = eval(checker, names)
    try:
        run(code, names)
    except _STOPS as error:
        return mistake(error)
    try:
        answer = eval(f"__check__{asked}", names | {"__check__": exercise.check})
    except NameError as error:
        return Mistake(f"Your code must define {error.name}, which is what gets checked.")
    except _STOPS as error:
        return mistake(error)
    return Checked(judge(exercise.test, answer), answer, exercise.plays)
