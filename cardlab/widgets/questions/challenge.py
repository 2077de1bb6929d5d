"""An exercise that is played at a table."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from cardlab.core.errors import CardlabError, IllegalMove
from cardlab.play.match import Match
from cardlab.storage.records import Try
from cardlab.tables.client import Panel
from cardlab.tables.frame import ending
from cardlab.widgets.questions.exercise import Exercise
from cardlab.widgets.table.widget import TableWidget

_WRONG_TRIES = 50


class Challenge(Exercise):
    """Solved once `goal(match)` holds, unless the game ends or the reader's `moves` run out first.

    `missed(match)` can fail it sooner, as when a turn is ended early. `solution` is the moves
    that solve it, other seats' included.
    """

    kind, heading = "challenge", "Your move"

    def __init__(
        self,
        question: str,
        table: TableWidget,
        *,
        goal: Callable[[Match], bool],
        moves: int | None = None,
        missed: Callable[[Match], bool] = lambda match: False,
        solution: Sequence[object],
        hint: str,
        explanation: str,
        id: str = "",
    ) -> None:
        self.table, self._goal, self._most, self._missed = table, goal, moves, missed
        self._match, self._fresh = table.match, table.match.branch()
        self._start, self._opening = self._match.at, self._match.state
        self._one_way = self._prove(solution)
        seen = self._opening.view(self._opening.to_move)
        cards = [face.label for zone in seen.scene().zones for face in zone.faces]
        identity = sorted(cards), sorted(map(str, seen.moves()))
        super().__init__(question, identity, hint, explanation, table, id=id)
        table.client.facts["opening"] = ""  # its moves are kept with the answer, not as a game
        table.client.panels.append(_Ending(self))
        table.client.show_about()
        self.form.attempt(self._resume)
        table.observe(lambda _: self._offer_retry(), "match")
        self._match.watch(lambda: self.form.attempt(self._moved))

    def snapshot(self) -> str:
        return super().snapshot() + self.table.snapshot()

    def is_failed(self) -> bool:
        settled = self._result(self.table.match)
        return bool(settled and not settled[0])

    def _resume(self) -> None:
        line = self._fresh.branch()
        with suppress(IllegalMove):  # after an edit, which only hidden cards show
            for move, seconds in self._kept.answer.line:
                line.play(move, seconds)
        if line.at > self._start:
            self._match.follow(line)
        self._show()

    def _judge(self, button: str, value: str) -> None:
        self._match.follow(self._fresh)
        self.table.match = self._match

    def _solution(self) -> str:
        return f"**One way:** {self._one_way}."

    def _offer_retry(self) -> None:
        helps = [button for button in self.form.buttons if button not in self._own]
        self._own = [] if self.table.match.state == self._opening else ["Try again"]
        self.form.buttons = [*self._own, *helps]

    def _moved(self) -> None:
        steps = self._match.steps[self._start :]
        self._kept.note([(str(step.move), step.seconds) for step in steps])
        if (settled := self._result(self._match)) is not None:
            right, at = settled
            said = self._told(self._match, at)
            verdict = "Done." if right else "That did not do it."
            self._kept.note(Try(said, said, verdict, bool(right)))
        self._show()

    def _show(self) -> None:
        super()._show()
        self._offer_retry()
        if not self._result(self._match):
            was_done = self.solved and self._match.state == self._opening
            self.form.tell("You have done this one." * was_done)

    def _result(self, match: Match) -> tuple[bool, int] | None:
        """Whether it was done, and after how many moves that was settled. None before then."""
        if match.at <= self._start or match.states[self._start] != self._opening:
            return None
        trial, made, seat = match.branch(), 0, self._opening.to_move
        for at, step in enumerate(match.steps[self._start :], self._start + 1):
            made += step.seat == seat
            state = trial.go_to(at)
            if self._goal(trial):
                return True, at
            # A rival may still have to answer the last move.
            spent = made == self._most and state.to_move == seat
            if state.to_move is None or spent or self._missed(trial):
                return False, at
        return None

    def _prove(self, solution: Sequence[object]) -> str:
        """Play the solution and find a way to fail. Returns the solution in a player's words."""
        if self._opening.to_move is None:
            raise CardlabError("This challenge is over before the first move.")
        trial = self._match.branch()
        for move in solution:
            trial.play(move)
        if not (self._result(trial) or [False])[0]:
            raise CardlabError("The challenge's solution does not reach its goal.")
        if not any(self._fails(attempt) for attempt in range(_WRONG_TRIES)):
            raise CardlabError("Careless play solves this challenge too. Limit its `moves`.")
        return self._told(trial, trial.at)

    def _told(self, match: Match, end: int) -> str:
        """The reader's moves, in a player's words."""
        seat, names = self._opening.to_move, self.table.frame["names"]
        played = list(zip(match.states, match.steps, strict=False))[self._start : end]
        said = (
            at.view(seat).describe(step.move, names) for at, step in played if step.seat == seat
        )
        return "; then ".join(re.sub("^[A-Z](?=[a-z])", lambda c: c[0].lower(), s) for s in said)

    def _fails(self, attempt: int) -> bool:
        trial, rng = self._match.branch(), Random(attempt)
        while (result := self._result(trial)) is None:
            trial.play(rng.choice(trial.state.moves()))
        return not result[0]


class _Ending(Panel):
    """A game can be won while its challenge is failed. The table must not cheer for that."""

    def __init__(self, challenge: Challenge) -> None:
        self._challenge = challenge

    def refresh(self) -> dict[str, Any]:
        client = self._challenge.table.client
        if not (client.shown.match.state.outcome and self._challenge.is_failed()):
            return {}
        end = ending(client.shown, client.live.seating.people)
        if not end["won"]:
            return {}
        prompt = "The rules allow that, but it is not what was asked."
        return {"end": end | {"headline": "Not quite", "won": False}, "prompt": prompt}
