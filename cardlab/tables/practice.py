"""Learning from My games: a finished game's summary, error rates, and one's slips as puzzles."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.state import Move
from cardlab.core.work import Stop
from cardlab.play.match import Match, default_bot
from cardlab.storage.records import BriefReview, ListedGame
from cardlab.tables import advice, messages
from cardlab.tables.keeping import KeptWindow
from cardlab.tables.logbook import Logbook, entry_for, seat_in, unsolved
from cardlab.tables.messages import Message
from cardlab.tables.room import Room
from cardlab.tables.seating import PERSON, Seating


@dataclass
class Puzzle:
    """A slip set again. Its room holds an imagined deal, so the real cards stay out of it."""

    game: ListedGame
    at: int
    room: Room
    played: Move
    left: int
    shown: dict[str, Any] = field(default_factory=dict)  # the verdict on the last answer
    given_away: bool = False


class Practice:
    def __init__(self, window: KeptWindow) -> None:
        self.window = window
        self._puzzle: Puzzle | None = None
        self._scope: str | None = None  # the one game being practised, if it is not all of them
        self._seen: set[tuple[str, int]] = set()  # puzzles already set in this round
        self._unopened: set[str] = set()  # games that cannot be opened, and so are passed over
        self._summed: object = None  # the end that the summary is of
        self._summary = self._note = ""
        self._stops: dict[str, Stop] = {}
        window.aids.append(self)

    @property
    def _book(self) -> Logbook:
        if not (self.window.shelf and "games" in self.window.facts):
            raise CardlabError("Practice needs My games, which is on the play page.")
        return Logbook(self.window.shelf)

    def entered(self) -> None:
        self._puzzle = self._summed = None
        self._summary = self._note = ""
        for job in list(self._stops):
            self._stops.pop(job)()

    def refresh(self) -> dict[str, Any]:
        puzzle, window = self._puzzle, self.window
        if puzzle and (window.trial is not puzzle.room or puzzle.room.match.at):
            puzzle = self._puzzle = None
        if puzzle:
            return _untimed(window) | {"puzzle": self._told(puzzle)}
        if window.shelf and "games" in window.facts:
            self._sum_up()
        return {"summary": self._summary, "practising": self._note}

    def _run(self, name: str, job: Any, take: Callable[[Any], object]) -> None:
        self._stops.pop(name, lambda: None)()
        self._stops[name] = self.window.host.run(job, take, self._failed)

    def _failed(self, trouble: str) -> None:
        self._note = ""
        if self._puzzle:
            self._puzzle.shown = {}
        self.window.complain(trouble)
        self.window.refresh()

    def _review(self, name: str, game: ListedGame, then: Callable[[], object]) -> None:
        def keep(entry: BriefReview) -> None:
            if self._book.get(game) is None:
                self._book.put(game, entry)
            then()

        try:
            room = self._book.shelf.open(game.key)
        except CardlabError as error:
            self._unopened.add(game.key)
            self.window.complain(f"{game.title}, deal {game.seed}, was left out. {error}")
            then()
            return
        match = room.match.branch(len(room.match.line) - 1)
        self._run(name, partial(entry_for, match, seat_in(game), room.seating.names), keep)

    def _entries(self) -> list[tuple[ListedGame, BriefReview | None]]:
        return [each for each in self._book.entries() if each[0].key not in self._unopened]

    # The summary

    def _sum_up(self) -> None:
        room = self.window.room
        end = room.match.line[-1] if room.over else None
        if end is self._summed:
            return
        self._summed, self._summary = end, ""
        self._stops.pop("summary", lambda: None)()
        game = end and next((one for one in self._book.games() if one.key == room.key), None)
        if game and game.key not in self._unopened and game.moves == len(room.match.line) - 1:
            entry = self._book.get(game)
            self._summary = entry.summary if entry else "…"
            if not entry:
                self._review("summary", game, self._sum_up_again)

    def _sum_up_again(self) -> None:
        self._summed = None
        self.window.refresh()

    # Error rates

    def _on_progress(self, message: Message) -> None:
        """With `review`, go on to review the games that have not been, the latest first."""
        book = self._book
        waiting = [game for game, entry in self._entries() if entry is None]
        working = bool(waiting and message.get("review"))
        self.window.host.show(progress=book.progress() | {"working": working})
        if working:
            self._review("progress", waiting[0], partial(self._on_progress, message))

    # Puzzles

    def _on_practise(self, message: Message) -> None:
        """Begin a round: of one game's slips, or of all that have not been put right."""
        self._scope, self._seen = message.get("key"), set()
        self._on_next_puzzle(message)

    def _on_next_puzzle(self, message: Message) -> None:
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
        self.window.trial = None
        if waiting:
            self._note = "Looking through your games for slips…"
            return self._review("puzzle", waiting[0], self._go_on)
        self._note = "That was the last puzzle." if self._seen else "There is no slip to practise."
        return None

    def _go_on(self) -> None:
        self._on_next_puzzle({})
        self.window.refresh()

    def _on_stop_practising(self, message: Message) -> None:
        self._stops.pop("puzzle", lambda: None)()
        self._note, self.window.trial = "", None

    def _set(self, game: ListedGame, at: int, left: int) -> None:
        window, seat = self.window, seat_in(game)
        self._seen.add((game.key, at))  # first, so that a game which will not open is passed over
        window.resume(game.key)
        line, seating = window.room.match.branch(at + 1), window.room.seating
        world = line.states[at].view(seat).sample(Stream("puzzle"))
        bot = default_bot(world.game)
        players = tuple(PERSON if one == seat else bot for one in range(world.game.players))
        window.trial = room = Room(Match(world), Seating(players, tuple(seating.names)))
        self._puzzle, self._note = Puzzle(game, at, room, line.moves[at], left), ""

    def _told(self, puzzle: Puzzle) -> dict[str, Any]:
        played = self.window.view.describe(puzzle.played, puzzle.room.seating.names)
        return {"played": played, "left": puzzle.left, **puzzle.shown}

    def _on_answer(self, message: Message) -> None:
        """A move is right if the coach cannot tell it from the best. Without one, show the best."""
        puzzle, view = self._puzzle, self.window.view
        if puzzle is None or message.get("version") != self.window.version:
            return
        asked = "move" in message
        move = view.check(messages.field(message, "move", str)) if asked else puzzle.played
        puzzle.shown, puzzle.given_away = {"checking": True}, puzzle.given_away or not asked
        self.window.pick([])

        def take(verdict: dict[str, Any]) -> None:
            if verdict["right"] and not puzzle.given_away:
                self._book.solved(puzzle.game, puzzle.at)
            # A wrong answer is told what it costs, and the better move waits to be asked for.
            told = {"move", "right", "cost"} if asked and not verdict["right"] else verdict.keys()
            puzzle.shown = {name: verdict[name] for name in told}
            self.window.refresh()

        self._run("puzzle", partial(advice.verdict, view, move, puzzle.room.seating.names), take)


def _untimed(window: KeptWindow) -> dict[str, Any]:
    """A puzzle has no clock, and a race's two answers are plain buttons."""
    frame: dict[str, Any] = {"clocks": [], "deadline": None, "race": None, "running": False}
    for clock in window.scene.clocks[:1]:  # the time that was left may be the whole point
        frame["prompt"] = f"{window.scene.prompt} The game has {clock.left:.0f} s left."
    if window.scene.race:
        frame["actions"] = [
            {"label": window.view.describe(move), "move": move, "primary": False, "warning": ""}
            for move in window.view.moves()
        ]
        frame["prompt"] = "Claim, or wait? There is no hurry."
    return frame
