"""Learning from My games: a finished game's summary, error rates, and one's slips as puzzles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.state import Move
from cardlab.core.work import Stop
from cardlab.storage.records import BriefReview, ListedGame, PracticeRound
from cardlab.tables import advice
from cardlab.tables.client import Client, Panel
from cardlab.tables.coach_panel import imagined
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.logbook import Entries, Logbook, Slip, entry_for, seat_in, slips_in, unsolved
from cardlab.tables.my_games import MyGames


@dataclass
class Puzzle:
    """A slip set again. Its match is an imagined deal, so the real cards stay out of it."""

    slip: Slip
    live: LiveMatch  # `helped` once the coach has been asked, or the answer shown
    played: Move
    left: int
    is_checking: bool = False


class Practice(Panel):
    def __init__(self, client: Client, games: MyGames) -> None:
        self.client, self._games = client, games
        self.puzzle: Puzzle | None = None
        self._round = PracticeRound()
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
            self._note_round(helped=puzzle.live.helped)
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
            self.puzzle.is_checking = False
        self.client.complain(error)
        self.client.refresh()

    def _review(self, name: str, game: ListedGame, then: Callable[[], object]) -> None:
        def keep(entry: BriefReview) -> None:
            if (old := self._book.get(game)) is None or not old.summary:
                self._book.put(game, replace(entry, solved=old.solved if old else []))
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

    def _entries(self) -> Entries:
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
            self._summary = (entry and entry.summary) or "…"
            if self._summary == "…":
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
        self._round = PracticeRound(key)
        self.next_puzzle()

    def resume(self) -> None:
        """Set again the puzzle that the user's last round had reached."""
        saved = self._games.saved
        self._round = saved.store.get(PracticeRound, saved.user) or PracticeRound()
        for slip in slips_in(self._in_scope()):
            if slip.position in self._round.positions[-1:]:
                self._set(slip)

    def _note_round(self, **changes: Any) -> None:
        if (changed := replace(self._round, **changes)) != self._round:
            saved = self._games.saved
            saved.store.put(saved.user, changed, saved.user)
            self._round = changed

    def _in_scope(self) -> Entries:
        return [one for one in self._entries() if self._round.scope in (None, one[0].key)]

    def _to_come(self, entries: Entries) -> list[Slip]:
        slips = slips_in(entries) if self._round.scope else unsolved(entries)
        return [slip for slip in slips if slip.position not in self._round.positions]

    def next_puzzle(self) -> None:
        entries, begun = self._in_scope(), self._round.positions
        if slips := self._to_come(entries):
            # Noted first, so that a game which will not open is passed over.
            self._note_round(positions=(*begun, slips[0].position), helped=False, shown={})
            return self._set(slips[0])
        self.client.trial = None
        if waiting := [game for game, entry in entries if entry is None]:
            self._note = "Looking through your games for slips…"
            return self._review("puzzle", waiting[0], self._go_on)
        self._note = "That was the last puzzle." if begun else "There is no slip to practise."
        return None

    def _go_on(self) -> None:
        self.next_puzzle()
        self.client.refresh()

    def stop(self) -> None:
        self._stops.pop("puzzle", lambda: None)()
        self._note, self.client.trial = "", None

    def _set(self, slip: Slip) -> None:
        client, (game, at, _) = self.client, slip
        self._stops.pop("puzzle", lambda: None)()  # or the last answer's verdict could land on this
        self._games.resume(game.key)
        line, names = client.live.match.branch(at + 1), client.live.seating.names
        client.trial = live = imagined(line.states[at].view(seat_in(game)), names, Stream("puzzle"))
        live.helped, left = self._round.helped, len(self._to_come(self._in_scope()))
        self.puzzle, self._note = Puzzle(slip, live, line.moves[at], left), ""

    def _told(self, puzzle: Puzzle) -> dict[str, Any]:
        played = self.client.view.describe(puzzle.played, puzzle.live.seating.names)
        shown = {"checking": True} if puzzle.is_checking else self._round.shown
        return {"played": played, "left": puzzle.left, **shown}

    def answer(self, typed: str | None) -> None:
        """A move is right if the coach cannot tell it from the best. Without one, show the best."""
        puzzle, view = self.puzzle, self.client.view
        assert puzzle
        asked, move = typed is not None, puzzle.played if typed is None else view.check(typed)
        puzzle.live.helped = helped = puzzle.live.helped or not asked
        puzzle.is_checking = True
        self.client.pick([])

        def take(verdict: dict[str, Any]) -> None:
            if verdict["right"] and not helped:
                self._book.solved(puzzle.slip.game, puzzle.slip.at)
            # A wrong answer is told what it costs, and the better move waits to be asked for.
            told = {"move", "right", "cost"} if asked and not verdict["right"] else verdict.keys()
            self._note_round(shown={name: verdict[name] for name in told} | {"helped": helped})
            puzzle.is_checking = False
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
