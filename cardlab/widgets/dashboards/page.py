"""The dashboard's parts put together, and the work that goes on between clicks."""

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

import traitlets
from ipywidgets import Box
from msgspec.structs import replace

from cardlab.catalogue import catalogue, first_game
from cardlab.core.errors import CardlabError, attempt
from cardlab.core.game import Game
from cardlab.core.slices import in_slices
from cardlab.core.words import counted, seat_names
from cardlab.core.work import SLICE, Stop, Work
from cardlab.experiments.editions import EDITION, check_resumable
from cardlab.play.match import Match, check_game
from cardlab.play.record import MAX_MOVES
from cardlab.storage.records import DashboardRun
from cardlab.storage.store import StoreError
from cardlab.tables.dealing import playable_seed
from cardlab.tables.seating import PERSON
from cardlab.widgets.base import SCRIPTS, File, Sent, Widget, static
from cardlab.widgets.dashboards import saved
from cardlab.widgets.dashboards.controls import MAX_SECONDS, Controls
from cardlab.widgets.dashboards.experiment import METHODS, Experiment
from cardlab.widgets.dashboards.listing import Listing
from cardlab.widgets.dashboards.playtests import Playtests
from cardlab.widgets.dashboards.scenario import LETTERS, Scenario
from cardlab.widgets.forms.prose import Shown
from cardlab.widgets.kernel import on_the_web
from cardlab.widgets.snapshot import WithSnapshot
from cardlab.widgets.table.widget import TableWidget

if TYPE_CHECKING:
    from cardlab.widgets.dashboards.run import Run

FRAME = 0.25  # seconds between updates, at least
PLAY_FIRST = 8  # a slow update waits this many times its own cost
MAX_UNSEEN = 100  # updates that no page has answered, after which nobody is watching
CUT_OFF = "Unfinished: the page was closed or out of touch, or is playing it still."
_NO_RUN = DashboardRun("", "", "", 0, 0, "")


class Readout(Widget):
    """The estimates, live. The page answers each update, which shows that it is still open."""

    _esm = static(
        *SCRIPTS, *(f"dashboards/{name}.js" for name in ("part", "settling", "figures", "report"))
    )

    shown: Any = traitlets.Dict().tag(sync=True)
    unseen = 0

    def publish(self, **changes: Any) -> None:
        self.unseen += 1
        self.shown = {**self.shown, **changes, "update": self.shown.get("update", 0) + 1}

    def handle(self, message: Sent, upload: bytes | None) -> None:
        self.unseen = 0
        super().handle(message, upload)


