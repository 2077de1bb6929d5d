"""Partner Trader, rule by rule."""

import pytest

from cardlab import CardlabError, IllegalMove, PartnerTrader
from tests.games.trader.tables import codes, play, sets

GAME = PartnerTrader()


def ready_to_pass(hands, tables=""):
    """Seat 2 is to play, and its partner, seat 0, has room for two cards."""
    state = GAME.position(hands=f"1 1 2 2 2 2 / {hands}", tables=tables)
    return play(state, "bank 1", "bank 1", "end", "end")


def test_partners_sit_opposite_at_four_six_or_eight_seats():
    assert [PartnerTrader(players=6).team(seat) for seat in (0, 3, 5)] == [(0, 3), (0, 3), (2, 5)]
    for options in ({"players": 5}, {"players": 2}, {"target": 4}, {"target": 9}):
        with pytest.raises(CardlabError):
            PartnerTrader(**options)


def test_partners_sets_add_up_and_they_win_together():
    start = GAME.position(
        hands="red", tables="red sky sky / teal teal / blue blue pink pink grey grey"
    )
    end = start.play("table red").outcome
    assert (end.winners, end.reason) == ((0, 2), "target")
    assert (end.scores, end.payoffs) == ((5, 1, 5, 1), (1, 0, 1, 0))


def test_partners_singles_do_not_pair():
    state = GAME.position(hands="red", tables="/ / red").play("table red")
    assert sets(state, 0) == sets(state, 2) == []


def test_a_pass_is_one_of_the_three_plays_and_once_a_turn():
    state = ready_to_pass("/ red sky").play("pass red")
    assert (state.view(0).hand[-1].code, state.view(2).plays_left) == ("red", 2)
    with pytest.raises(IllegalMove, match="one card a turn"):
        state.play("pass sky")


def test_a_partner_with_six_cards_cannot_take_one():
    with pytest.raises(IllegalMove, match="full"):
        GAME.position(hands="red").play("pass red")


def test_rivals_do_not_learn_which_card_was_passed():
    state = ready_to_pass("/ red sky")
    red, sky = state.play("pass red"), state.play("pass sky")
    assert all(red.view(seat) == sky.view(seat) for seat in (1, 3, None))
    assert codes(red.view(2).partner_holds) == "red"


def test_a_passed_card_waits_for_the_partners_own_turn():
    state = ready_to_pass("fee / veto / raid", tables="red")
    state = play(state, "pass veto", "end", "raid P1 red")
    with pytest.raises(IllegalMove, match="before your own turn"):
        state.play("veto")
    state = play(state, "allow", "end", "end", "fee P1")
    assert "veto" in map(str, state.moves())


def test_a_pass_does_not_keep_a_stalled_game_going():
    state = ready_to_pass("/ red")
    state = state.but(deck_out=(), mover=state.mover.but(deck_out_size=0))
    state = play(state, "end", "end", "end", "end", "pass red", "end", "end")
    assert state.outcome.reason == "stalled"


def test_a_partner_is_no_target():
    start = GAME.position(hands="raid dividend fee", tables="/ 1 / 1 red / 1")
    assert all(move.rival != 2 for move in start.moves())
    with pytest.raises(IllegalMove, match="your partner"):
        start.play("raid P3 red")
    view = play(start, "dividend", "pay 1", "pay 1").view(0)
    assert [held.cash for held in view.holdings] == [2, 0, 1, 0]


def test_partners_never_see_each_others_hands():
    one, other = (GAME.position(hands=f"1 1 1 1 1 1 / / {card}") for card in ("red", "tip"))
    assert one.view(0) == other.view(0)
