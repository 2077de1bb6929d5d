from math import comb, inf, isnan

import numpy as np
import pytest

from cardlab import CardlabError, DeckBuilder, simulate
from cardlab.charts.simulations import who_wins
from cardlab.experiments import mean_interval, rate_interval, running_estimate, summary
from cardlab.experiments.summaries import estimate
from cardlab.stats.samples import (
    quantile_interval,
    rate_difference,
    ratio_interval,
    sample_to_settle,
)
from tests.experiments.toys import Rolls


@pytest.mark.slow
def test_plain_intervals_agree_with_scipy():
    from scipy import stats

    for wins, n in [(0, 10), (3, 10), (10, 10), (392, 1000)]:
        theirs = stats.binomtest(wins, n).proportion_ci(0.9, "wilson")
        assert rate_interval(wins, n, level=0.9)[1:3] == pytest.approx(tuple(theirs))
        assert rate_interval([True] * wins + [False] * (n - wins)) == rate_interval(wins, n)
    values = [3, 1, 4, 1, 5, 9]
    theirs = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(values)[1:3] == pytest.approx(tuple(theirs))


def test_copies_of_one_deal_are_no_more_evidence():
    values, deals = np.arange(60) % 3 == 0, np.repeat(range(60), 4)
    copies = np.repeat(values, 4)
    assert mean_interval(copies, deals=deals)[:3] == pytest.approx(mean_interval(values)[:3])
    assert rate_interval(copies, deals=deals)[:3] == pytest.approx(rate_interval(values)[:3])


def _seats_of_a_deal(rng):
    wins = rng.random((80, 4)) < rng.beta(0.5, 0.5, (80, 1))
    return rate_interval(wins.ravel(), deals=np.repeat(range(80), 4)), 0.5


def _share_of_moves(rng):
    moves = rng.integers(1, 40, 100)
    return ratio_interval(rng.binomial(moves, rng.beta(1, 3, 100)), moves), 0.25


def _long_tail(rng):
    return quantile_interval(rng.exponential(size=200), 0.9), np.log(10)


@pytest.mark.parametrize("draw", [_seats_of_a_deal, _share_of_moves, _long_tail])
def test_intervals_cover_the_truth_about_95_times_in_100(draw):
    rng = np.random.default_rng(1)
    covered = [found.low <= truth <= found.high for found, truth in (draw(rng) for _ in range(500))]
    assert 0.925 < np.mean(covered) < 1


def test_a_rare_difference_is_covered_without_a_needless_width():
    rng = np.random.default_rng(1)
    found = [rate_difference(rng.choice([1, 0, -1], 60, p=[0.04, 0.95, 0.01])) for _ in range(300)]
    assert np.mean([e.low <= 0.03 <= e.high for e in found]) > 0.925
    assert np.median([e.high - e.low for e in found]) < 0.2


def test_the_sample_to_settle_settles_four_times_in_five():
    rng = np.random.default_rng(2)
    needed = int(sample_to_settle(mean_interval(np.tile([-0.8, 1.2], 50))))
    settled = [mean_interval(rng.normal(0.2, 1, needed)).low > 0 for _ in range(500)]
    assert np.mean(settled) == pytest.approx(0.8, abs=0.05)


def test_too_little_data_claims_nothing():
    assert isnan(mean_interval([]).value) and isnan(mean_interval([4]).low)
    assert quantile_interval(range(50), 0.99).high == inf
    assert rate_difference([0] * 5).high > 0.3


def test_an_estimate_prints_with_its_interval():
    assert f"{rate_interval(392, 1000):.1%}" == "39.2% (36.2% to 42.3%)"
    assert f"{mean_interval([4]):.1f}" == "4.0"


@pytest.mark.parametrize(
    "call",
    [
        lambda: rate_interval(11, 10),
        lambda: rate_interval([0, 2]),
        lambda: rate_interval(1, 2, level=95),
        lambda: mean_interval(["a"]),
        lambda: mean_interval([1, 2], deals=[1]),
    ],
)
def test_nonsense_is_refused(call):
    with pytest.raises(CardlabError):
        call()


