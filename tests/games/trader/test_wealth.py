"""Wealth Trader, rule by rule."""

import pytest

import cardlab
from cardlab import CardlabError, WealthTrader
from cardlab.games.trader import dealer
from tests.games.trader.tables import codes, play, sets

GAME, MINUTE = WealthTrader(), WealthTrader(minutes=1, turn_seconds=100)


def clocks(state):
    return {clock.label: (clock.left, clock.running) for clock in state.scene().clocks}


def test_sets_do_not_win():
    state = GAME.position(hands="red", tables="sky sky blue blue pink pink red").play("table red")
    assert (len(sets(state)), state.outcome) == (4, None)
    with pytest.raises(CardlabError, match="no option"):
        WealthTrader(target=3)


def test_the_richest_wins_on_table_and_bank_but_not_hand():
    start = MINUTE.position(hands="5 5 purple", tables="1 green wild / 2 red red")
    end = start.play("bank 5", 61)
    assert (end.outcome.reason, end.outcome.scores, end.outcome.winners) == ("time", (3, 4), (1,))
    assert end.view(0).clock == 60


def test_wealth_decides_a_stall_and_equal_fortunes_share():
    end = play(GAME.position(tables="3 / blue"), "end", "end").outcome
    assert (end.reason, end.winners, end.payoffs) == ("stalled", (0, 1), (0.5, 0.5))


def test_a_card_played_in_time_is_seen_through():
    state = MINUTE.position(hands="rps", tables="red / purple").play("rps red P2 purple", 59)
    end = play(state, "allow", "rock", "rock", "paper", "rock", seconds=20).outcome
    assert (end.reason, end.scores) == ("time", (7, 0))


def test_running_out_of_time_costs_only_the_plays_not_yet_made():
    state = GAME.position(hands="1 5").play("bank 1", 20)
    view = state.play("bank 5", 10.5).view(0)
    assert (view.turn, view.mine.wealth, view.clock, len(view.hand)) == (1, 1, 30, 5)
    just = state.play("bank 5", 10).view(0)
    assert (just.turn, just.mine.wealth) == (1, 6)


def test_a_rivals_thinking_is_not_charged_to_the_turn():
    state = GAME.position(hands="raid", tables="/ red").play("raid red", 10)
    assert clocks(state) == {"Game": (890, True), "Turn": (20, False), "Answer": (30, True)}
    assert clocks(state.play("allow", 25)) == {"Game": (865, True), "Turn": (20, True)}


def test_a_late_answer_is_made_for_them():
    start = GAME.position(hands="raid fee / veto", tables="/ purple 5 2 1")
    view = start.play("raid purple", 1).play("veto", 31).view(0)
    assert (codes(view.mine.singles), view.clock, view.hand_sizes[1]) == ("purple", 31, 6)
    assert codes(start.play("fee", 1).play("pay 5", 31).view(0).mine.bank) == "2 1"


def test_a_late_throw_is_drawn_by_lot():
    throws = set()
    for seed in range(12):
        state = play(
            GAME.position(hands="rps", tables="red / sky", seed=seed), "rps red sky", "allow"
        )
        due = state.scene().deadline
        throws.add(state.play(due.move, due.seconds).view(0).throw)
    assert throws == {"rock", "paper", "scissors"}


def test_the_deadline_is_the_sooner_clock_and_has_the_ruled_effect():
    state = WealthTrader(minutes=0.75).position(hands="1").play("bank 1", 12.3)
    due = state.scene().deadline
    state = state.play(due.move, due.seconds)
    assert (due.seconds, str(state.events[-1])) == (17.7, "Player 1 ran out of time for the turn.")
    due = state.scene().deadline
    assert (due.seconds, state.play(due.move, due.seconds).outcome.reason) == (15, "time")
    assert state.view(0).scene().deadline is None


def test_a_move_without_a_time_takes_the_pace():
    assert WealthTrader(pace=2.5).position(hands="1").play("bank 1").view(None).clock == 2.5
    end = cardlab.Match(GAME, seed=1).play_out("simple")
    assert (end.outcome.reason, end.view(0).clock) == ("time", 900)


def test_measured_times_are_saved():
    match = cardlab.Match(GAME.position(hands="1 2").play("bank 1", 0.25).play("bank 2", 99))
    assert cardlab.Match.from_json(match.to_json()).state == match.state


@pytest.mark.slow
def test_a_game_whose_moves_take_no_time_ends_and_can_be_saved():
    state = GAME.deal(1)
    while state.outcome is None:
        moves = state.moves()
        state = state.play(next((m for m in moves if m.verb == "discard"), moves[0]), 0)
    assert state.outcome.reason == "max_moves"
    assert dealer.MOST_DECISIONS <= len(state.steps) <= cardlab.play.record.MAX_MOVES
