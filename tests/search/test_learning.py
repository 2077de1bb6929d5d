"""The learner finds values that are known, and its gradients are those of the loss."""

import numpy as np
import pytest

from cardlab.search.learning import Episodes, Settings, Trainer, fit_linear
from cardlab.search.network import Network, SuitNetwork

CHAIN = np.hstack([np.ones((3, 1)), np.eye(3)])  # a game that always passes the same three rows
SETTINGS = Settings(rounds=4, remembered=lambda done: 2, replays=40, rate=0.01)


def chains(rng, step_cost):
    return Episodes([CHAIN] * 500, rng.permutation(500) < 400, 0.5, step_cost)


@pytest.mark.parametrize(("is_chance", "values"), [(True, [0.8] * 3), (False, [2.8, 1.8, 0.8])])
def test_self_play_finds_the_values_of_a_chain(is_chance, values):
    network = Network.untrained(4, 8, is_chance)
    memory = Trainer(network, SETTINGS).self_play(lambda _, done, rng: chains(rng, 1 - is_chance))
    assert network(CHAIN) == pytest.approx(values, abs=0.02)
    assert len(memory) == 2


def test_a_linear_fit_finds_them_too():
    weights = fit_linear(chains(np.random.default_rng(0), 1), np.ones(4), ridge=0.01)
    assert CHAIN @ weights == pytest.approx([2.8, 1.8, 0.8], abs=0.001)


def squared_error(values, targets):
    return np.sum((values - targets) ** 2) / 2


def cross_entropy(values, targets):
    return -np.sum(targets * np.log(values) + (1 - targets) * np.log(1 - values))


PLAIN = {"hidden": (11, 8), "second": (8, 5), "out": 5, "direct": 11}
SUITED = {"suit": (8, 2), "beside": (8, 3), "joined": (5, 8), "overall": (5, 3), "out": 5}


@pytest.mark.parametrize(
    ("make", "shapes", "loss"),
    [
        (lambda weights: Network(weights, is_chance=False), PLAIN, squared_error),
        (lambda weights: Network(weights, is_chance=True), PLAIN, cross_entropy),
        (SuitNetwork, SUITED, cross_entropy),
    ],
)
def test_gradients_predict_how_the_loss_changes(make, shapes, loss):
    rng = np.random.default_rng(0)
    rows, targets = rng.normal(size=(9, 11)), rng.random(9)
    weights = {name: rng.normal(0, 0.2, shape) for name, shape in shapes.items()}
    *layers, values = make(weights).layers(rows)
    gradients = make(weights).gradients(layers, values - targets)
    for name, part in weights.items():
        step = rng.normal(0, 1e-7, part.shape)
        moved = make({**weights, name: part + step}).layers(rows)[-1]
        rise = loss(moved, targets) - loss(values, targets)
        assert rise == pytest.approx(np.sum(gradients[name] * step), rel=1e-3)
