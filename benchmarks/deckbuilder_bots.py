"""Measure the deck-builder's bots: python -m benchmarks.deckbuilder_bots [GAMES [BOT ...]]

The deals are numbers 0 to GAMES - 1, none of which the expert's weights were fitted to.
"""

import sys
from collections import Counter
from time import process_time

from cardlab import DeckBuilder, Match
from cardlab.experiments import mean_interval, rate_interval


def measure(bot: str, games: int) -> str:
    game, began = DeckBuilder(), process_time()
    ends = [Match(game, seed).play_out(bot).outcome for seed in range(games)]
    seconds = (process_time() - began) / games
    reasons = Counter(end.reason for end in ends)
    turns = [end.scores[0] for end in ends if end.winners]
    _, low, high, _ = rate_interval(len(turns), games)
    won = f"won {len(turns):,} of {games:,} ({low:.1%} to {high:.1%})"
    if len(turns) > 1:
        mean, _, most, _ = mean_interval(turns)
        won += f" in {mean:.2f} ± {most - mean:.2f} turns, from {min(turns)} to {max(turns)}"
    others = f"{reasons['stranded']:,} stranded, {reasons['capped']:,} capped"
    return f"{bot}: {won}; {others}; {1000 * seconds:.0f} ms of CPU a game"


if __name__ == "__main__":
    for name in sys.argv[2:] or ("random", "simple", "expert"):
        print(measure(name, int(sys.argv[1]) if sys.argv[1:] else 1000), flush=True)
