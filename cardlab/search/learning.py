"""Fitting a value network to games that were played, by temporal differences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardlab.search.network import Array, Network, Weights

BATCH = 256


class Episode(NamedTuple):
    """A row of features for each turn's end, and the value that the last one turned out to have."""

    rows: Array
    result: float


class Adam:
    def __init__(self, weights: Weights) -> None:
        self.weights, self.steps = weights, 0
        self.mean = {name: np.zeros_like(part) for name, part in weights.items()}
        self.square = {name: np.zeros_like(part) for name, part in weights.items()}

    def step(self, slopes: Weights, rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, slope in slopes.items():
            # The tiny constants keep idle weights' averages out of slow subnormal arithmetic.
            self.mean[name] += 0.1 * (slope + 1e-20 - self.mean[name])
            self.square[name] += 0.001 * (slope**2 + 1e-20 - self.square[name])
            self.weights[name] -= rate * self.mean[name] / (np.sqrt(self.square[name]) + 1e-8)


def untrained(features: int, hidden: int, is_chance: bool, second: int = 0) -> Network:
    rng = np.random.default_rng(0)
    weights = {
        "hidden": rng.normal(0, 0.5 / features**0.5, (features, hidden)),
        "out": rng.normal(0, 0.02, second or hidden),
        "direct": np.zeros(features),
    }
    if second:
        weights["second"] = rng.normal(0, 1 / hidden**0.5, (hidden, second))
    return Network({name: part.astype(np.float32) for name, part in weights.items()}, is_chance)


def fit(
    network: Network, episodes: Sequence[Episode], sweeps: int, trace: float, decay: float
) -> None:
    """TD(λ), with `trace` for λ. A value that is no chance counts turns, so each turn adds one."""
    rows = np.concatenate([episode.rows for episode in episodes], dtype=np.float32)
    adam, rng = Adam(network.weights), np.random.default_rng(len(rows))
    for sweep in range(sweeps):
        targets = _targets(network, episodes, rows, trace)
        for some in np.array_split(rng.permutation(len(rows)), len(rows) // BATCH + 1):
            *layers, values = network.layers(rows[some])
            found = slopes(network, layers, values - targets[some], decay)
            adam.step(found, 2e-3 * (1 - sweep / sweeps) ** 2)


def _targets(network: Network, episodes: Sequence[Episode], rows: Array, trace: float) -> Array:
    values, targets = network(rows), np.empty(len(rows), np.float32)
    lengths = np.array([len(episode.rows) for episode in episodes])
    ends, turn = lengths.cumsum() - 1, 0 if network.is_chance else 1
    targets[ends] = [episode.result for episode in episodes]
    for back in range(1, lengths.max()):
        at = ends[lengths > back] - back
        targets[at] = turn + trace * targets[at + 1] + (1 - trace) * values[at + 1]
    return targets


def slopes(network: Network, layers: list[Array], errors: Array, decay: float) -> Weights:
    """Of the cross-entropy for a chance, and of the squared error for anything else."""
    weights, rows, layers = network.weights, layers[0], layers.copy()
    errors = errors / len(rows) * (rows[:, 0] if network.is_chance else 1)
    found = {
        "out": errors @ layers[-1] + decay * weights["out"],
        "direct": errors @ rows + decay / 10 * weights["direct"],
    }
    blame = np.outer(errors, weights["out"])
    for name in reversed(network.hidden):
        blame *= layers.pop() > 0
        found[name] = layers[-1].T @ blame + decay * weights[name]
        if len(layers) > 1:
            blame = blame @ weights[name].T
    return found
