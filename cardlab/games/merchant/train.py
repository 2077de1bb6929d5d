"""Learn the network's weights by self-play: `python -m cardlab.games.merchant.train FILE`.

This is temporal-difference learning. A trade's target is the value of the best trade one customer
later. Games lost in between teach nothing, because that risk is already known exactly.
"""

import numpy as np

from cardlab.games.merchant.bots import batch
from cardlab.games.merchant.bots.afterstates import NextOffer
from cardlab.games.merchant.bots.network import features, trade_values
from cardlab.games.merchant.game import Merchant
from cardlab.search.learning import Examples, Settings, Trainer, command_line
from cardlab.search.network import Array, SuitNetwork, Weights, save

FIRST_SEED = 2**40  # far from the deals that people play and that the expert is measured on
GAMES, EXPLORATION = 500, 0.015  # in a round, and the noise added to each trade's value
SETTINGS = Settings(rounds=900, remembered=lambda done: 24, replays=3)
SHAPES = {
    "suit": (96, 54),
    "beside": (96, 48),
    "joined": (64, 96),
    "overall": (64, 48),
    "out": (64,),
}
_SINGLE = np.dtype(np.float32)


def play(network: SuitNetwork, done: int, rng: np.random.Generator) -> Examples[SuitNetwork]:
    """Play a batch of games, and record each chosen trade with its target."""
    rows, targets, last_turn = [], [], list[tuple[Array, Array]]()

    def choose(turn: batch.Turn) -> Array:
        values = trade_values(turn, network.weights)
        if last_turn:
            deals, seen = last_turn.pop()
            by_deal = np.argsort(deals)
            rows.append(seen[by_deal[np.searchsorted(deals[by_deal], turn.deals)]])
            targets.append(values.max(0))
        values[turn.legal] += rng.gumbel(0, EXPLORATION, turn.legal.sum())
        triples: Array = values.argmax(0)
        if turn.to_come > 1:
            after = turn.afterstates(triples, np.arange(len(triples)))
            by_suit, overall = features(NextOffer(after), after.unserved, turn.to_come, _SINGLE)
            seen = np.concatenate((by_suit.reshape(-1, len(triples)), overall)).T
            last_turn.append((turn.deals.copy(), seen))  # the batch reorders its deals in place
        return triples

    first = FIRST_SEED + done * GAMES
    batch.play(Merchant(), choose, range(first, first + GAMES))
    examples = np.concatenate(rows), np.concatenate(targets, dtype=_SINGLE)
    return lambda network: examples


def train(rounds: int = SETTINGS.rounds) -> Weights:
    rng = np.random.default_rng(0)
    weights = {
        name: rng.normal(0, 0.4 / shape[-1] ** 0.5, shape).astype(_SINGLE)
        for name, shape in SHAPES.items()
    }
    Trainer(SuitNetwork(weights), SETTINGS._replace(rounds=rounds)).self_play(play)
    return weights


if __name__ == "__main__":
    given = command_line("Merchant's expert and master", SETTINGS).parse_args()
    save(train(given.rounds), given.file)
