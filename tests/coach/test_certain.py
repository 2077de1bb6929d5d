"""A move that keeps a certain win has that win's value, and is never a slip."""

from random import Random

import pytest

import cardlab
from cardlab.games.trader.bots.certain import certain as trader_certain
from tests.coach.brute_force import builder_ending, builder_keeps, trader_ending, trader_keeps
from tests.coach.test_valuation import judged, options, played


def found(view):
    sure = view.game.aids.certain(view)
    return set(sure.moves) if sure else set()


def test_the_deckbuilder_search_finds_just_what_brute_force_finds():
    kinds = []
    for seed in range(600):
        state = builder_ending(seed)
        while not state.outcome and state.table.turn == 1:
            wins = {move for move in state.moves() if builder_keeps(state, move)}
            assert found(state.view(0)) == wins, seed
            kinds += [move.kind for move in wins]
            state = state.play(Random(seed).choice(state.moves()))
    assert {*kinds} == {"buy", "free", "decline", "ace", "draw"}


@pytest.mark.slow
def test_the_trader_search_finds_just_what_brute_force_finds():
    verbs = set()
    for seed in range(60):
        if worlds := trader_ending(seed):
            view = worlds[0].mover
            wins = {move for move in view.moves() if trader_keeps(worlds, move, view.seat)}
            assert found(view) == wins, seed
            verbs |= {move.verb for move in wins}
    assert verbs >= {"table", "raid", "swap", "fee", "tip", "discard", "end"}


def test_a_win_that_needs_a_second_raid_is_certain_only_against_one_veto():
    def wins(used):
        tables = "red red sky sky teal / teal"
        game = cardlab.StrategicTrader()
        state = game.position(hands="raid raid 1 1 1 2", tables=tables, deck_in=used)
        return {move.verb for move in found(state.view(0))}

    assert wins("veto veto veto") == {"raid", "bank", "discard"}
    assert wins("veto veto") == {"raid", "bank"}
    assert wins("veto") == set()


@pytest.mark.parametrize("order", ["orange teal wild", "teal orange wild", "wild teal orange"])
def test_no_order_of_a_winning_turn_has_a_slip(order):
    state = cardlab.StrategicTrader().position(
        hands="orange teal wild raid fee veto",
        tables="purple wild orange / purple wild blue blue yellow",
    )
    match = cardlab.Match(state)
    for card in order.split():
        moves = [move for move in match.state.moves() if str(move).startswith(f"table {card}")]
        match.play(moves[0])
    rows = cardlab.review(match)
    if match.state.outcome:
        assert set(rows.verdict) == {"best"}
        assert all(rows.exact & (rows.after == 1) & rows.why.str.contains("for certain"))
    else:
        assert order.startswith("wild")
        assert (rows.verdict[0], rows.why[0]) == ("slip", "it wins in this turn for certain")


@pytest.mark.parametrize("settings", [{}, {"budget": 10}], ids=str)
def test_the_hint_buys_the_last_card_and_does_not_draw(settings):
    state = played(cardlab.DeckBuilder(), 12, "simple").states[65]
    best = options(state, **settings)[0]
    assert state.play(best.move).outcome.winners
    assert (best.value, best.exact) == (state.table.turn, True)


def test_a_wasteful_payment_that_wins_is_the_best_too():
    state = cardlab.DeckBuilder(hand_size=6).position(hand="9C 8C 3D", lineup="7C", market="")
    decision = judged(state, "buy 7C with 9C 8C 3D")
    assert (decision.verdict, decision.after, decision.exact) == ("best", 1, True)


def test_the_master_takes_a_win_that_its_plan_would_prune():
    game = cardlab.StrategicTrader()
    state = game.position(hands="teal wild raid fee veto tip", tables="purple wild orange orange")
    while not state.outcome:
        assert state.mover.turn == 0
        state = state.play(game.bots["master"](state.mover, Random(0)))


def test_a_search_that_runs_out_of_steps_claims_no_more_than_it_has_proved():
    view = cardlab.StrategicTrader().position(hands="red red wild", tables="sky sky teal").view(0)
    every = set(trader_certain(view).moves)
    parts = [trader_certain(view, steps) for steps in range(0, 400, 20)]
    assert parts[0] is None
    assert all(set(part.moves) <= every for part in parts if part)
