"""Learn a bot's weights by self-play: `python -m cardlab.games.merchant.train FILE [--master]`.

This is temporal-difference learning. A trade's target is the value of the best trade one customer
later. Games lost in between teach nothing, because that risk is already known exactly.
"""

from argparse import ArgumentParser
from collections import deque
from pathlib import Path

import numpy as np
from tqdm import trange

from cardlab.games.merchant.bots import batch
from cardlab.games.merchant.bots.afterstates import Outlook
from cardlab.games.merchant.bots.network import Features, features, judged, layers, learned
from cardlab.games.merchant.game import Merchant
from cardlab.search.learning import Adam
from cardlab.search.network import Array, Weights, save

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


def widened(weights: Weights, rng: np.random.Generator) -> Weights:
    """The same judgement, with as many units again that have yet to be listened to."""
    wider = {}
    for name, part in weights.items():
        if name in ("joined", "out"):
            part = np.concatenate((part, np.zeros_like(part)), -1)
        if name != "out":
            part = np.concatenate((part, rng.normal(0, 0.4 / part.shape[1] ** 0.5, part.shape)))
        wider[name] = part.astype(_SINGLE)
    return wider


def train(rounds: int = ROUNDS, master: bool = False) -> Weights:
    """The master starts from the expert's weights, on new deals, and studies twice as hard."""
    rng = np.random.default_rng(0)
    weights = {
        name: rng.normal(0, 0.4 / shape[-1] ** 0.5, shape).astype(_SINGLE)
        for name, shape in SHAPES.items()
    }
    weights = widened(learned(), rng) if master else weights
    adam, memory = Adam(weights), deque[list[Array]](maxlen=REMEMBERED)
    for done in trange(rounds, unit="round", disable=None):
        pupil, first = Pupil(weights, rng), FIRST_SEED * (1 + master) + done * GAMES
        batch.play(Merchant(), pupil, range(first, first + GAMES))
        memory.append(pupil.notes())
        for _ in range(STEPS * (1 + master)):
            notes = memory[rng.integers(len(memory))]
            at = rng.integers(len(notes[-1]) - LESSONS)
            lessons = (np.ascontiguousarray(part[..., at : at + LESSONS]) for part in notes)
            adam.step(gradients(weights, *lessons), RATE / (1 + master) * (1 - done / rounds))
    return weights


if __name__ == "__main__":
    parser = ArgumentParser(description="Learn the weights of a Merchant bot by self-play.")
    parser.add_argument("file", type=Path, help="where to write them")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {GAMES} games each")
    parser.add_argument("--master", action="store_true", help="widen the expert's, and go on")
    given = parser.parse_args()
    save(train(given.rounds, given.master), given.file)
