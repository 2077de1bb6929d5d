"""What every cardlab widget shares: its files, and care over what the browser sends."""

import asyncio
import inspect
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any
from uuid import uuid4

import anywidget
import msgspec
import traitlets

from cardlab.core.errors import CardlabError, attempt, explain
from cardlab.core.work import GAP, Fail, Job, Stop, Take

Sent = Mapping[str, Any]  # a message's JSON data
File = tuple[str, bytes]  # a download's name and contents
Handler = Callable[..., File | None]
SCRIPTS = "dom.js", "mount.js"  # every widget's JavaScript begins with these


def static(*names: str) -> str:
    """Files of this package joined into one, which stands in for a JavaScript build."""
    return "\n".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)


class Widget(anywidget.AnyWidget):
    """State goes down in traits. A message comes up to the one of `handlers` that its "type" names.

    A handler's typed parameters are the message's fields, and a `File` that it returns is
    downloaded. Whatever it raises lands in `error`, since Jupyter would show it nowhere.
    """

    error = traitlets.Unicode().tag(sync=True)
    own_id = traitlets.Unicode().tag(sync=True)  # the model's, which anywidget keeps from scripts

    def __init__(self, **traits: Any) -> None:
        super().__init__(model_id=(name := uuid4().hex), own_id=name, **traits)
        self.handlers: dict[str, Handler] = {}
        self.on_msg(lambda _, message, buffers: self.receive(message, buffers))

    def set_state(self, sync_data: object) -> None:
        """The browser may not set traits."""

    def receive(self, message: object, buffers: Sequence[Any] = ()) -> None:
        """Handle a message from the page. A file that came with it is its `upload`."""
        if isinstance(message, dict):
            with self.hold_sync():
                self.handle(message, bytes(buffers[0]) if buffers else None)

    def handle(self, message: Sent, upload: bytes | None) -> None:
        if handler := self.handlers.get(str(message.get("type"))):
            self.attempt(lambda: self.call(handler, {**message, "upload": upload or b""}))

    def call(self, handler: Handler, message: Sent) -> None:
        """Decode a message into a handler's arguments, and call it."""
        fields: list[Any] = [
            (name, one.annotation, msgspec.NODEFAULT if one.default is one.empty else one.default)
            for name, one in inspect.signature(handler).parameters.items()
        ]
        try:
            decoded = msgspec.convert(message, msgspec.defstruct("Message", fields))
        except msgspec.ValidationError as error:
            raise CardlabError(f"The page sent a message that could not be read. {error}") from None
        if file := handler(*msgspec.structs.astuple(decoded)):
            self.give(*file)

    def give(self, name: str, data: bytes) -> None:
        self.send({"type": "file", "name": name}, [data])

    def attempt(self, work: Callable[[], object]) -> None:
        self.error = ""
        attempt(work, partial(setattr, self, "error"))


def in_slices(job: Job, take: Take, fail: Fail) -> Stop:
    """Run a job on the event loop, a step at a time, and return the function that stops it.

    `take` gets each result, and `fail` the message of an error. With no event loop, as in a
    script, the job runs to its end at once.
    """

    def steps() -> Iterator[bool]:
        try:
            for result in job():
                if result is not None:
                    take(result)
                yield True
        except Exception as error:
            fail(explain(error))

    def step() -> None:
        if not stopped.is_set() and next(work, False):
            loop.call_later(GAP, step)

    work, stopped = steps(), Event()  # JupyterLab has clicks on one thread and cells on another
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        deque(work, maxlen=0)
    else:
        loop.call_later(GAP, step)
    return stopped.set
