"""The soak passes sound games, and notices broken ones."""

import pytest

import cardlab
from benchmarks.soak import Tally, soak
from cardlab.games.merchant.rules import MerchantState, MerchantView


def soaked(name):
    tally = Tally(name)
    list(soak(tally, games=3))
    return tally


@pytest.mark.parametrize("name", cardlab.GAMES)
def test_a_short_soak_finds_no_fault(name):
    tally = soaked(name)
    assert (tally.faults, tally.endings.total(), tally.records) == ([], 3, 1)


def test_a_lost_card_is_reported_with_its_seed(monkeypatch):
    cards = MerchantState.cards
    monkeypatch.setattr(MerchantState, "cards", lambda state: cards(state)[len(state.steps) :])
    fault = soaked("merchant").faults[0]
    assert fault.startswith("merchant, seed ")
    assert fault.endswith("cards are conserved\n")


def test_an_untrue_sample_is_reported(monkeypatch):
    monkeypatch.setattr(MerchantView, "sample", lambda view, rng: view.game.deal(99))
    assert soaked("merchant").faults[0].endswith("cannot be told from the true state\n")
