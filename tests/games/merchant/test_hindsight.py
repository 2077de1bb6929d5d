"""The solver that sees every card, and graded deals."""

from random import Random
from statistics import fmean

import pytest

from cardlab import CardlabError, Match, Merchant
from cardlab.games.merchant.bots import hindsight


def can_win(state):
    if state.outcome:
        return bool(state.outcome.winners)
    return any(can_win(state.play(move)) for move in state.moves())


@pytest.mark.parametrize("options", [{"shop_size": 7, "customers": 5}, {"shop_size": 8}], ids=str)
def test_the_solver_agrees_with_trying_every_line(options):
    game = Merchant(**options)
    states = [game.deal(seed) for seed in range(30)]
    verdicts = [game.solve(state).winnable for state in states]
    assert verdicts == list(map(can_win, states))
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize("shop_size", [10, 30])
def test_the_line_wins_from_any_point_of_a_game(shop_size):
    game = Merchant(shop_size=shop_size)
    match = Match(game, seed=7)
    match.play_out("simple")
    for state in match.states:
        for move in game.solve(state).line:
            state = state.play(move)
        assert state.outcome.winners == (0,)


def test_the_solver_gives_up_without_a_verdict_when_its_work_is_spent(monkeypatch):
    monkeypatch.setattr(hindsight, "SOLVE_WORK", 1000)
    assert Merchant().solve(Merchant().deal(7)) is None


def test_the_solver_refuses_a_view():
    with pytest.raises(CardlabError, match="needs a state"):
        Merchant().solve(Merchant().deal(7).view(0))


@pytest.mark.slow
def test_about_88_deals_in_100_can_be_won():
    game = Merchant()
    share = fmean(game.solve(game.deal(seed)).winnable for seed in range(2000))
    assert share == pytest.approx(0.8837, abs=0.022)  # three standard errors


@pytest.mark.slow
def test_graded_deals_can_be_won_and_fresh_random_play_ranks_the_grades():
    game, rng, rates = Merchant(), Random(1), []
    for grade in game.grades:
        states = [game.deal(game.graded_seed(grade, rng)) for _ in range(8)]
        assert all(game.solve(state).winnable for state in states)
        assert all(state.start.seed < 1_000_000 for state in states)
        wins = []
        for state in states * 25:
            while not state.outcome:
                state = state.play(rng.choice(state.moves()))
            wins.append(state.outcome.payoffs[0])
        rates.append(fmean(wins))
    easy, medium, hard = rates
    assert easy > 0.6 > medium > 0.2 > hard


def test_the_same_stream_gives_the_same_graded_deal():
    assert Merchant().graded_seed("hard", Random(3)) == Merchant().graded_seed("hard", Random(3))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"shop_size": 3}, {"shop_size": 39}, {"customers": 1}], ids=str
)
def test_options_with_no_hard_deal_are_refused(options):
    with pytest.raises(CardlabError, match="No winnable hard deal"):
        Merchant(**options).graded_seed("hard", Random(1))


def test_an_unknown_grade_is_refused():
    with pytest.raises(CardlabError, match="Choose from: easy, medium, hard"):
        Merchant().graded_seed("fiendish", Random(1))