class Dashboard(WithSnapshot, Box):  # type: ignore[misc]
    """Make one with `dashboard`. It shows one run at a time, and the store keeps them all."""

    def __init__(self, game: Game, addressed: bool = False) -> None:
        self._run: Run | None = None
        self._key, self._record = "", _NO_RUN
        self._stopping, self._save_error = False, ""
        self._stored = ""  # the key of the run, once it has been in the store
        self._cancel: Stop = lambda: None
        self._stop_replay: Stop = lambda: None
        self.report = Readout()
        self.report.handlers = {
            "carry_on": self._carry_on,
            "bring_back": self._bring_back,
            "download": self._download,
        }
        self.charts, self.listing, self.replay = Box(), Listing(self._watch, self._download), Box()
        self.setup = Controls(game, self, addressed)
        self.playtests = Playtests()
        parts = self.setup, self.report, self.charts, self.listing, self.replay, self.playtests
        super().__init__(parts)
        self.add_class("cl-dashboard")
        self.charts.add_class("cl-dashboard-charts")

    def start(self, experiment: Experiment) -> None:
        run, about = _run_of(experiment), " | ".join(map(" · ".join, experiment.about()))
        about += f" · batch {experiment.batch}" * bool(experiment.batch)
        asked = f": {METHODS[experiment.method].title.lower()}" * (experiment.method != "play")
        title = experiment.game.title + asked
        self._show(run, *saved.new_run(experiment.link(), title, about, experiment.games))
        self._launch(run, play=True)

    def play(self, scenario: Scenario) -> None:
        """On the site, a playtest with a link. In a notebook, a table under the dashboard."""
        game = scenario.game
        if on_the_web() and catalogue().get(game.name) is type(game):
            return self.playtests.begin(scenario)
        self._watch(None)
        seats = [PERSON, *scenario.bots[1:]]
        self.replay.children = (TableWidget(Match(game, playable_seed(game)), seats),)
        return None

    def stop(self) -> None:
        self._stopping = True

    def open_run(self, key: str) -> None:
        """Show a saved run, or none for an empty key. A run in progress stops, and is saved."""
        if not key:
            self._show(None, "", _NO_RUN)
        elif key != self._key:
            kept, games = saved.load_run(key)
            run = _run_of(Experiment.from_link(kept.link, self.setup.kinds), games, kept.edition)
            self._show(run, key, kept)
            self._stored = key
            self._launch(run, play=False)

    def mark(self, link: str) -> tuple[str, bool]:
        """The shown run's key, and whether it differs from the controls, which are at `link`."""
        stale = self._run is not None and link != self._run.experiment.link()
        if self._run and stale != self.report.shown["stale"]:
            self.report.publish(stale=stale)
        return self._key, stale

    def _show(self, run: "Run | None", key: str, kept: DashboardRun) -> None:
        self._cancel()
        self._run, self._key, self._record = run, key, kept
        self.report.error, self.report.shown = "", {}
        self._clear()
        if run:
            self.report.publish(
                title=kept.title, method=run.experiment.method, games=kept.games,
                described=dict(zip(LETTERS, run.experiment.about(), strict=False)),
                notices=run.experiment.notices, finished=kept.finished, running=False, done=True,
                stale=False, status="Opening…", found=None, study=None,
            )  # fmt: skip

    def _clear(self) -> None:
        self.listing.clear()
        _empty(self.charts)

    def _carry_on(self) -> None:
        if self._run and not (self._run.done or self.setup.running):
            for scenario in self._run.scenarios.values():
                game, every = scenario.game, self._run.experiment.method == "report"
                check_resumable(game, game.bots if every else scenario.bots, self._record.edition)
            if not saved.is_own(old := self._record):
                self._key, self._record = saved.new_run(old.link, old.title, old.about, old.games)
            self._clear()
            self._launch(self._run, play=True)
            self.setup.show()

    def _bring_back(self) -> None:
        if self._run:
            self.setup.take_up(self._run.experiment)
            self.setup.show()

    def _download(self) -> File:
        if self._run is None:
            raise CardlabError("There are no games yet. Run some first.")
        return self._run.file()

    def _launch(self, run: "Run", play: bool) -> None:
        self._cancel()
        self._stopping, self.setup.running, self.report.unseen = False, play, 0
        if play:
            self.report.publish(running=True, status="Shuffling…", study=None)
        work = self._work(run, play)
        next(work)  # a run is kept before the page hears of it
        cancel = in_slices(lambda: work, lambda _: None, partial(setattr, self.report, "error"))

        def end() -> None:
            cancel()
            work.close()

        self._cancel = end

    def _work(self, run: "Run", play: bool) -> Generator[None, None, None]:
        try:
            if play:
                self._save(run, CUT_OFF, announce=True)
            yield
            status = (yield from self._play(run)) if play else self._record.status
            yield from self._show_results(run, status)
        finally:
            self.report.publish(running=False)
            self.setup.running = False

    def _play(self, run: "Run") -> Generator[None, None, str]:
        began = due = monotonic()
        ending = "Stopped."
        try:
            while not (ending := self._ending(run, monotonic() - began)):
                attempt(partial(run.advance, SLICE), partial(setattr, self.report, "error"))
                if (now := monotonic()) >= due:
                    self._save(run, CUT_OFF)  # before the page is told
                    self._publish(run, status="Playing…")
                    due = now + max(FRAME, PLAY_FIRST * (monotonic() - now))
                yield
        finally:
            self._save(run, ending or "Stopped.", announce=True)
        return ending

    def _ending(self, run: "Run", seconds: float) -> str:
        if run.done:
            return "Finished."
        if self.report.error:
            return "Stopped by an error."
        if self._stopping:
            return "Stopped."
        if seconds >= MAX_SECONDS:
            return f"Stopped at the limit of {counted(MAX_SECONDS, 'second')}."
        return CUT_OFF if self.report.unseen >= MAX_UNSEEN else ""

    def _save(self, run: "Run", status: str, announce: bool = False) -> None:
        """Save the run. If the store fails, it goes on, and its results can be downloaded."""
        progress: dict[str, Any] = {"finished": run.finished, "played": run.played}
        self._record = replace(self._record, status=status, **progress)
        try:
            saved.save_run(self._key, self._record, run.packed(), self._key != self._stored)
            self._stored = self._key
            if announce:
                for upload in (one for s in run.scenarios.values() for one in s.uploads.values()):
                    upload.save_if_new()
                self.setup.list_runs()
            self._save_error = ""
        except StoreError as error:
            if announce:
                attempt(self.setup.list_runs, lambda _: None)
            self._save_error = f"This run is not being kept, so download what you need. {error}"

    def _publish(self, run: "Run", **changes: Any) -> None:
        changes |= {"finished": run.finished, "found": run.findings(), "done": run.done}
        self.report.publish(unkept=self._save_error, **changes)

    def _show_results(self, run: "Run", status: str) -> Iterator[None]:
        self._publish(run, status=status, running=False)
        if not run.finished:
            return
        if study := run.study():
            self.report.publish(study=study)
        else:
            self.listing.fill(*run.listed())
        self.setup.running, shown = False, []
        for chart in run.charts():
            shown.append(Shown(chart))
            yield
        self.charts.children = shown

    def _watch(self, row: dict[str, Any] | None) -> None:
        if row and row["decisions"] > MAX_MOVES:
            raise CardlabError(f"A replay has {MAX_MOVES:,} moves at most, and this game has more.")
        self._stop_replay()
        _empty(self.replay)
        self.listing.watched = row or {}
        if row and self._run:
            job = partial(_replay, self._run, row, self._record.edition)
            self._stop_replay = in_slices(job, self._show_replay, self._no_replay)

    def _show_replay(self, table: TableWidget) -> None:
        self.replay.children = (table,)
        self.listing.watched = {**self.listing.watched, "ready": True}

    def _no_replay(self, why: str) -> None:
        self.listing.watched, self.listing.error = {}, why


def _run_of(experiment: Experiment, kept: Sequence[str] = (), edition: int = EDITION) -> "Run":
    from cardlab.widgets.dashboards.run import Run  # pandas, which the page opens without

    return Run(experiment, kept, edition)


def _replay(run: "Run", row: dict[str, Any], edition: int) -> Iterator[TableWidget | None]:
    """Play the row's game again, and yield its table. A slow bot's game takes many slices."""
    bots, line = run.scenarios[row["setting"]].bots, list[Any]()
    yield from Work(map(line.append, run.states(row, edition))).slices()
    yield TableWidget(Match(line[-1]).branch(0), bots, seat_names(len(bots)), compact=True)


def _empty(box: Box) -> None:
    """Remove a box's children and close them, or they would never be freed."""
    old, box.children = box.children, ()
    for child in old:
        child.layout.close()
        child.close()


def dashboard(game: Game | None = None) -> Dashboard:
    """Run, compare and replay simulations without code. It opens on `game`, which may be yours."""
    if game is None:
        return Dashboard(first_game(), addressed=True)
    return Dashboard(check_game(game))
