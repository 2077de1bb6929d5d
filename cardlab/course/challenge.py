"""An exercise that is played at a table."""

import re
from collections.abc import Callable, Sequence
from random import Random

from cardlab.core.errors import CardlabError
from cardlab.play.match import Match
from cardlab.widgets.forms.form import Exercise
from cardlab.widgets.table.widget import Table

_WRONG_TRIES = 50


class Challenge(Exercise):
    """Solved once `goal(match)` holds, unless the game ends or the reader's `moves` run out first.

    `missed(match)` can fail it sooner, as when a turn is ended early. `solution` is the moves
    that solve it, other seats' included.
    """

    kind = "challenge"

    def __init__(
        self,
        question: str,
        table: Table,
        *,
        goal: Callable[[Match], bool],
        moves: int | None = None,
        missed: Callable[[Match], bool] = lambda match: False,
        solution: Sequence[object],
        hint: str,
        explanation: str,
    ) -> None:
        self.table, self._goal, self._most, self._missed = table, goal, moves, missed
        self._match, self._fresh = table.match, table.match.branch()
        self._start, self._opening = self._match.at, self._match.state
        self._one_way = self._prove(solution)
        super().__init__(question, hint, explanation, table)
        table.observe(lambda _: self._offer_retry(), "match")
        self._match.watch(lambda: self.form.attempt(self._moved))

    def _judge(self, answer: str) -> None:
        self._match.follow(self._fresh)
        self.table.match = self._match

    def _solution(self) -> str:
        return f"**One way:** {self._one_way}."

    def _offer_retry(self) -> None:
        helps = [button for button in self.form.buttons if button not in self._own]
        self._own = [] if self.table.match.state == self._opening else ["Try again"]
        self.form.buttons = [*self._own, *helps]

    def _moved(self) -> None:
        self._offer_retry()
        result = self._result(self._match)
        if result:
            self._right("Done.")
        elif result is None:
            self.form.tell("")
        else:
            self._wrong("That did not do it.")

    def _result(self, match: Match) -> bool | None:
        """True or False from the move that settles it, and None before that."""
        if match.at <= self._start or match.states[self._start] != self._opening:
            return None
        trial, made, seat = match.branch(), 0, self._opening.to_move
        for at, step in enumerate(match.steps[self._start :], self._start + 1):
            made += step.seat == seat
            state = trial.go_to(at)
            if self._goal(trial):
                return True
            # A rival may still have to answer the last move.
            spent = made == self._most and state.to_move == seat
            if state.to_move is None or spent or self._missed(trial):
                return False
        return None

    def _prove(self, solution: Sequence[object]) -> str:
        """Play the solution and find a way to fail. Returns the solution in a player's words."""
        seat, trial, words = self._opening.to_move, self._match.branch(), []
        if seat is None:
            raise CardlabError("This challenge is over before the first move.")
        for move in solution:
            before = trial.state
            trial.play(move)
            if before.to_move == seat:
                said = before.view(seat).describe(trial.moves[-1], self.table.frame["names"])
                words.append(re.sub("^[A-Z](?=[a-z])", lambda capital: capital[0].lower(), said))
        if not self._result(trial):
            raise CardlabError("The challenge's solution does not reach its goal.")
        if not any(self._fails(attempt) for attempt in range(_WRONG_TRIES)):
            raise CardlabError("Careless play solves this challenge too. Limit its `moves`.")
        return "; then ".join(words)

    def _fails(self, attempt: int) -> bool:
        trial, rng = self._match.branch(), Random(attempt)
        while (result := self._result(trial)) is None:
            trial.play(rng.choice(trial.state.moves()))
        return not result
