"""The dashboard's parts put together, and the work that goes on between clicks."""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import TYPE_CHECKING, Any

import traitlets
from ipywidgets import Box

from cardlab.core.errors import CardlabError
from cardlab.core.game import Game
from cardlab.core.words import counted, seat_names
from cardlab.core.work import SLICE, Work
from cardlab.games import GAMES
from cardlab.play.match import Match, check_game
from cardlab.play.messages import explain
from cardlab.play.record import MAX_MOVES
from cardlab.widgets.base import SCRIPTS, Widget, in_slices, static
from cardlab.widgets.dashboards.controls import MAX_SECONDS, Controls
from cardlab.widgets.dashboards.listing import Listing
from cardlab.widgets.dashboards.scenario import LETTERS, Scenario
from cardlab.widgets.forms.prose import Shown
from cardlab.widgets.table.widget import Table

if TYPE_CHECKING:
    from cardlab.widgets.dashboards.run import Run

FRAME = 0.25  # seconds between drawings, at least
PLAY_FIRST = 8  # a slow drawing waits this many times its own cost
MAX_UNSEEN = 100  # drawings that no page has answered, after which nobody is watching


class Readout(Widget):
    """The estimates, live. The page answers each drawing, which shows that it is still open."""

    _esm = static(*SCRIPTS, "dashboards/part.js", "dashboards/settling.js", "dashboards/report.js")

    shown: Any = traitlets.Dict().tag(sync=True)
    unseen = 0

    def tell(self, **news: Any) -> None:
        self.unseen += 1
        self.shown = {**self.shown, **news, "drawing": self.shown.get("drawing", 0) + 1}

    def receive(self, message: object, buffers: Sequence[Any] = ()) -> None:
        self.unseen = 0


class Dashboard(Box):  # type: ignore[misc]
    """Make one with `dashboard`."""

    def __init__(self, game: Game) -> None:
        self.setup, self.report = Controls(game, self._start, self._stop), Readout()
        self.charts, self.listing, self.replay = Box(), Listing(self._watch), Box()
        super().__init__([self.setup, self.report, self.charts, self.listing, self.replay])
        self.add_class("cl-dashboard")
        self.charts.add_class("cl-dashboard-charts")
        self._scenarios: dict[str, Scenario] = {}
        self._stopping = False
        self._stop_replay: Callable[[], object] = lambda: None

    def _start(self, settings: Sequence[Scenario], games: int, batch: int) -> None:
        self._scenarios = dict(zip(LETTERS, settings, strict=False))
        self._stopping, self.setup.running = False, True
        self.listing.clear()
        _empty(self.charts)
        others = [scenario.game for scenario in reversed(settings)]
        self.report.error, self.report.unseen = "", 0
        self.report.tell(
            title=settings[0].game.title,
            described=dict(zip(LETTERS, map(Scenario.described, settings, others), strict=False)),
            notices=self.setup.shown["notices"],
            games=games, finished=0, running=True, status="Shuffling…", found=None,
        )  # fmt: skip
        in_slices(self._run(settings, games, batch))

    def _stop(self) -> None:
        self._stopping = True

    def _run(self, settings: Sequence[Scenario], games: int, batch: int) -> Iterator[None]:
        try:
            # These bring pandas and plotly, which the page opens without.
            from cardlab.widgets.dashboards.findings import charts_of
            from cardlab.widgets.dashboards.run import Run

            run = Run(settings, games, batch)
            yield from self._play(run)
            if run.finished:
                self.listing.fill(run)
                drawn = []
                for chart in charts_of(run):
                    drawn.append(Shown(chart))
                    yield
                self.charts.children = drawn
        except Exception as error:
            self.report.error = explain(error)
        finally:
            self.report.tell(running=False)
            self.setup.running = False

    def _play(self, run: "Run") -> Iterator[None]:
        began = due = monotonic()
        while not (ending := self._ending(run, monotonic() - began)):
            try:
                run.advance(SLICE)
            except Exception as error:
                self.report.error = explain(error)
            if (now := monotonic()) >= due:
                self._tell_findings(run, "Playing…")
                due = now + max(FRAME, PLAY_FIRST * (monotonic() - now))
            yield
        self._tell_findings(run, ending, running=False)

    def _ending(self, run: "Run", seconds: float) -> str:
        if run.finished == run.games:
            return "Finished."
        if self.report.error:
            return "Stopped by an error."
        if self._stopping:
            return "Stopped."
        if seconds >= MAX_SECONDS:
            return f"Stopped at the limit of {counted(MAX_SECONDS, 'second')}."
        if self.report.unseen >= MAX_UNSEEN:
            return "Stopped, because the page was closed or out of touch."
        return ""

    def _tell_findings(self, run: "Run", status: str, running: bool = True) -> None:
        from cardlab.widgets.dashboards.findings import findings

        found = findings(run) if run.finished else None
        self.report.tell(finished=run.finished, found=found, status=status, running=running)

    def _watch(self, row: dict[str, Any] | None) -> None:
        if row and row["decisions"] > MAX_MOVES:
            raise CardlabError(f"A replay has {MAX_MOVES:,} moves at most, and this game has more.")
        self._stop_replay()
        _empty(self.replay)
        self.listing.watched = row or {}
        if row:
            self._stop_replay = in_slices(self._replay(row))

    def _replay(self, row: dict[str, Any]) -> Iterator[None]:
        """Play the row's game again. A slow bot's game takes many slices."""
        from cardlab.experiments.playing import states
        from cardlab.experiments.schedules import seated

        game, bots = self._scenarios[row["setting"]]
        try:
            line: list[Any] = []
            yield from Work(map(line.append, states(seated(game, bots), row["seed"]))).slices()
            match = Match(line[-1])
            match.go_to(0)
            self.replay.children = (Table(match, bots, seat_names(game.players), compact=True),)
            self.listing.watched = {**row, "ready": True}
        except Exception as error:
            self.listing.watched, self.listing.error = {}, explain(error)


def _empty(box: Box) -> None:
    """A widget that is only taken off the page is never freed."""
    old, box.children = box.children, ()
    for child in old:
        child.layout.close()
        child.close()


def dashboard(game: Game | None = None) -> Dashboard:
    """Run, compare and replay simulations without code. It opens on `game`, which may be yours."""
    return Dashboard(next(iter(GAMES.values()))() if game is None else check_game(game))
