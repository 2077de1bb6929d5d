"""The hint, the options and the review read one valuation, and its reasons are the real ones."""

import pickle
from math import isnan
from random import Random

import pytest

import cardlab
from cardlab.coach import Analysis, Review
from cardlab.coach.reasons import NO_SIMPLE_REASON
from cardlab.core.words import seat_names
from cardlab.games.merchant.bots.evaluator import MerchantEvaluator
from cardlab.games.trader.speed.bots.evaluator import SpeedEvaluator
from cardlab.tables import advice
from cardlab.testing.walks import random_walk
from tests.coach.test_analysis import Toll
from tests.coach.truth import endgames


def options(state, **settings):
    return Analysis(state.view(state.to_move), **settings).advance().values()


def judged(state, move):
    match = cardlab.Match(state.but())  # it begins here, so it has one decision
    match.play(move)
    (decision,) = Review(match, state.to_move).advance().decisions()
    return decision


def played(game, seed, bot):
    match = cardlab.Match(game, seed)
    match.play_out(bot)
    return match


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*cardlab.GAMES.values(), Toll], ids=lambda kind: kind.name)
def test_the_hint_the_options_and_the_review_agree(kind):
    state = [state for state in random_walk(kind(), 7, most=6) if state.moves()[1:]][-1]
    rows = [row for row in options(state) if not isnan(row.value)]
    view = pickle.loads(pickle.dumps(state.view(state.to_move)))  # as a worker process gets it
    *_, shown = advice.explore(view, seat_names(state.game.players))
    assert shown["hint"] == shown["moves"][0]["move"] == str(rows[0].move)
    assert shown["moves"][0]["value"] == rows[0].value
    for row in rows[0], rows[-1]:
        decision = judged(state, row.move)
        assert decision.before == rows[0].value
        assert (decision.after, decision.cost) == pytest.approx((row.value, row.gap))
        assert row.gap_low > 0 or decision.verdict != "slip"


@pytest.mark.slow
@pytest.mark.parametrize("kind", cardlab.GAMES.values(), ids=lambda kind: kind.name)
def test_neither_hidden_cards_nor_slices_change_the_valuation(kind):
    state = [state for state in random_walk(kind(), 3, most=9) if state.moves()[1:]][-1]
    moved = state.view(state.to_move).sample(Random(1))
    sliced = Analysis(moved.view(state.to_move))
    while not sliced.advance(0).done:
        sliced.values()
    assert repr(sliced.values()) == repr(options(state))


@pytest.mark.slow
def test_the_top_merchant_option_is_charged_nothing():
    state = cardlab.Merchant().deal(2).play("3C 3D 9C")
    decision = judged(state, options(state)[0].move)
    assert (decision.verdict, decision.cost, decision.better) == ("best", 0, None)


@pytest.mark.slow
def test_the_draws_of_a_winning_last_turn_are_no_slips():
    whole = played(cardlab.DeckBuilder(), 2612250, "expert")
    start = next(at for at, state in enumerate(whole.states) if state.view(0).turn == 10)
    match = cardlab.Match(whole.states[start].but())
    for move in whole.moves[start:]:
        match.play(move)
    draws = [d for d in Review(match).advance().decisions() if d.move.kind == "draw"]
    assert len(draws) == 2
    assert all(d.verdict != "slip" and d.cost < 0.1 and abs(d.luck) < 1 for d in draws)


@pytest.mark.parametrize("settings", [{}, {"budget": 30}], ids=str)
def test_every_throw_has_the_same_value(settings):
    match = cardlab.Match(cardlab.StrategicTrader(), 8)
    for _ in range(26):
        match.play_bot("simple")
    rows = options(match.state, **settings)
    assert [str(row.move) for row in rows] == ["rock", "paper", "scissors"]
    assert len({(row.value, row.gap) for row in rows}) == 1
    assert judged(match.state, "scissors").verdict == "best"


def test_a_true_claim_is_a_slip_because_the_pile_could_safely_grow():
    state = played(cardlab.SpeedTrader(), 0, "expert").states[44]
    decision = judged(state, "claim")
    assert (decision.verdict, decision.better) == ("slip", "wait")
    assert "lets the pile grow" in decision.why
    assert "nothing that a rival could claim" in decision.why
    assert state.game.bots["master"](state.view(0), Random(0)) == "wait"


@pytest.mark.slow
def test_a_merchant_reason_reaches_as_far_as_the_loss_does():
    match = played(cardlab.Merchant(), 3, "random")
    decision = judged(match.states[1], match.moves[1])
    assert decision.verdict == "slip"
    assert decision.cost > 0.15
    assert "the next three customers" in decision.why


def test_a_reason_that_cannot_be_found_is_not_made_up(monkeypatch):
    monkeypatch.setattr(SpeedEvaluator, "reason", lambda *_: None)
    state = played(cardlab.SpeedTrader(), 0, "expert").states[44]
    assert judged(state, "claim").why.endswith(NO_SIMPLE_REASON)


def test_the_last_play_before_the_bell_is_valued_as_the_rules_have_it():
    game = cardlab.WealthTrader(minutes=0.25)
    state = game.position(hands="rps fee 5 1 1 2", tables="sky / purple 3 2", seed=1)
    best, *rest = options(state.play("bank 1").play("bank 1"))
    assert best.move.verb == "rps"
    assert 0.3 < best.value <= 0.5
    assert {row.value for row in rest} == {0}
    assert "wins in this turn" in best.why


def test_a_copy_of_a_card_and_an_unlisted_payment_are_judged_too():
    state = cardlab.StrategicTrader().position(hands="3 3 red red")
    second = state.view(0).hand[1].face.id
    assert judged(state, f"bank {second}").after == judged(state, "bank 3").after
    state = cardlab.DeckBuilder().position(hand="2C 3C 4C 3D 2H", lineup="7C 10S 9S 8S KS")
    wasteful = judged(state, "buy 7C with 4C 3C 3D 2C")
    assert (wasteful.verdict, wasteful.better.exact) == ("slip", True)


def test_a_budget_or_a_subclass_gets_whole_games_by_the_simple_bot():
    class Harder(cardlab.Merchant):
        pass

    views = [game.deal(7).view(0) for game in (cardlab.Merchant(), Harder())]
    assert Analysis(views[0], budget=8).advance().later_play == "the simple bot plays on"
    assert Analysis(views[1]).advance(0).advance(0).later_play == "the simple bot plays on"
    assert "master" in Analysis(views[0]).advance(0).advance(0).later_play


@pytest.mark.slow
def test_playouts_with_the_luck_taken_out_find_the_exact_values():
    for state in endgames(3, to_come=2):  # with a shop of eight, where the network is far out
        view = state.view(0)
        evaluator = MerchantEvaluator(view, 0)
        for move, value in view.exact().values.items():
            found = evaluator.results(move, 600)
            assert sum(found) / len(found) == pytest.approx(value, abs=0.04)


def test_a_summary_tells_the_play_the_luck_and_the_move_that_mattered():
    match = cardlab.Match(Toll(gates=6), 1)
    match.play(6)
    review = Review(match, budget=60)
    summary, (slip,) = review.summary(), review.decisions()
    assert (summary.slips, summary.cost, summary.luck, summary.at) == (1, 5, slip.luck, 0)
    assert str(summary).startswith("1 slip in 1 choice. In all, the choices cost 5 points.")
    assert ("good luck" if slip.luck > 0 else "bad luck") in str(summary)
    assert str(summary).endswith("What mattered most was move 1, “6”, which cost 5 points.")
    assert str(Review(cardlab.Match(Toll(), 1)).summary()) == "There was no move to make."
