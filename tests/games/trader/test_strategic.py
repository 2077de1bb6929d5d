"""Strategic Trader, rule by rule."""

from collections import Counter

import pytest

import cardlab
from cardlab import CardlabError, IllegalMove, StrategicTrader
from cardlab.games.trader.decks.deck import Deck
from tests.games.trader.tables import SMALL, codes, play, sets

FOUR = StrategicTrader(players=4)


def test_everyone_is_dealt_six():
    state = StrategicTrader(players=8).deal(1)
    assert [len(state.view(seat).hand) for seat in range(8)] == [6] * 8
    assert state.view(0).deck_out_size == 96 - 48


@pytest.mark.parametrize(("players", "each"), [(2, 2), (3, 2), (4, 4), (8, 4)])
def test_two_or_three_players_leave_out_a_pair_of_each_colour(players, each):
    cards = StrategicTrader(players=players).deal(1).cards()
    assert list(Counter(card.colour for card in cards if card.colour).values()) == [each] * 11


def test_the_target_depends_on_the_players():
    assert StrategicTrader(players=3, target=5).target == 5
    with pytest.raises(CardlabError, match="3 or 4 sets"):
        StrategicTrader(players=4, target=5)


def test_a_turn_draws_up_to_six_and_plays_up_to_three():
    state = play(FOUR.position(hands="1 2 red 4"), "bank 1", "bank 2")
    assert (state.to_move, state.view(0).plays_left) == (0, 1)
    state = state.play("table red")
    assert (state.to_move, len(state.view(0).hand)) == (1, 3)
    assert len(play(state, "end", "end", "end").view(0).hand) == 6


def test_each_card_has_its_place():
    start = FOUR.position(hands="3 red raid")
    view = play(start, "bank 3", "table red", "discard raid").view(0)
    assert list(map(codes, (view.mine.bank, view.mine.singles, view.deck_in))) == [
        "3",
        "red",
        "raid",
    ]
    for move in ("bank red", "bank raid", "table 3", "discard red", "discard 3"):
        with pytest.raises(IllegalMove, match="It goes"):
            start.play(move)


def test_certificates_pair_by_themselves_and_two_sets_of_a_colour_count():
    state = FOUR.position(hands="red", tables="red red red").play("table red")
    assert sets(state) == ["red red", "red red"]


def test_a_set_maker_joins_the_single_you_choose():
    start = FOUR.position(hands="wild", tables="red purple")
    assert sets(start.play("table wild red")) == ["red wild"]
    assert sets(start.play("table set maker")) == ["purple wild"]


def test_a_set_maker_waits_for_a_single():
    state = play(FOUR.position(hands="wild wild red"), "table wild", "table wild")
    assert sets(state) == []
    assert sets(state.play("table red")) == ["red wild"]


def test_a_real_partner_frees_a_set_maker_for_the_dearest_single():
    state = FOUR.position(hands="red", tables="red wild sky purple").play("table red")
    assert sets(state) == ["red red", "purple wild"]


def test_a_raid_takes_a_single_and_never_part_of_a_set():
    start = FOUR.position(hands="raid", tables="red / red sky sky")
    assert sets(play(start, "raid P2 red", "allow")) == ["red red"]
    with pytest.raises(IllegalMove, match="no 'sky' among P2's singles"):
        start.play("raid P2 sky")


def test_a_swap_exchanges_singles():
    start = FOUR.position(hands="swap", tables="red sky / red sky")
    state = play(start, "swap sky for player 2 red", "allow")
    assert (sets(state), sets(state, 1)) == (["red red"], ["sky sky"])


def test_a_takeover_takes_a_set_with_its_set_maker():
    start = FOUR.position(hands="takeover", tables="purple / red wild")
    state = play(start, "takeover P2 red", "allow")
    assert (sets(state), sets(state, 1)) == (["red wild"], [])


def test_a_tip_draws_two_and_not_itself():
    assert (
        codes(FOUR.position(hands="tip", deck_out="5 red").play("tip").view(0).hand[5:]) == "5 red"
    )
    empty = StrategicTrader(deck=SMALL).position(hands="tip", tables="1 1 1 1")
    assert empty.view(0).deck_out_size == 0
    assert codes(empty.play("tip").view(0).deck_in) == "tip"


@pytest.mark.parametrize(
    ("throws", "winner"),
    [("paper rock", 0), ("scissors paper", 0), ("rock scissors", 0), ("rock rock rock paper", 1)],
)
def test_the_rps_winner_takes_both_and_a_draw_is_thrown_again(throws, winner):
    start = FOUR.position(hands="rps", tables="red / sky")
    view = play(start, "rps red P2 sky", "allow", *throws.split()).view(winner)
    assert sorted(codes(view.mine.singles).split()) == ["red", "sky"]
    assert (view.to_move, view.plays_left, codes(view.deck_in)) == (0, 2, "rps")


def test_a_coin_decides_after_ten_draws():
    winners = set()
    for seed in range(8):
        start = FOUR.position(hands="rps", tables="red / red", seed=seed)
        state = play(start, "rps red P2 red", "allow", *["rock"] * 19)
        assert state.view(1).phase == "throw"
        winners.add(state.play("rock").view(0).standing().index(1))
    assert winners == {0, 1}


