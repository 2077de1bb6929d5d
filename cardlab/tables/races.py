"""A race, in which every seat answers at once. Each person's own browser times their answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cardlab.core.scene import Race
from cardlab.core.state import Move, State
from cardlab.core.turn import bot_move
from cardlab.tables.seating import Seating


@dataclass
class Flip:
    """One race as it is being run. Every card in it is face up, so it can be tried in advance."""

    state: State
    race: Race
    seating: Seating
    answered: set[int] = field(default_factory=set)  # people at devices of their own
    claims: dict[int, float | None] = field(default_factory=dict)
    _bots: dict[int, Move] = field(default_factory=dict)

    @classmethod
    def of(cls, state: State, seating: Seating, before: "Flip | None") -> "Flip | None":
        """Answers that have been given stand, even if the seats have changed since."""
        race = state.view(None).scene().race
        given = (before.answered, before.claims) if before and before.state is state else ()
        return race and cls(state, race, seating, *given)

    @property
    def people(self) -> list[int]:
        return [seat for seat in self.race.seats if seat in self.seating.people]

    def answer(self, seat: int, claims: Mapping[int, float | None]) -> None:
        if seat not in self.answered:
            self.after(claims)  # refuses a time that is none
            self.answered.add(seat)
            self.claims.update(claims)

    def after(self, claims: Mapping[int, float | None]) -> State:
        state, race = self.state, self.race
        for seat in race.seats[race.seats.index(self.state.to_move) :]:
            if seat in claims:
                state = state.play(race.claim, claims[seat] if race.window else None)
            elif seat in self.seating.people:
                state = state.play(race.wait)
            else:
                if seat not in self._bots:
                    self._bots[seat] = bot_move(state.game.bot(self.seating.players[seat]), state)
                state = state.play(self._bots[seat])
        return state

    def lasts(self, claims: Mapping[int, float | None]) -> float:
        return float(self.after(claims).view(None).clock - self.state.view(None).clock)

    @cached_property
    def _decisive(self) -> list[int]:
        return [seat for seat in self.people if self.race.window and not self.lasts({seat: 0.0})]

    def frame(self, seats: list[int]) -> dict[str, Any]:
        """What a page that holds these seats needs, to end the race on time without asking."""
        people = [seat for seat in self.people if seat in seats]
        return {
            "number": self.race.number,
            "window": self.race.window,
            "people": people,
            "closes": self.lasts(self.claims),
            "decisive": [seat for seat in self._decisive if seat in people],
            "answered": bool(people) and self.answered.issuperset(people),
        }


def same_race(before: State, after: State) -> bool:
    first, second = (state.view(None).scene().race for state in (before, after))
    return bool(first and second and first.number == second.number)
