"""A small value network: a weighted sum of a position's features, plus a hidden layer or two."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = dict[str, Array]


class Network(NamedTuple):
    """With `is_chance`, its sum is a log-odds, which a row's first feature scales."""

    weights: Weights
    is_chance: bool

    def __call__(self, rows: Array | Sequence[Sequence[float]]) -> Array:
        return self.layers(np.asarray(rows, self.weights["out"].dtype))[-1]

    def layers(self, rows: Array) -> list[Array]:
        """The rows, what each hidden layer makes of them, and the values."""
        found = [rows]
        for name in self.hidden:
            found.append(np.maximum(found[-1] @ self.weights[name], 0))
        total = found[-1] @ self.weights["out"] + rows @ self.weights["direct"]
        return [*found, 0.5 + 0.5 * np.tanh(0.5 * total * rows[:, 0]) if self.is_chance else total]

    @property
    def hidden(self) -> list[str]:
        return [name for name in ("hidden", "second") if name in self.weights]

    def shares(self, row: Array, other: Array, parts: Mapping[str, slice]) -> dict[str, float]:
        """How much of the difference in value between two rows each part makes by itself."""
        rows = np.tile(other, (len(parts) + 1, 1))
        for mixed, part in zip(rows, parts.values(), strict=False):
            mixed[part] = row[part]
        values = self(rows)
        return dict(zip(parts, (values[:-1] - values[-1]).tolist(), strict=True))


@cache
def load(path: Path) -> Weights:
    with np.load(path, allow_pickle=False) as file:
        return {name: file[name].astype(np.float64) for name in file}


def save(weights: Weights, path: Path) -> None:
    halves: dict[str, Any] = {name: part.astype(np.float16) for name, part in weights.items()}
    with path.open("wb") as file:
        np.savez_compressed(file, **halves)
