"""The coach's side of a table: hints, the explorer, lines tried out, and the review."""

from functools import partial
from typing import Any

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.state import View
from cardlab.core.work import Job, Stop
from cardlab.play.match import Match, default_bot
from cardlab.tables import advice
from cardlab.tables.client import Client, Panel
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.seating import PERSON, Seating


def imagined(view: View, names: list[str], rng: Stream) -> LiveMatch:
    """A match from a sample of this view, with bots in the other seats. No real card is shown."""
    world, bot = view.sample(rng), default_bot(view.game)
    players = tuple(PERSON if seat == view.seat else bot for seat in range(view.game.players))
    return LiveMatch(Match(world), Seating(players, tuple(names)))


class CoachPanel(Panel):
    def __init__(self, client: Client, *, explorer: bool = False) -> None:
        self.client = client
        self.asking = "explorer" if explorer else ""  # or "hint"
        self._asked: int | None = None  # the version that the advice is about
        self._reviewed: Match | None = None
        self._stops: dict[str, Stop] = {}

    def _fill(self, part: str, job: Job | None, **first: Any) -> None:
        """Stop what was filling this part of the page, and give it to another job."""
        self._stops.pop(part, lambda: None)()
        self.client.transport.show(**{part: first})
        if job:
            self._stops[part] = self.client.fill(part, job)

    def reset(self) -> None:
        self._reviewed = self._asked = None
        self._fill("advice", None)
        self._fill("verdicts", None)

    def refresh(self) -> dict[str, Any]:
        """The explorer follows the game from move to move. A hint is for one move only."""
        client = self.client
        if self._reviewed and len(client.seats) > 1 and not client.live.over:
            self.review(None)  # it names cards, and the screen is being handed round again
        if self.asking:
            client.note_help()
        if self.asking == "hint" and self._asked not in (None, client.version):
            self.asking = ""
        asked = client.version if self.asking and client.deciding else None
        if asked != self._asked:
            self._asked, names = asked, client.shown.seating.names
            self._fill(
                "advice", None if asked is None else partial(advice.explore, client.view, names)
            )
        return {"asking": self.asking, "strayed": self._strayed()}

    def _strayed(self) -> bool:
        """Whether the table has left the line that the review is of."""
        match, reviewed = self.client.live.match, self._reviewed
        return reviewed is not None and list(match.steps) != list(reviewed.steps)[: match.at]

    def choose(self, move: str) -> None:
        if self.client.deciding:
            view = self.client.view
            self.client.pick(list(view.picks(view.check(move))))

    def try_move(self, move: str) -> None:
        client = self.client
        if client.deciding:
            client.note_help()
            rng = Stream("try", client.version)
            trial = client.trial or imagined(client.view, client.live.seating.names, rng)
            trial.match.play(move)
            client.trial = trial

    def review(self, seat: int | None) -> None:
        """Open the review of a seat's play, or with None close it."""
        live, self._reviewed = self.client.live, None
        self._fill("verdicts", None)
        if seat is not None:
            match = live.match.branch(len(live.match.line) - 1 if live.over else None)
            match.state.view(seat)  # refuses a seat that the game does not have
            if match.state.outcome is None and seat != self.client.viewer:
                raise CardlabError("That seat's play can be reviewed when the game is over.")
            self.client.note_help()
            self._reviewed, self.asking = match, ""
            job = partial(advice.review, match, seat, live.seating.names)
            self._fill("verdicts", job, seat=seat, decisions=[], progress=0)

    def revisit(self, at: int) -> None:
        """Go to a point of the reviewed game, even if another line has been played since."""
        if self._reviewed:
            self.client.trial = None
            self.client.live.revisit(self._reviewed.branch(at))
