"""Positions in which swapping cards cannot reach every deal that fits."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

import cardlab
from cardlab.core.errors import CannotSample
from cardlab.kit.sampling import mixing, sampler
from cardlab.kit.state import _sampler
from cardlab.stats.estimate import wilson
from cardlab.testing import promises


class Total(cardlab.PileGame):
    """The total of some face-down cards is called out. Is there an ace among them?"""

    piles, cards = {"stock": "nobody", "hole": "nobody"}, 3

    def start(self, table):
        table.say(str(sum(card.rank for card in table.hole.draw(table.stock, self.cards))))

    def moves(self, table):
        return ["some", "none"]

    def play(self, table, move):
        right = any(card.rank == 1 for card in table.hole) == (move == "some")
        table.end(winners=[0] * right)


def ranks(state):
    return tuple(sorted(card.rank for card in state.piles[1]))


def view_of(total):
    return next(x for x in map(Total().deal, range(9_999)) if sum(ranks(x)) == total).view(0)


@pytest.fixture
def hasty(monkeypatch):
    """Swaps are tried before rejection, as they are where fewer deals fit."""
    monkeypatch.setattr(sampler, "BUDGET", -1000)
    monkeypatch.setattr(sampler, "_TRIES", (0, 3_000))
    _sampler.cache_clear()
    yield
    _sampler.cache_clear()


@pytest.mark.slow
def test_each_hand_with_the_total_comes_as_often_as_it_is_dealt(hasty):
    true = Counter(x for x in combinations(sorted([*range(1, 14)] * 4), 3) if sum(x) == 9)
    view = view_of(9)
    found = Counter(ranks(view.sample(Random(n))) for n in range(120))
    assert found.keys() <= true.keys()
    for hand, ways in true.items():
        share = wilson(found[hand] / 120, 120, 0.999)
        assert share.low <= ways / true.total() <= share.high, hand


def test_no_figure_is_given_if_swaps_stick_and_rejection_runs_out(hasty, monkeypatch):
    monkeypatch.setattr(sampler, "_TRIES", (0, 1))
    monkeypatch.setattr(mixing, "_MOST", 8)
    with pytest.raises(CannotSample, match="No figure"):
        cardlab.explore(view_of(9))


@pytest.mark.slow
def test_the_contract_suite_catches_a_chain_that_sticks(hasty, monkeypatch):
    monkeypatch.setattr(sampler._Chain, "settle", lambda chain, replayer: True)
    with pytest.raises(promises.BrokenPromise, match="real deals, and in"):
        promises.hold(Total(), promises.samples_agree_with_real_deals_where_few_look_the_same)


def test_any_word_may_be_a_move():
    promises.hold(Total(), promises.nonsense_is_refused_with_a_reason)
