import math
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

import cardlab
from cardlab.coach import Analysis, explore, frames, odds, trials
from cardlab.core.game import Measure, random_bot
from cardlab.core.state import Exact
from cardlab.kit import PileGame
from cardlab.kit.state import PileView
from cardlab.stats import playouts as estimates
from cardlab.testing.walks import random_walk
from tests.coach.truth import Guess, GuessToWin, endgames, true_values
from tests.games.pile_games import Stick, Swaps, Tricks

# ruff: noqa: RUF012


class Toll(PileGame):
    """Pay a toll of your choosing, plus the top card."""

    goal, piles = "low score", {"stock": "nobody"}
    gates = cardlab.option(3, "Gates", 1, 500)

    def moves(self, table):
        return range(self.gates, 0, -1)

    def play(self, table, toll):
        table.end([toll + table.stock.top.rank])


def finished(view, **settings):
    return Analysis(view, **settings).advance().values()


def test_slicing_changes_nothing_and_values_can_be_read_at_any_time():
    view = Tricks(hand_size=3).deal(2).view(0)
    analysis, seen = Analysis(view, budget=30), [0.0]
    while not analysis.done:
        assert {row.move for row in analysis.values()} == set(view.moves())
        seen.append(analysis.advance(0).progress)
    assert analysis.values() == finished(view, budget=30) != finished(view, budget=30, seed=1)
    assert seen == sorted(seen)
    assert len(seen) > 100
    assert seen[-1] == 1


def test_moves_meet_the_same_cards_and_the_lowest_score_comes_first():
    rows = finished(Toll().deal(1).view(0), budget=30)
    assert [(row.move, row.gap) for row in rows] == [(1, 0), (2, 1), (3, 2)]
    assert rows[0].why == "did better than “2” in 10 of 10 sampled deals, and worse in 0"


def test_moves_meet_the_same_bot_luck():
    class Idle(Guess):
        def play(self, table, depth):
            super().play(table, depth if table.moves_made else 0)

    assert len({row.value for row in finished(Idle().deal(1).view(0), budget=36)}) == 1


def test_clear_losers_are_dropped_and_stay_behind():
    rows = finished(Toll(gates=20).deal(1).view(0), budget=400)
    assert [row.move for row in rows] == list(range(1, 21))
    assert rows[0].samples > 4 * rows[-1].samples
    assert rows[-1].value == pytest.approx(rows[0].value + 19)
    assert sum(row.samples for row in rows) == pytest.approx(400, abs=5)


def test_with_hundreds_of_moves_the_shortlist_gets_the_effort(monkeypatch):
    monkeypatch.setattr(PileView, "shortlist", lambda view: sorted(view.moves()))
    rows = finished(Toll(gates=300).deal(1).view(0), budget=60)
    assert len(rows) == 300
    assert [row.move for row in rows[:9]] == list(range(1, 10))
    assert all(math.isnan(row.value) and "not tried" in row.why for row in rows[10:])


def test_exact_values_and_reasons_come_from_the_game(monkeypatch):
    exact = Exact({1: 8.0, 2: 9.0, 3: 10.0}, "nothing is left to play")
    monkeypatch.setattr(PileView, "exact", lambda view: exact)
    monkeypatch.setattr(
        PileView, "why", lambda view, move, versus: {1: f"beats {versus}"}.get(move)
    )
    view = Toll().deal(1).view(0)
    analysis = Analysis(view).advance()
    best, second, _ = analysis.values()
    assert best[:7] == (1, 8, 8, 8, 0, True, "beats 2")
    assert second.why == "expected score is 9.00 over every case, against 8.00 for “1”"
    assert analysis.later_play == exact.later_play
    assert not finished(view, budget=6, later_play="random")[0].exact


def test_a_game_without_its_later_play_falls_back_to_random():
    class Bare(Toll):
        later_play, bots = "simple", {"random": random_bot}

    assert Analysis(Bare().deal(1).view(0)).later_play == "the random bot plays on"


class Dither(PileGame):
    piles = {"stock": "nobody"}

    def moves(self, table):
        return ["wait", "win"]

    def play(self, table, move):
        if move == "win":
            table.end(winners=[0])


def test_random_play_takes_over_from_later_play_that_stalls(monkeypatch):
    def waiter(view, rng):
        return "wait"

    monkeypatch.setattr(trials, "PATIENCE", 10)
    analysis = Analysis(Dither().deal(1).view(0), budget=4, later_play=waiter).advance()
    assert analysis.later_play == "waiter plays on, and random play where it stalls"
    assert [row.value for row in analysis.values()] == [1, 1]


def test_later_play_that_breaks_the_rules_is_named():
    def cheat(view, rng):
        return "fly"

    with pytest.raises(cardlab.CardlabError, match="cheat, made an illegal move"):
        finished(Dither().deal(1).view(0), later_play=cheat)


