"""What every cardlab widget shares: its files, and care over what the browser sends."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event
from typing import Any

import anywidget
import traitlets

from cardlab.core.errors import explain
from cardlab.core.work import BREATH
from cardlab.tables.messages import Message, dispatch

SCRIPTS = "dom.js", "mount.js"  # every widget's JavaScript begins with these


def static(*names: str) -> str:
    """Files of this package joined into one, which stands in for a JavaScript build."""
    return "\n".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)


class Widget(anywidget.AnyWidget):
    """State goes down in traits. A message `{"type": "undo"}` comes up to `_on_undo`.

    Whatever a handler raises lands in `error`, since Jupyter would show it nowhere.
    """

    error = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(lambda _, message, buffers: self.receive(message, buffers))

    def set_state(self, sync_data: object) -> None:
        """The browser may not set traits."""

    def receive(self, message: object, buffers: Sequence[Any] = ()) -> None:
        """Handle a message from the page. A file that came with it is its `upload`."""
        if isinstance(message, dict):
            with self.hold_sync():
                self.handle(message, bytes(buffers[0]) if buffers else None)

    def handle(self, message: Message, upload: bytes | None) -> None:
        self.attempt(lambda: dispatch(message, upload, [self]))

    def attempt(self, work: Callable[[], object]) -> None:
        self.error = ""
        try:
            work()
        except Exception as error:
            self.error = explain(error)


def in_slices(work: Iterator[None]) -> Callable[[], object]:
    """Run `work` a slice at a time between clicks, and return the function that cancels it.

    With no event loop, as in a script, it runs to its end at once.
    """

    cancelled = Event()  # JupyterLab takes clicks on one thread and runs cells on another

    def turn() -> None:
        if not cancelled.is_set() and next(work, StopIteration) is not StopIteration:
            loop.call_later(BREATH, turn)

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        deque(work, maxlen=0)
    else:
        loop.call_later(BREATH, turn)
    return cancelled.set
