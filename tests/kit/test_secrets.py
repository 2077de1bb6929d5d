"""Cards that are shown, hands that face outwards, secret counters, sealed moves and layouts."""

from random import Random

import pytest

import cardlab
from cardlab.kit.history import _follow, placed
from cardlab.testing import promises
from cardlab.testing.walks import random_walk
from tests.kit.generated import generated
from tests.kit.test_sampling import compare, method  # noqa: F401


class Auction(cardlab.PileGame):
    """Bid in secret for a face-down card, three times. Only who won it is told."""

    players, deck, goal = 2, "AS 2S 3S 4S", "high score"
    piles, seat_piles = {"stock": "nobody"}, {"won": "owner"}
    counters, seat_counters = {"spent": 0}, {"bid": 0, "worth": 0}
    secret_counters, sealed_moves = ["bid", "worth", "spent"], ["bid"]

    def moves(self, table):
        return [("bid", n) for n in range(3) if n != table.bid[table.seat]]

    def play(self, table, move):
        table.bid[table.seat] = move[1]
        if table.seat:
            winner = int(table.bid[1] > table.bid[0])
            table.worth[winner] += table.won[winner].draw(table.stock)[0].rank
            table.spent += table.bid[winner]
            if table.worth[winner] > 3:
                table.say("is rich.", seat=winner)
        if table.moves_made == 5:
            table.end(table.worth)


class Spy(cardlab.PileGame):
    """Look at your rival's card, or at one in the stock. Or swap yours, which only they see."""

    players, deck = 2, "AS 2S 3S 4S 5S"
    piles, seat_piles = {"stock": "nobody"}, {"hand": "owner", "brow": "others"}

    def start(self, table):
        for hand in table.hand:
            hand.draw(table.stock)

    def moves(self, table):
        return ["rival", "bottom", *["raise"] * (len(table.stock) > 1)]

    def play(self, table, move):
        if move == "raise":
            table.brow[table.seat].draw(table.stock)
        else:
            cards = table.hand[table.next_seat] if move == "rival" else table.stock[0]
            table.show_cards(cards, to=table.seat)
        if table.moves_made == 3:
            table.end([hand.top.rank for hand in table.hand])

    def status_line(self, table):
        return f"{len(table.stock)} are left."


def test_a_sealed_bid_is_in_no_other_view():
    one, other = (Auction().deal(1).play(f"bid {n}") for n in (1, 2))
    assert (one.view(1), one.view(None)) == (other.view(1), other.view(None))
    assert str(one.events) == str(other.events)
    assert (one.view(0).bid, one.view(1).bid, one.view(0).spent) == ([1, "?"], ["?", 0], "?")
    assert one.view(0).scene().private
    assert {one.view(1).sample(Random(n)).counts[1][0] for n in range(20)} == {1, 2}


def test_a_shown_card_stays_where_it_lay_and_only_one_seat_learns_it():
    before = Spy().deal(1)
    after, bottom = before.play("bottom"), before.piles[0][0]
    assert after.piles == before.piles
    assert {after.view(0).sample(Random(n)).piles[0][0] for n in range(20)} == {bottom}
    assert len({after.view(1).sample(Random(n)).piles[0][0] for n in range(20)}) > 1
    assert after.view(0).scene().prompt.startswith(f"3 are left. You were shown {bottom.pretty}.")
    assert bottom.pretty not in f"{after.view(1)} {after.events}"


def test_a_pile_for_others_is_hidden_from_its_owner_and_from_an_onlooker():
    state = Spy().deal(1).play("raise")
    assert len(list(state.view(1).brow[0])) == 1
    for seat in (0, None):
        with pytest.raises(cardlab.CardlabError, match="cannot see"):
            list(state.view(seat).brow[0])


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Auction, Spy])
def test_they_are_sampled_as_real_deals_fall(kind, method):  # noqa: F811
    assert compare(kind(), 1, 1, 1200) >= 2


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Auction, Spy])
def test_they_keep_the_contract(kind):
    promises.moving_hidden_cards_changes_neither_view_nor_scene(kind(), 1)
    promises.every_listed_move_can_be_made_from_the_scene(kind(), 1)
    promises.saved_games_read_back(kind(), 1)


def test_the_solver_keeps_a_sealed_choice_from_the_rival():
    class Pennies(cardlab.PileGame):
        players, deck, piles = 2, "AS", {"stock": "nobody"}
        seat_counters, secret_counters, sealed_moves = {"side": 0}, ["side"], ["show"]

        def moves(self, table):
            return [("show", 1), ("show", 2)]

        def play(self, table, move):
            table.side[table.seat] = move[1]
            if table.seat:
                table.end(winners=[table.side[0] == table.side[1]])

    assert cardlab.solve(Pennies()).value == pytest.approx(0.5, abs=0.002)


def test_what_a_seat_recalls_is_the_same_when_it_is_carried_forward():
    for game in (Spy(), *map(generated, range(12))):
        states = random_walk(game, 1)
        for state in (*states, *reversed(states), states[-1].view(0).sample(Random(0))):
            for seat in (None, *range(game.players)):
                view, outline = state.view(seat), game._outline
                known = [0] * len(outline.places)
                _follow(known, list(map(len, outline.boxed)), view._observed)
                assert placed(outline, view._turns, view._secrets, seat) == known


@pytest.mark.parametrize(
    ("declared", "told"),
    [
        ({"secret_counters": ["bet"]}, "no counter"),
        ({"sealed_moves": "bid"}, "list of words"),
        ({"table_layout": ["stock pond"]}, "no shared pile"),
        ({"table_layout": ["stock", "stock"]}, "twice"),
        ({"piles": {"stock": ("nobody", 0)}}, "number of piles"),
    ],
)
def test_a_wrong_declaration_says_why(declared, told):
    with pytest.raises(cardlab.CardlabError, match=told):
        type("Wrong", (Auction,), declared)()


@pytest.mark.parametrize(
    "moves",
    [
        [("go", 1), ("go", "1")],
        [("go", "on", 1), ("go on", 1)],
        [("go", cardlab.Card("AS")), ("go", "as")],
    ],
)
def test_two_moves_that_read_alike_are_refused(moves):
    with pytest.raises(cardlab.CardlabError, match="both written"):
        type("Alike", (Spy,), {"moves": lambda self, table: moves})().deal(0)
