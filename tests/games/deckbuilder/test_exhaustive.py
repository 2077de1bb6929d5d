"""The clever parts, each held to a search that is too plain to be wrong."""

from functools import cache
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlab import Cards, DeckBuilder, IllegalMove
from cardlab.games.deckbuilder.moves import can_pay_exactly

GAME = DeckBuilder()


@st.composite
def positions(draw):
    lineup = draw(st.lists(st.sampled_from(GAME.market_cards), min_size=1, max_size=5, unique=True))
    small = draw(st.lists(st.sampled_from(GAME.starting_cards), max_size=5, unique=True))
    rest = [card for card in GAME.market_cards if card not in lineup]
    large = draw(st.lists(st.sampled_from(rest), max_size=3, unique=True))
    return GAME.position(hand=small + large, lineup=lineup)


def subsets(cards):
    return [set(some) for size in range(len(cards)) for some in combinations(cards, size + 1)]


def total(cards):
    return sum(card.rank for card in cards if card.rank > 1)


def pays(cards, card):
    suited = any(coin.suit == card.suit and coin.rank > 1 for coin in cards)
    return suited and 1 < card.rank <= total(cards)


@given(positions())
def test_listed_payments_are_those_of_all_subsets_with_no_needless_card(state):
    view = state.view(0)
    listed = [(move.card, sorted(move.spent)) for move in state.moves() if move.kind == "buy"]
    assert sorted(listed) == sorted(
        (card, sorted(paid))
        for card in view.lineup
        for paid in subsets(view.hand)
        if pays(paid, card) and not any(pays(paid - {coin}, card) for coin in paid)
    )
    for card in view.lineup:
        exact = any(pays(paid, card) and total(paid) == card.rank for paid in subsets(view.hand))
        assert can_pay_exactly(view.hand, card) == exact


@given(positions())
def test_every_sufficient_payment_is_accepted_and_no_other(state):
    view = state.view(0)
    for paid in subsets(view.hand):
        try:
            accepted = bool(view.check(f"buy {view.lineup[0]} with {Cards(paid)}"))
        except IllegalMove:
            accepted = False
        assert accepted == pays(paid, view.lineup[0])


# Sooner or later the deck deals any hand, so the search holds one that can do everything.
RICH = "KH 2H 3H 3C 4C"
OTHERS, ACES = Cards.parse("6H 7H 8H 9H"), Cards.parse("AC AD AH AS")


@cache
def searched(lineup, market):
    spare_ace = [ace for ace in ACES if ace not in lineup + market][-1:]
    return can_win(GAME.position(hand=f"{RICH} {Cards(spare_ace)}", lineup=lineup, market=market))


def can_win(state):
    """Tries every kind of move, and checks what the view claims on the way."""
    view = state.view(0)
    if state.outcome:
        return state.outcome.reason == "cleared"
    kinds = {(move.kind, move.card, move.exact): move for move in state.moves()}
    wins = {}
    for move in kinds.values():
        after = state.play(move)
        seen = after.view(0)
        if after.outcome or seen.free_card:
            wins[move] = can_win(after)
        elif view.free_card or seen.lineup != view.lineup:
            wins[move] = searched(tuple(sorted(seen.lineup)), after.market)
    assert view.winnable == any(wins.values())
    for move, won in wins.items():
        assert view.strands(move) == (view.winnable and not won)
    return any(wins.values())


@pytest.mark.parametrize(
    "size", [1, 2, 3, 4, *(pytest.param(size, marks=pytest.mark.slow) for size in (5, 6, 7, 8))]
)
def test_a_game_is_winnable_exactly_while_other_cards_are_as_many_as_aces(size):
    for aces in range(max(0, size - 4), min(size, 4) + 1):
        for places in combinations(range(size), aces):
            piles = iter(OTHERS), iter(ACES)
            order = tuple(next(piles[place in places]) for place in range(size))
            assert searched(tuple(sorted(order[:5])), order[5:]) == (size - aces >= aces)
