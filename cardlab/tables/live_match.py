"""A match, who sits at it and its clock. Every client of it shows the same game."""

import secrets
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol, Self

import msgspec

from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot, Game
from cardlab.core.state import MAX_SECONDS, Move, State
from cardlab.core.turn import bot_move
from cardlab.core.work import Stop, at_once
from cardlab.play import record
from cardlab.play.match import Match
from cardlab.storage.records import SavedMatch
from cardlab.tables.clock import Stopwatch, excused
from cardlab.tables.races import Flip, same_race
from cardlab.tables.seating import Seating
from cardlab.tables.transport import Runner

_EARLY = 0.5  # seconds by which a page's clock may be ahead of the match's


class Watcher(Protocol):
    def refresh(self) -> None: ...

    def complain(self, error: str) -> None: ...

    def runs_the_clock(self, live: "LiveMatch") -> bool:
        """Whether this watcher wants the match's clock to be running."""


class LiveMatch:
    """`keep` is called after each change and before any watcher hears of it.

    If it fails, the change is taken back, so nobody is told of a move that could be lost.
    """

    def __init__(self, match: Match, seating: Seating, grade: str = "", key: str = "") -> None:
        self.match, self.seating = match, seating
        self.grade = grade  # the kind of winnable deal that this is known to be
        self.key = key or secrets.token_hex(8)
        self.helped = False  # whether anyone has asked the coach, or taken a move back
        self.playtest = ""  # the key of the playtest whose designer will see it
        self.own_seat: int | None = None  # in a user's copy of a game with friends
        self.seen = False  # whether a page has shown the timed flip that is on the table
        self.keep: Callable[[LiveMatch], object] = lambda live: None
        self.watchers: list[Watcher] = []
        self.watch = Stopwatch()  # the time taken over the move to be made
        self._unwatch: Stop = lambda: None
        self._depth, self._thinking = 0, False
        self._flip: Flip | None = None
        self._safe, self._told = match.branch(), self._news()
        self._kept_time, self._marked = 0.0, False
        scene = match.states[0].view(None).scene()
        self.clocked, self._raced = bool(scene.clocks), scene.race is not None
        self._timed = self.clocked or bool(scene.race and scene.race.window)

    def data(self) -> dict[str, Any]:
        """A saved game with its seats. An unfinished one stops where the table stands."""
        return self._record(self.match.line[-1] if self.over else self.match.state)

    def _record(self, state: State) -> dict[str, Any]:
        seats = {"seats": self.seating.kinds, "names": list(self.seating.given_names)}
        return record.to_record(state) | seats

    def saved(self) -> SavedMatch:
        """All of it, for the store: the moves that can be redone too."""
        return SavedMatch(
            **self._record(self.match.line[-1]),
            at=self.match.at,
            spent=self.watch.spent * self.clocked,
            grade=self.grade,
            helped=self.helped,
            seen=self.seen,
            playtest=self.playtest,
        )

    @classmethod
    def from_saved(cls, saved: SavedMatch | None, key: str) -> Self:
        return at_once(cls.reading(saved, key))

    @classmethod
    def reading(
        cls,
        saved: SavedMatch | None,
        key: str,
        kind: type[Game] | None = None,
        old: Seating | None = None,
    ) -> Generator[None, None, Self]:
        """A match as it was stored. `old` has the bots that were written in a notebook."""
        if saved is None:
            raise CardlabError("The moves of that game are missing from the store.")
        match = yield from Match._reading(msgspec.to_builtins(saved), kind)
        match.go_to(saved.at)
        live = cls(
            match, Seating.saved(match.game, saved.seats, saved.names, old), saved.grade, key
        )
        live.watch, live.helped, live.seen = Stopwatch(saved.spent), saved.helped, saved.seen
        live.playtest = saved.playtest
        return live

    def attach(self, watcher: Watcher) -> None:
        if not self.watchers:
            self._unwatch = self.match.watch(self._moved)
        self.watchers.append(watcher)

    def detach(self, watcher: Watcher) -> None:
        if watcher in self.watchers:
            self.watchers.remove(watcher)
            if not self.watchers:
                self._unwatch()
            self._moved()

    def complain(self, error: str) -> None:
        for watcher in self.watchers:
            watcher.complain(error)

    @contextmanager
    def changing(self, by: Watcher | None = None) -> Iterator[None]:
        """Make several changes as one. Whoever they are made `by` will refresh by itself."""
        self._depth += 1
        try:
            yield
        finally:
            try:
                if self._depth == 1:
                    self._publish(by)
            finally:
                self._depth -= 1

    def _moved(self) -> None:
        if not self._depth:
            with self.changing():
                pass

    def _publish(self, by: Watcher | None) -> None:
        match, safe = self.match, self._safe
        moved = match.state is not safe.state or match.line[-1] is not safe.line[-1]
        before, refusal = (self.watch, self._flip, self.seen), ""
        if match.state is not safe.state:
            self.watch, self._flip, self.seen = Stopwatch(), None, False
        self.watch.run(self._should_run())
        unkept = abs(self.watch.spent - self._kept_time) * self.clocked
        turned_off = match.line[-1] is not safe.line[-1] and safe.state is not safe.line[-1]
        self.helped |= turned_off or (match.at < safe.at and not self.over)
        marked, self._marked = self._marked, False
        if moved or marked or unkept > (0.9 if self.watch.running else 0):
            try:
                with excused({self.watch, before[0]}):  # a slow disk is not the player's thinking
                    self.keep(self)
                self._safe, self._kept_time = match.branch(), self.watch.spent
            except CardlabError as error:
                match.follow(safe)
                (self.watch, self._flip, self.seen), refusal = before, str(error)
        if self._told != (news := self._news()):
            self._told = news
            for watcher in list(self.watchers):
                if watcher is not by:
                    watcher.refresh()
        if refusal:
            self.complain(refusal)

    def _news(self) -> object:
        match, answers = self.match, len(self._flip.answered) if self._flip else 0
        return id(match.state), id(match.line[-1]), self.seating, self.watch.running, answers

    def _should_run(self) -> bool:
        return not self.match.state.outcome and any(
            one.runs_the_clock(self) for one in self.watchers
        )

    # Playing

    @property
    def persons_move(self) -> bool:
        return self.match.state.to_move in self.seating.people

    @property
    def over(self) -> bool:
        """Whether the line has been played to its end, wherever in it the table stands."""
        return self.match.line[-1].outcome is not None

    @property
    def flip(self) -> Flip | None:
        """The race on the table, if there is one."""
        state = self.match.state
        if not self._raced or state.outcome:
            return None
        if not (self._flip and self._flip.state is state and self._flip.seating == self.seating):
            self._flip = Flip.of(state, self.seating, self._flip)
        return self._flip

    def play(self, move: object) -> None:
        """Make a move, a person's or a bot's, and charge it the time that it took."""
        spent = min(self.watch.spent, MAX_SECONDS)
        with self.changing():
            self.match.play(move, spent if self.clocked and (spent or self.watch.running) else None)

    def note_help(self) -> None:
        if not (self.helped or self.over):
            self.helped = self._marked = True
            self._moved()

    def note_look(self) -> None:
        if (flip := self.flip) and flip.race.window and not self.over:
            self.seen = self._marked = True
            self._moved()

    def time_out(self) -> None:
        """End a turn whose time is up, unless a page's clock is ahead by time that we lost."""
        state = self.match.state
        if self.persons_move and (deadline := state.view(state.to_move).scene().deadline):
            left = deadline.seconds - self.watch.spent
            if not _EARLY < left < self.watch.lost + _EARLY:
                with self.changing():
                    self.match.play(deadline.move, deadline.seconds)

    def run_race(self, claims: Mapping[int, float | None]) -> None:
        """Settle the race on the table. `claims` has the time of each person who claimed."""
        if flip := self.flip:
            end = flip.after(claims)  # on a copy first, so that a bad time changes nothing
            with self.changing():
                for _, move, seconds in end.steps[len(flip.state.steps) :]:
                    self.match.play(move, seconds)

    def step(self, run: Runner) -> None:
        """What happens next without a person: the next move of a replay, or a bot's."""
        state, seating = self.match.state, self.seating
        if self.match.at + 1 < len(self.match.line):
            return self.redo()
        if state.outcome or self.persons_move or self._thinking:
            return None
        who = f"{seating.names[state.to_move]} ({seating.kinds[state.to_move]})"

        def chosen(move: Move) -> None:
            self._thinking = False
            if self.match.state is state and not self.persons_move:
                self.play(move)

        def failed(error: str) -> None:
            self._thinking = False
            self.complain(f"{who} could not move. {error}")

        self._thinking, bot = True, state.game.bot(seating.players[state.to_move])
        since = len(self.match.states[0].steps)
        run(partial(_choice, bot, state, since), chosen, failed, urgent=True)
        return None

    # Going back

    @property
    def undo_point(self) -> int | None:
        """A person's last decision, unless it cannot be taken back."""
        states, people = self.match.states, self.seating.people
        for at in reversed(range(len(states) - 1)):
            if states[at].to_move in people or not people:
                return None if self._is_final(at) else at
        return None

    @property
    def can_scrub(self) -> bool:
        return self.over or not self._against_the_clock

    @property
    def _against_the_clock(self) -> bool:
        return self._timed and self.match.game.players > 1 and bool(self.seating.people)

    def _is_final(self, at: int) -> bool:
        """Whether going back here would refund time, or give a second try at a sealed choice."""
        made = self.match.states[at:-1] if self.seating.people else []
        return bool(made) and (self._against_the_clock or any(s.view(None).sealed for s in made))

    def undo(self) -> None:
        """A race is undone whole."""
        if (at := self.undo_point) is not None:
            line = self.match.line
            while at and same_race(line[at - 1], line[at]):
                at -= 1
            self.match.go_to(at)

    def redo(self) -> None:
        line, at = self.match.line, self.match.at + 1
        while at + 1 < len(line) and same_race(line[at - 1], line[at]):
            at += 1
        if at < len(line):
            self.match.go_to(at)

    def go_to(self, at: int) -> None:
        if not self.over and 0 <= at < self.match.at and self._is_final(at):
            what = "Time that is spent" if self._against_the_clock else "A throw"
            raise CardlabError(f"{what} cannot be taken back while the game goes on.")
        self.match.go_to(at)

    def revisit(self, branch: Match) -> None:
        """Take up a finished line again, or go back along the one that is being played."""
        if branch.line[-1].outcome:
            self.match.follow(branch)
        elif self.match.line[: branch.at + 1] == branch.states:
            self.go_to(branch.at)
        elif self.can_scrub:
            self.match.follow(branch)


def _choice(bot: Bot, state: State, since: int) -> Iterator[Move]:
    try:
        move = bot_move(bot, state, since)
        state.play(move)
    except Exception as error:
        raise CardlabError(f"{type(error).__name__}: {error}") from error
    yield move
