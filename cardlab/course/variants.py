"""A question that makes its numbers from a seed, and which variant of it a user is on."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import floor, log10
from random import Random
from typing import NamedTuple, SupportsFloat

from cardlab.course.outline import digest, words_of
from cardlab.course.work import Answers

_TRIES = 30  # to find numbers that the user has not had


@dataclass(frozen=True)
class Variant:
    """One set of a question's numbers. For 12%, `answer` is 12 and `unit` is "%".

    Left to itself, `within` asks for a whole `answer` exactly, and for any other to three
    significant figures. `slips` has the results of usual mistakes, each under what to tell its
    maker. `plain` refuses working, where that would only restate the question.
    """

    question: str
    answer: SupportsFloat
    hint: str
    explanation: str
    unit: str = ""
    within: float | None = None
    slips: Mapping[str, SupportsFloat] = field(default_factory=dict)
    plain: bool = False

    def margin(self, number: SupportsFloat) -> float:
        """How near to `number` counts as having given it."""
        if self.within is not None:
            return self.within
        if isinstance(self.answer, int) or not float(number):
            return 0
        return 10.0 ** (floor(log10(abs(float(number)))) - 2)


Maker = Callable[[Random], Variant]


class Drawn(NamedTuple):
    name: str  # the question's id
    seed: str
    variant: Variant

    @property
    def key(self) -> str:
        """What its answer is filed under."""
        return f"{self.name}/{self.seed}"


def draw(makers: Mapping[str, Maker], name: str, seed: str) -> Drawn:
    return Drawn(name, seed, makers[name](Random(f"{name}/{seed}")))


def current(makers: Mapping[str, Maker], answers: Answers, person: str) -> Drawn:
    """The variant that they last asked for, or else their first, which needs no record."""
    keys = [key for key in answers if key.rpartition("/")[0] in makers]
    if not keys:
        return draw(makers, next(iter(makers)), digest(person)[:8])
    drawn = draw(makers, *keys[-1].rsplit("/", 1))
    if answers[drawn.key].question == words_of(drawn.variant.question):
        return drawn
    # The question has been edited, so that the old seed gives other numbers.
    return draw(makers, drawn.name, digest(drawn.key)[:8])


def another(makers: Mapping[str, Maker], name: str, had: Sequence[str]) -> Drawn:
    """With words that are not among `had`, unless the question has run out of numbers."""
    for _ in range(_TRIES):
        drawn = draw(makers, name, secrets.token_hex(4))
        if words_of(drawn.variant.question) not in had:
            break
    return drawn
