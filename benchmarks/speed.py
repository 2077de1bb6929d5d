"""Random playouts, ours beside the peers', in decisions a second of CPU time on one core.

    uv run --group peers python -m benchmarks.speed

The contestants take short turns, round after round, so that a busy machine slows all alike.
Dealing and chance moves cost time, but only a player's moves count as decisions.
"""

import argparse
import os
import random
from itertools import count
from time import perf_counter, process_time

from cardlab.core.children import ONE_THREAD

os.environ.update(ONE_THREAD)

import numpy as np
import open_spiel.python.games  # noqa: F401
import pyspiel
import rlcard

import cardlab
from cardlab.classics import Hearts
from cardlab.experiments import mean_interval

DOMINOES, SOLITAIRE = "OpenSpiel python_block_dominoes", "OpenSpiel solitaire (C++)"
RUMMY, BARE_RUMMY = "RLCard gin-rummy", "RLCard gin-rummy, no observations"
UNO = "RLCard uno"
KIT = "Hearts, on the kit"
BATCH = "Merchant, through simulate (NumPy)"
rng = random.Random(0)


def ours(game):
    seeds = count()

    def playout():
        state, decisions = game.deal(next(seeds)), 0
        while state.to_move is not None:
            state = state.play(rng.choice(state.moves()))
            decisions += 1
        return decisions

    return playout


def batch():
    game, seeds = cardlab.Merchant(), count()
    return lambda: cardlab.simulate(
        game, "random", 20_000, next(seeds), progress=False
    ).decisions.sum()


def spiel(name):
    game = pyspiel.load_game(name)

    def playout():
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            # Chance is uniform in both games, and this is quicker than weighing its outcomes.
            decisions += not state.is_chance_node()
            state.apply_action(rng.choice(state.legal_actions()))
        return decisions

    return playout


def rlcard_env(name):
    env = rlcard.make(name, config={"seed": 0})

    def playout():
        (state, _), decisions = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            decisions += 1
        return decisions

    return playout


def bare_rummy():
    game = rlcard.make("gin-rummy", config={"seed": 0}).game

    def playout():
        game.init_game()
        decisions = 0
        while not game.is_over():
            game.step(rng.choice(game.judge.get_legal_actions()))
            decisions += 1
        return decisions

    return playout


def rate(playout, seconds):
    # The CPU clock is a system call, which would weigh on short games if it were read after each.
    began, until, decisions = process_time(), perf_counter() + seconds, 0
    while perf_counter() < until:
        decisions += playout()
    return decisions / (process_time() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=0.25, help="of each contestant's turn")
    given = parser.parse_args()

    games = {kind.title: ours(kind()) for kind in cardlab.GAMES.values()}
    light = (cardlab.Merchant.title, cardlab.SpeedTrader.title)
    targets = [(name, DOMINOES if name in light else RUMMY, 1) for name in games]
    targets += [(name, BARE_RUMMY, None) for name in games if name not in light]
    targets += [(name, UNO, 1.25) for name in games]
    targets += [(BATCH, SOLITAIRE, 5), (KIT, UNO, 0.5)]
    games[KIT] = ours(Hearts())
    peers = {DOMINOES: spiel("python_block_dominoes"), SOLITAIRE: spiel("solitaire")}
    everyone = {**games, BATCH: batch(), **peers, BARE_RUMMY: bare_rummy()}
    everyone |= {RUMMY: rlcard_env("gin-rummy"), UNO: rlcard_env("uno")}

    for playout in everyone.values():
        rate(playout, given.seconds)  # fills the caches
    rates = {name: [] for name in everyone}
    for _ in range(given.rounds):
        for name in rng.sample(list(everyone), len(everyone)):
            rates[name].append(rate(everyone[name], given.seconds))

    print(f"Decisions a second, {given.rounds} rounds, with 95% intervals")
    for name, found in rates.items():
        print(f"  {name:36}{mean_interval(found):,.0f}")
    print("Ratios, paired by round")
    for name, peer, least in targets:
        ratio = mean_interval(np.divide(rates[name], rates[peer]))
        verdict = f"needs {least}: {'met' if ratio.value >= least else 'MISSED'}" if least else ""
        print(f"  {name:36}{peer:35}{ratio:.2f}  {verdict}")


if __name__ == "__main__":
    main()
