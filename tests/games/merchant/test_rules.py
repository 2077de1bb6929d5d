"""A test for each rule on Merchant's rules page."""

from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab import CardlabError, IllegalMove, Match, Merchant
from cardlab.core.cards import SUITS, Cards
from cardlab.games.merchant.trades import FACES, ITEMS, trades

SHOP = "AC AH 2D 4H 5C 6D 7D 7S 9C 10H"


def at(shop=SHOP, customer="KS", item="3S", **more):
    return Merchant().position(shop=shop, customer=customer, item=item, **more)


def only(shop, customer, item):
    """The trades of a shop that holds just these cards."""
    game = Merchant(shop_size=len(shop.split()))
    return list(map(str, game.position(shop=shop, customer=customer, item=item).moves()))


@pytest.fixture(scope="module")
def won():
    match = Match(Merchant(), seed=7)
    assert match.play_out("simple").outcome.winners == (0,)
    return match.states


def test_face_cards_are_the_line_and_the_rest_are_items():
    state = Merchant().deal(7)
    view = state.view(0)
    assert sorted([view.customer, *state.line]) == list(FACES)
    assert sorted([*view.shop, view.item, *state.items]) == list(ITEMS)
    assert {card.rank for card in FACES} == {11, 12, 13}


def test_the_shop_opens_with_ten_items():
    view = Merchant().deal(7).view(0)
    assert (len(view.shop), len(view.served), len(view.traded)) == (10, 0, 0)


def test_a_king_offering_a_three_offers_sixteen():
    assert at(customer="KS", item="3S").view(0).offer == 16


@pytest.mark.parametrize(("customer", "money"), [("JD", 11), ("QD", 12), ("KD", 13)])
def test_an_offer_is_the_customers_money_plus_their_item(customer, money):
    assert at(customer=customer, item="8S").view(0).offer == money + 8


def test_an_offered_ace_is_eleven():
    assert at(customer="JS", item="AS").view(0).offer == 22


def test_three_cards_that_match_the_offer_are_a_trade():
    assert str(at().play("4H 5C 7D").view(0).served) == "KS"


def test_a_trade_is_exactly_three_cards():
    with pytest.raises(IllegalMove, match="exactly three cards, not 2"):
        at().play("6D 10H")
    with pytest.raises(IllegalMove, match="exactly three cards, not 4"):
        at().play("AC 4H 5C 6D")


def test_the_suit_of_the_item_is_worth_nothing_whatever_the_customers_suit():
    assert only("4H 5C 7S", "KH", "3S") == []
    assert only("4H 5C 7S", "KS", "3D") == ["4H 5C 7S"]


def test_a_worthless_card_can_be_the_third():
    assert only("6D 7S 10H", "KS", "3S") == ["6D 7S 10H"]


def test_an_ace_of_the_items_suit_is_worth_nothing_too():
    assert only("AS 6D 10H", "KS", "3S") == ["AS 6D 10H"]
    assert only("AS 6D 9H", "KS", "3S") == only("AS 2D 3H", "KS", "3S") == []


def test_a_shop_ace_is_one_or_eleven():
    assert only("AC 6D 9H", "KS", "3S") == ["AC 6D 9H"]
    assert only("AC 2D 3H", "KS", "3S") == ["AC 2D 3H"]


def test_each_ace_is_chosen_separately():
    assert only("AC AH 4D", "KS", "3S") == ["AC AH 4D"]
    assert only("AC AD AH", "JS", "2S") == only("AC AD AH", "KS", "10S") == ["AC AD AH"]


def test_a_trade_is_one_move_in_any_order():
    state = at()
    assert state.play("7d, 4h, 5♣") == state.play("4H 5C 7D") == state.play(["5C", "7D", "4H"])
    assert len(set(map(frozenset, state.moves()))) == len(state.moves())


def test_the_trade_and_the_item_go_to_traded_items():
    assert set(at().play("4H 5C 7D").view(0).traded) == set(Cards.parse("3S 4H 5C 7D"))


def test_the_shop_is_restocked_before_the_next_item_is_turned():
    view = at(items="2C 3C 8H 9S", line="JD").play("4H 5C 7D").view(0)
    assert str(view.shop) == "AC AH 2C 2D 3C 6D 7S 8H 9C 10H"
    assert (str(view.customer), str(view.item)) == ("JD", "9S")


def test_32_cards_are_reshuffled_once_after_the_eighth_trade(won):
    assert [state.reshuffles for state in won] == [0] * 8 + [1] * 5
    assert [event.details for event in won[-1].events if event.kind == "shuffle"] == [(32,)]


