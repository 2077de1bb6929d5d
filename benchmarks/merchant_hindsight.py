"""How many deals can be won, and how the grades play: `python -m benchmarks.merchant_hindsight`."""

from random import Random
from time import process_time

from cardlab import Merchant
from cardlab.experiments import rate_interval

DEALS, GRADED = 20_000, 300
GAME = Merchant()


def winnable() -> str:
    verdicts, times = [], []
    for seed in range(DEALS):
        start = process_time()
        found = GAME.solve(GAME.deal(seed))
        times.append(process_time() - start)
        assert found is not None, f"the solver gave up on deal {seed}"
        verdicts.append(found.winnable)
    return (
        f"{rate_interval(verdicts):.2%} of {DEALS:,} deals can be won; "
        f"{1000 * sum(times) / DEALS:.1f} ms a deal, and {max(times):.2f} s at most"
    )


def graded(grade: str) -> str:
    rng, start = Random(grade), process_time()
    seeds = [GAME.graded_seed(grade, rng) for _ in range(GRADED)]
    each = (process_time() - start) / GRADED
    wins = []
    for name in ("random", "simple", "expert"):
        rows = GAME.batch(GAME.bot(name), seeds)
        assert rows is not None
        wins.append(f"{name} {rate_interval(rows['won']):.0%}")
    return f"{GRADED} {grade} deals, found in {1000 * each:.0f} ms each: {', '.join(wins)}"


if __name__ == "__main__":
    print("95% intervals, CPU time")
    print(winnable(), flush=True)
    for grade in GAME.grades:
        print(graded(grade), flush=True)
