"""A test for each rule on the deck-builder's rules page."""

import pytest

from cardlab import CardlabError, Cards, DeckBuilder, IllegalMove, Match
from cardlab.games.deckbuilder.moves import Move

GAME = DeckBuilder()
at = GAME.position


def played(state, *moves):
    for move in moves:
        state = state.play(move)
    return state


def seen(state, *moves):
    return played(state, *moves).view(0)


def texts(state):
    return [str(move) for move in state.moves()]


def test_the_deck_starts_as_every_two_and_three_and_two_fours():
    view = GAME.deal(1).view(0)
    assert sorted(view.hand + view.deck) == list(Cards.parse("2C 2D 2H 2S 3C 3D 3H 3S 4C 4D"))
    assert (view.turn, len(view.hand)) == (1, 5)


def test_the_market_is_38_cards_and_five_of_them_show():
    view = GAME.deal(1).view(0)
    assert (len(view.lineup), len(view.market), view.aces_left) == (5, 33, 4)


def test_options_choose_which_fours_and_fives_count_the_turns():
    assert str(GAME.counter_cards) == "4H 4S 5C 5D"
    other = DeckBuilder(fours="♠ ♥", fives=["d", "C"])
    assert str(other.counter_cards) == "4C 4D 5H 5S"
    assert other == DeckBuilder(fours="HS", fives="CD")


@pytest.mark.parametrize(
    "suits", ["Hearts and spades", ("spade", "heart"), "4H 4S", Cards.parse("4S 4H"), "♡♤"]
)
def test_suits_are_read_as_people_write_them(suits):
    assert DeckBuilder(fours=suits).fours == "HS"


@pytest.mark.parametrize(
    "change", [{"card": None}, {"kind": "end"}, {"kind": "draw"}, {"kind": "sell"}]
)
def test_a_move_with_the_wrong_parts_is_refused(change):
    state = at(hand="KS 2C", lineup="10C")
    with pytest.raises(IllegalMove, match="is not a move"):
        state.play(state.moves()[0]._replace(**change))


def test_a_move_may_name_its_cards_as_text():
    state = at(hand="KS 2C", lineup="10C")
    assert state.play(Move("buy", "10C", ("2C", "KS"))) == state.play("buy 10C with KS 2C")


@pytest.mark.parametrize(
    "options",
    [{"fours": "CC"}, {"fours": "5H 5S"}, {"fives": "C"}, {"fours": "CDH"}, {"lineup_size": 4}],
)
def test_impossible_options_are_refused_by_name(options):
    with pytest.raises(CardlabError, match=next(iter(options))):
        DeckBuilder(**options)


def test_a_payment_must_reach_the_price():
    with pytest.raises(IllegalMove, match="7♦ and 2♣ make 9, and 10♣ costs 10"):
        at(hand="7D 2C 3H", lineup="10C").play("buy 10C with 7D 2C")


def test_a_payment_needs_a_card_of_the_same_suit():
    with pytest.raises(IllegalMove, match="must be a club"):
        at(hand="9D 2H 2C", lineup="10C").play("buy 10C with 9D 2H")


def test_overpaying_is_legal_and_gives_no_change():
    view = seen(at(hand="9D 2C 3H", lineup="10C 5H"), "buy 10C with 9D 2C 3H")
    assert (view.hand, view.free_card) == ((), False)


def test_a_card_pays_only_once():
    state = at(hand="9C", lineup="6C 7C").play("buy 6C with 9C")
    with pytest.raises(IllegalMove, match="9♣ is not in your hand"):
        state.play("buy 7C with 9C")
    with pytest.raises(IllegalMove, match="named twice"):
        at(hand="3C", lineup="6C").play("buy 6C with 3C 3C")


def test_a_turn_may_buy_as_often_as_the_hand_allows():
    view = seen(at(hand="9C 9D", lineup="6C 7D"), "buy 6C with 9C", "buy 7D with 9D")
    assert (view.lineup, view.turn) == ((), 1)


