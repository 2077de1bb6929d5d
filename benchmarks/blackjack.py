"""The general coach against Blackjack's exact values, over the starting hands.

    python -m benchmarks.blackjack [--every N] [--seed S]

`--every 5` takes every fifth of the 540 hands that have a choice to make.
"""

import os
from argparse import ArgumentParser
from statistics import median
from time import process_time

from cardlab.core.children import ONE_THREAD

os.environ.update(ONE_THREAD)

from cardlab.classics import Blackjack
from cardlab.coach import Analysis
from cardlab.experiments import mean_interval, rate_interval
from tests.classics import blackjack_exact as exact


def measure(every, seed):
    deals = [deal for deal in exact.deals() if deal[0] != (1, 10)][seed % every :: every]
    losses, weights, times, covered, errors = [], [], [], {}, {}
    for number, (hand, up, chance, peek) in enumerate(deals):
        truth = exact.values(hand, up)
        state = Blackjack().position(hand=exact.text(hand, "SH"), dealer=exact.text([up], "D"))
        began = process_time()
        rows = Analysis(state.view(0), seed * 1000 + number).advance().values()
        times.append(process_time() - began)
        losses.append(max(truth.values()) - truth[rows[0].move])
        weights.append(chance * (1 - peek))
        for row in rows:
            covered.setdefault(row.move, []).append(row.low <= truth[row.move] <= row.high)
            errors.setdefault(row.move, []).append(row.value - truth[row.move])
    scale = len(deals) / sum(weights)
    loss = mean_interval([x * weight * scale for x, weight in zip(losses, weights, strict=True)])
    print(f"{len(deals)} hands. The hint is best in {losses.count(0)}, and gives away {loss:.5f}")
    print(f"of a bet for a hand as dealt, {mean_interval(losses):.5f} with all hands alike.")
    worst, (hand, up, *_) = max(zip(losses, deals, strict=True))
    print(f"The worst hint gives away {worst:.3f}, with {hand} against {up}.")
    for move in covered:
        rate, error = rate_interval(covered[move]), mean_interval(errors[move])
        print(f"{move}: {rate:.1%} of intervals cover, and the value is off by {error:.4f}")
    print(f"CPU s: first {times[0]:.2f}, median {median(times):.2f}, longest {max(times):.2f}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--seed", type=int, default=100, help="tuning used lower ones")
    given = parser.parse_args()
    measure(given.every, given.seed)
