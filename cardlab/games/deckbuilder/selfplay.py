"""Learn the master's weights: `python -m cardlab.games.deckbuilder.selfplay FILE`.

This is temporal-difference learning, in games that the network plays a thousand at a time.
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import trange

from cardlab.games.deckbuilder.bots.features import bits, rows, turns_to_go
from cardlab.games.deckbuilder.bots.lookahead import next_turns
from cardlab.games.deckbuilder.game import DeckBuilder
from cardlab.search.learning import Adam, slopes, untrained
from cardlab.search.network import Array, Network, save

GAME = DeckBuilder()
ROUNDS, GAMES = 120, 1_000
HIDDEN, SECOND = 160, 48
DECAY, RATE = 1e-5, 1.5e-3
STUDIED, BATCH = 8, 192  # rounds studied after each one, and turns in a step
RIVALS, GAPS = 3, 5.0  # hauls tried at each turn's end, and how much more their gaps count
NOISE, SLIPS = 0.06, 0.4  # turns, in the choice of hauls, and the most that a game has at random
LONGEST = 30  # turns


class Record(NamedTuple):
    """Some rival endings of each turn, and the best ending of the turn after each."""

    endings: Array
    following: Array


def played(network: Network, rng: np.random.Generator) -> Record:
    """Each game has its own share of random hauls, so that the network meets mistakes too."""
    own, market = bits(GAME.starting_cards), bits(GAME.market_cards)
    rivals = np.tile(np.array([0, market, own, own | market], np.uint64)[:, None, None], (GAMES, 1))
    slips = SLIPS * rng.random(GAMES) ** 6
    turns_played: list[Record] = []
    while len(slips) and len(turns_played) < LONGEST:
        width = rivals.shape[-1]
        keys = rng.random((len(slips), 2, 52)).repeat(width, 0)
        ends, turns = next_turns(rivals.reshape(4, -1), keys, network)
        best = ends[:, np.arange(len(turns)), turns.argmin(1)]
        turns_played.append(Record(rivals, best.reshape(rivals.shape)))
        ends, turns = ends[:, ::width], turns[::width]
        noise = np.where(rng.random(len(slips)) < slips, 0.5, NOISE)[:, None]
        hauls = (turns - noise * rng.gumbel(size=turns.shape)).argsort()[:, :RIVALS]
        games = np.arange(len(slips))[:, None]
        hauls = np.where(np.isfinite(turns[games, hauls]), hauls, hauls[:, :1])
        going = turns.min(1) > 0
        rivals, slips = ends[:, games, hauls][:, going], slips[going]
    return Record(*(np.concatenate(part, 1) for part in zip(*turns_played[1:], strict=True)))


def study(
    network: Network, adam: Adam, record: Record, rate: float, rng: np.random.Generator
) -> None:
    """Rivals met the same cards, so the gaps between them hold far less luck than their values."""
    order = rng.permutation(record.endings.shape[1])
    endings, following = (part[:, order].reshape(4, -1) for part in record)
    targets = 1 + turns_to_go(network, following).astype(np.float32)
    for start in range(0, len(targets), BATCH * RIVALS):
        some = slice(start, start + BATCH * RIVALS)
        *layers, values = network.layers(rows(endings[:, some]))
        errors = (values - targets[some]).reshape(-1, RIVALS)
        errors += GAPS * (errors - errors.mean(1, keepdims=True))
        adam.step(slopes(network, layers, errors.ravel(), DECAY), rate)


def train(rounds: int = ROUNDS) -> Network:
    rng, memory = np.random.default_rng(0), []
    network = untrained(rows(np.zeros((4, 1), np.uint64)).shape[1], HIDDEN, False, SECOND)
    network.weights["direct"][:38] = 1 + np.arange(38) / 4  # a first guess, by the cards left
    adam = Adam(network.weights)
    for done in trange(rounds, unit="round", disable=None):
        memory.append(played(network, rng))
        for at in rng.integers(done // 5, done + 1, STUDIED):
            study(network, adam, memory[at], RATE * (1 - done / rounds), rng)
    return network


if __name__ == "__main__":
    parser = ArgumentParser(description="Learn the deck-builder master's weights by self-play.")
    parser.add_argument("file", type=Path, help="where to write them")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {GAMES:,} games each")
    given = parser.parse_args()
    save(train(given.rounds).weights, given.file)
