"""How strong the masters are, and how long they think.

    python -m benchmarks.masters [GAME ...] [--deals N]

The deals are numbered from 3,000,000. None of them was used to train or tune a bot.
"""

import os
from argparse import ArgumentParser
from contextlib import suppress
from statistics import fmean, quantiles
from time import thread_time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

import cardlab
from cardlab.core.chance import Stream
from cardlab.experiments import mean_interval
from cardlab.games.merchant import batch, lookahead, network
from cardlab.games.merchant.prospects import Prospects

FIRST = 3_000_000
DEALS = {
    "merchant": 100,
    "deckbuilder": 80,
    "speed-trader": 200,
    "strategic-trader": 150,
    "wealth-trader": 25,
    "partner-trader": 80,
}


class Timed:
    def __init__(self, game):
        self.bot, self.times = game.bots["master"], []
        cardlab.Match(game, 1).play_out(self.bot)  # loads NumPy and the weights

    def __call__(self, view, rng):
        start = thread_time()
        move = self.bot(view, rng)
        self.times.append(1000 * (thread_time() - start))
        return move

    def __str__(self):
        slow = quantiles(self.times, n=100)[-1]
        return f"a move takes {fmean(self.times):.1f} ms, and 99% take under {slow:.0f} ms"


def merchant(game, master, seeds):
    """Wins less the luck of every card, which has mean zero whatever the network's errors.

    Luck is the network's value after a card is turned, less its mean over other imagined cards.
    What is left of a win is the deal's value, plus each trade's gain on the network's best guess.
    """
    weights = {name: part.astype(np.float32) for name, part in network.learned("master").items()}

    def gains(seed):
        match, total = cardlab.Match(game, seed), 0.0
        match.play_out(master)
        for state, move in zip(match.states, match.moves, strict=False):
            if (view := state.view(0)).to_come:
                futures = lookahead.Futures.imagined(view, Stream(seed, len(view.served)), 40)
                guesses = network.win_chances(
                    Prospects.after(view, view.moves()), view.to_come, weights
                )
                total += lookahead.play_on(view, move, futures, weights).mean() - guesses.max()
        return total

    def opening(turn):
        found.append(network.judged(turn, weights).max(0))
        raise StopIteration

    found, many = [], 400 * len(seeds)
    for first in range(FIRST, FIRST + many, 400):
        with suppress(StopIteration):
            batch.play(game, opening, range(first, first + 400))
    values = np.concatenate(found)
    deal = mean_interval(np.pad(values, (0, many - len(values))))
    play = mean_interval([gains(seed) for seed in seeds])
    reach = np.hypot(deal.high - deal.value, play.high - play.value)
    return f"wins {deal.value + play.value:.2%} ± {reach:.2%}, with the luck taken out"


def deckbuilder(game, master, seeds):
    turns = np.array([cardlab.Match(game, s).play_out(master).outcome.scores[0] for s in seeds])
    saved = mean_interval([game.par(seed) for seed in seeds] - turns)
    return f"takes {mean_interval(turns):.2f} turns, {saved:.2f} fewer than the expert"


def against_the_expert(game, master, seeds):
    def share(seed, seat):
        bots = [master if other in game.team(seat) else "expert" for other in range(game.players)]
        return cardlab.Match(game, seed).play_out(bots).outcome.payoffs[seat]

    won = mean_interval([(share(seed, 0) + share(seed, 1)) / 2 for seed in seeds])
    return f"wins {won:.1%} against the expert, from both sides of each deal"


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(DEALS))
    parser.add_argument("--deals", type=int)
    given = parser.parse_args()
    for name in given.games:
        game, deals = cardlab.GAMES[name](), given.deals or DEALS[name]
        measure = {"merchant": merchant, "deckbuilder": deckbuilder}.get(name, against_the_expert)
        found = measure(game, master := Timed(game), range(FIRST, FIRST + deals))
        print(f"{game.title}, {deals:,} deals: the master {found}; {master}", flush=True)
