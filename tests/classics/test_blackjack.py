"""Blackjack's rules, and the general coach against its exact values."""

from random import Random

import pytest

import cardlab
from cardlab.classics import Blackjack
from cardlab.classics.blackjack import total
from cardlab.coach import Analysis
from tests.classics import blackjack_exact as exact

KNOWN = [
    ((6, 10), 10, (-0.5430, -0.5069, -1.0139)),
    ((2, 10), 4, (-0.2118, -0.1940, -0.3879)),
    ((5, 6), 1, (-0.6340, 0.1729, 0.2403)),
]


def after_the_peek(hand, up, game=None):
    return (game or Blackjack()).position(
        hand=exact.text(hand, "SHC"), dealer=exact.text([up], "D")
    )


@pytest.mark.parametrize(("hand", "up", "values"), KNOWN)
def test_the_calculator_gives_the_known_values(hand, up, values):
    assert list(exact.values(hand, up).values()) == pytest.approx(values, abs=5e-5)


@pytest.mark.parametrize(
    ("hand", "dealer", "hole", "coming", "moves", "gain"),
    [
        ("10S 8H", "10D", "7C", "", "stand", 1),
        ("10S 7H", "AD", "6C", "4C", "stand", 0),  # the dealer stands on a soft 17
        ("10S 8H", "10D", "6C", "3C", "stand", -1),
        ("10S 2H", "10D", "6C", "KC", "stand", 1),
        ("10S 2H", "10D", "6C", "KC", "hit", -1),
        ("AS 7H", "10D", "8C", "KC", "hit stand", 0),
        ("5S 6H", "10D", "7C", "9C", "double", 2),
        ("5S 6H", "10D", "7C", "2C", "double", -2),
        ("5S 6H", "10D", "QC", "KC", "hit stand", 1),  # 21 in three cards is no blackjack
        ("AS KH", "10D", "QC", "", "stand", 1.5),
    ],
)
def test_a_hand_pays_by_the_rules(hand, dealer, hole, coming, moves, gain):
    state = Blackjack().position(hand=hand, dealer=dealer, hole=hole, stock=coming)
    for move in moves.split():
        state = state.play(move)
    assert state.outcome.payoffs == (gain,)
    assert bool(state.outcome.winners) == (gain > 0)


def test_only_the_first_two_cards_can_be_doubled():
    state = after_the_peek((2, 3), 5)
    assert (state.moves(), state.play("hit").moves()) == (
        ["hit", "stand", "double"],
        ["hit", "stand"],
    )


def test_a_blackjack_on_either_side_ends_the_game_at_the_deal():
    ends = set()
    for state in map(Blackjack().deal, range(4000)):
        _, hole, dealer, hand = state.piles
        ours, theirs = total(hand) == 21, total(dealer + hole) == 21
        ends.add((ours, theirs, state.outcome and state.outcome.scores[0]))
    assert ends == {(False, False, None), (True, False, 1.5), (False, True, -1), (True, True, 0)}


def test_a_dealers_blackjack_lies_face_up():
    state = next(x for x in map(Blackjack().deal, range(999)) if total(x.piles[2]) == 21)
    (dealer,) = [zone for zone in state.scene().zones if zone.name == "dealer"]
    assert len(dealer.faces) == 2


@pytest.mark.parametrize("hand", ["10S 6H", "2S 3H 4C"])
@pytest.mark.parametrize("up", ["AD", "10D"])
def test_a_set_position_is_after_the_peek(hand, up):
    states = [Blackjack().position(hand=hand, dealer=up, seed=seed) for seed in range(60)]
    states += [states[0].view(0).sample(Random(n)) for n in range(100)]
    assert all(len(x.piles[1]) == 1 and total(x.piles[1] + x.piles[2]) < 21 for x in states)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "up"), [((6, 10), 10), ((5, 6), 1), ((2, 3), 10), ((1, 2), 8), ((1, 7), 10)]
)
def test_the_coach_finds_the_exact_values(hand, up):
    truth, rows = exact.values(hand, up), cardlab.explore(after_the_peek(hand, up).view(0))
    assert max(truth.values()) - truth[rows.move[0]] < 0.04
    for row in rows.itertuples():
        assert abs(row.value - truth[row.move]) < 0.75 * (row.high - row.low) < 0.15


@pytest.mark.slow
def test_the_coach_knows_nothing_of_blackjack():
    class Loser(Blackjack):
        goal = "low score"

    rows = Analysis(after_the_peek((2, 3), 10, Loser()).view(0)).advance().values()
    values = {row.move: row.value for row in rows}
    assert values["hit"] == -1  # it learns to draw until it is bust
    assert rows[0].move == "double"
