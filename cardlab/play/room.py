"""A match, who sits at it, and what happens there without anyone clicking."""

from collections.abc import Mapping
from itertools import count

from cardlab.core.errors import CardlabError
from cardlab.core.state import State
from cardlab.core.turn import bot_move
from cardlab.play.match import Match
from cardlab.play.seating import Seating

_NUMBERS = count()


class Room:
    def __init__(self, match: Match, seating: Seating) -> None:
        self.match, self.seating = match, seating
        self.number = next(_NUMBERS)  # tells this room from the one before it

    @property
    def persons_move(self) -> bool:
        return self.match.state.to_move in self.seating.people

    def step(self) -> None:
        """What happens next without a person: the next move of a replay, or a bot's."""
        seat = self.match.state.to_move
        if self.match.at + 1 < len(self.match.line):
            self.redo()
        elif seat is not None and not self.persons_move:
            try:
                self.match.play_bot(self.seating.players[seat])
            except Exception as error:
                who = f"{self.seating.names[seat]} ({self.seating.kinds[seat]})"
                raise CardlabError(
                    f"{who} could not move. {type(error).__name__}: {error}"
                ) from error

    @property
    def undo_point(self) -> int | None:
        """A person's last decision. A race is undone whole."""
        states, people = self.match.states, self.seating.people
        for at in reversed(range(len(states) - 1)):
            if states[at].to_move in people or not people:
                return at
        return None

    def undo(self) -> None:
        if (at := self.undo_point) is not None:
            line = self.match.line
            while at and _same_race(line[at - 1], line[at]):
                at -= 1
            self.match.go_to(at)

    def redo(self) -> None:
        line, at = self.match.line, self.match.at + 1
        while at + 1 < len(line) and _same_race(line[at - 1], line[at]):
            at += 1
        if at < len(line):
            self.match.go_to(at)

    def run_race(self, claims: Mapping[int, float | None]) -> None:
        """Settle the race on the table. `claims` has the time of each person who claimed."""
        end = self.after_race(claims)  # on a copy first, so that a bad time changes nothing
        for _, move, seconds in end.steps[len(self.match.state.steps) :]:
            self.match.play(move, seconds)

    def after_race(self, claims: Mapping[int, float | None]) -> State:
        state: State = self.match.state
        race = state.view(None).scene().race
        while race and state.to_move is not None and race_number(state) == race.number:
            seat = state.to_move
            if seat not in self.seating.people:
                state = state.play(bot_move(state.game.bot(self.seating.players[seat]), state))
            elif seat in claims:
                state = state.play(race.claim, claims[seat] if race.window else None)
            else:
                state = state.play(race.wait)
        return state


def race_number(state: State) -> int | None:
    race = state.view(None).scene().race
    return race.number if race else None


def _same_race(before: State, after: State) -> bool:
    number = race_number(before)
    return number is not None and number == race_number(after)
