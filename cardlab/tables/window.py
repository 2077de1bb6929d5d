"""One screen onto a room: whose cards it shows, and what a click does. It knows no widget.

A message about the position carries the `version` of the frame that was clicked, and does nothing
if the position has moved on. A move is some `{"type": "pick", "card": "4H"}` messages, then one
`{"type": "act", "move": "4H 5C 7D"}` with the move of a button in the frame's `actions`.
"""

import math
import time
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import count
from typing import Any, Protocol

from cardlab.core.errors import attempt
from cardlab.core.game import Game
from cardlab.core.scene import Scene
from cardlab.core.state import State, View
from cardlab.core.work import Job, Stop
from cardlab.tables.frame import Narrator, about, clocks, frame, pictures
from cardlab.tables.messages import Host, Message, T, dispatch, field
from cardlab.tables.room import Room

_VERSIONS = count(time.time_ns() // 1000)  # so that none comes round again after a restart
_CLICKS = ("pick", "act", "hand_over", "undo", "redo", "choose", "try")
_POSITIONAL = (*_CLICKS, "step", "time_out", "race")


class Aid(Protocol):
    """Something beside the felt, such as the coach. It may have `_on_` methods of its own."""

    def entered(self) -> None:
        """The window has left its room."""

    def refresh(self) -> dict[str, Any]:
        """Catch up with the window, and return what the frame should say as well."""


class Window:
    """It holds every person's seat, and so they share the screen."""

    def __init__(self, room: Room, host: Host) -> None:
        self.room, self.host = room, host
        self.aids: list[Aid] = []
        self.facts: dict[str, Any] = {}  # for the page, beside those of the room
        self._trial: Room | None = None
        self._holder: int | None = None  # who said "that's me" at the hand-over
        self._states: tuple[State, State] | None = None  # the room's, and the one on the felt
        self._version, self._handling, self._attending = 0, False, False
        self._picked: tuple[str, ...] = ()
        self._narrator = Narrator()
        self._ticket: object = None
        self._par_of: State | None = None
        self._stop_waiting: Stop = lambda: None

    def enter(self, room: Room) -> None:
        self.close()
        self.room, self._holder, self._states, self._attending = room, None, None, False
        room.attach(self)
        self.host.show(about=self.about())
        self.refresh()

    def close(self) -> None:
        self._stop_waiting()
        self.trial = None
        self.room.detach(self)
        for aid in self.aids:
            aid.entered()

    def about(self) -> dict[str, Any]:
        return about(self.room) | self.facts

    def complain(self, trouble: str) -> None:
        self.host.show(error=trouble)

    def winds(self, room: Room) -> bool:
        """Time passes while the page shows the cards, to whoever must move or over a trial."""
        waiting = room.persons_move and not self.deciding and not self._trial
        return self._attending and room is self.room and not waiting

    # What is on the screen

    @property
    def trial(self) -> Room | None:
        """A line that is being tried beside the match."""
        return self._trial

    @trial.setter
    def trial(self, room: Room | None) -> None:
        old, self._trial = self._trial, room
        if old and old is not room:
            old.detach(self)
        if room and old is not room:
            room.attach(self)

    @property
    def shown(self) -> Room:
        """What is on the felt."""
        self._catch_up()
        return self._trial or self.room

    @property
    def version(self) -> int:
        """Changes with the position, so that a click on an older one can be told apart."""
        self._catch_up()
        return self._version

    def _catch_up(self) -> None:
        real, before = self.room.match.state, self._states
        if before and before[0] is not real:
            self.trial = None
        state = (self._trial or self.room).match.state
        if not before or before[1] is not state:
            self._states, self._version, self._picked = (real, state), next(_VERSIONS), ()
            if real.to_move != self._holder:
                self._holder = None

    @property
    def seats(self) -> list[int]:
        """The seats that are played from this screen."""
        return self.shown.seating.people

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
        return self.view.scene(self._picked, self.shown.seating.names)

    @property
    def deciding(self) -> bool:
        """Whether the person at the screen is the one to move."""
        return self.shown.persons_move and self.viewer == self.shown.match.state.to_move

    def pick(self, cards: list[str]) -> None:
        if self.deciding:
            self._picked = self.view.scene(cards).picked

    def refresh(self) -> None:
        if not self._handling:
            attempt(self._paint, self.complain)

    def _paint(self) -> None:
        view, scene = self.view, self.scene
        whole = frame(self.shown, view, scene, self.seats, self.deciding)
        whole["log"] = self._narrator.log(view, whole["names"])
        whole |= clocks(self.room, None if self._trial else scene) | self._own_frame()
        for aid in self._aiding():
            whole |= aid.refresh()
        self.host.show(art=pictures(scene), frame=whole)
        self._find_par()

    def _own_frame(self) -> dict[str, Any]:
        ours = {"deal": self.room.key, "trial": bool(self._trial), "attending": self._attending}
        return {"version": self.version, **ours}

    def _aiding(self) -> list[Aid]:
        return self.aids

    def _find_par(self) -> None:
        state = self.room.match.state
        if state.outcome and state.game.players == 1 and state is not self._par_of:
            self._par_of = state
            self.host.show(par=None)
            if state.start and state.start.position is None:
                job = partial(_par, state.game, state.start.seed)
                self.host.run(job, partial(self._show_par, state))

    def _show_par(self, state: State, par: float) -> None:
        if state is self._par_of:
            self.host.show(par=par)

    # What the page sends

    def receive(self, message: Message, upload: bytes | None = None) -> None:
        kind, sent = message.get("type"), message.get("sent")
        if kind in _CLICKS and isinstance(sent, float) and time.time() - sent > self.host.patience:
            self.complain("That click took too long to arrive, so it was not played.")
        elif kind not in _POSITIONAL or message.get("version") == self.version:
            if kind != "attend":  # which the page sends by itself
                self.complain("")
            self._ticket = message.get("ticket")
            self._do(lambda: dispatch(message, upload, [self, *self._aiding()]))
            return
        answer(self.host, message.get("ticket"))

    def afterwards(self, job: Job, then: Callable[[Any], object]) -> None:
        """Finish with this message once a job has given its result. A later one replaces it."""
        self._wait(partial(self.host.run, job, urgent=True), then)

    def gradually(self, slices: Generator[None, None, T], then: Callable[[T], object]) -> None:
        """The same for work in this process. If one slice is enough, nothing waits."""

        def job() -> Iterator[T | None]:
            yield (yield from slices)

        if (result := next(rest := job())) is not None:
            then(result)
        else:
            self._wait(partial(self.host.run_here, lambda: rest), then)

    def _wait(self, start: Callable[..., Stop], then: Callable[[Any], object]) -> None:
        ticket, self._ticket = self._ticket, None

        def finish(work: Callable[[], object]) -> None:
            self._ticket = ticket
            self._do(work)

        self._stop_waiting()
        self._stop_waiting = start(
            lambda result: finish(lambda: then(result)),
            lambda trouble: finish(lambda: self.complain(trouble)),
        )

    def _do(self, work: Callable[[], object]) -> None:
        handling, self._handling = self._handling, True
        with self.room.changing(by=self):
            attempt(work, self.complain)
        self._handling = handling
        self.refresh()
        answer(self.host, self._ticket)
        self._ticket = None

    def _on_pick(self, message: Message) -> None:
        card = field(message, "card", str)
        others = [name for name in self._picked if name != card]
        self.pick(others if card in self._picked else [*others, card])

    def _on_act(self, message: Message) -> None:
        """Press the button that plays a move, if the scene has one."""
        move = field(message, "move", str)
        if self.deciding and move in [action.move for action in self.scene.actions]:
            self.shown.play(move)

    def _on_attend(self, message: Message) -> None:
        """The page says whether its cards are showing, and says it again while a clock runs."""
        self._attending = field(message, "on", bool)

    def _on_step(self, message: Message) -> None:
        self.shown.step(self.host.run)

    def _on_time_out(self, message: Message) -> None:
        self.room.time_out()

    def _on_race(self, message: Message) -> None:
        self.shown.run_race(self._claims(message))

    def _claims(self, message: Message) -> dict[int, Any]:
        claims = field(message, "claims", dict)
        return {seat: claims[str(seat)] for seat in self.seats if str(seat) in claims}

    def _on_hand_over(self, message: Message) -> None:
        if self.shown.persons_move:
            self._holder, self._version = self.shown.match.state.to_move, next(_VERSIONS)

    def _on_undo(self, message: Message) -> None:
        self.shown.undo()

    def _on_redo(self, message: Message) -> None:
        self.shown.redo()

    def _on_go_to(self, message: Message) -> None:
        self.shown.go_to(field(message, "at", int))


def answer(host: Host, ticket: object) -> None:
    """Tell the page that its message has been dealt with, and the time, to stamp its clicks by."""
    if isinstance(ticket, float) and math.isfinite(ticket):
        host.show(answered=ticket, now=time.time())


def _par(game: Game, seed: int) -> Iterator[float | None]:
    yield game.par(seed)
