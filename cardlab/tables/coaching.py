"""The coach's side of a table: hints, the explorer, lines tried out, and the review."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.work import Stop
from cardlab.play.match import Match, default_bot
from cardlab.tables import advice
from cardlab.tables.messages import Message, field
from cardlab.tables.room import Room
from cardlab.tables.seating import PERSON, Seating
from cardlab.tables.window import Window


class Coach:
    def __init__(self, window: Window, *, explorer: bool = False) -> None:
        self.window = window
        self._asking = "explorer" if explorer else ""  # or "hint"
        self._asked: int | None = None  # the version that the advice is about
        self._reviewed: Match | None = None
        self._stops: dict[str, Stop] = {}
        window.aids.append(self)
        window.facts["coach"] = True

    def _consult(self, part: str, job: Callable[[], Iterator[Any]] | None, **first: Any) -> None:
        """Stop what was filling this part of the page, and give it to another job."""
        host = self.window.host
        self._stops.pop(part, lambda: None)()
        host.show(**{part: first})
        if job:
            self._stops[part] = host.run(job, lambda answer: host.show(**{part: answer}))

    def entered(self) -> None:
        self._reviewed = self._asked = None
        self._consult("advice", None)
        self._consult("verdicts", None)

    def refresh(self) -> dict[str, Any]:
        """The explorer follows the game from move to move. A hint is for one move only."""
        window = self.window
        if self._reviewed and len(window.seats) > 1 and not window.room.over:
            self._reviewed = None  # it names cards, and the screen is being handed round again
            self._consult("verdicts", None)
        if self._asking:
            window.room.note_help()
        if self._asking == "hint" and self._asked not in (None, window.version):
            self._asking = ""
        asked = window.version if self._asking and window.deciding else None
        if asked != self._asked:
            self._asked, names = asked, window.shown.seating.names
            job = None if asked is None else partial(advice.explore, window.view, names)
            self._consult("advice", job)
        return {"asking": self._asking, "strayed": self._strayed()}

    def _strayed(self) -> bool:
        """Whether the table has left the line that the review is of."""
        match, reviewed = self.window.room.match, self._reviewed
        return reviewed is not None and list(match.steps) != list(reviewed.steps)[: match.at]

    def _on_ask(self, message: Message) -> None:
        wanted = str(message.get("what"))
        self._asking = wanted if wanted in ("hint", "explorer") else ""

    def _on_choose(self, message: Message) -> None:
        if self.window.deciding:
            view = self.window.view
            self.window.pick(list(view.picks(view.check(field(message, "move", str)))))

    def _on_try(self, message: Message) -> None:
        """Play on in a sampled world, because trying the real deal would show its next cards."""
        window, trial = self.window, self.window.trial
        if not window.deciding:
            return
        if trial is None:
            world = window.view.sample(Stream("try", window.version))
            bot, seats = default_bot(world.game), range(world.game.players)
            players = tuple(PERSON if seat == window.viewer else bot for seat in seats)
            trial = Room(Match(world), Seating(players, tuple(window.room.seating.names)))
        trial.match.play(field(message, "move", str))
        window.trial = trial

    def _on_come_back(self, message: Message) -> None:
        self.window.trial = None

    def _on_review(self, message: Message) -> None:
        room = self.window.room
        match = room.match.branch()
        self._reviewed = None
        self._consult("verdicts", None)
        if message.get("seat") is not None:
            seat = field(message, "seat", int)
            match.state.view(seat)  # refuses a seat that the game does not have
            if match.state.outcome is None and seat != self.window.viewer:
                raise CardlabError("That seat's play can be reviewed when the game is over.")
            self._reviewed, self._asking = match, ""
            job = partial(advice.review, match, seat, room.seating.names)
            self._consult("verdicts", job, seat=seat, decisions=[], progress=0)

    def _on_revisit(self, message: Message) -> None:
        """Go to a point of the reviewed game, even if another line has been played since."""
        if self._reviewed:
            self.window.room.revisit(self._reviewed.branch(field(message, "at", int)))
