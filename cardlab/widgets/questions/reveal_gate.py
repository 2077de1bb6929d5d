"""In JupyterLab, what a cell tagged `reveal` shows waits for the prediction above it.

On the web the page does this itself, and for prose too.
"""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Protocol, cast

from IPython.core.getipython import get_ipython
from IPython.utils.capture import capture_output

from cardlab.course.outline import cells_of
from cardlab.render import html
from cardlab.widgets.questions.page import notebook_file, running_cell
from cardlab.widgets.snapshot import on_the_web, show_raw

_WAITING = "This appears once you have made the prediction above."


class Guess(Protocol):
    is_made: bool

    def when_made(self, act: Callable[[], object]) -> None: ...


def hold_back_for(guess: Guess) -> None:
    if not on_the_web() and (file := notebook_file()):
        _gate_for(file).guesses[running_cell()[0]] = guess


class _RevealGate:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.shell = cast(Any, get_ipython())
        self.guesses: dict[str, Guess] = {}  # by their cells
        self._lift: Callable[[], None] | None = None
        self.shell.events.register("pre_run_cell", self._before)
        self.shell.events.register("post_run_cell", self._after)

    def _awaited(self, cell_id: str) -> Guess | None:
        guess = None
        for cell in cells_of(self.file):
            if cell.id == cell_id:
                return guess if guess and "reveal" in cell.tags and not guess.is_made else None
            guess = self.guesses.get(cell.id, guess)
        return None

    def _before(self, info: Any) -> None:
        if not (guess := self._awaited(info.cell_id)):
            return
        capture, trap = capture_output(stdout=False, stderr=False), self.shell.display_trap
        captured, hook = capture.__enter__(), trap.hook
        trap.hook = sys.displayhook  # or the cell's last value would slip past

        def lift() -> None:
            trap.hook = hook
            capture.__exit__(None, None, None)
            for place, output in enumerate(captured.outputs):
                _show_later(output, guess, "" if place else _WAITING)

        self._lift = lift

    def _after(self, _: Any) -> None:
        lift, self._lift = self._lift, None
        if lift:
            lift()


def _show_later(output: Any, guess: Guess, words: str) -> None:
    shown = html.from_text("<em>{{ words }}</em>", words=words)
    place = show_raw({"text/html": shown, "text/plain": words}, display_id=True)
    guess.when_made(lambda: place.update(output.data, raw=True, metadata=output.metadata))


_gate_for = cache(_RevealGate)
