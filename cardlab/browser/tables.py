"""The third transport: a table whose page is reached by posting it messages."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cardlab.core.game import Bot
from cardlab.core.slices import in_slices
from cardlab.core.work import Fail, Job, Stop, Take
from cardlab.play.match import Match
from cardlab.storage.store import Store, current_user, open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.messages import Review, Revisit
from cardlab.tables.permissions import Feature
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import PERSON, Seating, alone_in, with_own_bot
from cardlab.tables.table import Table, awaiting_a_visit
from cardlab.tables.transport import Outbox, as_file

Post = Callable[[dict[str, Any]], object]


class Posted:
    """It sends what has changed once a message, or a step of a job, has been dealt with."""

    patience = math.inf  # a click waits only for this table's own bots

    def __init__(self, post: Post) -> None:
        self._post, self._outbox = post, Outbox()
        self.watch: Callable[[dict[str, Any]], object] = lambda news: None

    def show(self, **parts: Any) -> None:
        self._outbox.put(parts)

    def give(self, name: str, data: bytes) -> None:
        self.show(file=as_file(name, data))

    def run(self, job: Job, take: Take, fail: Fail, *, urgent: bool = False) -> Stop:
        def then_send(hear: Take, news: Any) -> None:
            hear(news)
            self.send()

        return in_slices(job, partial(then_send, take), partial(then_send, fail))

    run_here = run

    def send(self) -> None:
        if news := self._outbox.changes():
            self._post(news)
            self.watch(news)


def play_page(transport: Posted, store: Store) -> Table:
    """As the site's, less the rooms."""
    saved_games = partial(SavedGames, store, current_user())
    return awaiting_a_visit(transport, ~Feature.FRIENDS, saved_games=saved_games)


def with_a_bot(transport: Posted, match: Match, bot: Bot, against: bool) -> Table:
    return _table(transport, match, *with_own_bot(match.game, bot, against))


def at_the_costliest_move(transport: Posted, match: Match, seat: int) -> Table:
    """A finished game under review. When that is done, the table goes to its costliest move."""
    seats = alone_in(match.game, seat)
    table = _table(transport, match, seats, ["Your bot" * (one == PERSON) for one in seats])

    def watch(news: dict[str, Any]) -> None:
        if (verdicts := news.get("verdicts", {})).get("summary"):
            transport.watch = lambda news: None
            if made := verdicts["decisions"]:
                worst = max(made, key=lambda one: (one["fatal"], one["cost"] or 0))
                table.receive(Revisit(at=worst["at"]))
                transport.send()

    transport.watch = watch
    table.receive(Review(seat=seat))
    return table


def _table(transport: Posted, match: Match, seats: Sequence[str | Bot], names: list[str]) -> Table:
    live = LiveMatch(match, Seating.of(match.game, list(seats), names))
    table = Table(
        live, transport, Feature.COACH, saved_games=lambda: SavedGames(open_store(), current_user())
    )
    table.client.enter(live)
    return table
