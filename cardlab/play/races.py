"""What the browser needs to time a race by itself, and the times afterwards."""

from typing import Any

from cardlab.core.scene import Race
from cardlab.play.room import Room


def race_frame(room: Room, race: Race) -> dict[str, Any]:
    """The race is tried out in advance, so that it can end on time without asking the kernel.

    Every card in a race is face up, so this gives away nothing hidden.
    """
    people = [seat for seat in race.seats if seat in room.seating.people]

    def lasts(claims: dict[int, float | None]) -> float:
        return float(room.after_race(claims).view(None).clock - room.match.state.view(None).clock)

    return {
        "number": race.number,
        "window": race.window,
        "people": people,
        "closes": lasts({}),
        "decisive": [seat for seat in people if race.window and lasts({seat: 0.0}) == 0],
    }


def reactions(room: Room) -> list[dict[str, Any]]:
    """Each timed claim of a finished game, and whether it won its race."""
    match, claims = room.match, []
    states = match.states
    for at, (seat, move, seconds) in enumerate(match.steps):
        if seconds is None:
            continue
        view = states[at].view(None)
        race = view.scene().race
        if race and str(move) == race.claim:
            clocks = (state.view(None).clock for state in states[at + 1 :][: match.game.players])
            took = next((clock for clock in clocks if clock != view.clock), view.clock) - view.clock
            won = abs(took - seconds) < 1e-3
            claims.append({"seat": seat, "race": race.number, "seconds": seconds, "won": won})
    return claims
