"""What a kit game gets without its author writing anything."""

# ruff: noqa: RUF012

import pickle
from collections import Counter
from itertools import combinations
from random import Random

import pytest

import cardlab
from cardlab.core.cards import Cards
from cardlab.testing import check_game
from cardlab.testing.walks import random_walk
from tests.games.pile_games import Stick, Tricks


def hands(view, seat, count):
    worlds = (view.sample(Random(n)) for n in range(count))
    return Counter(frozenset(map(str, world.view(seat).hand[seat])) for world in worlds)


@pytest.mark.slow
def test_every_deal_that_fits_the_play_is_as_likely_as_the_next():
    class Small(Tricks):
        deck = "AS 2S 3S 4S AH 2H 3H AD 2D"

    state = Small(players=3).position(hand="AS 2S / AH 2H / 3S AD")
    view = state.play("AS").play("AH").play("3S").view(0)
    found = Counter()
    for n in range(2400):
        world = view.sample(Random(n))
        found[str(world.view(1).hand[1]), str(world.view(2).hand[2])] += 1
    rest = ["2H", "3H", "AD", "2D"]
    assert found.keys() == {(one, two) for one in rest for two in [*rest, "4S"] if one != two}
    assert sum((count - 150) ** 2 / 150 for count in found.values()) < 37.7  # χ², 15, p = 0.001


class Drawing(Tricks):
    """Each player draws a card after playing one."""

    def play(self, table, card):
        table.hand[table.seat].draw(table.stock)
        super().play(table, card)


def test_a_void_lasts_only_until_cards_are_drawn():
    state = Drawing(hand_size=3).position(hand="AS 2S 3S / AH 2H 3H").play("AS").play("AH")
    spades = {sum("S" in card for card in hand) for hand in hands(state.view(0), 1, 200)}
    assert spades == {0, 1}


class Boasts(cardlab.PileGame):
    """Only a seat that holds a pair may boast."""

    players, deck = 2, "AS AH 2S 2H 3S 4S 5S 6S"
    piles, seat_piles = {"stock": "nobody"}, {"hand": "owner"}

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, 3)

    def moves(self, table):
        pair = any(a.rank == b.rank for a, b in combinations(table.hand[table.seat], 2))
        return ["boast"] * pair + ["pass"]

    def play(self, table, move):
        if table.seat:
            table.end([0, 0])


def test_a_move_that_needs_certain_cards_is_imagined_with_them():
    state = Boasts().position(hand="AS AH 3S / 4S 5S 6S")
    boasted, passed = (hands(state.play(x).view(1), 0, 300) for x in ("boast", "pass"))
    assert (len(boasted), len(passed)) == (6, 10)
    assert all({"AS", "AH"} <= hand or {"2S", "2H"} <= hand for hand in boasted)


@pytest.mark.parametrize("kind", [Tricks, Drawing, Boasts])
def test_no_card_of_the_true_hand_is_ruled_out(kind):
    for seed in range(4):
        for state in random_walk(kind(), seed, most=14)[1::3]:
            view, unmet = state.view(0), set(state.view(1).hand[1])
            for n in range(300):
                unmet -= set(view.sample(Random(n)).view(1).hand[1] if unmet else ())
            assert not unmet


def test_a_shared_win_is_worth_its_share():
    tie = Tricks(hand_size=1).position(hand="AS / 2S", tricks=[1, 0]).play("AS")
    assert [tie.game.worth(tie.play("2S").outcome, seat) for seat in (0, 1)] == [0.5, 0.5]
    assert cardlab.explore(tie.view(1), budget=5).value[0] == 0.5
    assert str(tie.play("2S").events[-1]) == "Player 1 and Player 2 tied."


class Twins(cardlab.PileGame):
    """Shed your hand. A joker is worth nothing."""

    players, goal, deck = 2, "high score", "7S 7S 7S 2H 2H JK joker"
    piles, seat_piles = {"stock": "nobody", "row": "everyone"}, {"hand": "owner"}
    counters = {"last": None}

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock, 3)

    def moves(self, table):
        return table.hand[table.seat]

    def play(self, table, card):
        table.row.take(card)
        table.last = card
        if len(table.row) == 4:
            table.end([sum(x.rank for x in table.row[seat::2]) for seat in table.seats])


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Twins, Boasts, Stick])
def test_small_and_odd_games_pass_the_contract_suite(kind):
    check_game(kind())


def test_jokers_and_copies_are_dealt_typed_drawn_and_saved():
    state = Twins().position(hand="7S JK 7S / 7S JK 2H")
    assert str(Cards(state.view(1).hand[1])) == "7S#3 JK#2 2H"
    assert "7S" in state.view(1).hand[1]
    match = cardlab.Match(state)
    for move in ("joker", "7♠", "7s", "jk"):
        match.play(move)
    assert match.state.outcome.scores == (7, 7)
    assert match.narrate()[1] == "Player 1 played Joker to the row."
    assert match.state._repr_svg_().count(">Joker<") >= 2
    assert cardlab.Match.from_json(match.to_json(), Twins).states == match.states
    assert pickle.loads(pickle.dumps(match.state)) == match.state
    with pytest.raises(cardlab.CardlabError, match="not a card"):
        cardlab.Card("JK")  # the six have none


def test_a_position_deals_what_is_not_named_and_can_be_saved():
    state = Tricks().position(hand=["?", ["AS", "2S"]], trick="KS", tricks=[2, 1], seat=1, seed=3)
    view = state.view(1)
    assert (str(view.hand[1]), len(view.hand[0]), view.tricks) == ("AS 2S", 5, [2, 1])
    assert len(set(state.cards())) == 52
    assert cardlab.Match.from_json(cardlab.Match(state).to_json(), Tricks).state == state
    assert Twins().position(last="2H").view(0).last is cardlab.Card("2H")


@pytest.mark.parametrize(
    ("parts", "told"),
    [
        ({"hands": "AS"}, "Did you mean 'hand'"),
        ({"hand": "AS / AS"}, "not so many"),
        ({"hand": "AS / 2S / 3S"}, "list of 2"),
        ({"tricks": 3}, "by seat"),
        ({"trick": "1Z"}, "not a card"),
        ({"seat": 2}, "Seats run"),
    ],
)
def test_a_wrong_position_says_why(parts, told):
    with pytest.raises(cardlab.CardlabError, match=told):
        Tricks().position(**parts)