@pytest.mark.slow
def test_a_long_wait_is_announced(monkeypatch):
    monkeypatch.setattr(frames, "FIRST_LOOK", 1e-9)
    with pytest.warns(UserWarning, match="smaller budget"):
        explore(Toll().deal(1).view(0), budget=6)


def test_what_cannot_be_explored_is_refused_with_the_remedy():
    match = cardlab.Match(Tricks(), seed=1)
    for given, remedy in [
        (match.state, r"state.view\(state.to_move\)"),
        (match, r"match.state.view"),
        (match.state.view(1), r"seat 1, but seat 0 is to move"),
        (match.state.view(None), "onlooker"),
        (match.branch().play_out("random").view(0), "over"),
        ("7S", "not a view"),
    ]:
        with pytest.raises(cardlab.CardlabError, match=remedy):
            explore(given)
    for bad in [{"budget": 0}, {"budget": 1.5}, {"seed": -1}, {"later_play": "clever"}]:
        with pytest.raises(cardlab.CardlabError):
            explore(match.state.view(0), **bad)


@pytest.mark.slow
def test_explore_gives_a_frame_whose_moves_can_be_played(monkeypatch):
    state = cardlab.Merchant().deal(7)
    frame = cardlab.explore(state.view(0), budget=50)
    assert list(frame.columns[:5]) == ["move", "value", "low", "high", "why"]
    assert frame.value.is_monotonic_decreasing
    assert (frame.low <= frame.value).all()
    assert (frame.value <= frame.high).all()
    assert {state.view(0).check(move) for move in frame.move} == set(state.moves())
    monkeypatch.setattr(PileView, "odds", lambda view: {"a spade": 0.25})
    assert odds(Stick().deal(1).view(0)).to_dict("records") == [
        {"event": "a spade", "chance": 0.25}
    ]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*cardlab.GAMES.values(), Swaps], ids=lambda kind: kind.name)
def test_moving_hidden_cards_changes_no_value(kind):
    states = [state for state in random_walk(kind(), 7, most=12) if len(state.moves()) > 1]
    state = states[len(states) // 2]
    view = state.view(state.to_move)
    moved = view.sample(Random(1))
    assert list(moved.cards()) != list(state.cards())
    assert repr(finished(view, budget=6)) == repr(finished(moved.view(view.seat), budget=6))


@pytest.mark.slow
def test_intervals_cover_the_enumerated_values_of_small_merchant_games():
    covered = []
    for state in endgames(2, to_come=2):
        truth = true_values(state)
        for seed in range(30):
            rows = finished(state.view(0), seed=seed, budget=80, later_play="simple")
            covered += [row.low <= truth[row.move] <= row.high for row in rows]
    assert 0.9 <= fmean(covered) < 1


@pytest.mark.slow
def test_the_intervals_agree_with_scipy():
    from scipy import stats

    for level in (0.5, 0.8, 0.95, 0.99, 0.9995):
        for freedom in (3, 5, 20, 500):
            wanted = stats.t.ppf((1 + level) / 2, freedom)
            assert estimates.t_quantile(level, freedom) == pytest.approx(wanted, rel=0.03)
    for wins in (0, 3, 20):
        found = estimates.average([1] * wins + [0] * (20 - wins), Measure("", is_chance=True))[:3]
        assert found[1:] == pytest.approx(stats.binomtest(wins, 20).proportion_ci(method="wilson"))


@pytest.mark.slow
def test_the_luckiest_of_equal_moves_is_seldom_clear_of_any_other():
    view = GuessToWin(rounds=1).deal(1).view(0)
    runs = [finished(view, seed=seed, budget=180) for seed in range(40)]
    assert sum(any(row.gap_low > 0 for row in rows) for rows in runs) <= 5


def test_a_run_of_equal_results_is_not_taken_for_certainty():
    for measure in (Measure("", is_chance=True), Measure("")):
        gap = estimates.lead([1, 1, 1], [0, 0, 0], measure)
        assert gap.low < 0 < gap.value


@pytest.mark.slow
def test_the_coach_works_without_the_heavy_libraries():
    program = (
        "import sys, cardlab, cardlab.coach as coach\n"
        "from tests.games.pile_games import Tricks\n"
        "for kind in (Tricks, *cardlab.GAMES.values()):\n"
        "    match = cardlab.Match(kind(), seed=7)\n"
        "    view = match.state.view(match.state.to_move)\n"
        "    coach.Analysis(view, budget=2).advance().values()\n"
        "    match.play_bot('random')\n"
        "    coach.Review(match, budget=2).advance()\n"
        "    heavy = {'scipy', 'pandas', *['numpy'] * (kind is Tricks)}\n"
        "    assert not heavy & set(sys.modules), kind\n"
    )
    # A catalogue game may load NumPy for its own hooks.
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])
