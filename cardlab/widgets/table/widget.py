"""The card table: a window onto a room, with traits as its way to the page."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import traitlets

from cardlab.coach.coaching import Coach
from cardlab.core.game import Bot
from cardlab.play.dealing import OwnWindow
from cardlab.play.match import Match
from cardlab.play.messages import Message, explain
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.window import Stop
from cardlab.widgets.base import SCRIPTS, Widget, in_slices, static

_PARTS = ("felt", "motion", "controls", "time", "coach", "memory", "dialogs", "main")


class Table(Widget):
    """Make one with `cardlab.table`. `match` is live: play on it and the cards move."""

    _esm = static(*SCRIPTS, "settings.js", *(f"table/{part}.js" for part in _PARTS))
    _css = static("theme.css", "table/felt.css", "table/panels.css")

    match: Match = traitlets.Instance(Match)  # type: ignore[assignment]
    about: Any = traitlets.Dict().tag(sync=True)
    frame: Any = traitlets.Dict().tag(sync=True)
    art: Any = traitlets.Dict().tag(sync=True)
    advice: Any = traitlets.Dict().tag(sync=True)
    verdicts: Any = traitlets.Dict().tag(sync=True)
    answered = traitlets.Float().tag(sync=True)  # the ticket of the last message that had one
    kept: Any = traitlets.Dict().tag(sync=True)  # the record, once the page asks to keep it

    def __init__(
        self,
        match: Match,
        seats: Sequence[str | Bot] | None = None,
        names: Sequence[str] | None = None,
        *,
        coach: bool = True,
        explorer: bool = False,
        compact: bool = False,
    ) -> None:
        room = Room(match, Seating.of(match.game, seats, names))
        self.window = self._open(room, compact)
        if coach:
            Coach(self.window, explorer=explorer)
        self.window.enter(room)
        super().__init__()  # last, so that the page never sees an empty table

    def _open(self, room: Room, compact: bool) -> OwnWindow:
        return OwnWindow(room, self, compact=compact)

    def show(self, **parts: Any) -> None:
        with self.hold_sync():
            for name, part in {**parts, "match": self.window.room.match}.items():
                setattr(self, name, part)

    def give(self, name: str, data: bytes) -> None:
        self.send({"type": "file", "name": name}, [data])

    def run(self, job: Callable[[], Iterator[Any]], take: Callable[[Any], object]) -> Stop:
        def work() -> Iterator[None]:
            try:
                for result in job():
                    if result is not None:
                        take(result)
                    yield
            except Exception as error:
                self.error = explain(error)

        return in_slices(work())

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
