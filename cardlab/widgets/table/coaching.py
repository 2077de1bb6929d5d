"""The coach's side of a table: hints, the explorer, lines tried out, and the review."""

from collections.abc import Callable, Iterator
from typing import Any

import traitlets

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.play.match import Match
from cardlab.play.seating import PERSON, Seating, default_bot
from cardlab.play.sitting import Sitting
from cardlab.widgets.base import Message, Widget, explain, field, in_slices
from cardlab.widgets.table import advice


class Coached(Widget):
    advice: Any = traitlets.Dict().tag(sync=True)
    verdicts: Any = traitlets.Dict().tag(sync=True)

    _sitting: Sitting
    _stops: dict[str, Callable[[], object]]
    _coach: bool
    _asking = ""  # "hint" or "explorer"
    _asked: int | None = None  # the version that `advice` is about
    _trial: Sitting | None = None
    _reviewed: Match | None = None

    @property
    def _shown(self) -> Sitting:
        """What is on the felt: the match, or a line being tried beside it."""
        return self._trial or self._sitting

    def _replace(self, job: str, stop: Callable[[], object] = lambda: None) -> None:
        """Stop a job, and note how to stop the one that takes its place."""
        if job in self._stops:
            self._stops[job]()
        self._stops[job] = stop

    def _consult(self, trait: str, answers: Iterator[dict[str, Any] | None]) -> None:
        def work() -> Iterator[None]:
            try:
                for answer in answers:
                    if answer:
                        setattr(self, trait, answer)
                    yield
            except Exception as error:
                self.error = explain(error)

        self._replace(trait, in_slices(work()))

    def _keep_advising(self) -> None:
        """The explorer follows the game from move to move. A hint is for one move only."""
        shown = self._shown
        if self._asking == "hint" and self._asked not in (None, shown.version):
            self._asking = ""
        asked = shown.version if self._asking and shown.deciding else None
        if asked != self._asked:
            self._asked, self.advice = asked, {}
            self._replace("advice")
            if asked is not None:
                self._consult("advice", advice.explore(shown.view, shown.seating.names))

    def _on_ask(self, message: Message) -> None:
        wanted = str(message.get("what"))
        self._asking = wanted if self._coach and wanted in ("hint", "explorer") else ""

    def _on_choose(self, message: Message) -> None:
        if self._shown.deciding:
            view = self._shown.view
            self._shown.pick(list(view.picks(view.check(field(message, "move", str)))))

    def _on_try(self, message: Message) -> None:
        """Play on in a sampled world, because trying the real deal would show its next cards."""
        shown = self._shown
        if not (self._coach and shown.deciding):
            return
        if shown is not self._trial:
            world = shown.view.sample(Stream("try", shown.version))
            bot, seats = default_bot(world.game), range(world.game.players)
            players = tuple(PERSON if seat == shown.viewer else bot for seat in seats)
            shown = Sitting(Match(world), Seating(players, tuple(shown.seating.names)))
        shown.match.play(field(message, "move", str))
        self._trial = shown

    def _on_come_back(self, message: Message) -> None:
        self._trial = None

    def _on_review(self, message: Message) -> None:
        match = (message.get("closer") and self._reviewed) or self._sitting.match.branch()
        self._close_review()
        if self._coach and message.get("seat") is not None:
            seat = field(message, "seat", int)
            match.state.view(seat)  # refuses a seat that the game does not have
            if match.state.outcome is None and seat != self._sitting.viewer:
                raise CardlabError("That seat's play can be reviewed when the game is over.")
            self._reviewed, self._asking = match, ""
            self.verdicts = {"seat": seat, "decisions": [], "progress": 0}
            names, closer = self._sitting.seating.names, bool(message.get("closer"))
            self._consult("verdicts", advice.review(match, seat, names, closer))

    def _close_review(self) -> None:
        self._replace("verdicts")
        self._reviewed, self.verdicts = None, {}

    def _on_revisit(self, message: Message) -> None:
        """Go to a point of the reviewed game, even if another line has been played since."""
        if self._reviewed:
            self._sitting.match.follow(self._reviewed.branch(field(message, "at", int)))

    def close(self) -> None:
        for job in list(getattr(self, "_stops", ())):
            self._replace(job)
        super().close()