def test_the_payer_chooses_from_bank_and_table_and_gets_no_change():
    state = FOUR.position(hands="fee / 4", tables="/ 5 1 1 green sky wild").play("fee P2")
    assert {str(move) for move in state.moves()} - {"veto"} == {
        "pay 5", "pay green 1", "pay green sky", "pay 1 1 sky",
    }  # fmt: skip
    assert state.play("pay $5").view(0).mine.wealth == 5
    assert state.play("pay 1, 5").view(0).mine.wealth == 6
    for move, why in [("pay 4", "no '4'"), ("pay 1 1", r"makes \$2"), ("pay 5 wild", "cannot pay")]:
        with pytest.raises(IllegalMove, match=why):
            state.play(move)


def test_half_of_a_set_can_pay():
    state = play(FOUR.position(hands="fee", tables="blue / blue blue"), "fee P2", "pay blue")
    assert (sets(state), sets(state, 1)) == (["blue blue"], [])


def test_giving_everything_settles_a_fee_that_is_too_high():
    state = FOUR.position(hands="fee", tables="/ 1 red").play("fee P2")
    with pytest.raises(IllegalMove, match="give all"):
        state.play("pay 1")
    view = state.play("pay all").view(0)
    assert (view.mine.wealth, view.holdings[1].wealth, view.phase) == (2, 0, "play")


def test_a_dividend_goes_round_and_a_veto_spares_one_rival():
    start = FOUR.position(hands="dividend / veto", tables="/ 1 / / 2")
    view = play(start, "dividend", "veto", "pay 2").view(0)
    assert [held.wealth for held in view.holdings] == [2, 1, 0, 0]


def test_a_veto_cancels_a_card_uses_no_play_and_cannot_be_vetoed():
    start = FOUR.position(hands="raid veto / veto", tables="/ red")
    state = play(start, "raid P2 red", "veto")
    view = state.view(0)
    assert (view.phase, view.plays_left, codes(view.holdings[1].singles)) == ("play", 2, "red")
    assert codes(view.deck_in) == "veto raid"
    assert state.play("end").view(1).plays_left == 3


@pytest.mark.parametrize("move", ["raid P2 red", "fee P2", "dividend", "rps sky P2 red"])
def test_being_asked_does_not_show_who_holds_a_veto(move):
    hand = "raid fee dividend rps 1 1 / 2 2 2 3 3"
    armed, bare = (
        FOUR.position(hands=f"{hand} {last}", tables="sky / red").play(move)
        for last in ("veto", "3")
    )
    assert armed.view(0) == bare.view(0)
    assert armed.to_move == bare.to_move == 1
    with pytest.raises(IllegalMove, match="no Veto"):
        bare.play("veto")


def test_deck_in_is_shuffled_when_deck_out_is_empty_and_then_hands_run_short():
    start = StrategicTrader(deck=SMALL).position(hands="raid 1 1", tables="1 1 1 1")
    view = play(start, "discard raid", "bank 1", "bank 1", "end").view(0)
    assert (len(view.hand), view.hand[-1].kind, view.deck_in) == (4, "raid", ())


def test_reaching_the_target_wins_out_of_turn_too():
    start = FOUR.position(hands="rps", tables="red / sky sky blue blue red")
    end = play(start, "rps red P2 red", "allow", "rock", "paper").outcome
    assert (end.winners, end.reason, end.scores) == ((1,), "target", (0, 3, 0, 0))
    assert end.payoffs == (0, 1, 0, 0)


def test_a_card_that_takes_two_to_the_target_wins_for_its_player():
    both = "sky sky blue blue red pink"
    start = FOUR.position(hands="/ swap", tables=f"{both} / {both}")
    end = play(start, "end", "swap red P1 pink", "allow").outcome
    assert (end.winners, end.scores[:2]) == ((1,), (3, 3))


def test_a_round_with_nothing_drawn_or_played_goes_to_most_sets():
    end = play(FOUR.position(tables="/ red red / sky sky"), *["end"] * 4).outcome
    assert (end.reason, end.winners, end.payoffs) == ("stalled", (1, 2), (0, 0.5, 0.5, 0))


def test_the_last_round_goes_to_most_sets():
    start = StrategicTrader(max_rounds=1).position(hands="red", tables="red")
    end = play(start, "table red", "end", "end").outcome
    assert (end.reason, end.winners) == ("max_rounds", (0,))


def test_cards_that_play_alike_give_one_move_but_each_can_be_named():
    state = FOUR.position(hands="red red 1 1 1 veto")
    assert list(map(str, state.moves())) == ["table red", "bank 1", "discard veto", "end"]
    match = cardlab.Match(state)
    assert match.play("table red.2").view(0).mine.singles == state.view(0).hand[1:2]
    assert cardlab.Match.from_json(match.to_json()).state == match.state


def test_without_vetoes_in_the_deck_nobody_is_asked():
    game = StrategicTrader(deck=Deck.stand_in().without("veto"))
    assert sets(game.position(hands="raid", tables="red / red").play("raid red")) == ["red red"]


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("raid P1 red", "yourself"),
        ("raid P7 red", "empty seat"),
        ("raid red", "Raid names a rival"),
        ("table purple", "no 'purple' in your hand"),
        ("bank 1 2", "one card at a time"),
        ("veto", "aimed at you"),
        ("pass 1", "no partners"),
        ("takeover P2 red", "P2 has no set"),
        ("rock", "not a move here"),
    ],
)
def test_a_refusal_says_why(move, why):
    with pytest.raises(IllegalMove, match=why):
        FOUR.position(hands="raid 1 2 veto takeover tip", tables="red / red").play(move)


@pytest.mark.parametrize(
    "named",
    [{"hands": "takeover takeover"}, {"tables": "raid"}, {"deck_in": "red"}, {"hands": "/ / / /"}],
)
def test_an_impossible_position_is_refused(named):
    with pytest.raises(CardlabError):
        FOUR.position(**named)
