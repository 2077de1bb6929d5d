"""The master's arrays agree with the plain engine."""

from random import Random

import numpy as np
import pytest

import cardlab
from cardlab.core.cards import DECK, bits
from cardlab.games.deckbuilder import selfplay
from cardlab.games.deckbuilder.bots.features import flags, turns_to_go
from cardlab.games.deckbuilder.bots.hauls import within_reach
from cardlab.games.deckbuilder.bots.lookahead import next_turns
from cardlab.games.deckbuilder.bots.master import as_position, imagined, learned

GAME = cardlab.DeckBuilder()


def lineups_left(state, seen):
    """Every lineup that purchases, free cards and aces can leave."""
    view = state.view(0)
    if (key := (view.hand, view.lineup, view.free_card)) not in seen:
        seen.add(key)
        for move in view.moves():
            if move.kind not in ("draw", "end"):
                lineups_left(state.play(move), seen)
    return {frozenset(lineup) for _, lineup, _ in seen}


def test_the_hauls_within_reach_are_those_that_the_rules_allow():
    rng, hands, lineups, allowed = Random(0), [], [], []
    for _ in range(70):
        cards = rng.sample(list(GAME.market_cards), 8)
        lineup = cards[:5]
        hand = cards[5 : rng.randint(5, 8)] + rng.sample(list(GAME.starting_cards), 4)
        left = lineups_left(GAME.position(hand=hand, lineup=lineup), set())
        kept = [{c for at, c in enumerate(lineup) if not haul >> at & 1} for haul in range(32)]
        allowed.append([cards in left for cards in kept])
        hands.append(bits(hand))
        lineups.append([card.index for card in lineup])
    found = within_reach(np.array(hands, np.uint64), np.array(lineups, np.uint8))
    assert found.tolist() == allowed
    assert found[:, -1].any()


def test_a_pile_takes_the_deck_first_and_cuts_bring_up_each_card_as_often():
    state = GAME.deal(0).play("end").play("end")
    view = state.view(0)
    tops = imagined(view, Random(0), orders=2, cuts=len(view.deck))
    assert flags(tops[:, 2]).sum(0)[[card.index for card in view.deck]].tolist() == [4] * 5
    view = GAME.deal(0).play("end").view(0).but(deck=DECK[50:])
    tops = imagined(view, Random(0), orders=20)
    assert set(tops[:, 2].tolist()) == {bits(view.deck)}
    assert set(tops[:, -1].tolist()) == {bits(view.deck + view.discard)}


def test_an_imagined_turn_ends_as_the_master_ends_it_with_the_same_cards():
    for seed in range(8):
        state = GAME.deal(seed)
        while (move := GAME.bots["simple"](state.view(0), Random(0))).kind != "end":
            state = state.play(move)
        order, keys = [card.index for card in state.deck + state.market], np.ones((1, 2, 52)) / 2
        keys[0, 0, order] = np.arange(len(order)) / 200
        ends, turns = next_turns(as_position(state.view(0)).endings(), keys, learned())
        state = state.play("end")
        while (move := GAME.bots["master"](state.view(0), Random(0))).kind != "end":
            state = state.play(move)
        assert (
            ends[:, 0, turns.argmin()].tolist()
            == as_position(state.view(0)).endings()[:, 0].tolist()
        )


@pytest.mark.slow
def test_the_network_foresees_the_length_of_its_own_games(monkeypatch):
    one_move = selfplay.SETTINGS._replace(moves=1)
    for name, value in (("SETTINGS", one_move), ("NOISE", 0.0), ("MOST_RANDOM", 0.0)):
        monkeypatch.setattr(selfplay, name, value)
    endings = selfplay.play(learned(), 0, np.random.default_rng(1)).endings[..., 0]
    turns = 1 + endings.shape[1] / 1_000
    assert turns < 10.7
    assert 1 + turns_to_go(learned(), endings[:, :1_000]).mean() == pytest.approx(turns, abs=0.08)
