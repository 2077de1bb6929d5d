"""Samples against rejection sampling, on generated games and on well-known ones."""

from random import Random

import pytest

import cardlab
from cardlab.core.chance import Stream
from cardlab.kit.sampling import sampler
from cardlab.kit.state import _sampler
from cardlab.testing.promises import BrokenPromise, hold
from cardlab.testing.promises import samples_agree_with_real_deals_that_look_the_same as agree
from cardlab.testing.rejection import disagreement, real_deals
from cardlab.testing.walks import random_walk
from tests.kit.generated import generated
from tests.kit.traditional import CrazyEights, GoFish, Klondike, PassingHearts


@pytest.fixture(params=["rejection", "chain"])
def method(request, monkeypatch):
    """A small deck is sampled by rejection, so the chain for large ones has to be asked for."""
    if request.param == "chain":
        monkeypatch.setattr(sampler, "SMALL_BUDGET", -1000)
    _sampler.cache_clear()
    yield
    _sampler.cache_clear()


def compare(game, deal, seat, deals=1500):
    """Returns how many moves had been made at the moment that was compared."""
    states = random_walk(game, deal, most=7)[:-1]
    found = real_deals(states, seat, range(1000, 1000 + deals)) if states else []
    for at in [at for at, real in enumerate(found) if len(real) >= 20][-1:]:
        view = states[at].view(seat)
        samples = [view.sample(Stream(n)) for n in range(80)]
        assert all(sample.view(seat) == view for sample in samples)
        assert disagreement(found[at], samples) is None
        return at
    return None


@pytest.mark.slow
def test_generated_games_are_sampled_as_real_deals_fall(method):
    depths = [compare(generated(seed), seed, 0, 1000) for seed in range(16)]
    assert sum(bool(depth) for depth in depths) >= 10  # the rest are too rare after a move


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        GoFish(ranks=2, suits="CHS", hand_size=2),
        Klondike(ranks=3, suits="HS", columns=2),
        PassingHearts(ranks=2, suits="CHS", players=3, passes=1),
    ],
    ids=lambda game: game.name,
)
def test_well_known_games_are_too(game, method):
    assert any(compare(game, deal, 0, 4000) for deal in (1, 2))


@pytest.mark.parametrize(
    "kind", [GoFish, Klondike, PassingHearts, CrazyEights], ids=lambda kind: kind.name
)
def test_with_a_whole_deck_a_sample_looks_the_same_as_the_deal(kind):
    state = random_walk(kind(), 1, most=16)[-1]
    samples = [state.view(0).sample(Random(n)) for n in range(2)]
    assert all(sample.view(0) == state.view(0) for sample in samples)
    assert len({state.piles, *(sample.piles for sample in samples)}) == 3


class Glance(cardlab.PileGame):
    """The dealer says whether the face-down card is a spade."""

    deck, piles = "AS 2S AH 2H 3H", {"stock": "nobody", "hole": "nobody"}

    def start(self, table):
        table.say(str(table.hole.draw(table.stock)[0].suit == "S"))

    def moves(self, table):
        return ["stop"]

    def play(self, table, move):
        table.end(winners=[])


def test_the_contract_suite_catches_samples_that_ignore_what_the_rules_said(monkeypatch):
    hold(Glance(), agree)
    monkeypatch.setattr(
        "cardlab.kit.state.PileView.sample", lambda view, rng: view.game.deal(rng.getrandbits(30))
    )
    with pytest.raises(BrokenPromise, match="real deals, and in"):
        hold(Glance(), agree)
