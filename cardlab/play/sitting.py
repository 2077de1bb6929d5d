"""People and bots around one match: whose eyes the screen has, and what a click does."""

from collections.abc import Mapping
from itertools import count

from cardlab.core.chance import bot_stream
from cardlab.core.errors import CardlabError
from cardlab.core.scene import Scene
from cardlab.core.state import State, View
from cardlab.play.match import Match
from cardlab.play.seating import Seating

_VERSIONS = count()


class Sitting:
    def __init__(self, match: Match, seating: Seating) -> None:
        self.match = match
        self.seating = seating
        self.number = next(_VERSIONS)  # tells this sitting from the one before it
        self._holder: int | None = None  # who said "that's me" at the hand-over
        self._state: State | None = None
        self._version = 0
        self._picked: tuple[str, ...] = ()

    @property
    def version(self) -> int:
        """Changes with the position, so that a click on an older one can be told apart."""
        self._catch_up()
        return self._version

    def _catch_up(self) -> None:
        state = self.match.state
        if state is not self._state:
            self._state, self._version, self._picked = state, next(_VERSIONS), ()
            if state.to_move != self._holder:
                self._holder = None

    @property
    def viewer(self) -> int | None:
        """The seat whose view is on the screen. None shows only what is public."""
        self._catch_up()
        state, people = self.match.state, self.seating.people
        if self.match.game.players == 1:
            return 0
        if len(people) == 1:
            return people[0]
        seat: int | None = state.to_move
        if seat in people and (seat == self._holder or not state.view(seat).scene().private):
            return seat
        return None

    @property
    def view(self) -> View:
        view: View = self.match.state.view(self.viewer)
        return view

    @property
    def scene(self) -> Scene:
        return self.view.scene(self._picked, self.seating.names)

    @property
    def persons_move(self) -> bool:
        return self.match.state.to_move in self.seating.people

    @property
    def deciding(self) -> bool:
        """Whether the person at the screen is the one to move."""
        return self.persons_move and self.viewer == self.match.state.to_move

    @property
    def ahead(self) -> bool:
        """Whether there are moves to redo."""
        return self.match.at + 1 < len(self.match.line)

    def hand_over(self) -> None:
        if self.persons_move:
            self._holder, self._version = self.match.state.to_move, next(_VERSIONS)

    def toggle(self, card: str) -> None:
        others = [name for name in self._picked if name != card]
        self.pick(others if card in self._picked else [*others, card])

    def pick(self, cards: list[str]) -> None:
        if self.deciding:
            self._picked = self.view.scene(cards).picked

    def act(self, move: str, seconds: float | None) -> None:
        """Press the button that plays `move`, if the scene has one."""
        scene = self.scene
        if self.deciding and move in [action.move for action in scene.actions]:
            self.match.play(move, seconds if scene.clocks else None)

    def time_out(self) -> None:
        deadline = self.scene.deadline
        if self.deciding and deadline:
            self.match.play(deadline.move, deadline.seconds)

    def step(self) -> None:
        """What happens next without a person: the next move of a replay, or a bot's."""
        seat = self.match.state.to_move
        if self.ahead:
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
        race, at = state.view(None).scene().race, self.match.at
        while race and state.to_move is not None and race_number(state) == race.number:
            seat = state.to_move
            if seat not in self.seating.people:
                bot = state.game.bot(self.seating.players[seat])
                move = bot(state.view(seat), bot_stream(self.match.seed or 0, seat, at))
                state = state.play(move)
            elif seat in claims:
                state = state.play(race.claim, claims[seat] if race.window else None)
            else:
                state = state.play(race.wait)
            at += 1
        return state


def race_number(state: State) -> int | None:
    race = state.view(None).scene().race
    return race.number if race else None


def _same_race(before: State, after: State) -> bool:
    number = race_number(before)
    return number is not None and number == race_number(after)