def test_an_exact_payment_offers_any_lineup_card_free():
    state = at(hand="3C 3D", lineup="6C KH AS").play("buy 6C with 3C 3D")
    assert texts(state) == ["take KH", "take AS", "decline"]


def test_the_free_card_is_taken_at_once_or_declined():
    state = at(hand="3C 3D KS AH", lineup="6C 7S").play("buy 6C with 3C 3D")
    for move in ("end", "draw with KS", "buy 7S with KS", "take 7S with AH"):
        with pytest.raises(IllegalMove, match="first take a free card"):
            state.play(move)
    with pytest.raises(IllegalMove, match="No free card"):
        played(state, "decline", "take 7S")


def test_free_cards_do_not_chain():
    assert texts(played(at(hand="3C 3D", lineup="6C 7S 8S"), "buy 6C with 3C 3D", "take 7S")) == [
        "end"
    ]


def test_no_free_card_is_offered_from_an_empty_lineup():
    assert texts(at(hand="3C 3D", lineup="6C").play("buy 6C with 3C 3D")) == ["end"]


def test_face_cards_cost_and_pay_11_12_and_13():
    assert seen(at(hand="JC 2D", lineup="KC 6S"), "buy KC with JC 2D").free_card
    assert seen(at(hand="10H 2D", lineup="QH 6S"), "buy QH with 10H 2D").free_card


@pytest.mark.parametrize(("face", "drawn"), [("JC", "2C"), ("QC", "2C 2D"), ("KC", "2C 2D 2H")])
def test_a_jack_draws_one_a_queen_two_and_a_king_three(face, drawn):
    assert str(seen(at(hand=face, deck="2C 2D 2H 2S"), f"draw with {face}").hand) == drawn


def test_a_face_card_is_money_or_a_draw_but_not_both():
    state = at(hand="KC", lineup="6C 7C")
    for moves in (("draw with KC", "buy 6C with KC"), ("buy 6C with KC", "draw with KC")):
        with pytest.raises(IllegalMove, match="K♣ is not in your hand"):
            played(state, *moves)


def test_drawing_may_follow_a_purchase_and_drawn_face_cards_draw_again():
    state = at(hand="9C JC", lineup="6C 7S", deck="JD 2S")
    assert str(seen(state, "buy 6C with 9C", "draw with JC", "draw with JD").hand) == "2S"


def test_an_ace_comes_only_as_a_free_card():
    state = at(hand="KS 2S AH", lineup="AS 6C")
    for move in ("buy AS with KS", "take AS with AH"):
        with pytest.raises(IllegalMove, match="only be taken as the free card"):
            state.play(move)


def test_an_ace_takes_any_other_card_and_earns_no_free_one():
    state = at(hand="AH", lineup="KC 6S AS")
    assert texts(state) == ["take KC with AH", "take 6S with AH", "end"]
    assert texts(state.play("take KC with AH")) == ["end"]


def test_an_ace_counts_for_neither_price_nor_suit():
    state = at(hand="AC 9D 3C 3D", lineup="10D 7C 6C")
    for move in ("buy 10D with 9D AC", "buy 7C with 9D AC"):
        with pytest.raises(IllegalMove, match="neither price nor suit"):
            state.play(move)
    assert seen(state, "buy 6C with 3C 3D AC").free_card


def test_ending_the_turn_discards_everything_and_draws_five():
    view = seen(at(hand="9C 2D", lineup="6C"), "buy 6C with 9C", "end")
    assert (str(view.discard), view.aside, len(view.hand), view.turn) == ("2D 6C 9C", (), 5, 2)


def test_gaps_in_the_lineup_last_until_the_next_turn():
    state = at(hand="9C", lineup="6C 7C 8C 10C JC", market="QH KH").play("buy 6C with 9C")
    assert len(state.view(0).lineup) == 4
    assert str(seen(state, "end").lineup) == "7C 8C 10C JC QH"


