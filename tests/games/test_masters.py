"""The masters play legally at any options, and their scripts make weights of the right shape."""

from random import Random

import pytest

import cardlab
from cardlab.games.deckbuilder import selfplay
from cardlab.games.deckbuilder.bots import master as builder
from cardlab.games.trader import train
from cardlab.games.trader.bots import master as trader
from tests.games.strength import is_clearly_ahead

ODD = [
    cardlab.Merchant(shop_size=15, preview=2),
    cardlab.Merchant(shop_size=6, customers=9),
    cardlab.DeckBuilder(hand_size=7),
    cardlab.DeckBuilder(fours="HS"),
    cardlab.SpeedTrader(players=8, window=None),
    cardlab.StrategicTrader(players=8, deck=cardlab.Deck.stand_in().without("veto")),
    cardlab.WealthTrader(players=3, minutes=1.1, pace=2.5, turn_seconds=6),
    cardlab.PartnerTrader(players=6, deck=cardlab.Deck.stand_in().without("cash")),
]


def shapes(weights):
    return {name: part.shape for name, part in weights.items()}


@pytest.mark.slow
@pytest.mark.parametrize("game", ODD, ids=repr)
def test_a_master_and_the_coach_cope_with_other_options(game):
    match = cardlab.Match(game, 5)
    assert match.play_out("master").outcome
    for state in match.states[:-1][-1:] + match.states[:-1][len(match.states) // 2 :][:1]:
        best = cardlab.coach.Analysis(state.view(state.to_move)).advance().values()[0]
        assert best.low <= best.value <= best.high


def test_the_trader_master_takes_a_win_and_vetoes_a_loss():
    game = cardlab.StrategicTrader()
    state = game.position(hands="takeover 1 1 2 2 3 / veto", tables="red red sky sky / teal teal")
    state = state.play("bank 1").play("bank 1")
    move = game.bots["master"](state.view(0), Random(0))
    assert move.verb == "takeover"
    assert str(game.bots["master"](state.play(move).view(1), Random(0))) == "veto"


@pytest.mark.slow
def test_the_wealth_master_beats_the_simple_bot():
    game = cardlab.WealthTrader(minutes=2)

    def lead(seed, seat):
        bots = ["master" if other == seat else "simple" for other in range(2)]
        scores = cardlab.Match(game, seed).play_out(bots).outcome.scores
        return scores[seat] - scores[1 - seat]

    assert is_clearly_ahead([lead(seed, 0) + lead(seed, 1) for seed in range(70)])


def test_a_partners_learned_value_is_allowed_the_error_measured_for_it():
    view = cardlab.PartnerTrader().deal(0).view(0)
    best = cardlab.coach.Analysis(view).advance().values()[0]
    assert (best.high - best.low) / 2 > 1.96 * 0.06


@pytest.mark.slow
def test_the_scripts_make_weights_like_those_shipped(monkeypatch):
    monkeypatch.setattr(selfplay, "GAMES", 3)
    assert shapes(selfplay.train(2).weights) == shapes(builder.learned().weights)
    made = train.train("strategic-trader", rounds=2, turns=1)
    for game, *_ in train.TABLES.values():
        assert shapes(made.weights) == shapes(trader.learned(game).weights)
