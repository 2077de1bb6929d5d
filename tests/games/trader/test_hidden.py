"""Samples are true to everything that a seat saw."""

from collections import Counter
from random import Random

import pytest

from cardlab import PartnerTrader, StrategicTrader, WealthTrader
from cardlab.games.trader.decks.deck import Deck
from cardlab.testing.walks import random_walk
from tests.games.trader.tables import SMALL, codes, play

CHURNING = Deck.read(
    b"name,kind,count,value,colour\nA,certificate,10,1,red\n,tip,5,2\n,raid,6\n,veto,5\n,fee,5,1"
)


def worlds(view, n=30):
    return [view.sample(Random(seed)) for seed in range(n)]


def test_a_sealed_throw_is_hidden_from_all_but_its_thrower():
    start = StrategicTrader().position(hands="rps", tables="red / sky")
    rock, paper = (play(start, "rps red sky", "allow", throw) for throw in ("rock", "paper"))
    for seat in (1, None):
        assert rock.view(seat) == paper.view(seat)
        assert {world.throw for world in worlds(rock.view(seat))} == {"rock", "paper", "scissors"}
    assert {world.throw for world in worlds(rock.view(0))} == {"rock"}


def test_a_card_that_i_passed_stays_with_my_partner_until_it_is_played():
    start = PartnerTrader().position(hands="1 / / takeover")
    state = play(start, "bank 1", "end", "end", "pass takeover", "end", "end")
    assert all("takeover" in codes(world.hands[0]) for world in worlds(state.view(2)))
    assert not all("takeover" in codes(world.hands[0]) for world in worlds(state.view(1)))
    assert state.play("discard takeover").view(2).partner_holds == ()


def test_what_is_drawn_after_a_reshuffle_came_from_deck_in():
    start = StrategicTrader(deck=SMALL).position(hands="1 raid tip / 1", tables="1 1 1 1")
    state = play(start, "discard raid", "end", "bank 1", "end", "discard tip", "end")
    assert all("tip" in codes(world.hands[1]) for world in worlds(state.view(0)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [PartnerTrader(deck=CHURNING, max_rounds=12), WealthTrader(deck=CHURNING, minutes=8)]
)
def test_through_many_reshuffles_and_passes_the_truth_is_possible_and_samples_play_on(game):
    states = random_walk(game, 5)
    assert states[-1].reshuffles > 3
    for state in states[::4]:
        trail = state.view(None).trail
        for team, possible in trail.teams.items():
            true = [sorted(trail.batch[card.index] for card in state.hands[seat]) for seat in team]
            assert true in [
                [sorted(max(b, ~b) for b in hand) for hand in each] for each in possible
            ]
        for seat in (0, 1, None):
            world = state.view(seat).sample(Random(1))
            assert world.view(seat) == state.view(seat)
            assert {trail.batch[card.index] for card in world.deck_out} <= {state.reshuffles}
            # A search samples again from within a sample.
            for _ in range(4):
                world = world.play(world.moves()[-2:][0]) if world.moves() else world
            again = world.view(game.players - 1).sample(Random(2))
            assert Counter(again.cards()) == Counter(state.cards())


def test_the_odds_agree_with_sampling():
    view = StrategicTrader(players=4).position(hands="1 1 1 1 1 1", tables="red sky / red").view(0)
    samples = worlds(view, 1000)
    counts = [
        sum(world.deck_out[0].code in ("red", "sky", "wild") for world in samples),
        sum("veto" in codes(world.hands[1]) for world in samples),
    ]
    top, veto = view.odds().values()
    assert top == 9 / 87
    assert counts == pytest.approx([1000 * top, 1000 * veto], abs=40)