def test_a_turn_may_buy_nothing():
    state = GAME.deal(1)
    assert seen(state, "end").lineup == state.view(0).lineup


def test_discards_are_shuffled_only_once_the_deck_runs_out():
    second = seen(GAME.deal(1), "end")
    assert (len(second.deck), len(second.discard)) == (0, 5)
    third = seen(GAME.deal(1), "end", "end")
    assert (len(third.deck), len(third.discard)) == (5, 0)


def test_cards_used_this_turn_stay_aside_and_a_short_draw_takes_what_there_is():
    state = at(hand="KC QC 2C 2D 2H 2S 3C 3D 3H 3S", lineup="6C 7S", discard="4C")
    state = played(state, "buy 6C with 3C 2D 2H", "draw with KC")
    assert str(state.view(0).hand) == "2C 2S 3D 3H 3S 4C 4D QC"
    assert str(seen(state, "draw with QC").hand) == "2C 2S 3D 3H 3S 4C 4D"


def test_the_last_card_wins_at_once_and_the_score_is_that_turn():
    outcome = at(hand="9C 2D", lineup="6C", market="", turn=12).play("buy 6C with 9C").outcome
    assert (outcome.winners, outcome.reason) == ((0,), "cleared")
    assert (outcome.scores, outcome.payoffs, GAME.worth(outcome, 0)) == ((12,), (-12,), 12)


@pytest.mark.parametrize("aces", ["AC", "AC AD", "AC AD AH", "AC AD AH AS"])
def test_any_number_of_stranded_aces_loses(aces):
    showing = at(hand="9C", lineup=f"6C {aces}", market="")
    hidden = at(hand="9C", lineup="6C", market=aces)
    for state in (showing, hidden):
        outcome = state.play("buy 6C with 9C").outcome
        assert (outcome.winners, outcome.reason, outcome.scores) == ((), "stranded", (101,))


def test_a_loss_is_judged_after_the_free_card():
    state = at(hand="3C 3D", lineup="6C AS", market="").play("buy 6C with 3C 3D")
    assert state.outcome is None
    assert state.play("take AS").outcome.reason == "cleared"
    assert state.play("decline").outcome.reason == "stranded"


def test_passing_for_ever_is_capped_and_scores_worse_than_any_win():
    state = played(DeckBuilder(max_turns=3).deal(1), "end", "end")
    assert state.outcome is None
    outcome = state.play("end").outcome
    assert (outcome.winners, outcome.reason, outcome.scores) == ((), "capped", (4,))


def test_moves_read_as_people_type_them():
    state = at(hand="9D 2C", lineup="10C")
    assert state.play(" BUY t♣  with 2c,9♦\ufe0f ") == state.play("buy 10C with 9D 2C")
    assert state.moves()[0] == Move("buy", *Cards.parse("10C"), Cards.parse("9D 2C"))


def test_a_given_market_puts_the_unnamed_cards_in_the_deck():
    view = at(hand="2C", lineup="6C", market="7C 8C").view(0)
    assert (view.cards_left, len(view.deck)) == (3, 44)
    assert at(hand="2C", lineup="6C").view(0).cards_left == 38


def test_a_game_from_a_position_is_saved_and_opened():
    match = Match(at(hand="9C KS", lineup="6C 7C", market="", turn=9, seed=4))
    match.play("draw with KS")
    assert Match.from_json(match.to_json()).state == match.state


@pytest.mark.parametrize(
    ("parts", "fault"),
    [
        ({"hand": "6C", "lineup": "6C"}, "named twice"),
        ({"hand": "4H"}, "counts the turns"),
        ({"lineup": "2C"}, "starts in your deck"),
        ({"lineup": "6C 7C 8C 9C 10C JC"}, "5 cards at most"),
        ({"turn": 101}, "turn must be"),
        ({"hand": 7}, "not a card"),
    ],
)
def test_an_impossible_position_is_refused(parts, fault):
    with pytest.raises(CardlabError, match=fault):
        at(**parts)
