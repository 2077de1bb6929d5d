"""The card table: a window onto a room, with traits as its way to the page."""

from collections.abc import Callable, Sequence
from typing import Any

import traitlets

from cardlab.core.game import Bot
from cardlab.core.work import Job, Stop
from cardlab.play.match import Match
from cardlab.render import svg
from cardlab.storage.store import open_store, visitor
from cardlab.tables.coaching import Coach
from cardlab.tables.keeping import KeptWindow
from cardlab.tables.messages import Message
from cardlab.tables.practice import Practice
from cardlab.tables.room import Room
from cardlab.tables.seating import Seating
from cardlab.tables.shelf import Shelf
from cardlab.tables.thinking import Thinking
from cardlab.widgets.base import SCRIPTS, Widget, in_slices, static
from cardlab.widgets.snapshot import WithSnapshot, picture

_PARTS = (
    "felt", "motion", "controls", "time", "keys", "coach", "memory", "dialogs", "shelf", "lobby",
    "practice", "thinking", "fit", "main",
)  # fmt: skip
SCRIPT = static(*SCRIPTS, "settings.js", *(f"table/{part}.js" for part in _PARTS))
STYLE = static(
    "theme.css", *(f"table/{x}.css" for x in ("felt", "panels", "lobby", "thinking", "fit"))
)


class Table(WithSnapshot, Widget):
    """Make one with `cardlab.table`. `match` is live: play on it and the cards move."""

    _esm, _css = SCRIPT, STYLE
    patience = 5.0  # a kernel may be busy with a cell

    match: Match = traitlets.Instance(Match)  # type: ignore[assignment]
    about: Any = traitlets.Dict().tag(sync=True)
    frame: Any = traitlets.Dict().tag(sync=True)
    art: Any = traitlets.Dict().tag(sync=True)
    advice: Any = traitlets.Dict().tag(sync=True)
    verdicts: Any = traitlets.Dict().tag(sync=True)
    answered = traitlets.Float().tag(sync=True)  # the ticket of the last message that had one
    now = traitlets.Float().tag(sync=True)  # when it was answered
    par = traitlets.Float(None, allow_none=True).tag(sync=True)
    shelf: Any = traitlets.Dict().tag(sync=True)
    thoughts: Any = traitlets.Dict().tag(sync=True)
    progress: Any = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        match: Match,
        seats: Sequence[str | Bot] | None = None,
        names: Sequence[str] | None = None,
        *,
        coach: bool = True,
        explorer: bool = False,
        compact: bool = False,
        panel: str = "",
    ) -> None:
        room = Room(match, Seating.of(match.game, seats, names))
        self.window = self._open(room, compact)
        if coach:
            Coach(self.window, explorer=explorer)
            Practice(self.window)
            Thinking(self.window, panel)
        self.window.enter(room)
        super().__init__()  # last, so that the page never sees an empty table

    def _open(self, room: Room, compact: bool) -> KeptWindow:
        return KeptWindow(room, self, lambda: Shelf(open_store(), visitor()), compact=compact)

    def show(self, **parts: Any) -> None:
        with self.hold_sync():
            for name, part in {**parts, "match": self.window.room.match}.items():
                setattr(self, name, part)

    def snapshot(self) -> str:
        return picture(svg(self.window.scene), self.match.game.title)

    def give(self, name: str, data: bytes) -> None:
        self.send({"type": "file", "name": name}, [data])

    def run(
        self,
        job: Job,
        take: Callable[[Any], object],
        fail: Callable[[str], object] | None = None,
        *,
        urgent: bool = False,
    ) -> Stop:
        def take_whole(result: Any) -> None:
            with self.hold_sync():
                take(result)

        return in_slices(job, take_whole, fail or self.window.complain)

    run_here = run

    def handle(self, message: Message, upload: bytes | None) -> None:
        self.window.receive(message, upload)

    @traitlets.observe("match")
    def _match_replaced(self, change: Any) -> None:
        if self.match is not self.window.room.match:
            with self.hold_sync():
                self.window.put(self.match)

    def close(self) -> None:
        if hasattr(self, "window"):
            self.window.close()
        super().close()
