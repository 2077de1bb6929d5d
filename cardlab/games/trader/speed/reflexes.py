"""Reaction times for claims that bring none of their own. Saved games depend on these figures."""

from struct import unpack_from
from typing import Any

from cardlab.core.chance import digest
from cardlab.core.errors import CardlabError, quote, unknown

# In seconds: the part of a reaction that never varies, and the median of the whole.
LEVELS = {"slow": (0.55, 1.15), "average": (0.38, 0.75), "quick": (0.28, 0.5)}
MOST_PLAYERS = 8


def reaction_time(level: str, seed: int, flip: int, seat: int) -> float:
    (word,) = unpack_from("<Q", digest(seat + 1, seed, "reflexes", flip), 8 * seat)
    seconds: float = timed(*LEVELS[level], word / 2**64)
    return round(seconds, 3)


def timed(fixed: float, median: float, lot: Any) -> Any:
    """A shifted log-logistic draw: like a person's times, bunched early with a long, slow tail."""
    share = 0.005 + 0.99 * lot  # trimmed, so that even slow seats make a 3 s window
    return fixed + (median - fixed) * (share / (1 - share)) ** 0.25


def read_reflexes(given: object) -> str | tuple[str, ...]:
    """One level for every seat, or a level for each."""
    if isinstance(given, str) and "," in given:
        given = given.split(",", MOST_PLAYERS)
    if not isinstance(given, list | tuple):
        return _level(given)
    if len(given) > MOST_PLAYERS:
        raise CardlabError(f"reflexes names {MOST_PLAYERS} seats at most, not {quote(given)}.")
    return tuple(map(_level, given))


def _level(given: object) -> str:
    if isinstance(given, str) and given.strip().lower() in LEVELS:
        return given.strip().lower()
    raise unknown("level of reflexes", given, LEVELS)
