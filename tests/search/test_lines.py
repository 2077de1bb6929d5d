"""Later play that is learned from sampled lines, and the tree that it is made of."""

from random import Random
from statistics import fmean

import numpy as np
import pytest

from cardlab.coach.branched import branched
from cardlab.core.work import at_once
from cardlab.kit import PileGame
from cardlab.kit.features import features
from cardlab.search.lines import Lines
from cardlab.search.regression import Split, coded, fit, predict
from tests.coach.truth import Guess

# ruff: noqa: RUF012


class Call(PileGame):
    """Turn a card up, or not, and then call whether the next is higher."""

    piles = {"stock": "nobody", "row": "everyone"}

    def moves(self, table):
        return ["higher", "lower"] if table.moves_made else ["look", "blind"]

    def play(self, table, move):
        if move == "look":
            table.row.draw(table.stock)
        elif move != "blind":
            first, second = table.row.draw(table.stock, 2 - len(table.row)) and table.row
            table.end(winners=[0] * ((second.index > first.index) == (move == "higher")))


def test_the_later_play_uses_what_it_sees_and_no_hidden_card():
    view = Call().deal(1).view(0)
    lines = Lines(view, view.moves(), features)
    for deal in range(1200):
        lines.add(view.sample(Random(deal)), 9)
    results, _ = lines.results()
    best = fmean(max(place, 51 - place) / 51 for place in range(52))
    assert fmean(results["look"]) == pytest.approx(best, abs=0.035)
    assert fmean(results["blind"]) == pytest.approx(0.5, abs=0.04)


def test_a_game_with_too_many_lines_is_left_to_whole_games():
    assert at_once(branched(Guess().deal(1).view(0), 0)) is None


def test_a_tree_finds_a_threshold_and_seldom_splits_noise():
    rng = np.random.default_rng(1)
    rows = rng.integers(13, size=(600, 12))
    step = (rows[:, 3:4] > 8) * 1.0
    found = predict(fit(coded(rows), step + rng.normal(0, 0.5, step.shape)), coded(rows), 1)
    assert ((found > 0.5) == step).all()
    splits = [isinstance(fit(coded(rows), rng.normal(size=(600, 1))), Split) for _ in range(40)]
    assert sum(splits) <= 10
