"""Small pieces of English."""

import re
from collections.abc import Iterable, Sequence


def listed(things: Iterable[object], last: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'. Cards appear with their suit signs."""
    words = [str(getattr(thing, "pretty", thing)) for thing in things]
    if len(words) < 2:
        return "".join(words) or "nothing"
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(number: int, noun: str) -> str:
    """'1 card', '3 cards'."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def won(winners: int, players: int, team: int = 1) -> str:
    """The verb for the winners: "won", "tied" or "shared the win"."""
    return "won" if winners <= team else "tied" if winners == players else "shared the win"


def renamed(text: str, names: Sequence[str]) -> str:
    """The text with Player 1, Player 2 and so on replaced by these names."""
    usual = dict(zip(seat_names(len(names)), names, strict=True))
    return re.sub(r"Player \d+", lambda found: usual.get(found[0], found[0]), text)


def seat_names(players: int, you: int | None = None) -> tuple[str, ...]:
    """What seats are called until someone names them. Seat 0 is Player 1."""
    return tuple("You" if seat == you else f"Player {seat + 1}" for seat in range(players))
