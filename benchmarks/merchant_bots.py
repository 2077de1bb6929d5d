"""How Merchant's bots do: `python -m benchmarks.merchant_bots [--deals N] [OPTION=VALUE ...]`.

Deals are numbered from 2,000,000. None of them was used to train or tune a bot.
"""

from argparse import ArgumentParser
from time import process_time

from cardlab import Match, Merchant
from cardlab.experiments import mean_interval, rate_interval

FIRST, TIMED = 2_000_000, 200


def measure(game: Merchant, name: str, deals: int) -> str:
    start = process_time()
    rows = game.batch(game.bot(name), range(FIRST, FIRST + deals))
    assert rows is not None
    speed = rows["decisions"].sum() / (process_time() - start)
    start = process_time()
    for seed in range(FIRST, FIRST + TIMED):
        Match(game, seed=seed).play_out(name)
    each = (process_time() - start) / TIMED
    return (
        f"{name:7} wins {rate_interval(rows['won']):.2%}, "
        f"serves {mean_interval(rows['score']):.2f}, "
        f"lost at the deal {rate_interval(rows['score'] == 0):.2%}; "
        f"{1000 * each:.1f} ms a game, or {speed:,.0f} decisions a second in a batch"
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=50_000)
    parser.add_argument("options", nargs="*", metavar="OPTION=VALUE")
    given = parser.parse_args()
    pairs = (option.split("=") for option in given.options)
    game = Merchant(**{name: int(value) for name, value in pairs})
    print(f"{game!r}, {given.deals:,} deals, 95% intervals, CPU time")
    game.batch(game.bot("expert"), [0])  # so that no timing includes the imports
    for name in ("random", "simple", "expert"):
        print(measure(game, name, given.deals), flush=True)
