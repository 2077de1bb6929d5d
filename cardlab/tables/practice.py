"""Learning from My games: a finished game's summary, error rates, and one's slips as puzzles."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.state import Move
from cardlab.core.work import Stop
from cardlab.storage.records import BriefReview, ListedGame
from cardlab.tables import advice
from cardlab.tables.client import Client, Panel
from cardlab.tables.coach_panel import imagined
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.logbook import Logbook, entry_for, seat_in, unsolved
from cardlab.tables.my_games import MyGames


@dataclass
class Puzzle:
    """A slip set again. Its match is an imagined deal, so the real cards stay out of it."""

    game: ListedGame
    at: int
    live: LiveMatch
    played: Move
    left: int
    shown: dict[str, Any] = field(default_factory=dict)  # the verdict on the last answer
    given_away: bool = False


class Practice(Panel):
    def __init__(self, client: Client, games: MyGames) -> None:
        self.client, self._games = client, games
        self.puzzle: Puzzle | None = None
        self._scope: str | None = None  # the one game being practised, if it is not all of them
        self._seen: set[tuple[str, int]] = set()  # puzzles already set in this round
        self._unopened: set[str] = set()  # games that cannot be opened, and so are passed over
        self._summed: object = None  # the end that the summary is of
        self._summary = self._note = ""
        self._stops: dict[str, Stop] = {}

    @property
    def _book(self) -> Logbook:
        return Logbook(self._games.saved)

    def reset(self) -> None:
        self.puzzle = self._summed = None
        self._summary = self._note = ""
        for job in list(self._stops):
            self._stops.pop(job)()

    def refresh(self) -> dict[str, Any]:
        puzzle, client = self.puzzle, self.client
        if puzzle and (client.trial is not puzzle.live or puzzle.live.match.at):
            puzzle = self.puzzle = None
        if puzzle:
            return _untimed(client) | {"puzzle": self._told(puzzle)}
        if self._games.is_saving and self._games.is_offered:
            self._sum_up()
        return {"summary": self._summary, "practising": self._note}

    def _run(self, name: str, job: Any, take: Callable[[Any], object]) -> None:
        self._stops.pop(name, lambda: None)()
        self._stops[name] = self.client.transport.run(job, take, self._failed)

    def _failed(self, error: str) -> None:
        self._note = ""
        if self.puzzle:
            self.puzzle.shown = {}
        self.client.complain(error)
        self.client.refresh()

    def _review(self, name: str, game: ListedGame, then: Callable[[], object]) -> None:
        def keep(entry: BriefReview) -> None:
            if self._book.get(game) is None:
                self._book.put(game, entry)
            then()

        try:
            live = self._book.saved.open(game.key)
        except CardlabError as error:
            self._unopened.add(game.key)
            self.client.complain(f"{game.title}, deal {game.seed}, was left out. {error}")
            then()
            return
        match = live.match.branch(len(live.match.line) - 1)
        self._run(name, partial(entry_for, match, seat_in(game), live.seating.names), keep)

    def _entries(self) -> list[tuple[ListedGame, BriefReview | None]]:
        return [each for each in self._book.entries() if each[0].key not in self._unopened]

    # The summary

    def _sum_up(self) -> None:
        live = self.client.live
        end = live.match.line[-1] if live.over else None
        if end is self._summed:
            return
        self._summed, self._summary = end, ""
        self._stops.pop("summary", lambda: None)()
        game = end and next((one for one in self._book.games() if one.key == live.key), None)
        if game and game.key not in self._unopened and game.moves == len(live.match.line) - 1:
            entry = self._book.get(game)
            self._summary = entry.summary if entry else "…"
            if not entry:
                self._review("summary", game, self._sum_up_again)

    def _sum_up_again(self) -> None:
        self._summed = None
        self.client.refresh()

    # Error rates

    def show_progress(self, review: bool) -> None:
        """With `review`, go on to review the games that have not been, the latest first."""
        book = self._book
        waiting = [game for game, entry in self._entries() if entry is None]
        working = bool(waiting and review)
        self.client.transport.show(progress=book.progress() | {"working": working})
        if working:
            self._review("progress", waiting[0], partial(self.show_progress, review))

    # Puzzles

    def begin(self, key: str | None) -> None:
        """Begin a round: of one game's slips, or of all that have not been put right."""
        self._scope, self._seen = key, set()
        self.next_puzzle()

    def next_puzzle(self) -> None:
        entries = [one for one in self._entries() if self._scope in (None, one[0].key)]
        slips = [
            (game, at)
            for game, entry in entries
            if entry
            for at in (entry.slips if self._scope else unsolved(entry))
            if (game.key, at) not in self._seen
        ]
        waiting = [game for game, entry in entries if entry is None]
        if slips:
            return self._set(*slips[0], left=len(slips) - 1)
        self.client.trial = None
        if waiting:
            self._note = "Looking through your games for slips…"
            return self._review("puzzle", waiting[0], self._go_on)
        self._note = "That was the last puzzle." if self._seen else "There is no slip to practise."
        return None

    def _go_on(self) -> None:
        self.next_puzzle()
        self.client.refresh()

    def stop(self) -> None:
        self._stops.pop("puzzle", lambda: None)()
        self._note, self.client.trial = "", None

    def _set(self, game: ListedGame, at: int, left: int) -> None:
        client, seat = self.client, seat_in(game)
        self._seen.add((game.key, at))  # first, so that a game which will not open is passed over
        self._games.resume(game.key)
        line, seating = client.live.match.branch(at + 1), client.live.seating
        client.trial = live = imagined(line.states[at].view(seat), seating.names, Stream("puzzle"))
        self.puzzle, self._note = Puzzle(game, at, live, line.moves[at], left), ""

    def _told(self, puzzle: Puzzle) -> dict[str, Any]:
        played = self.client.view.describe(puzzle.played, puzzle.live.seating.names)
        return {"played": played, "left": puzzle.left, **puzzle.shown}

    def answer(self, typed: str | None) -> None:
        """A move is right if the coach cannot tell it from the best. Without one, show the best."""
        puzzle, view = self.puzzle, self.client.view
        assert puzzle
        asked, move = typed is not None, puzzle.played if typed is None else view.check(typed)
        puzzle.shown, puzzle.given_away = {"checking": True}, puzzle.given_away or not asked
        self.client.pick([])

        def take(verdict: dict[str, Any]) -> None:
            if verdict["right"] and not puzzle.given_away:
                self._book.solved(puzzle.game, puzzle.at)
            # A wrong answer is told what it costs, and the better move waits to be asked for.
            told = {"move", "right", "cost"} if asked and not verdict["right"] else verdict.keys()
            puzzle.shown = {name: verdict[name] for name in told}
            self.client.refresh()

        self._run("puzzle", partial(advice.verdict, view, move, puzzle.live.seating.names), take)


def _untimed(client: Client) -> dict[str, Any]:
    """A puzzle has no clock, and a race's two answers are plain buttons."""
    frame: dict[str, Any] = {"clocks": [], "deadline": None, "race": None, "running": False}
    for clock in client.scene.clocks[:1]:  # the time that was left may be the whole point
        frame["prompt"] = f"{client.scene.prompt} The game has {clock.left:.0f} s left."
    if client.scene.race:
        frame["actions"] = [
            {"label": client.view.describe(move), "move": move, "primary": False, "warning": ""}
            for move in client.view.moves()
        ]
        frame["prompt"] = "Claim, or wait? There is no hurry."
    return frame
