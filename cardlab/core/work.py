"""Long work is a generator that yields often, so that whoever runs it can pause it.

`slices.in_slices` runs one between a page's clicks, and `at_once` runs one to its end.
`Work` gathers many tiny steps into slices of a given length.
"""

from collections.abc import Callable, Generator, Iterator
from math import inf
from time import perf_counter
from typing import Any, Self, TypeVar

T = TypeVar("T")
Job = Callable[[], Iterator[Any]]  # it yields results, or None only to pause
Take = Callable[[Any], object]  # hears each of a job's results
Fail = Callable[[str], object]  # hears why a job has failed
Stop = Callable[[], object]
SLICE = 0.02  # seconds of work between clicks
GAP = 0.003  # seconds between slices: a click takes several turns of an event loop to arrive


class Work:
    """A generator that is run in timed slices. Where they end never changes its result."""

    def __init__(self, steps: Iterator[object]) -> None:
        self._steps = steps
        self.done = False

    def advance(self, seconds: float = inf) -> Self:
        """Work for about this long, or to the end."""
        until = perf_counter() + seconds
        try:
            for _ in self._steps:
                if perf_counter() >= until:
                    return self
        except BaseException:
            self.done = True  # a generator cannot go on after an error
            raise
        self.done = True
        return self

    def slices(self, seconds: float = SLICE) -> Iterator[None]:
        """Work to the end, pausing after each slice."""
        while not self.done:
            self.advance(seconds)
            yield


class OutOfWork(Exception):
    """A search has used up its `Allowance`."""


class Allowance:
    """A limit on a search. It counts steps, so every machine stops at the same place."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise OutOfWork


def at_once(slices: Generator[object, None, T]) -> T:
    """Run a generator to its end, and return what it returns."""
    while True:
        try:
            next(slices)
        except StopIteration as end:
            result: T = end.value
            return result
