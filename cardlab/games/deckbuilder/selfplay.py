"""Learn the master's weights: `python -m cardlab.games.deckbuilder.selfplay FILE`.

This is temporal-difference learning, in games that the network plays a thousand at a time.
"""

from dataclasses import dataclass

import numpy as np

from cardlab.core.cards import bits
from cardlab.games.deckbuilder.bots.features import pieces, rows, turns_to_go
from cardlab.games.deckbuilder.bots.lookahead import next_turns
from cardlab.games.deckbuilder.game import DeckBuilder
from cardlab.search.learning import Settings, Trainer, command_line
from cardlab.search.network import Array, Network, save

GAME = DeckBuilder()
GAMES, HIDDEN, SECOND = 1_000, 160, 48
SETTINGS = Settings(
    rounds=120,
    remembered=lambda done: done + 1 - done // 5,
    replays=8,
    rate=1.5e-3,
    decay=1e-5,
    step_size=192,
    moves=3,
    gap_weight=5.0,
)
NOISE = 0.06  # in turns, added to each haul's value before one is chosen
MOST_RANDOM = 0.4  # the largest share of a game's turns that get much more noise
LONGEST = 30  # turns


@dataclass(frozen=True)
class Record:
    """A few ways to end each turn, and the best ending of the turn after each."""

    endings: Array
    following: Array

    def __call__(self, network: Network) -> tuple[Array, Array]:
        """Each ending's features, and its target: one turn, plus the value of the next ending."""
        endings, following = self.endings.reshape(4, -1), self.following.reshape(4, -1)
        targets = 1 + turns_to_go(network, following).astype(np.float32)
        return np.concatenate([rows(piece) for piece in pieces(endings)]), targets


def play(network: Network, done: int, rng: np.random.Generator) -> Record:
    """Play a batch of games. Some hauls are random, so that the network meets mistakes too."""
    own, market = bits(GAME.starting_cards), bits(GAME.market_cards)
    tried = np.tile(np.array([0, market, own, own | market], np.uint64)[:, None, None], (GAMES, 1))
    careless = MOST_RANDOM * rng.random(GAMES) ** 6
    turns_played: list[tuple[Array, Array]] = []
    while len(careless) and len(turns_played) < LONGEST:
        width = tried.shape[-1]
        keys = rng.random((len(careless), 2, 52)).repeat(width, 0)
        ends, turns = next_turns(tried.reshape(4, -1), keys, network)
        best = ends[:, np.arange(len(turns)), turns.argmin(1)]
        turns_played.append((tried, best.reshape(tried.shape)))
        ends, turns = ends[:, ::width], turns[::width]
        noise = np.where(rng.random(len(careless)) < careless, 0.5, NOISE)[:, None]
        hauls = (turns - noise * rng.gumbel(size=turns.shape)).argsort()[:, : SETTINGS.moves]
        games = np.arange(len(careless))[:, None]
        hauls = np.where(np.isfinite(turns[games, hauls]), hauls, hauls[:, :1])
        going = turns.min(1) > 0
        tried, careless = ends[:, games, hauls][:, going], careless[going]
    return Record(*(np.concatenate(part, 1) for part in zip(*turns_played[1:], strict=True)))


def train(rounds: int = SETTINGS.rounds) -> Network:
    network = Network.untrained(rows(np.zeros((4, 1), np.uint64)).shape[1], HIDDEN, False, SECOND)
    network.weights["direct"][:38] = 1 + np.arange(38) / 4  # a first guess, by the cards left
    Trainer(network, SETTINGS._replace(rounds=rounds)).self_play(play)
    return network


if __name__ == "__main__":
    given = command_line("the deck-builder's master", SETTINGS).parse_args()
    save(train(given.rounds).weights, given.file)
