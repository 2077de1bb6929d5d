"""One screen onto a room: whose cards it shows, and what a click does. It knows no widget.

A message about the position carries the `version` of the frame that was clicked, and does nothing
if the position has moved on. A move is some `{"type": "pick", "card": "4H"}` messages, then one
`{"type": "act", "move": "4H 5C 7D"}` with the move of a button in the frame's `actions`.
"""

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Protocol

from cardlab.core.scene import Scene
from cardlab.core.state import State, View
from cardlab.play.frame import about, frame, pictures
from cardlab.play.messages import Message, dispatch, explain, field
from cardlab.play.room import Room

Stop = Callable[[], object]
_VERSIONS = count()
_POSITIONAL = (
    "pick", "act", "step", "time_out", "race", "hand_over", "undo", "redo", "choose", "try",
)  # fmt: skip


class Host(Protocol):
    """What joins a window to its page."""

    def show(self, **parts: Any) -> None: ...

    def give(self, name: str, data: bytes) -> None:
        """Send the page a file to download."""

    def run(self, job: Callable[[], Iterator[Any]], take: Callable[[Any], object]) -> Stop:
        """Do long work without holding up clicks. `take` gets all that it yields but None."""


class Aid(Protocol):
    """Something beside the felt, such as the coach. It may have `_on_` methods of its own."""

    def entered(self) -> None:
        """The window has left its room."""

    def refresh(self) -> dict[str, Any]:
        """Catch up with the window, and return what the frame should say as well."""


class Window:
    def __init__(self, room: Room, host: Host) -> None:
        self.room, self.host = room, host
        self.trial: Room | None = None  # a line that is being tried beside the match
        self.aids: list[Aid] = []
        self.facts: dict[str, Any] = {}  # for the page, beside those of the room
        self._holder: int | None = None  # who said "that's me" at the hand-over
        self._state: State | None = None
        self._version, self._handling = 0, False
        self._picked: tuple[str, ...] = ()
        self._unwatch: Stop = lambda: None

    def enter(self, room: Room) -> None:
        self.close()
        self.room, self._holder, self._state = room, None, None
        self._unwatch = room.match.watch(self._moved)
        self.host.show(about=self.about())
        self._moved()

    def close(self) -> None:
        self._unwatch()
        self._unwatch = lambda: None
        for aid in self.aids:
            aid.entered()

    def about(self) -> dict[str, Any]:
        return about(self.room) | self.facts

    @property
    def shown(self) -> Room:
        """What is on the felt."""
        return self.trial or self.room

    @property
    def version(self) -> int:
        """Changes with the position, so that a click on an older one can be told apart."""
        self._catch_up()
        return self._version

    def _catch_up(self) -> None:
        state = self.shown.match.state
        if state is not self._state:
            self._state, self._version, self._picked = state, next(_VERSIONS), ()
            if state.to_move != self._holder:
                self._holder = None

    @property
    def viewer(self) -> int | None:
        """The seat whose view is on the screen. None shows only what is public."""
        self._catch_up()
        state, people = self.shown.match.state, self.shown.seating.people
        if state.game.players == 1:
            return 0
        if len(people) == 1:
            return people[0]
        seat: int | None = state.to_move
        if seat in people and (seat == self._holder or not state.view(seat).scene().private):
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

    def _moved(self) -> None:
        self.trial = None
        if not self._handling:
            self.host.show(error="")
            self._attempt(self.refresh)

    def refresh(self) -> None:
        scene = self.scene
        ours = {"deal": self.room.number, "trial": bool(self.trial), "version": self.version}
        for aid in self.aids:
            ours |= aid.refresh()
        whole = frame(self.shown, self.view, scene, self.deciding) | ours
        self.host.show(art=pictures(scene), frame=whole)

    def receive(self, message: Message, upload: bytes | None = None) -> None:
        if message.get("type") in _POSITIONAL and message.get("version") != self.version:
            return
        self.host.show(error="")
        self._handling = True
        self._attempt(lambda: dispatch(message, upload, [self, *self.aids]))
        self._handling = False
        self._attempt(self.refresh)
        if isinstance(ticket := message.get("ticket"), float) and math.isfinite(ticket):
            self.host.show(answered=ticket)

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception as error:
            self.host.show(error=explain(error))

    def _on_pick(self, message: Message) -> None:
        card = field(message, "card", str)
        others = [name for name in self._picked if name != card]
        self.pick(others if card in self._picked else [*others, card])

    def _on_act(self, message: Message) -> None:
        """Press the button that plays a move, if the scene has one."""
        move, scene = field(message, "move", str), self.scene
        if self.deciding and move in [action.move for action in scene.actions]:
            self.shown.match.play(move, message.get("seconds") if scene.clocks else None)

    def _on_step(self, message: Message) -> None:
        self.shown.step()

    def _on_time_out(self, message: Message) -> None:
        if self.deciding and (deadline := self.scene.deadline):
            self.shown.match.play(deadline.move, deadline.seconds)

    def _on_race(self, message: Message) -> None:
        claims, people = field(message, "claims", dict), self.shown.seating.people
        self.shown.run_race({seat: claims[str(seat)] for seat in people if str(seat) in claims})

    def _on_hand_over(self, message: Message) -> None:
        if self.shown.persons_move:
            self._holder, self._version = self.shown.match.state.to_move, next(_VERSIONS)

    def _on_undo(self, message: Message) -> None:
        self.shown.undo()

    def _on_redo(self, message: Message) -> None:
        self.shown.redo()

    def _on_go_to(self, message: Message) -> None:
        self.shown.match.go_to(field(message, "at", int))
