"""How often the coach's intervals miss, and how often it calls a sound move a slip.

python -m benchmarks.coach_honesty
"""

from statistics import fmean, stdev

import cardlab
from cardlab.coach import Analysis, Review
from cardlab.experiments import rate_interval
from tests.coach.truth import Guess, GuessToWin, endgames, true_values

POSITIONS, REPEATS, REVIEWS = 16, 15, 150


def rate(label: str, hits: list[bool]) -> None:
    print(f"{label}: {sum(hits)} of {len(hits)}, {rate_interval(hits):.1%}")


def coverage(label: str, analyses: list[list[bool]]) -> None:
    """The moves of one analysis share their deals, so the error is taken over analyses."""
    shares = [fmean(covered) for covered in analyses if covered]
    error = 1.96 * stdev(shares) / len(shares) ** 0.5
    intervals = sum(map(len, analyses))
    print(f"{label}: {fmean(shares):.1%} ± {error:.1%}, {intervals} in {len(shares)} analyses")


def merchant() -> None:
    known = [(state, true_values(state)) for state in endgames(POSITIONS, 2, first_seed=1000)]
    for budget in (60, 400):
        values, dropped, gaps = [], [], []
        for seed, (state, truth) in enumerate(known * REPEATS):
            found = Analysis(state.view(0), seed, budget, "simple").advance().values()
            best, *rest = rows = [row for row in found if row.samples]
            inside = {row: row.low <= truth[row.move] <= row.high for row in rows}
            values.append(list(inside.values()))
            dropped.append([inside[row] for row in rest if row.samples < best.samples])
            gaps.append([r.gap_low <= truth[best.move] - truth[r.move] <= r.gap_high for r in rest])
        coverage(f"Values covered, budget {budget}", values)
        coverage(f"Gaps covered, budget {budget}", gaps)
        if budget > 100:
            coverage(f"Dropped moves' values covered, budget {budget}", dropped)

    false, caught = [], []
    for seed, (state, truth) in enumerate(known * REPEATS):
        worst, *_, best = sorted(truth, key=truth.get)
        false.append(slips(cardlab.Match(state.play(best)), seed, 200, "simple"))
        if truth[best] - truth[worst] >= 0.2:
            caught.append(slips(cardlab.Match(state.play(worst)), seed, 200, "simple"))
    rate("Merchant's best move called a slip", false)
    rate("A Merchant move that costs 20 points or more called a slip", caught)


def slips(match: cardlab.Match, seed: int, budget: int, later_play: str) -> bool:
    decisions = Review(match, 0, seed, budget, later_play).advance().decisions()
    return any(decision.verdict == "slip" for decision in decisions)


def equal_moves() -> None:
    view = GuessToWin(rounds=2).deal(1).view(0)
    runs = [Analysis(view, seed, 180).advance().values()[1:] for seed in range(REVIEWS)]
    coverage("Gaps covered when all moves are equal", [[r.gap_low <= 0 for r in rs] for rs in runs])
    for game in (GuessToWin(), Guess()):
        found = []
        for seed in range(1000, 1000 + REVIEWS):
            match = cardlab.Match(game, seed)
            match.play_out("random")
            found.append(slips(match, seed, 60, "random"))
        rate(f"Reviews with any slip when all moves are equal, by {game.measure.name}", found)


if __name__ == "__main__":
    merchant()
    equal_moves()