def test_a_summary_finds_each_seats_true_win_rate():
    rows = summary(simulate(Rolls(edge=1), lambda view, rng: "keep", games=360))
    for row, truth in zip(rows.itertuples(), (26 / 36, 15 / 36), strict=True):
        assert row.win_low < row.win_rate == pytest.approx(truth)
        assert row.games == row.ended_tie + row.ended_highest == 360


def test_a_game_counts_once_however_many_seats_a_bot_has():
    assert list(summary(simulate(Rolls(players=4), games=10), by="bot").games) == [10]


def test_mean_turns_are_of_wins_and_stand_beside_the_win_rate_and_the_capped():
    results = simulate(DeckBuilder(max_turns=13), "simple", games=12)
    row, capped = summary(results).iloc[0], (results.reason == "capped").sum()
    assert 0 < capped < 12 and row.ended_capped == capped
    assert row.win_rate == results.won.mean()
    assert row.score_if_won == pytest.approx(results.score[results.won].mean())
    assert "score" not in row


def test_the_running_estimate_is_that_of_the_games_so_far():
    results = simulate(Rolls(), games=50)
    first_seat = results[results.seat == 0]
    steps = running_estimate(first_seat, points=8)
    assert list(steps.games[[0, len(steps) - 1]]) == [1, 50]
    for games, *found in steps.itertuples(index=False):
        assert tuple(found) == rate_interval(first_seat.won[:games])[:3]
    assert running_estimate(results, "score").games.max() == 50


@pytest.mark.parametrize("points", [-1, 0, 2.5, "many"])
def test_a_running_estimate_needs_a_count_of_points(points):
    with pytest.raises(CardlabError, match="points must be a whole number"):
        running_estimate(simulate(Rolls(), games=3), points=points)


@pytest.mark.parametrize("trials", [4.7, float("inf")])
def test_trials_are_counted_whole(trials):
    with pytest.raises(CardlabError, match="There cannot be 2 successes"):
        rate_interval(2, trials)


@pytest.mark.parametrize("lost", [0.01, 0.04, 0.12])
def test_a_mean_covers_when_nearly_every_game_is_won(lost):
    rng = np.random.default_rng(3)
    samples = np.where(rng.random((300, 30)) < lost, rng.integers(0, 12, (300, 30)), 12)
    found = [mean_interval(sample) for sample in samples]
    assert np.mean([e.low <= 12 - 6.5 * lost <= e.high for e in found]) > 0.92
    assert np.median([e.high - e.low for e in found]) < 4


@pytest.mark.parametrize("n", [5, 10, 30, 100])
def test_a_rate_covers_whatever_the_true_rate(n):
    rates = np.linspace(0.0005, 0.9995, 1000)
    covered = np.zeros(len(rates))
    for wins in range(n + 1):
        _, low, high, _ = rate_interval(wins, n)
        chance = comb(n, wins) * rates**wins * (1 - rates) ** (n - wins)
        covered += chance * ((low <= rates) & (rates <= high))
    assert covered.min() > 0.92


def test_a_payoff_allows_for_a_loss_that_the_run_has_not_met():
    rows = simulate(DeckBuilder(), games=10)
    assert rows.won.all() and estimate(rows, "payoff").low < rows.payoff.mean() - 0.2 * 89


def test_a_summary_of_a_few_games_gives_no_interval_for_a_mean():
    row = summary(simulate(Rolls(), games=9)).iloc[0]
    assert isnan(row.score_low) and row.win_low < row.win_high


def test_a_fair_table_of_eight_seldom_has_a_leader_and_an_unfair_one_has():
    rng = np.random.default_rng(4)

    def leaders(chances):
        tables = rng.multinomial(200, chances, 200)
        titles = (who_wins([("a", rate_interval(n, 200)) for n in wins]) for wins in tables)
        return np.mean(["No clear leader" not in title for title in titles])

    assert leaders([1 / 8] * 8) < 0.05 and leaders([0.3, *[0.1] * 7]) > 0.9


def test_the_lead_of_a_seat_that_seldom_wins_is_covered():
    found = [rate_difference([1] * wins + [-1 / 7] * (20 - wins)) for wins in range(21)]
    for rate in np.linspace(0.01, 0.3, 30):
        chances = [comb(20, wins) * rate**wins * (1 - rate) ** (20 - wins) for wins in range(21)]
        assert np.dot(chances, [e.low <= rate - (1 - rate) / 7 <= e.high for e in found]) > 0.92
