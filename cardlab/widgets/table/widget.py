"""The card table: a Table, with a widget's traits as its transport."""

from collections.abc import Sequence
from typing import Any

import traitlets

from cardlab.core.game import Bot
from cardlab.core.work import Fail, Job, Stop, Take
from cardlab.play.match import Match
from cardlab.render import svg
from cardlab.storage.store import current_user, open_store
from cardlab.tables.dealing import at_the_same_seats
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.messages import decode
from cardlab.tables.permissions import Feature
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from cardlab.tables.table import Table
from cardlab.widgets.base import SCRIPTS, Sent, Widget, in_slices, static
from cardlab.widgets.snapshot import WithSnapshot, picture

_PARTS = (
    "felt", "motion", "controls", "time", "keys", "coach", "memory", "dialogs", "shelf", "lobby",
    "room", "practice", "thinking", "fit", "main",
)  # fmt: skip
SCRIPT = static(*SCRIPTS, "settings.js", *(f"table/{part}.js" for part in _PARTS))
STYLE = static(
    "theme.css", *(f"table/{x}.css" for x in ("felt", "panels", "lobby", "thinking", "fit"))
)


class TableWidget(WithSnapshot, Widget):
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
    saved: Any = traitlets.Dict().tag(sync=True)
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
        my_games: bool = False,
    ) -> None:
        live = LiveMatch(match, Seating.of(match.game, seats, names))
        features = Feature(Feature.COACH.value * coach + Feature.MY_GAMES.value * my_games)
        self.table = Table(
            live,
            self,
            features,
            saved_games=lambda: SavedGames(open_store(), current_user()),
            compact=compact,
            explorer=explorer,
            panel=panel,
        )
        self.client = self.table.client
        self.client.enter(live)
        super().__init__()  # last, so that the page never sees an empty table

    def show(self, **parts: Any) -> None:
        with self.hold_sync():
            for name, part in {**parts, "match": self.client.live.match}.items():
                setattr(self, name, part)

    def snapshot(self) -> str:
        return picture(svg(self.client.scene), self.match.game.title)

    def give(self, name: str, data: bytes) -> None:
        self.send({"type": "file", "name": name}, [data])

    def run(self, job: Job, take: Take, fail: Fail, *, urgent: bool = False) -> Stop:
        def take_whole(result: Any) -> None:
            with self.hold_sync():
                take(result)

        return in_slices(job, take_whole, fail)

    run_here = run

    def handle(self, message: Sent, upload: bytes | None) -> None:
        self.table.receive(decode(message, upload))

    @traitlets.observe("match")
    def _match_replaced(self, change: Any) -> None:
        if self.match is not self.client.live.match:
            with self.hold_sync():
                self.table.games.begin(at_the_same_seats(self.match, self.client.live))

    def close(self) -> None:
        if hasattr(self, "client"):
            self.client.close()
        super().close()
