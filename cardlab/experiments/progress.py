"""A progress bar that appears only when there is a wait, and is removed afterwards."""

import shutil
import sys
from time import monotonic
from typing import Any

from cardlab.render import html

DELAY = 1.0


class Progress:
    """`wanted` is True for a bar from the start, False for none, and None for one if it helps."""

    def __init__(self, total: int, wanted: bool | None, unit: str = "games") -> None:
        self._unit = unit
        self._total, self._began = total, monotonic()
        self._wait = 0 if wanted else DELAY
        watched = _in_notebook() or bool(sys.stderr and sys.stderr.isatty())
        self._wanted = watched if wanted is None else wanted
        self._shown: Any = None

    def show(self, done: int) -> None:
        elapsed = monotonic() - self._began
        if not self._wanted or elapsed < self._wait:
            return
        self._wait = elapsed + 0.1
        from tqdm import tqdm

        layout = f"{{n:,}} of {{total:,}} {self._unit}, {{remaining}} left"
        if _in_notebook():
            text = tqdm.format_meter(done, self._total, elapsed, bar_format=layout)
            bar = '<progress value="{{ done }}" max="{{ total }}"></progress> {{ text }}'
            self._display(html.from_text(bar, done=done, total=self._total, text=text))
            return
        if self._shown is None:
            # Left to itself, tqdm draws nothing in a terminal that does not tell its size.
            columns, rows = shutil.get_terminal_size()
            self._shown = tqdm(
                total=self._total,
                initial=done,
                leave=False,
                ncols=min(columns - 1, 80),
                nrows=rows,
                bar_format="{percentage:3.0f}% |{bar}| " + layout,
            )
        self._shown.update(done - self._shown.n)

    def _display(self, bar: str) -> None:
        # Plain HTML, because a closed widget shows as an error in Voila and in a saved notebook.
        display = sys.modules["IPython.display"]
        bundle = {"text/html": bar, "text/plain": ""}
        if self._shown is None:
            self._shown = display.display(bundle, raw=True, display_id=True)
        else:
            self._shown.update(bundle, raw=True)

    def close(self) -> None:
        if self._shown is not None and _in_notebook():
            self._display("")
        elif self._shown is not None:
            self._shown.close()


def _in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    return hasattr(shell, "kernel")
