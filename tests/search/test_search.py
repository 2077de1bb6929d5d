from functools import partial
from itertools import permutations
from random import Random
from statistics import fmean

import pytest

import cardlab
from cardlab.core.cards import Cards
from cardlab.core.chance import Stream
from cardlab.kit import PileGame
from cardlab.search import flat_monte_carlo, flat_values, grow_tree, ismcts, playout, playouts
from tests.games.pile_games import Stick, Tricks

both = pytest.mark.parametrize("search", [flat_monte_carlo, ismcts])


def stick_values(row, later):
    """Stick's exact values, with no engine. `later` is max for best play, fmean for random."""
    ranks = {1, 2, 3, 4, 6} - row
    after = [
        0 if sum(row) + rank > 9 else later(stick_values(row | {rank}, later).values())
        for rank in ranks
    ]
    return {"turn": fmean(after), "stop": sum(row)}


def stick_showing(cards):
    for seed in range(999):
        state = Stick().deal(seed)
        while state.outcome is None and len(state.view(0).row) < len(Cards.parse(cards)):
            state = state.play("turn")
        if str(state.view(0).row) == cards:
            return state.view(0)
    raise AssertionError(f"no deal starts with {cards}")


@pytest.mark.slow
def test_flat_monte_carlo_finds_the_enumerated_values_of_random_play():
    found = flat_values(stick_showing("2S"), Stream(1), playouts=1200)
    assert found == pytest.approx(stick_values({2}, fmean), abs=0.3)


@pytest.mark.slow
def test_tree_search_finds_the_enumerated_values_of_best_play():
    view = Stick().deal(1).view(0)
    best, careless = stick_values(set(), max)["turn"], stick_values(set(), fmean)["turn"]
    assert best - careless > 2
    assert grow_tree(view, Stream(1), 6000)[view]["turn"].mean == pytest.approx(best, abs=0.4)


@pytest.mark.slow
@pytest.mark.parametrize("cards", ["AS", "3S", "4S", "AS 2S", "2S 4S", "3S 4S", "AS 2S 3S"])
def test_tree_search_makes_the_enumerated_best_move(cards):
    exact = stick_values({card.rank for card in Cards.parse(cards)}, max)
    assert ismcts(stick_showing(cards), Stream(1), 600) == max(exact, key=exact.get)


class Doors(PileGame):
    """Take 0.7, or open a door for 1 if the hidden card's colour is called rightly."""

    goal, deck, piles = "high score", "AS AH", {"stock": "nobody"}

    def moves(self, table):
        return ["red", "black"] if table.moves_made else ["gamble", "settle"]

    def play(self, table, move):
        if move == "settle":
            table.end([0.7])
        elif move != "gamble":
            table.end([int((move == "red") == (table.stock.top.suit == "H"))])


@both
def test_search_does_not_plan_on_knowing_a_hidden_card_later(search):
    assert search(Doors().deal(1).view(0), Stream(1), 400) == "settle"


class Nim(PileGame):
    """Take one or two cards. Whoever takes the last one wins."""

    players, piles = 2, {"stock": "everyone", "taken": "everyone"}
    deck = "AS 2S 3S 4S 5S"

    def moves(self, table):
        return [1, 2][: len(table.stock)]

    def play(self, table, number):
        table.taken.draw(table.stock, number)
        if not table.stock:
            table.end(winners=[table.seat])


def test_tree_search_expects_each_seat_to_play_for_itself():
    view = Nim().deal(1).view(0)
    root = grow_tree(view, Stream(1), 300)[view]
    assert root[2].mean > 0.85
    assert root[1].mean < 0.5


def test_samples_make_every_order_of_a_tiny_deck_equally_likely():
    view, rng = stick_showing("AS 2S"), Stream(1)
    orders = [view.sample(rng).piles[0] for _ in range(900)]
    for order in permutations(Cards.parse("3S 4S 6S")):
        assert orders.count(order) == pytest.approx(150, abs=40)


@both
def test_the_same_rng_gives_the_same_move_wherever_the_hidden_cards_lie(search):
    view = Tricks(hand_size=3).deal(3).view(0)
    other = view.sample(Random(5)).view(0)
    for seed in range(3):
        assert search(view, Random(seed), 12) == search(other, Random(seed), 12)


@both
def test_a_search_is_a_bot_for_a_catalogue_game(search):
    match = cardlab.Match(cardlab.Merchant(customers=3), seed=7)
    assert match.play_out(partial(search, playouts=10, later_play="simple")).outcome


@both
@pytest.mark.parametrize("count", [0, -1, 2.5, True, "many", 10**9])
def test_a_bad_number_of_playouts_is_refused(search, count):
    with pytest.raises(cardlab.CardlabError, match="playouts counts"):
        search(Stick().deal(1).view(0), Stream(1), count)


def test_a_game_that_never_ends_is_an_error(monkeypatch):
    monkeypatch.setattr(playouts, "LONGEST_GAME", 3)
    with pytest.raises(cardlab.CardlabError, match="still going"):
        playout(Tricks().deal(1), Stream(1))
