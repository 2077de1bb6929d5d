"""How long the coach takes in each game, in CPU seconds, and how a review grows with the game.

python -m benchmarks.coach_speed [GAME ...]
"""

import sys
from collections.abc import Sequence
from statistics import median
from time import process_time

import cardlab
from cardlab.coach import Review
from cardlab.core.state import View
from cardlab.core.words import seat_names
from cardlab.tables import advice

SEEDS = (101, 102, 103)


def spread(numbers: Sequence[float], form: str) -> str:
    return f"{median(numbers):{form}} ({min(numbers):{form}} to {max(numbers):{form}})"


def hint(view: View) -> tuple[float, float]:
    """When the table first has a hint to show, and when it is settled."""
    start, answers = process_time(), advice.explore(view, seat_names(view.game.players))
    next(filter(None, answers))
    first = process_time() - start
    list(answers)
    return first, process_time() - start


def review(game: cardlab.Game, seed: int) -> tuple[float, int]:
    match = cardlab.Match(game, seed)
    match.play_out("simple")
    start = process_time()
    decisions = Review(match).advance().decisions()
    return process_time() - start, len(decisions)


def measure(game: cardlab.Game) -> str:
    views = []
    for seed in SEEDS:
        match = cardlab.Match(game, seed)
        match.play_out("simple")
        choices = [state.view(state.to_move) for state in match.states if state.moves()[1:]]
        views += choices[:: len(choices) // 3 + 1]
    hint(views[0])  # loads NumPy and the weights
    first, settled = zip(*map(hint, views), strict=True)
    reviews = [review(game, seed)[0] for seed in SEEDS]
    cells = spread(first, ".2f"), spread(settled, ".2f"), spread(reviews, ".1f")
    return f"| {game.title} | {' | '.join(cells)} |"


if __name__ == "__main__":
    print("| Game | A hint shows, s | It is settled, s | A review, s |")
    for name in sys.argv[1:] or cardlab.GAMES:
        print(measure(cardlab.GAMES[name]()), flush=True)
    for minutes in () if sys.argv[1:] else (15, 60):
        seconds, decisions = review(cardlab.WealthTrader(minutes=minutes), SEEDS[0])
        print(f"Wealth, {minutes} minutes: {decisions} decisions, {seconds / decisions:.3f} s each")
