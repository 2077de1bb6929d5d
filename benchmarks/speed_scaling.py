"""How simulation scales with workers and with games, and how long the import takes.

    python -m benchmarks.speed_scaling [workers] [games] [plain] [imports] [memory]

Workers are timed by the wall clock, so give them two idle cores. The rest is in CPU time.
"""

import gc
import os
import subprocess
import sys
import tracemalloc
from time import perf_counter, process_time

from cardlab.core.children import ONE_THREAD

os.environ.update(ONE_THREAD)

import cardlab
from cardlab.experiments import mean_interval

GAME = cardlab.Merchant()


def plain_random(view, rng):
    """Random play that the NumPy path does not know for its own."""
    return rng.choice(view.moves())


def timed(clock, *args, **options):
    began = clock()
    cardlab.simulate(*args, **options, progress=False)
    return clock() - began


def show(what, ratios, wanted):
    print(f"{what}: {mean_interval(ratios):.2f}, n = {len(ratios)}. Wanted: {wanted}.", flush=True)


def workers():
    game = cardlab.StrategicTrader()
    timed(process_time, game, "simple", 10)  # loads pandas, which is no part of the pace
    games = int(20 * 300 / timed(process_time, game, "simple", 300))  # about 20 s for one worker
    ratios = []
    for seed in range(4):
        one, two = (timed(perf_counter, game, "simple", games, seed, jobs) for jobs in (1, 2))
        ratios.append(one / two)
    show(f"Two workers against one, on {games:,} games of {game.title}", ratios, "1.6 or more")


def games(bot="random", path="NumPy"):
    timed(process_time, GAME, bot, 5000)
    ratios = [
        timed(process_time, GAME, bot, 100_000, seed)
        / timed(process_time, GAME, bot, 10_000, seed + 100)
        for seed in range(5)
    ]
    show(f"100,000 games against 10,000, {path}", ratios, "about 10")


def plain():
    games(plain_random, "plain engine")


def imports():
    def seconds(name):
        code = f"from time import process_time as t; a = t(); import {name}; print(t() - a)"
        return float(subprocess.check_output([sys.executable, "-c", code]))

    seconds("cardlab, pandas")  # compiles them
    ratios = [seconds("cardlab") / seconds("pandas") for _ in range(10)]
    show("import cardlab against import pandas", ratios, "under 0.33")


def memory():
    timed(process_time, GAME, "random", 5000)
    for count in (100_000, 400_000):
        tracemalloc.start()
        results = cardlab.simulate(GAME, "random", count, progress=False)
        gc.collect()  # or the finished run may count as kept
        kept, peak = (size / len(results) for size in tracemalloc.get_traced_memory())
        tracemalloc.stop()
        print(f"{count:,} games: {kept:.0f} bytes kept for each row, and {peak:.0f} at the peak.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (workers, games, plain, imports, memory)}
    for name in sys.argv[1:] or parts:
        parts[name]()
