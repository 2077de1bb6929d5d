"""The card table. Python owns the game: a frame goes down, and small messages come up.

A message about the position carries the `version` of the frame that was clicked, and does nothing
if the position has moved on. A move is some `{"type": "pick", "card": "4H"}` messages, then one
`{"type": "act", "move": "4H 5C 7D"}` with the move of a button in the frame's `actions`.
"""

import math
import random
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import traitlets

from cardlab.core.chance import read_seed
from cardlab.core.game import Bot, Game
from cardlab.play.match import Match
from cardlab.play.record import MAX_BYTES
from cardlab.play.seating import MAX_NAME, Seating, default_bot
from cardlab.play.sitting import Sitting
from cardlab.widgets import settings
from cardlab.widgets.base import Message, field, static
from cardlab.widgets.table.coaching import Coached
from cardlab.widgets.table.frame import frame, pictures

_PARTS = ("felt", "motion", "controls", "time", "coach", "memory", "dialogs", "main")
_POSITIONAL = (
    "pick", "act", "step", "time_out", "race", "hand_over", "undo", "redo", "choose", "try",
)  # fmt: skip


class Table(Coached):
    """Make one with `cardlab.table`. `match` is live: play on it and the cards move."""

    _esm = static("dom.js", "settings.js", *(f"table/{part}.js" for part in _PARTS))
    _css = static("theme.css", "table/felt.css", "table/panels.css")

    match: Match = traitlets.Instance(Match)  # type: ignore[assignment]
    about: Any = traitlets.Dict().tag(sync=True)
    frame: Any = traitlets.Dict().tag(sync=True)
    art: Any = traitlets.Dict().tag(sync=True)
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
        seating = Seating.of(match.game, seats, names)
        self._coach, self._compact = coach, compact
        self._asking = "explorer" if explorer and coach else ""
        self._keeping = self._handling = False
        self._stops = {}
        self._opening = match.branch()
        self._sit(match, seating)
        super().__init__()  # last, so that the page never sees an empty table

    def _sit(self, match: Match, seating: Seating) -> None:
        self._sitting, self._trial = Sitting(match, seating), None
        self._replace("watch", match.watch(self._match_moved))
        self._close_review()
        self.about = self._about()
        self.match = match
        self._match_moved()

    def _take_up(self, match: Match, seating: Seating) -> None:
        """Another line of the same deal goes into the same match, which a cell may be holding."""
        first, ours = match.states[0], self.match.states[0]
        if first == ours and first.start == ours.start:
            self.match.follow(match)
            match = self.match
        self._sit(match, seating)

    @traitlets.observe("match")
    def _match_replaced(self, change: Any) -> None:
        old, match = self._sitting, self.match
        if match is not old.match:
            same = type(match.game) is type(old.match.game)
            fits = same and match.game.players == old.match.game.players
            self._sit(match, old.seating if fits else Seating.of(match.game, None))

    def _about(self) -> dict[str, Any]:
        match, seating = self._sitting.match, self._sitting.seating
        game, start = match.game, match.state.start
        seed = start.seed if start and start.position is None else None
        return {
            "coach": self._coach,
            "compact": self._compact,
            **{name: getattr(game, name) for name in ("name", "title", "credit", "notice")},
            "rules": game.rules,
            "grades": game.grades,
            "measure": vars(game.measure),
            "options": settings.controls(game),
            "bots": [default_bot(game), *(bot for bot in game.bots if bot != default_bot(game))],
            "seats": seating.kinds,
            "names": seating.given_names,
            "seed": "" if seed is None else str(seed),
            "link": settings.link(game, seed),
            "opening": self._opening_name(),
            "setup": settings.link(game, None),
            "limits": {"name": MAX_NAME, "file": MAX_BYTES},
        }

    def _opening_name(self) -> str:
        """Names the table across reloads. A replay has no name, for there is nothing to resume."""
        opening = self._opening
        if opening.state.start is None or opening.at + 1 < len(opening.line):
            return ""
        return blake2b(opening.to_json().encode(), digest_size=8).hexdigest()

    def _match_moved(self) -> None:
        self._trial = None
        if not self._handling:
            with self.hold_sync():
                self.attempt(self._refresh)

    def _refresh(self) -> None:
        sitting, scene = self._shown, self._shown.scene
        self.art = pictures(scene)
        self._keep_advising()
        ours = {"deal": self._sitting.number, "trial": bool(self._trial), "asking": self._asking}
        self.frame = frame(sitting, scene) | ours
        if self._keeping and self.match.state.start:
            self.kept = {
                "record": self.match.to_json(),
                "seats": self._sitting.seating.kinds,
                "names": list(self._sitting.seating.given_names),
            }

    def receive(self, message: object, buffers: Sequence[Any] = ()) -> None:
        if not isinstance(message, dict):
            return
        if message.get("type") in _POSITIONAL and message.get("version") != self._shown.version:
            return
        with self.hold_sync():
            self._handling = True
            try:
                super().receive(message, buffers)
            finally:
                self._handling = False
            refusal = self.error
            self.attempt(self._refresh)
            self.error = self.error or refusal
            if isinstance(ticket := message.get("ticket"), float) and math.isfinite(ticket):
                self.answered = ticket

    # Playing

    def _on_pick(self, message: Message) -> None:
        self._shown.toggle(field(message, "card", str))

    def _on_act(self, message: Message) -> None:
        self._shown.act(field(message, "move", str), message.get("seconds"))

    def _on_step(self, message: Message) -> None:
        self._shown.step()

    def _on_time_out(self, message: Message) -> None:
        self._shown.time_out()

    def _on_race(self, message: Message) -> None:
        claims, people = field(message, "claims", dict), self._shown.seating.people
        self._shown.run_race({seat: claims[str(seat)] for seat in people if str(seat) in claims})

    def _on_hand_over(self, message: Message) -> None:
        self._shown.hand_over()

    def _on_undo(self, message: Message) -> None:
        self._shown.undo()

    def _on_redo(self, message: Message) -> None:
        self._shown.redo()

    def _on_go_to(self, message: Message) -> None:
        self._shown.match.go_to(field(message, "at", int))

    # Dealing and files

    def _on_again(self, message: Message) -> None:
        start = self._opening.branch() if self._compact else Match(self.match.states[0])
        self._take_up(start, self._sitting.seating)

    def _on_deal(self, message: Message) -> None:
        game, seating = self.match.game, self._sitting.seating
        if "options" in message:
            game = settings.adjusted(game, field(message, "options", dict), message["upload"])
            seating = self._seating(game, message)
        seed = read_seed(field(message, "seed", str)) if message.get("seed") else None
        if message.get("grade") and seed is None:
            seed = game.graded_seed(field(message, "grade", str), random.SystemRandom())
        self._sit(Match(game, seed), seating)

    def _seating(self, game: Game, message: Message) -> Seating:
        """The seats that the page names. A bot written in a notebook is known by its name."""
        old = self._sitting.seating
        own = dict(zip(old.kinds, old.players, strict=True))
        seats = [own.get(kind, kind) for kind in map(str, field(message, "seats", list))]
        return Seating.of(game, seats, field(message, "names", list))

    def _on_open(self, message: Message) -> None:
        self.match = Match.from_json(field(message, "upload", bytes), type(self.match.game))

    def _on_save(self, message: Message) -> None:
        game = self.match.game
        if "option" not in message:
            name, data = f"{game.name}-{self.match.seed}.json", self.match.to_json().encode()
        else:
            name, data = settings.option_file(game, field(message, "option", str))
        self.send({"type": "file", "name": name}, [data])

    def _on_resume(self, message: Message) -> None:
        """The page will keep the record from now on, and may hold one from before a reload."""
        self._keeping = True
        if message.get("record"):
            match = Match.from_json(field(message, "record", str), type(self.match.game))
            if not self._compact or match.states[0] == self.match.states[0]:
                self._take_up(match, self._seating(match.game, message))
