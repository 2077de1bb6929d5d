"""Learn the master's weights: `python -m cardlab.games.deckbuilder.selfplay FILE`.

The first round's games are the simple bot's, and the later ones the network's own.
"""

from argparse import ArgumentParser
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import trange

from cardlab.core.chance import Stream
from cardlab.games.deckbuilder.bots import simple
from cardlab.games.deckbuilder.features import bits, rows
from cardlab.games.deckbuilder.game import DeckBuilder
from cardlab.games.deckbuilder.master import planned_moves
from cardlab.games.deckbuilder.moves import DECLINE, END
from cardlab.search.learning import Episode, fit, untrained
from cardlab.search.network import Network, save

GAME = DeckBuilder()
FIRST_SEED = 2**40  # far from the deals that people play and that the bots are measured on
ROUNDS, GAMES, REMEMBERED = 7, 1_200, 10
HIDDEN, TRACE, DECAY = 64, 0.3, 1e-4
FINAL_DECAY = 4e-4
SAMPLES, SLIPS = 4, 0.04


def episode(
    seed: int, network: Network | None, slips: float = SLIPS, samples: int = SAMPLES
) -> Episode:
    """A game's turn ends. Now and then a move is random, so that the network meets mistakes too."""
    state, rng, seen = GAME.deal(seed), Stream(seed, "train"), []
    while state.outcome is None:
        view = state.view(0)
        moves = planned_moves(view, rng, network, samples) if network else iter([simple(view, rng)])
        if rng.random() < slips / (1 if network else 3):
            moves = iter([rng.choice([move for move in view.moves() if not view.strands(move)])])
        for move in moves:
            view = state.view(0)
            if view.outcome or (move == DECLINE and not view.free_card):
                continue
            if move == END:
                seen.append(rows(view, [(bits(view.lineup), bits(view.deck))]))
            state = state.resolve(move, None)
    return Episode(np.concatenate(seen), 1.0)


def train(rounds: int = ROUNDS) -> Network:
    network: Network | None = None
    memory: list[list[Episode]] = []
    for done in trange(rounds, unit="round", disable=None):
        first = FIRST_SEED + done * GAMES
        played = [episode(seed, network) for seed in range(first, first + GAMES)]
        memory = [*memory[-REMEMBERED:], played] if done > 1 else [played]
        sweeps = 20 if network else 200
        network = network or untrained(played[0].rows.shape[1], HIDDEN, is_chance=False)
        fit(network, list(chain(*memory)), sweeps, TRACE, DECAY)
    # A network that has been fitted again and again knows its games too well. A new one does not.
    final = untrained(played[0].rows.shape[1], HIDDEN, is_chance=False)
    fit(final, list(chain(*memory)), 100, 0.5, FINAL_DECAY)
    return corrected(final)


def corrected(network: Network) -> Network:
    """The pupil's slips made every game longer, so fit a line to games played in earnest."""
    seeds = range(2 * FIRST_SEED, 2 * FIRST_SEED + GAMES // 3)
    games = [episode(seed, network, 0.0, 3 * SAMPLES).rows for seed in seeds]
    turns = np.concatenate([np.arange(len(game), 0, -1) for game in games])
    slope, shift = np.polyfit(network(np.concatenate(games)), turns, 1)
    weights = {name: part.copy() for name, part in network.weights.items()}
    weights["out"] *= slope
    weights["direct"] *= slope
    weights["direct"][-1] += shift  # the last feature is always 1
    return Network(weights, is_chance=False)


if __name__ == "__main__":
    parser = ArgumentParser(description="Learn the deck-builder master's weights by self-play.")
    parser.add_argument("file", type=Path, help="where to write them")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {GAMES:,} games each")
    given = parser.parse_args()
    save(train(given.rounds).weights, given.file)
