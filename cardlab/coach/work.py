"""Long sums done a little at a time, so that a table can answer clicks in between."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Self


@dataclass(frozen=True)
class Budget:
    """An allowance of games played out and of moves made in them. Either can run out."""

    playouts: float = inf
    moves: float = inf

    def share(self, part: float) -> "Budget":
        return Budget(self.playouts * part, self.moves * part)


class Work:
    """A generator that is run in slices. The clock decides when it pauses, and nothing else."""

    def __init__(self, steps: Iterator[None]) -> None:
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
