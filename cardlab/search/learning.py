"""The learner: it plays games with a value network, and fits the network to how they went.

A game gives a `Play` function, which plays one batch of games and returns their features.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from tqdm import trange

from cardlab.search.network import Array, Network, SuitNetwork, Weights

N = TypeVar("N", Network, SuitNetwork)

# A batch of games, as rows of features and a target value for each row. It is a function of the
# network, because a temporal-difference target is built from the network's own later values.
Examples = Callable[[N], tuple[Array, Array]]
Play = Callable[[N, int, np.random.Generator], Examples[N]]  # the int counts rounds from 0


class Settings(NamedTuple):
    rounds: int  # each plays one batch of games, and then trains
    remembered: Callable[[int], int]  # how many of the latest batches are kept, in this round
    replays: int  # batches drawn from those and trained on, in each round
    rate: float = 2e-3  # the learning rate at the start, from which it falls to zero
    decay: float = 0.0  # weight decay
    lasso: float = 0.0  # an L1 penalty on the features' weights, as a share of each step
    step_size: int = 256  # examples in one step of gradient descent
    # With more than one, so many rows in turn are moves from one position, tried on the same cards.
    # Their differences hold less luck than their values, so they count `gap_weight` times more.
    moves: int = 1
    gap_weight: float = 0.0


@dataclass(frozen=True)
class Episodes:
    """Whole games, each as its rows of features in order, and the true value of its last row."""

    games: Sequence[Array]
    results: Sequence[float]
    trace: float  # the λ of TD(λ)
    step_cost: float = 0.0  # added for each later row: 1 where the value counts turns

    def __call__(self, value_of: Network | Callable[[Array], Array]) -> tuple[Array, Array]:
        """Every row, and its TD(λ) target."""
        rows, lengths = np.concatenate(self.games), np.array(list(map(len, self.games)))
        values, targets, ends = value_of(rows), np.empty_like(rows[:, 0]), lengths.cumsum() - 1
        targets[ends] = self.results
        for back in range(1, lengths.max()):
            at = ends[lengths > back] - back
            later = self.trace * targets[at + 1] + (1 - self.trace) * values[at + 1]
            targets[at] = self.step_cost + later
        return rows, targets


class Trainer(Generic[N]):
    """Changes a network's weights in place, by gradient descent with Adam."""

    def __init__(self, network: N, settings: Settings) -> None:
        self.network: N = network
        self.settings, self._rng, self._steps = settings, np.random.default_rng(0), 0
        self._mean = {name: np.zeros_like(part) for name, part in network.weights.items()}
        self._square = {name: np.zeros_like(part) for name, part in network.weights.items()}

    def self_play(self, play: Play[N]) -> list[Examples[N]]:
        """Play and train for every round. Returns the batches that are remembered at the end."""
        rounds, memory = self.settings.rounds, list[Examples[N]]()
        for done in trange(rounds, unit="round", disable=None):
            memory.append(play(self.network, done, self._rng))
            del memory[: -self.settings.remembered(done)]
            self.fit(memory, done / rounds, (done + 1) / rounds)
        return memory

    def fit(self, memory: Sequence[Examples[N]], start: float = 0.0, end: float = 1.0) -> None:
        """Train on some of these batches. `start` and `end` are shares of the whole training."""
        settings, network = self.settings, self.network
        for progress in np.linspace(start, end, settings.replays, endpoint=False).tolist():
            rows, targets = memory[int(self._rng.integers(len(memory)))](network)
            order = self._rng.permutation(np.arange(len(rows)).reshape(-1, settings.moves))
            for some in np.array_split(order, len(order) // settings.step_size + 1):
                *layers, values = network.layers(rows[some.ravel()])
                errors = values.reshape(some.shape) - targets[some]
                errors += settings.gap_weight * (errors - errors.mean(1, keepdims=True))
                gradients = network.gradients(layers, errors.ravel() / errors.size)
                self._step(gradients, settings.rate * (1 - progress))

    def _step(self, gradients: Weights, rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, part in self.network.weights.items():
            # Direct weights skip the hidden layers, so they overfit less and need less decay.
            decay = self.settings.decay / (10 if name == "direct" else 1)
            gradient = gradients[name] + decay * part
            # The tiny constants keep idle weights' averages out of slow subnormal arithmetic.
            self._mean[name] += 0.1 * (gradient + 1e-20 - self._mean[name])
            self._square[name] += 0.001 * (gradient**2 + 1e-20 - self._square[name])
            part -= rate * self._mean[name] / (np.sqrt(self._square[name]) + 1e-8)
            if (pull := rate * self.settings.lasso) and name in ("hidden", "direct"):
                part[1:] -= part[1:].clip(-pull, pull)  # the first feature is the constant


def fit_linear(episodes: Episodes, prior: Array, ridge: float) -> Array:
    """Weights for a plain weighted sum, by ridge regression towards `prior`.

    With no hidden layer the best weights can be solved for, so no gradient descent is needed.
    """
    rows, weights = np.concatenate(episodes.games), prior
    normal = rows.T @ rows + ridge * np.eye(len(prior))
    for _ in range(20):  # the targets depend on the weights, and both settle
        _, targets = episodes(partial(np.inner, weights))
        weights = prior + np.linalg.solve(normal, rows.T @ (targets - rows @ prior))
    return weights


def command_line(bot: str, settings: Settings, games: Collection[str] = ()) -> ArgumentParser:
    """The arguments that the training commands share."""
    parser = ArgumentParser(description=f"Learn the weights of {bot} by self-play.")
    if games:
        parser.add_argument("game", choices=games)
    parser.add_argument("file", type=Path, help="where to write them")
    parser.add_argument("--rounds", type=int, default=settings.rounds, help="batches of games")
    return parser
