"""One page's view of a live match: whose cards it shows, what is picked, and any trial line."""

import time
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeVar

from cardlab.core.errors import attempt
from cardlab.core.game import Game
from cardlab.core.scene import Scene
from cardlab.core.state import State, View
from cardlab.core.work import Job, Stop
from cardlab.tables.frame import Narrator, about, clocks, frame, pictures
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.permissions import Phase
from cardlab.tables.transport import Transport, acknowledge

T = TypeVar("T")
_VERSIONS = count(time.time_ns() // 1000)  # so that none comes round again after a restart


class Panel:
    """Something beside the felt, such as the coach."""

    def reset(self) -> None:
        """Forget the match, which the client has left."""

    def refresh(self) -> dict[str, Any]:
        """Catch up with the client, and return what the frame should say as well."""
        raise NotImplementedError


class RoomSeat(NamedTuple):
    """A client's place in a room, which moves the bots and the clocks so that no page does."""

    number: int | None  # None for an onlooker
    phase: Callable[[], Phase]
    note_help: Callable[[], None]


class Client:
    """Without a `seat` it holds every person's seat, and so they share the screen."""

    def __init__(self, live: LiveMatch, transport: Transport, seat: RoomSeat | None) -> None:
        self.live, self.transport, self.seat = live, transport, seat
        self.panels: list[Panel] = []
        self.facts: dict[str, Any] = {}  # for the page, beside those of the match
        self.is_attending = False  # whether the page is showing the cards
        self._trial: LiveMatch | None = None
        self._holder: int | None = None  # who said "that's me" at the hand-over
        self._states: tuple[State, State] | None = None  # the match's, and the one on the felt
        self._version, self._is_handling = 0, False
        self._picked: tuple[str, ...] = ()
        self._drawn: tuple[State, object, Scene] | None = None
        self._narrator = Narrator()
        self._ticket: float | None = None
        self._par_of: State | None = None
        self._stop_waiting: Stop = lambda: None

    def enter(self, live: LiveMatch) -> None:
        self.close()
        self.live, self._holder, self._states, self.is_attending = live, None, None, False
        live.attach(self)
        self.show_about()
        self.refresh()

    def close(self) -> None:
        self._stop_waiting()
        self.trial = None
        self.live.detach(self)
        for panel in self.panels:
            panel.reset()

    def show_about(self) -> None:
        """Send what stays the same from move to move. A deal number gives away every card."""
        is_secret = self.seat and self.seat.phase() is not Phase.OVER
        secret = {"seed": "", "link": ""} if is_secret else {}
        self.transport.show(about=about(self.live) | self.facts | secret)

    def complain(self, error: str) -> None:
        self.transport.show(error=error)

    def note_help(self) -> None:
        """Record that the person at the screen has used the coach."""
        (self.seat or self.live).note_help()
        if self._trial:
            self._trial.helped = True

    def runs_the_clock(self, live: LiveMatch) -> bool:
        """Time passes while the page shows the cards, to whoever must move or over a trial."""
        waiting = live.persons_move and not self.deciding and not self._trial
        return not self.seat and self.is_attending and live is self.live and not waiting

    # What is on the screen

    @property
    def trial(self) -> LiveMatch | None:
        """A line that is being tried beside the match."""
        return self._trial

    @trial.setter
    def trial(self, live: LiveMatch | None) -> None:
        old, self._trial = self._trial, live
        if old and old is not live:
            old.detach(self)
        if live and old is not live:
            live.attach(self)

    @property
    def shown(self) -> LiveMatch:
        """What is on the felt."""
        self._catch_up()
        return self._trial or self.live

    @property
    def version(self) -> int:
        """Changes with the position, so that a click on an older one can be told apart."""
        self._catch_up()
        return self._version

    def _catch_up(self) -> None:
        real, before = self.live.match.state, self._states
        if before and before[0] is not real:
            self.trial = None
        state = (self._trial or self.live).match.state
        if not before or before[1] is not state:
            self._states, self._version, self._picked = (real, state), next(_VERSIONS), ()
            if real.to_move != self._holder:
                self._holder = None

    @property
    def seats(self) -> list[int]:
        """The seats that are played from this screen."""
        if self.seat:
            return [] if self.seat.number is None else [self.seat.number]
        own = self.shown.own_seat
        return [own] if own is not None and self.shown.over else self.shown.seating.people

    @property
    def viewer(self) -> int | None:
        """The seat whose view is on the screen. None shows only what is public."""
        state, seats = self.shown.match.state, self.seats
        if len(seats) == 1:
            return seats[0]
        seat: int | None = state.to_move
        if seat in seats and (seat == self._holder or not state.view(seat).scene().private):
            return seat
        return None

    @property
    def view(self) -> View:
        view: View = self.shown.match.state.view(self.viewer)
        return view

    @property
    def scene(self) -> Scene:
        self._catch_up()
        return self._scene_with(self._picked)

    def _scene_with(self, picked: tuple[str, ...]) -> Scene:
        """The last one is kept, since a click is checked against the scene that was sent."""
        state, drawn_for = self.shown.match.state, (self.viewer, picked, self.shown.seating.names)
        if not (self._drawn and self._drawn[0] is state and self._drawn[1] == drawn_for):
            self._drawn = state, drawn_for, self.view.scene(*drawn_for[1:])
        return self._drawn[2]

    @property
    def is_paused(self) -> bool:
        return bool(self.seat and self.seat.phase() is Phase.PAUSED and not self.live.over)

    @property
    def deciding(self) -> bool:
        """Whether the person at the screen is the one to move."""
        is_theirs = self.shown.persons_move and self.viewer == self.shown.match.state.to_move
        return is_theirs and not self.is_paused

    def refresh(self) -> None:
        if self in self.live.watchers and not self._is_handling:
            attempt(self._send_frame, self.complain)

    def _send_frame(self) -> None:
        view, scene = self.view, self.scene
        whole = frame(self.shown, view, scene, self.seats, self.deciding)
        whole["log"] = self._narrator.log(view, whole["names"])
        whole |= clocks(self.live, None if self._trial else scene)
        whole |= {"version": self.version, "deal": self.live.key, "trial": bool(self._trial)}
        whole["attending"] = self.is_attending
        if self.seat:
            whole |= {"canUndo": False, "canScrub": self.live.over, "handOver": False}
        for panel in self.panels:
            whole |= panel.refresh()
        self.transport.show(art=pictures(scene), frame=whole)
        self._find_par()

    def _find_par(self) -> None:
        state = self.live.match.state
        if state.outcome and state.game.players == 1 and state is not self._par_of:
            self._par_of = state
            self.transport.show(par=None)
            if state.start and state.start.position is None:
                job = partial(_par, state.game, state.start.seed)
                self.transport.run(job, partial(self._show_par, state), self.complain)

    def _show_par(self, state: State, par: float) -> None:
        if state is self._par_of:
            self.transport.show(par=par)

    # Dealing with a message

    def handle(self, work: Callable[[], object], ticket: float | None) -> None:
        """Do the work as one change, show its error or its frame, and then answer the ticket."""
        was_handling, self._is_handling, self._ticket = self._is_handling, True, ticket
        with self.live.changing(by=self):
            attempt(work, self.complain)
        self._is_handling = was_handling
        self.refresh()
        acknowledge(self.transport, self._ticket)
        self._ticket = None

    def fill(self, part: str, job: Job) -> Stop:
        """Show each result of a job as this part of the page."""
        return self.transport.run(job, lambda x: self.transport.show(**{part: x}), self.complain)

    def after_job(self, job: Job, then: Callable[[Any], object]) -> None:
        """Finish with this message once a job has given its result. A later one replaces it."""
        self._wait(partial(self.transport.run, job, urgent=True), then)

    def after_slices(self, slices: Generator[None, None, T], then: Callable[[T], object]) -> None:
        """The same for work in this process. If one slice is enough, nothing waits."""

        def job() -> Iterator[T | None]:
            yield (yield from slices)

        if (result := next(rest := job())) is not None:
            then(result)
        else:
            self._wait(partial(self.transport.run_here, lambda: rest), then)

    def _wait(self, start: Callable[..., Stop], then: Callable[[Any], object]) -> None:
        ticket, self._ticket = self._ticket, None
        self._stop_waiting()
        self._stop_waiting = start(
            lambda result: self.handle(partial(then, result), ticket),
            lambda error: self.handle(partial(self.complain, error), ticket),
        )

    # Playing

    def pick(self, cards: list[str]) -> None:
        if self.deciding:
            self._picked = self._scene_with(tuple(cards)).picked

    def toggle(self, card: str) -> None:
        others = [name for name in self._picked if name != card]
        self.pick(others if card in self._picked else [*others, card])

    def act(self, move: str) -> None:
        """Press the button that plays a move, if the scene has one."""
        if self.deciding and move in [action.move for action in self.scene.actions]:
            self.shown.play(move)

    def step(self) -> None:
        self.shown.step(self.transport.run)

    def race(self, claims: Mapping[int, float | None]) -> None:
        """Settle a race. In a room, give this seat's answer, and wait for the others'."""
        own = {seat: claims[seat] for seat in self.seats if seat in claims}
        if self.trial or not self.seat:
            self.shown.run_race(own)
        elif (flip := self.live.flip) and self.seats[0] in flip.people:
            flip.answer(self.seats[0], own)

    def hand_over(self) -> None:
        if self.shown.persons_move:
            self._holder, self._version = self.shown.match.state.to_move, next(_VERSIONS)


def _par(game: Game, seed: int) -> Iterator[float | None]:
    yield game.par(seed)
