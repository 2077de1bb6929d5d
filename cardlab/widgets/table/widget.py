"""The card table: a Table, with a widget's traits as its transport."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import traitlets

from cardlab.coach.beliefs import beliefs
from cardlab.core.chance import digest
from cardlab.core.errors import CardlabError
from cardlab.core.files import write_whole
from cardlab.core.game import Bot, is_ours
from cardlab.core.slices import in_slices
from cardlab.core.work import Fail, Job, Stop, Take
from cardlab.play.match import Match
from cardlab.render import svg
from cardlab.storage.store import current_user, open_store
from cardlab.tables.advice import explore
from cardlab.tables.dealing import at_the_same_seats
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.messages import decode
from cardlab.tables.permissions import Feature
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from cardlab.tables.table import Table
from cardlab.widgets.base import SCRIPTS, Sent, Widget, static
from cardlab.widgets.snapshot import WithSnapshot, picture

SHARED_VARIABLE = "CARDLAB_SHARED"  # a folder that lasts as long as the server
_PARTS = (
    "felt", "motion", "controls", "time", "keys", "coach", "memory", "dialogs", "shelf", "lobby",
    "room", "practice", "thinking", "playtest", "fit", "main",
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
        my_games: bool = False,
        **look: Any,  # Table's `compact`, `explorer` and `panel`
    ) -> None:
        live = LiveMatch(match, Seating.of(match.game, seats, names))
        features = Feature(Feature.COACH.value * coach + Feature.MY_GAMES.value * my_games)
        self.table = Table(
            live,
            self,
            features,
            saved_games=lambda: SavedGames(open_store(), current_user()),
            **look,
        )
        self.client = self.table.client
        self._opening: Any = match.state if look.get("explorer") or look.get("panel") else None
        self.client.enter(live)
        super().__init__()  # last, so that the page never sees an empty table

    def show(self, **parts: Any) -> None:
        with self.hold_sync():
            for name, part in {**parts, "match": self.client.live.match}.items():
                setattr(self, name, part)

    def snapshot(self) -> str:
        return picture(svg(self.client.scene), self.match.game.title)

    def run(self, job: Job, take: Take, fail: Fail, *, urgent: bool = False) -> Stop:
        def take_whole(result: Any) -> None:
            with self.hold_sync():
                take(result)

        file = self._shared_file(job)
        return in_slices(partial(_once_for_all, job, file) if file else job, take_whole, fail)

    run_here = run

    def _shared_file(self, job: Job) -> Path | None:
        """Where a server's readers share the result of a panel that opens at work, if they may."""
        client, work, folder = self.client, getattr(job, "func", None), os.getenv(SHARED_VARIABLE)
        match, names = client.shown.match, client.shown.seating.names
        is_named = match.state is self._opening and match.state.start and is_ours(type(match.game))
        if not (folder and is_named and work in (explore, beliefs)):
            return None
        return Path(folder, digest(2, work is explore, client.viewer, names, match.to_json()).hex())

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


def _once_for_all(job: Job, file: Path) -> Iterator[Any]:
    """The last result of a job, from the file. Whoever finds none does the job, and writes it."""
    if file.exists():
        yield json.loads(file.read_bytes())
    else:
        for result in job():
            yield result
        with suppress(CardlabError):
            write_whole(file, json.dumps(result).encode())
