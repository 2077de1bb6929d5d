"""Learn a master's weights by self-play: `python -m cardlab.games.trader.train GAME FILE`.

The simple bot plays the first round, with many random moves. The network plays the later ones.
"""

from itertools import count, cycle
from random import Random

import numpy as np

from cardlab.core.chance import Stream
from cardlab.games.trader.bots import simple
from cardlab.games.trader.bots.features import TurnFeatures
from cardlab.games.trader.bots.master import choose
from cardlab.games.trader.game import Trader
from cardlab.games.trader.moves import Move
from cardlab.games.trader.rules import TraderView
from cardlab.games.trader.variants import PartnerTrader, StrategicTrader, WealthTrader
from cardlab.search.learning import Episodes, Settings, Trainer, command_line
from cardlab.search.network import Array, Network, save

FIRST_SEED = 2**40  # far from the deals that people play and that the bots are measured on
TURNS = 9_000  # in a round
HIDDEN, TRACE = 32, 0.6
SETTINGS = Settings(rounds=9, remembered=lambda done: done // 2 + 1, replays=36, decay=1e-4)
FINAL = SETTINGS._replace(replays=200, decay=7e-4)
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


def explore(view: TraderView, rng: Random, network: Network | None) -> Move:
    """A move that is sometimes random, so that the network meets mistakes too."""
    if rng.random() < (0.03 if network else 0.2):
        return rng.choice(view.legal)
    return choose(view, rng, network, width=1) if network else simple(view, rng)


def episodes(game: Trader, seed: int, network: Network | None) -> list[tuple[Array, float]]:
    """Play one game. Returns, for two seats, a row for each turn's end, and the payoff."""
    state, rng = game.deal(seed), Stream(seed, "train")
    rows: dict[int, list[list[float]]] = {(seed + n) % game.players: [] for n in range(2)}
    while state.outcome is None:
        move = explore(state.mover, rng, network)
        before, state = state, state.resolve(move, None)
        if state.outcome is None and state.mover.turn != before.mover.turn:
            paused = before.resolve(move, None, draws=False)
            for seat, seen in rows.items():
                seen.append(TurnFeatures.between_turns(paused.seen_by(seat)))
    payoffs = state.outcome.payoffs
    return [(np.array(seen, np.float32), payoffs[seat]) for seat, seen in rows.items() if seen]


def train(name: str, rounds: int = SETTINGS.rounds, turns: int = TURNS) -> Network:
    games, seeds = cycle(TABLES[name]), count(FIRST_SEED + 1)

    def play(network: Network, done: int, rng: np.random.Generator) -> Episodes:
        played: list[tuple[Array, float]] = []
        while sum(len(rows) for rows, _ in played) < turns * (2 if done else 6):
            played += episodes(next(games), next(seeds), network if done else None)
        return Episodes([rows for rows, _ in played], [payoff for _, payoff in played], TRACE)

    features = len(TurnFeatures.between_turns(TABLES[name][0].deal(0).view(0)))
    network, final = (Network.untrained(features, HIDDEN, is_chance=True) for _ in range(2))
    memory = Trainer(network, SETTINGS._replace(rounds=rounds)).self_play(play)
    # A network that has been fitted again and again overfits its games. A new one does not.
    Trainer(final, FINAL).fit(memory)
    return final


if __name__ == "__main__":
    given = command_line("a Trader master", SETTINGS, TABLES).parse_args()
    save(train(given.game, given.rounds).weights, given.file)
