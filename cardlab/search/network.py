"""Small value networks, which turn rows of features into values, and their weight files."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = dict[str, Array]


class Network(NamedTuple):
    """A weighted sum of the features, plus one or two hidden layers.

    With `is_chance`, the sum times a row's first feature is the log-odds of the value.
    """

    weights: Weights
    is_chance: bool

    @classmethod
    def untrained(cls, features: int, hidden: int, is_chance: bool, second: int = 0) -> "Network":
        """A network with small random weights. `hidden` and `second` are its layers' sizes."""
        rng = np.random.default_rng(0)
        weights = {
            "hidden": rng.normal(0, 0.5 / features**0.5, (features, hidden)),
            "out": rng.normal(0, 0.02, second or hidden),
            "direct": np.zeros(features),
        }
        if second:
            weights["second"] = rng.normal(0, 1 / hidden**0.5, (hidden, second))
        return cls({name: part.astype(np.float32) for name, part in weights.items()}, is_chance)

    def __call__(self, rows: Array | Sequence[Sequence[float]]) -> Array:
        return self.layers(np.asarray(rows, self.weights["out"].dtype))[-1]

    def layers(self, rows: Array) -> list[Array]:
        """The rows, then each hidden layer's output, then the values."""
        found = [rows]
        for name in self.hidden:
            found.append(np.maximum(found[-1] @ self.weights[name], 0))
        total = found[-1] @ self.weights["out"] + rows @ self.weights["direct"]
        return [*found, 0.5 + 0.5 * np.tanh(0.5 * total * rows[:, 0]) if self.is_chance else total]

    @np.errstate(invalid="ignore")  # BLAS can raise that flag on small arrays of finite numbers
    def of_pairs(self, firsts: Array, seconds: Array, owners: Array) -> Array:
        """The values of rows that are each one of `seconds`, after its owner among `firsts`."""
        weights, split = self.weights, firsts.shape[1]
        layer = (firsts @ weights["hidden"][:split])[owners] + seconds @ weights["hidden"][split:]
        layer = np.maximum(layer, 0)
        if "second" in weights:
            layer = np.maximum(layer @ weights["second"], 0)
        total: Array = layer @ weights["out"] + seconds @ weights["direct"][split:]
        total += (firsts @ weights["direct"][:split])[owners]
        return 0.5 + 0.5 * np.tanh(0.5 * total * firsts[owners, 0]) if self.is_chance else total

    @property
    def hidden(self) -> list[str]:
        return [name for name in ("hidden", "second") if name in self.weights]

    def gradients(self, layers: Sequence[Array], errors: Array) -> Weights:
        """Backpropagation. The loss is cross-entropy for a chance, and otherwise squared error."""
        weights, rows = self.weights, layers[0]
        errors = errors * rows[:, 0] if self.is_chance else errors
        found = {"out": errors @ layers[-1], "direct": errors @ rows}
        deltas = np.outer(errors, weights["out"])
        for at, name in reversed(list(enumerate(self.hidden))):
            deltas *= layers[at + 1] > 0
            found[name] = layers[at].T @ deltas
            if at:
                deltas = deltas @ weights[name].T
        return found


class SuitNetwork(NamedTuple):
    """A chance to win, for rules that favour no suit: each suit is read with the same weights.

    A row holds each per-suit feature for the four suits, and then the overall features.
    """

    weights: Weights

    def layers(self, rows: Array) -> list[Array]:
        """The two kinds of feature, then each hidden layer's output, then the chances."""
        by_suit, overall = np.split(rows.T.copy(), [4 * self.weights["suit"].shape[1]])
        return self.forward(by_suit.reshape(-1, 4, len(rows)), overall)

    def forward(self, by_suit: Array, overall: Array) -> list[Array]:
        """`layers`, for features that are already split. The last axis runs over positions."""
        weights = self.weights
        first = weights["suit"] @ by_suit.reshape(len(by_suit), -1)
        first = first.reshape(-1, *by_suit.shape[1:])
        first += (weights["beside"] @ overall)[:, None]
        np.maximum(first, 0, out=first)
        second = np.maximum(weights["joined"] @ first.sum(1) + weights["overall"] @ overall, 0)
        return [by_suit, overall, first, second, 0.5 + 0.5 * np.tanh(weights["out"] @ second)]

    def gradients(self, layers: Sequence[Array], errors: Array) -> Weights:
        """Backpropagation. The loss is cross-entropy."""
        by_suit, overall, first, second = layers
        at_second = np.outer(self.weights["out"], 2 * errors) * (second > 0)
        at_first = (self.weights["joined"].T @ at_second)[:, None] * (first > 0)
        return {
            "suit": at_first.reshape(len(first), -1) @ by_suit.reshape(len(by_suit), -1).T,
            "beside": at_first.sum(1) @ overall.T,
            "joined": at_second @ first.sum(1).T,
            "overall": at_second @ overall.T,
            "out": second @ (2 * errors),
        }


@cache
def load(path: Path, precision: type = np.float64) -> Weights:
    with np.load(path, allow_pickle=False) as file:
        return {name: file[name].astype(precision) for name in file}


def save(weights: Weights, path: Path) -> None:
    halves: dict[str, Any] = {name: part.astype(np.float16) for name, part in weights.items()}
    with path.open("wb") as file:
        np.savez_compressed(file, **halves)
