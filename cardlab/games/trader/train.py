"""Learn a master's weights by self-play: `python -m cardlab.games.trader.train GAME FILE`.

The first round's games are the simple bot's, with many slips. The later ones are the network's own.
"""

from argparse import ArgumentParser
from itertools import chain, cycle
from pathlib import Path
from random import Random

import numpy as np
from tqdm import tqdm

from cardlab.core.chance import Stream
from cardlab.games.trader.bots import simple
from cardlab.games.trader.bots.features import Survey
from cardlab.games.trader.bots.master import choose
from cardlab.games.trader.game import Trader
from cardlab.games.trader.moves import Move
from cardlab.games.trader.rules import TraderView
from cardlab.games.trader.variants import PartnerTrader, StrategicTrader, WealthTrader
from cardlab.search.learning import Episode, fit, untrained
from cardlab.search.network import Network, save

FIRST_SEED = 2**40  # far from the deals that people play and that the bots are measured on
TURNS = 9_000  # in a round
ROUNDS, REMEMBERED = 9, 8
HIDDEN, TRACE, DECAY, SLIPS = 32, 0.6, 1e-4, 0.03
FINAL_DECAY = 7e-4
TABLES: dict[str, list[Trader]] = {
    StrategicTrader.name: [
        *[StrategicTrader()] * 14,
        *[StrategicTrader(players=n) for n in (3, 4, 6)],
        *[StrategicTrader(target=n) for n in (4, 5)],
    ],
    PartnerTrader.name: [
        *[PartnerTrader()] * 10,
        PartnerTrader(players=6),
        PartnerTrader(target=7),
    ],
    WealthTrader.name: [
        *[WealthTrader(minutes=n) for n in (15, 15, 15, 15, 15, 10, 7, 5, 3, 2, 1)],
        *[WealthTrader(players=n, minutes=8) for n in (3, 5)],
    ],
}


def pupil(view: TraderView, rng: Random, network: Network | None) -> Move:
    """Some moves are random, so that the network also meets the tables that mistakes leave."""
    if rng.random() < (SLIPS if network else 0.2):
        return rng.choice(view.legal)
    return choose(view, rng, network, width=1) if network else simple(view, rng)


def episodes(game: Trader, seed: int, network: Network | None) -> list[Episode]:
    """One game, as its first two seats saw it after the seats had been turned."""
    state, rng = game.deal(seed), Stream(seed, "train")
    rows: dict[int, list[list[float]]] = {(seed + n) % game.players: [] for n in range(2)}
    while state.outcome is None:
        move = pupil(state.mover, rng, network)
        before, state = state, state.resolve(move, None)
        if state.outcome is None and state.mover.turn != before.mover.turn:
            paused = before.resolve(move, None, draws=False)
            for seat, seen in rows.items():
                seen.append(Survey.between_turns(paused.seen_by(seat)))
    payoffs = state.outcome.payoffs
    return [
        Episode(np.array(seen, np.float32), payoffs[seat]) for seat, seen in rows.items() if seen
    ]


def train(name: str, rounds: int = ROUNDS, turns: int = TURNS) -> Network:
    games, seed = cycle(TABLES[name]), FIRST_SEED
    network: Network | None = None
    memory: list[list[Episode]] = []
    for done in tqdm(range(rounds), unit="round", disable=None):
        played: list[Episode] = []
        while sum(len(episode.rows) for episode in played) < turns * (2 if network else 6):
            for _ in range(20):
                played += episodes(next(games), seed := seed + 1, network)
        memory = [*memory[-min(REMEMBERED, done // 2 + 1) :], played] if done > 1 else [played]
        network = network or untrained(played[0].rows.shape[1], HIDDEN, is_chance=True)
        fit(network, list(chain(*memory)), 12, TRACE, DECAY)
    # A network that has been fitted again and again knows its games too well. A new one does not.
    final = untrained(played[0].rows.shape[1], HIDDEN, is_chance=True)
    fit(final, list(chain(*memory)), 40, TRACE, FINAL_DECAY)
    return final


if __name__ == "__main__":
    parser = ArgumentParser(description="Learn the weights of a Trader master by self-play.")
    parser.add_argument("game", choices=TABLES)
    parser.add_argument("file", type=Path, help="where to write them")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {TURNS:,} turns each")
    given = parser.parse_args()
    save(train(given.game, given.rounds).weights, given.file)
