"""A class's predictions as the rows of a chart."""

from collections import Counter
from math import floor, log10
from statistics import quantiles
from typing import Any

from cardlab.course.numbers import amount
from cardlab.storage.records import Question

_MOST_ROWS = 10


def rows(question: Question, guesses: list[Any]) -> list[tuple[str, int]]:
    if question.choices:
        return [(choice, guesses.count(choice)) for choice in question.choices]
    if not guesses:
        return []
    usual = _usual(guesses)
    is_whole = all(guess == int(guess) for guess in usual)
    step = _step(max(usual) - min(usual), is_whole)
    places = Counter(floor(round(guess / step, 9)) for guess in usual)
    found = [
        ("Lower", sum(guess < min(usual) for guess in guesses)),
        *(
            (_span(place * step, step, is_whole, question.unit), places[place])
            for place in range(min(places), max(places) + 1)
        ),
        ("Higher", sum(guess > max(usual) for guess in guesses)),
    ]
    return found[0 if found[0][1] else 1 : None if found[-1][1] else -1]


def _usual(guesses: list[float]) -> list[float]:
    """Without the wild ones, so that one joker cannot squash everyone else into a single bar."""
    if len(guesses) < 5:
        return guesses
    low, middle, high = quantiles(guesses, method="inclusive")
    reach = 5 * max(high - low, abs(middle), 1)
    return [guess for guess in guesses if abs(guess - middle) <= reach]


def _step(spread: float, is_whole: bool) -> float:
    least = max(spread / _MOST_ROWS, 1 if is_whole else 0.001 if spread else 0.1)
    power = 10.0 ** floor(log10(least))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least)


def _span(low: float, step: float, is_whole: bool, unit: str) -> str:
    if is_whole and step == 1:
        return amount(low, unit)
    high = amount(low + step - 1, unit) if is_whole else f"under {amount(low + step, unit)}"
    return f"{amount(low, '')} to {high}"
