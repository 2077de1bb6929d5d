"""Exact values, reasons and odds, held to a brute force that only plays the game."""

import re
from functools import cache
from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from cardlab import IllegalMove, Match, Merchant
from cardlab.core.cards import Cards, in_order, without
from cardlab.core.events import Log
from cardlab.games.merchant.rules import next_offer
from cardlab.games.merchant.trades import ITEMS

SHOP = "AC AH 2D 4H 5C 6D 7D 7S 9C 10H"
COURT = "JC JD JH QC QD QH KC KD"


def every_next_view(view, trade):
    """Each equally likely view after a trade, card by card."""
    kept, pile = without(view.shop, trade), view.unseen_items
    traded, served = Cards((*view.traded, view.item, *trade)), Cards((*view.served, view.customer))
    sure, pool = (), pile
    if len(pile) < 4:
        sure, pool, traded = pile, traded, Cards()
    for drawn in combinations(pool, 3 - len(sure)):
        shop = in_order(kept + sure + drawn)
        for item in without(pool, drawn):
            for newest in view.unseen_customers or [None]:
                line = (*view.waiting, newest)
                state = next_offer(view.game, shop, served, traded, line, (item,), 0, 0, Log())
                yield state.view(0)


def brute_force(view, trade):
    if view.to_come == 0:
        return 1.0
    if view.to_come == 1:  # these are all different, so remembering them would only cost time
        return fmean(bool(last.moves()) for last in every_next_view(view, trade))
    return fmean(map(best_value, every_next_view(view, trade)))


@cache
def best_value(view):
    return max((brute_force(view, trade) for trade in view.moves()), default=0.0)


def ending(pile, to_come, seed, shop_size=10, preview=0):
    """A position with a choice, so many cards in Items, and so many customers to come."""
    game = Merchant(shop_size=shop_size, preview=preview, customers=9 + to_come)
    rng = Random(seed)
    while True:
        traded = rng.sample(ITEMS, 39 - shop_size - pile)
        view = game.position(served=COURT, traded=traded, seed=seed).view(0)
        if 2 <= len(view.moves()) <= 3:
            return view


SLOW = pytest.mark.slow


@pytest.mark.parametrize(
    ("pile", "to_come", "options"),
    [
        (7, 1, {}),
        (4, 1, {"shop_size": 6}),
        (6, 1, {"preview": 1}),
        (3, 1, {}),
        (2, 1, {"shop_size": 7}),
        pytest.param(1, 1, {"preview": 3}, marks=SLOW),
        pytest.param(0, 1, {"shop_size": 12, "preview": 3}, marks=SLOW),
        pytest.param(8, 2, {"shop_size": 7}, marks=SLOW),
        pytest.param(8, 2, {"shop_size": 7, "preview": 1}, marks=SLOW),
        pytest.param(8, 2, {"shop_size": 8, "preview": 2}, marks=SLOW),
        pytest.param(7, 2, {"shop_size": 6, "preview": 2}, marks=SLOW),
    ],
)
def test_exact_values_are_those_of_a_brute_force(pile, to_come, options):
    view = ending(pile, to_come, seed=pile, **options)
    exact = view.exact()
    expected = {trade: brute_force(view, trade) for trade in view.moves()}
    assert exact.values == pytest.approx(expected, abs=1e-12)
    assert any(0 < value < 1 for value in expected.values())
    assert exact.later_play == "best play"


def test_a_small_game_is_exact_from_the_deal_and_sampled_games_agree():
    state = Merchant(shop_size=4, customers=2).position(
        shop="AC 5D 7S 10H", customer="KS", item="3S"
    )
    view, rng = state.view(0), Random(1)
    for trade, value in view.exact().values.items():
        wins = fmean(view.sample(rng).play(trade).outcome is None for _ in range(1500))
        assert wins == pytest.approx(value, abs=4 * (value * (1 - value) / 1500) ** 0.5)


def test_a_full_game_is_exact_over_its_last_two_customers_and_not_once_it_is_over():
    match = Match(Merchant(), seed=7)
    match.play_out("simple")
    known = [state.view(0).exact() is not None for state in match.states]
    assert known == [False] * 10 + [True, True, False]
    assert match.states[10].view(None).exact() is None


def test_why_names_the_aces_kept_and_the_true_chances():
    pile = "AD 2C 3C 8D 9D 10C 10D"
    traded = without(ITEMS, Cards.parse(f"{SHOP} 3S {pile}"))
    view = Merchant().position(shop=SHOP, customer="KS", item="3S", traded=traded).view(0)
    chances = [
        fmean(bool(after.moves()) for after in every_next_view(view, view.check(trade)))
        for trade in ("6D 7S 10H", "AC AH 4H")
    ]
    said = view.why("6D 7S 10H", "AC AH 4H")
    assert said.startswith("keeps both aces; the chance to serve the next customer is then")
    told = [float(number) / 100 for number in re.findall(r"([\d.]+)%", said)]
    assert told == pytest.approx(chances, abs=0.00051)
    assert view.why("AC AH 4H", None).startswith("gives up both aces; ")
    assert view.why("AC 6D 9C", "AC AH 4H").startswith("keeps one of two aces; ")


def test_why_counts_ranks_where_the_aces_are_alike():
    shop = "2C 2D 4H 5C 5D 6C 6D 7D 8H 9C"
    view = Merchant().position(shop=shop, customer="KS", item="3S").view(0)
    assert view.why("5C 5D 6C", "4H 5C 7D").startswith("keeps 6 different ranks, not 5; ")


def test_why_knows_the_winning_trade_and_refuses_an_illegal_one():
    view = Merchant(customers=1).position(shop=SHOP, customer="KS", item="3S").view(0)
    assert view.why("4H 5C 7D", None) == "serves the last customer and wins the game"
    with pytest.raises(IllegalMove):
        view.why("4H 5C 7S", None)


def test_odds_count_the_unseen_cards():
    view = Merchant().position(shop=SHOP, customer="KS", item="3S", served="JC JD").view(0)
    odds = view.odds()
    assert odds["The next customer is a Jack"] == 2 / 9
    assert odds["Spades are worth $0 next"] == 8 / 29
    assert sum(odds.values()) == pytest.approx(2)


def test_the_shortlist_is_every_trade_with_the_simple_bots_first():
    view = Merchant().deal(7).view(0)
    assert sorted(view.shortlist()) == view.moves()
    assert view.shortlist()[0] == Merchant().bot("simple")(view, Random(0))
