"""What every cardlab widget shares: its files, and care over what the browser sends."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import anywidget
import msgspec
import traitlets

from cardlab.core.errors import CardlabError, attempt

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
