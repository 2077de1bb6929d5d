"""How Trader's bots rank, and how often "simple" bots reach the target.

    python -m benchmarks.trader_bots [strategic-trader] [wealth-trader] [partner-trader]

One side plays the better bot, in each place in turn on the same deal, against the worse one. Its
share of the wins is set against a fair share, with a 95% interval over deals.
"""

import sys
from time import process_time

import cardlab
from cardlab import PartnerTrader, StrategicTrader, WealthTrader
from cardlab.experiments import mean_interval, rate_interval
from cardlab.experiments.schedules import sides

FIRST_SEED = 1_000_000  # the expert was tuned on deals under 1,000
LADDERS = [  # a game, and how many deals
    (StrategicTrader(), 400),
    (StrategicTrader(players=4), 100),
    (StrategicTrader(players=8), 60),
    (PartnerTrader(), 150),
    (PartnerTrader(players=8), 60),
    (WealthTrader(), 300),
    (WealthTrader(players=4), 50),
]
RACES = [StrategicTrader(players=n) for n in range(2, 9)]
RACES += [PartnerTrader(players=n) for n in (4, 6, 8)]


def ladder(game, deals, better, worse):
    teams, times = sides(game), []

    def timed(view, rng):
        start = process_time()
        move = game.bots[better](view, rng)
        times.append(process_time() - start)
        return move

    def share(seed, side):
        bots = [timed if seat in side else worse for seat in range(game.players)]
        return cardlab.Match(game, seed).play_out(bots).outcome.payoffs[side[0]]

    seeds = range(FIRST_SEED, FIRST_SEED + deals)
    shares = [sum(share(seed, side) for side in teams) / len(teams) for seed in seeds]
    # A clean sweep has no spread, so it takes the interval of a rate.
    won = rate_interval([True] * deals) if min(shares) == 1 else mean_interval(shares)
    won = won._replace(high=min(won.high, 1.0))
    return (
        f"{game!r}: {better} among {worse} wins {won:.1%}, where "
        f"{1 / len(teams):.1%} is fair, in {deals * len(teams)} games; a move takes "
        f"{1000 * sum(times) / len(times):.2f} ms, and {1000 * max(times):.0f} ms at most"
    )


def race(game, deals=500):
    seeds = range(FIRST_SEED, FIRST_SEED + deals)
    ends = (cardlab.Match(game, seed).play_out("simple") for seed in seeds)
    reached, rounds = zip(
        *((end.outcome.reason == "target", end.view(None).round) for end in ends), strict=True
    )
    return (
        f"{game!r}: simple reaches the target in {rate_interval(reached):.1%} of {deals} games, "
        f"in {sorted(rounds)[deals // 2]} rounds at the median"
    )


if __name__ == "__main__":
    wanted = sys.argv[1:] or list(cardlab.GAMES)
    for game, deals in LADDERS:
        if game.name in wanted:
            print(ladder(game, deals, "expert", "simple"), flush=True)
            print(ladder(game, deals, "simple", "random"), flush=True)
    for game in RACES:
        if game.name in wanted:
            print(race(game), flush=True)
