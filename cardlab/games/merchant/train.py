"""Learn the expert's weights by self-play: `python -m cardlab.games.merchant.train FILE`.

This is temporal-difference learning. A trade's target is the value of the best trade one customer
later. Games lost in between teach nothing, because that risk is already known exactly.
"""

from argparse import ArgumentParser
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import trange

from cardlab.games.merchant import batch
from cardlab.games.merchant.game import Merchant
from cardlab.games.merchant.network import Features, Weights, features, layers
from cardlab.games.merchant.policies import judged
from cardlab.games.merchant.prospects import Array, Outlook

FIRST_SEED = 2**40  # far from the deals that people play and that the expert is measured on
ROUNDS, GAMES = 900, 500
REMEMBERED = 24  # rounds whose lessons are still studied
STEPS, LESSONS = 48, 256  # in a round, and in a step
RATE, EXPLORATION = 2e-3, 0.015
SHAPES = {
    "suit": (96, 54),
    "beside": (96, 48),
    "joined": (64, 96),
    "overall": (64, 48),
    "out": (64,),
}
_SINGLE = np.dtype(np.float32)


class Pupil:
    """Plays with a little noise, and notes what each chosen trade turned out to be worth."""

    def __init__(self, weights: Weights, rng: np.random.Generator) -> None:
        self.weights, self.rng = weights, rng
        self.chosen: tuple[Array, Features] | None = None
        self.lessons: list[tuple[Array, ...]] = []

    def __call__(self, turn: batch.Turn) -> Array:
        values = judged(turn, self.weights)
        if self.chosen:
            deals, seen = self.chosen
            survived = np.isin(deals, turn.deals)
            self.lessons.append((*(part[..., survived] for part in seen), values.max(0)))
        values[turn.legal] += self.rng.gumbel(0, EXPLORATION, turn.legal.sum())
        triples: Array = values.argmax(0)
        self.chosen = None
        if turn.to_come > 1:
            after = turn.prospects(triples, np.arange(len(triples)))
            self.chosen = (
                turn.deals,
                features(Outlook(after), after.unserved, turn.to_come, _SINGLE),
            )
        return triples

    def notes(self) -> list[Array]:
        """Features by suit, features overall and targets, in a random order."""
        parts = [
            np.concatenate(part, -1, dtype=_SINGLE) for part in zip(*self.lessons, strict=True)
        ]
        order = self.rng.permutation(len(parts[-1]))
        return [part.take(order, -1) for part in parts]


def gradients(weights: Weights, by_suit: Array, overall: Array, targets: Array) -> Weights:
    """Of the cross-entropy between the network's chances and the targets."""
    first, second, chances = layers(weights, by_suit, overall)
    at_out = 2 * (chances - targets) / len(targets)
    at_second = np.outer(weights["out"], at_out) * (second > 0)
    at_first = (weights["joined"].T @ at_second)[:, None] * (first > 0)
    return {
        "suit": at_first.reshape(len(first), -1) @ by_suit.reshape(len(by_suit), -1).T,
        "beside": at_first.sum(1) @ overall.T,
        "joined": at_second @ first.sum(1).T,
        "overall": at_second @ overall.T,
        "out": second @ at_out,
    }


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


def train(rounds: int = ROUNDS) -> Weights:
    rng = np.random.default_rng(0)
    weights = {
        name: rng.normal(0, 0.4 / shape[-1] ** 0.5, shape).astype(_SINGLE)
        for name, shape in SHAPES.items()
    }
    adam, memory = Adam(weights), deque[list[Array]](maxlen=REMEMBERED)
    for done in trange(rounds, unit="round", disable=None):
        pupil, first = Pupil(weights, rng), FIRST_SEED + done * GAMES
        batch.play(Merchant(), pupil, range(first, first + GAMES))
        memory.append(pupil.notes())
        for _ in range(STEPS):
            notes = memory[rng.integers(len(memory))]
            at = rng.integers(len(notes[-1]) - LESSONS)
            lessons = (np.ascontiguousarray(part[..., at : at + LESSONS]) for part in notes)
            adam.step(gradients(weights, *lessons), RATE * (1 - done / rounds))
    return weights


def save(weights: Weights, path: Path) -> None:
    halves: dict[str, Any] = {name: part.astype(np.float16) for name, part in weights.items()}
    with path.open("wb") as file:
        np.savez_compressed(file, **halves)


if __name__ == "__main__":
    parser = ArgumentParser(description="Learn the weights of Merchant's expert by self-play.")
    parser.add_argument("file", type=Path, help="where to write them")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {GAMES} games each")
    given = parser.parse_args()
    save(train(given.rounds), given.file)
