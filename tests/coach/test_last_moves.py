"""Moves that end the game, where no bot has to play on."""

import pytest

import cardlab
from cardlab.tables import advice


class Hunch(cardlab.PileGame):
    """After one pass, name the top card's rank. There is no four."""

    deck, piles = "AS AH AD 2S 2H 3S", {"stock": "nobody"}
    players = 3  # so that the solver is not used

    def moves(self, table):
        return [1, 2, 3, 4] if table.moves_made else ["pass", "wait"]

    def play(self, table, move):
        table.next_seat = 0
        if table.moves_made:
            table.end(winners=[0 if table.stock.top.rank == move else 1])


class Alone(Hunch):
    players = 1

    def play(self, table, move):
        if table.moves_made:
            table.end(winners=[0] * (table.stock.top.rank == move))


def test_a_slow_later_play_costs_nothing_where_it_never_moves():
    best = cardlab.explore(Hunch().deal(1).play("pass").view(0)).iloc[0]
    assert best.samples > 1_000
    assert best.value == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_a_move_that_never_won_is_worth_nothing(seed):
    view = Hunch().deal(1).play("pass").view(0)
    found = cardlab.explore(view, seed=seed, budget=400, later_play="random")
    assert found.value[found.move.astype(str) == "4"].item() == 0


def test_practice_tells_the_best_move_from_one_that_is_only_close():
    view = Alone().deal(1).play("pass").view(0)
    for move, best in (1, True), (2, False):
        *_, told = advice.verdict(view, move, ["You"])
        assert (told["best"], told["exact"]) == (best, True)