def test_the_reshuffle_follows_the_last_item_and_takes_in_the_cards_just_traded(won):
    before, after = won[7], won[8]
    (last,) = before.items
    now = after.view(0)
    assert last in now.shop
    assert now.traded == ()
    assert {*after.steps[-1].move, before.view(0).item} <= {*now.shop, now.item, *after.items}


def test_serving_all_twelve_wins(won):
    outcome = won[-1].outcome
    assert (outcome.reason, outcome.scores, outcome.payoffs) == ("served", (12,), (1.0,))


def test_an_offer_that_cannot_be_matched_loses_and_the_score_is_customers_served():
    state = at("2C 2D 2H 3C 3D 3H 4C 4D 4H 5C", item="AS", served="JC JD")
    outcome = state.outcome
    assert (outcome.winners, outcome.reason, outcome.scores) == ((), "stuck", (2,))
    assert state.to_move is None


def test_a_game_can_be_lost_at_the_deal():
    lost = [state for state in map(Merchant().deal, range(100)) if state.outcome]
    assert {state.outcome.scores for state in lost} == {(0,)}


def test_only_the_current_customer_shows():
    first, second = (at(line=line).view(0) for line in ("JC QC", "KD KH"))
    assert first == second
    assert first.waiting == ()


@pytest.mark.parametrize(
    ("move", "refusal"),
    [
        ("4H 5C 7S", "7♠ is worth $0 here, so this makes 4 + 5 + 0 = $9. The King wants $16."),
        ("AC 2D 4H", "This makes (1 or 11) + 2 + 4 = $7 or $17. The King wants $16."),
        ("4H 4H 7D", "4♥ is named twice. A trade is three different cards."),
        ("4H 5C 7H", "7♥ is not in your shop."),
    ],
)
def test_a_refusal_shows_the_reason_at_no_cost(move, refusal):
    match = Match(at())
    with pytest.raises(IllegalMove) as refused:
        match.play(move)
    assert str(refused.value) == refusal
    assert match.state == at()


@given(
    st.lists(st.sampled_from(ITEMS), min_size=3, max_size=16, unique=True),
    st.sampled_from(SUITS),
    st.integers(13, 24),
)
def test_the_trades_listed_are_all_that_add_up(shop, suit, offer):
    def worths(card):
        return [0] if card.suit == suit else [1, 11] if card.rank == 1 else [card.rank]

    fair = [
        three for three in combinations(shop, 3) if offer in map(sum, product(*map(worths, three)))
    ]
    assert list(trades(shop, suit, offer)) == fair


def test_option_shop_size_holds_through_the_game():
    match = Match(Merchant(shop_size=39), seed=1)
    match.play_out("random")
    assert {len(state.view(0).shop) for state in match.states[:-1]} == {39}
    assert match.state.reshuffles == 11


def test_option_customers_shortens_the_line():
    assert Match(Merchant(customers=3), seed=7).play_out("simple").outcome.scores == (3,)


def test_option_preview_shows_those_next_but_nobody_past_the_last():
    state = Merchant(preview=2, customers=3).deal(7)
    assert state.view(0).waiting == state.line[:2]
    after = state.play(state.moves()[0])
    assert after.view(0).waiting == state.line[1:2]


def test_a_position_deals_the_unnamed_cards_by_its_seed():
    first, again, other = (Merchant().position(shop="AC AD", seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first.view(0).shop[:2] == Cards.parse("AC AD")
    assert len(set(first.cards())) == 52


@pytest.mark.parametrize(
    ("parts", "refusal"),
    [
        ({"shop": "KS"}, "K♠ cannot be in shop"),
        ({"customer": "3S"}, "3♠ cannot be in customer"),
        ({"shop": "3S", "item": "3S"}, "3♠ is named twice"),
        ({"item": "3S 4S"}, "1 card at most"),
        ({"shop": ITEMS[:11]}, "10 cards at most"),
        ({"served": FACES}, "11 cards at most"),
        ({"traded": ITEMS[:20], "items": ITEMS[20:]}, "Too few cards"),
        ({"shop": "1S"}, "is not a card"),
        ({"shopp": "AS"}, "Did you mean 'shop'"),
    ],
)
def test_an_impossible_position_is_refused(parts, refusal):
    with pytest.raises(CardlabError, match=refusal):
        Merchant().position(**parts)


def test_the_scene_adds_up_the_picked_cards_and_offers_the_trade():
    view = at().view(0)
    scene = view.scene(["AC", "5C", "7S"])
    assert (scene.total.have, scene.total.working) == ("$16", "11 + 5 + 0")
    assert [(action.label, action.move) for action in scene.actions] == [("Trade", "AC 5C 7S")]
    assert view.scene(["AC"]).actions[0].move is None
