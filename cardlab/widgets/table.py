"""The card table. Python owns the game: a frame goes down, and small messages come up.

A message about the position carries the `version` of the frame that was clicked, and does nothing
if the position has moved on. A Merchant trade is three `{"type": "pick", "card": "4H"}` messages and
one `{"type": "act", "move": "4H 5C 7D"}`, whose move is that of a button in the frame's `actions`.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import traitlets

from cardlab.core.chance import Stream, read_seed
from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot, Game
from cardlab.play.match import Match
from cardlab.play.record import MAX_BYTES
from cardlab.play.seating import MAX_NAME, PERSON, Seating, default_bot
from cardlab.play.sitting import Sitting
from cardlab.widgets import settings
from cardlab.widgets.base import Message, Widget, explain, field, in_slices, static
from cardlab.widgets.frame import frame, pictures

_PARTS = ("felt", "motion", "controls", "time", "coach", "memory", "dialogs", "main")


class Table(Widget):
    """Make one with `cardlab.table`. `match` is live: play on it and the cards move."""

    _esm = static("dom.js", "settings.js", *(f"table/{part}.js" for part in _PARTS))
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
        seating = Seating.of(match.game, seats, names)
        self._style = {"coach": coach, "compact": compact}
        self._asking = "explorer" if explorer and coach else ""
        self._trial: Sitting | None = None
        self._reviewed: Match | None = None
        self._keeping = self._handling = False
        self._asked: object = None
        self._stops: dict[str, Callable[[], object]] = {}
        self._sit(match, seating)
        super().__init__()  # last, so that the page never sees an empty table

    @property
    def sitting(self) -> Sitting:
        """What is on the felt: the match, or a line being tried beside it."""
        return self._trial or self._sitting

    def _sit(self, match: Match, seating: Seating) -> None:
        self._sitting, self._trial = Sitting(match, seating), None
        self._start("watch", match.watch(self._match_moved))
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

    def _start(self, job: str, stop: Callable[[], object] = lambda: None) -> None:
        """Note how to stop a job, and stop the one that it replaces."""
        if job in self._stops:
            self._stops[job]()
        self._stops[job] = stop

    def _about(self) -> dict[str, Any]:
        match, seating = self._sitting.match, self._sitting.seating
        game, start = match.game, match.state.start
        seed = start.seed if start and start.position is None else None
        return {
            **self._style,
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
            "setup": settings.link(game, None),
            "limits": {"name": MAX_NAME, "file": MAX_BYTES},
        }

    def _match_moved(self) -> None:
        self._trial = None
        if not self._handling:
            with self.hold_sync():
                self.attempt(self._refresh)

    def _refresh(self) -> None:
        sitting, scene = self.sitting, self.sitting.scene
        self.art = pictures(scene)
        if self._asking == "hint" and self._asked not in (None, sitting.version):
            self._asking = ""
        ours = {"deal": self._sitting.number, "trial": bool(self._trial), "asking": self._asking}
        self.frame = frame(sitting, scene) | ours
        if self._keeping and self.match.state.start:
            self.kept = {
                "record": self.match.to_json(),
                "seats": self._sitting.seating.kinds,
                "names": self._sitting.seating.given_names,
            }
        asked = sitting.version if self._asking and sitting.deciding else None
        if asked != self._asked:
            self._asked, self.advice = asked, {}
            self._start("advice")
            if asked is not None:
                self._consult("advice", "explore", sitting.view, sitting.seating.names)

    def _consult(self, trait: str, question: str, *arguments: object) -> None:
        from cardlab.widgets import advice  # a visitor who never asks does not pay for the coach

        def work() -> Iterator[None]:
            try:
                yield from getattr(advice, question)(*arguments, lambda x: setattr(self, trait, x))
            except Exception as error:
                self.error = explain(error)

        self._start(trait, in_slices(work()))

    def receive(self, message: object, buffers: Sequence[Any] = ()) -> None:
        if not isinstance(message, dict):
            return
        if message.get("type") in _POSITIONAL and message.get("version") != self.sitting.version:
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
            if isinstance(message.get("ticket"), float):
                self.answered = message["ticket"]

    def close(self) -> None:
        for job in list(getattr(self, "_stops", ())):
            self._start(job)
        super().close()

    # Playing

    def _on_pick(self, message: Message) -> None:
        self.sitting.toggle(field(message, "card", str))

    def _on_act(self, message: Message) -> None:
        self.sitting.act(field(message, "move", str), message.get("seconds"))

    def _on_step(self, message: Message) -> None:
        self.sitting.step()

    def _on_time_out(self, message: Message) -> None:
        self.sitting.time_out()

    def _on_race(self, message: Message) -> None:
        claims, people = field(message, "claims", dict), self.sitting.seating.people
        self.sitting.run_race({seat: claims[str(seat)] for seat in people if str(seat) in claims})

    def _on_hand_over(self, message: Message) -> None:
        self.sitting.hand_over()

    def _on_undo(self, message: Message) -> None:
        self.sitting.undo()

    def _on_redo(self, message: Message) -> None:
        self.sitting.redo()

    def _on_go_to(self, message: Message) -> None:
        self.sitting.match.go_to(field(message, "at", int))

    # Dealing and files

    def _on_again(self, message: Message) -> None:
        self._take_up(Match(self.match.states[0]), self._sitting.seating)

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
        seats = [own.get(str(kind), kind) for kind in field(message, "seats", list)[:100]]
        return Seating.of(game, seats, field(message, "names", list))

    def _on_open(self, message: Message) -> None:
        self.match = Match.from_json(field(message, "upload", bytes), type(self.match.game))

    def _on_save(self, message: Message) -> None:
        game = self.match.game
        if "option" not in message:
            name, data = f"{game.name}-{self.match.seed}.json", self.match.to_json().encode()
        elif (spec := game.options.get(field(message, "option", str))) and spec.upload:
            name, data = spec.upload.filename, spec.upload.write(game.settings[message["option"]])
        else:
            raise CardlabError("That option has no file.")
        self.send({"type": "file", "name": name}, [data])

    def _on_resume(self, message: Message) -> None:
        """The page will keep the record from now on, and may hold one from before a reload."""
        self._keeping = True
        if message.get("record"):
            match = Match.from_json(field(message, "record", str), type(self.match.game))
            self._take_up(match, self._seating(match.game, message))

    # The coach

    def _on_ask(self, message: Message) -> None:
        wanted = message.get("what")
        self._asking = wanted if self._style["coach"] and wanted in ("hint", "explorer") else ""

    def _on_choose(self, message: Message) -> None:
        if self.sitting.deciding:
            view = self.sitting.view
            self.sitting.pick(list(view.picks(view.check(field(message, "move", str)))))

    def _on_try(self, message: Message) -> None:
        """Play on in a sampled world, because trying the real deal would show its next cards."""
        sitting, move = self.sitting, field(message, "move", str)
        if not (self._style["coach"] and sitting.deciding):
            return
        if sitting is not self._trial:
            world = sitting.view.sample(Stream("try", sitting.version))
            game, seats = world.game, range(world.game.players)
            players = [PERSON if seat == sitting.viewer else default_bot(game) for seat in seats]
            sitting = Sitting(Match(world), Seating(tuple(players), tuple(sitting.seating.names)))
        sitting.match.play(move)
        self._trial = sitting

    def _on_come_back(self, message: Message) -> None:
        self._trial = None

    def _on_review(self, message: Message) -> None:
        self._close_review()
        if self._style["coach"] and message.get("seat") is not None:
            seat, seating = field(message, "seat", int), self._sitting.seating
            if seat not in (seating.people or range(self.match.game.players)):
                raise CardlabError("Only a person's own play can be reviewed at this table.")
            if self.match.state.outcome is None and seat != self._sitting.viewer:
                raise CardlabError("That seat's play can be reviewed when the game is over.")
            self._reviewed, self._asking = self.match.branch(), ""
            self.verdicts = {"seat": seat, "decisions": [], "progress": 0}
            self._consult("verdicts", "review", self._reviewed, seat, seating.names)

    def _close_review(self) -> None:
        self._start("verdicts")
        self._reviewed, self.verdicts = None, {}

    def _on_revisit(self, message: Message) -> None:
        """Go to a point of the reviewed game, even if another line has been played since."""
        if self._reviewed:
            self.match.follow(self._reviewed.branch(field(message, "at", int)))


_POSITIONAL = (
    "pick", "act", "step", "time_out", "race", "hand_over", "undo", "redo", "choose", "try",
)  # fmt: skip
