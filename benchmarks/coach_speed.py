"""What the default budgets cost and buy in each game.

python -m benchmarks.coach_speed [GAME ...]
"""

import sys
from statistics import median
from time import process_time

import cardlab
from cardlab.coach import Analysis, Review

SEEDS = (101, 102, 103)


def spread(numbers: list[float], form: str) -> str:
    return f"{median(numbers):{form}} ({min(numbers):{form}} to {max(numbers):{form}})"


def measure(game: cardlab.Game, seed: int) -> tuple[float, ...]:
    match = cardlab.Match(game, seed)
    match.play_out("simple")
    choices = [state for state in match.states if len(state.moves()) > 1]
    state = choices[len(choices) // 4]
    start = process_time()
    best = Analysis(state.view(state.to_move)).advance().values()[0]
    middle = process_time()
    decisions = Review(match).advance().decisions()
    each = median(decision.samples for decision in decisions)
    return middle - start, best.samples, process_time() - middle, each


if __name__ == "__main__":
    print("| Game | Analysis, s | Deals for the best move | Review, s | Deals for a decision |")
    for name in sys.argv[1:] or cardlab.GAMES:
        columns = zip(*(measure(cardlab.GAMES[name](), seed) for seed in SEEDS), strict=True)
        cells = map(spread, map(list, columns), (".1f", ".0f", ".1f", ".0f"))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
