"""How often each kind of 95% interval that experiments print covers the truth, in small runs.

Each game is played many times, and that pool is taken for the truth. Small runs are drawn from it,
with replacement, and go through the functions that the summaries use.
"""

import json
from math import comb, isfinite

import numpy as np
import pandas as pd

import cardlab
from cardlab.charts.simulations import who_wins
from cardlab.experiments.cards import watch_cards
from cardlab.experiments.comparison import paired
from cardlab.experiments.summaries import estimate, leads, observed
from cardlab.stats import samples

SEED, RUNS, SIZES = 2718, 1000, (10, 30, 100)  # the method was chosen on seed 901
rng = np.random.default_rng(SEED)


def play(game, bots, games):
    return cardlab.simulate(game, bots, games, SEED, progress=False)


def mean_of(rows, column):
    """Seats of one deal are drawn together."""
    seats = rows.seat.nunique()
    rows = rows[list({"seed", "won", column})]

    def draw(n):
        deals = rng.integers(len(rows) // seats, size=n)
        run = rows.iloc[(deals[:, None] * seats + np.arange(seats)).ravel()]
        return estimate(run.assign(seed=np.repeat(range(n), seats)), column)

    return draw, observed(rows, column).mean()


def gap_of(one, other, column):
    a, b = (observed(rows, column).to_numpy() for rows in (one, other))

    def draw(n):
        deals = rng.integers(len(a), size=n)
        values = pd.Series(np.concatenate([a[deals], b[deals]]), name=column)
        run = pd.DataFrame({"seed": [*range(n)] * 2, "side": ["a"] * n + ["b"] * n})
        return paired(values, run, "side", "ab")[1]

    return draw, np.nanmean(a.astype(float) - b)


def of_arrays(interval, truth, *arrays):
    arrays = [np.asarray(array) for array in arrays]
    return lambda n: interval(
        *(a[d] for d in [rng.integers(len(arrays[0]), size=n)] for a in arrays)
    ), truth


def cases():
    easy, usual = cardlab.Merchant(shop_size=14), cardlab.Merchant()
    simple, lucky = play(easy, "simple", 10_000), play(easy, "random", 10_000)
    yield "Mean score, Merchant with a shop of 14", mean_of(simple, "score")
    yield "Mean score, Merchant", mean_of(play(usual, "simple", 5000), "score")
    yield "Difference in wins, shop of 14", gap_of(simple, lucky, "won")
    yield "Difference in score, shop of 14", gap_of(simple, lucky, "score")
    built = play(cardlab.DeckBuilder(max_turns=16), "simple", 1000)
    yield "Turns in a win, deck-builder", mean_of(built, "score")
    yield (
        f"Payoff, deck-builder capped in {1 - built.won.mean():.1%} of games",
        mean_of(built, "payoff"),
    )
    game = cardlab.StrategicTrader(players=3)
    rows = cardlab.report(game, games=1000, seed=SEED, skill_games=0, progress=False).played
    first, lead = rows[rows.seat == 0], leads(game, rows)
    yield "Win rate over two seats of a deal, Strategic", mean_of(rows[rows.seat < 2], "won")
    yield "Mean decisions, Strategic", mean_of(first, "decisions")
    yield "First seat's lead, Strategic", of_arrays(samples.rate_difference, lead.mean(), lead)
    share = first.forced.sum() / first.decisions.sum()
    yield (
        "Share of forced moves, Strategic",
        of_arrays(samples.share_interval, share, first.forced, first.decisions),
    )
    width = first.moves_offered.sum() / first.choices.sum()
    yield (
        "Moves to choose from, Strategic",
        of_arrays(samples.ratio_interval, width, first.moves_offered, first.choices),
    )
    median = np.quantile(first.decisions, 0.5, method="inverted_cdf")
    yield (
        "Median length, Strategic",
        of_arrays(lambda x: samples.quantile_interval(x, 0.5), median, first.decisions),
    )
    crowd = cardlab.SpeedTrader(players=8)
    lead = leads(crowd, play(crowd, "simple", 2000))
    yield (
        "First seat's lead, Speed for eight",
        of_arrays(samples.rate_difference, lead.mean(), lead),
    )
    ends = (cardlab.Match(game, SEED + n) for n in range(1000))
    seen = [
        json.loads(watch_cards(game, m.play_out() and m.states)["cards"]).get("takeover", {})
        for m in ends
    ]
    drawn, dead = (np.array([one.get(what, 0) for one in seen]) for what in ("drawn", "dead"))
    yield "Takeovers drawn a game", of_arrays(samples.wary_mean, drawn.mean(), drawn)
    yield (
        "Share of them dead in hand",
        of_arrays(samples.share_interval, dead.sum() / drawn.sum(), dead, drawn),
    )


def coverage(draw, truth, n):
    told = [found for found in (draw(n) for _ in range(RUNS)) if isfinite(found.reach)]
    if not told:
        return "too small to tell"
    covered = samples.rate_interval([found.low <= truth <= found.high for found in told])
    return f"{covered:.1%}" + f", of {len(told):,} told" * (len(told) < RUNS)


def worst_rate_coverage(n):
    rates, covered = np.linspace(0.0001, 0.9999, 5000), 0.0
    for wins in range(n + 1):
        _, low, high, _ = samples.rate_interval(wins, n)
        chance = comb(n, wins) * rates**wins * (1 - rates) ** (n - wins)
        covered = covered + chance * ((low <= rates) & (rates <= high))
    return covered.min()


def false_leaders():
    rows = play(cardlab.SpeedTrader(players=8), "simple", 2000)
    won = rows.won.to_numpy().reshape(-1, 8)
    # Each game's seats are shuffled, so that the pool is exactly fair.
    runs = (rng.permuted(won[rng.integers(len(won), size=200)], axis=1) for _ in range(RUNS))
    titles = (who_wins([("", samples.rate_interval(seat)) for seat in run.T]) for run in runs)
    return samples.rate_interval(["No clear leader" not in title for title in titles])


print(f"| Covered, of {RUNS:,} runs | " + " | ".join(f"{n} deals" for n in SIZES) + " |")
print("|---" * (len(SIZES) + 1) + "|")
for name, (draw, truth) in cases():
    print(f"| {name} | " + " | ".join(coverage(draw, truth, n) for n in SIZES) + " |", flush=True)
worst = min(map(worst_rate_coverage, range(1, 201)))
print(f"\nA rate, counted exactly, at the worst true rate and size up to 200: {worst:.1%}")
print(f"A leader named in 200 fair eight-seat games, of {RUNS:,} runs: {false_leaders():.1%}")
