"""Learn a bot's weights by self-play: `python -m cardlab.games.merchant.train FILE [--master]`.

This is temporal-difference learning. A trade's target is the value of the best trade one customer
later. Games lost in between teach nothing, because that risk is already known exactly.
"""

from functools import partial

import numpy as np

from cardlab.games.merchant.bots import batch
from cardlab.games.merchant.bots.afterstates import NextOffer
from cardlab.games.merchant.bots.network import features, learned, trade_values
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


def play(
    first_seed: int, network: SuitNetwork, done: int, rng: np.random.Generator
) -> Examples[SuitNetwork]:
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

    first = first_seed + done * GAMES
    batch.play(Merchant(), choose, range(first, first + GAMES))
    examples = np.concatenate(rows), np.concatenate(targets, dtype=_SINGLE)
    return lambda network: examples


def widened(weights: Weights, rng: np.random.Generator) -> Weights:
    """The same network with twice the hidden units. The new ones do not affect its values yet."""
    wider = {}
    for name, part in weights.items():
        if name in ("joined", "out"):
            part = np.concatenate((part, np.zeros_like(part)), -1)
        if name != "out":
            part = np.concatenate((part, rng.normal(0, 0.4 / part.shape[1] ** 0.5, part.shape)))
        wider[name] = part.astype(_SINGLE)
    return wider


def train(rounds: int = SETTINGS.rounds, master: bool = False) -> Weights:
    """The master starts from the expert's weights, on new deals, and takes twice as many steps."""
    rng, settings = np.random.default_rng(0), SETTINGS._replace(rounds=rounds)
    weights = {
        name: rng.normal(0, 0.4 / shape[-1] ** 0.5, shape).astype(_SINGLE)
        for name, shape in SHAPES.items()
    }
    if master:
        weights = widened(learned(), rng)
        settings = settings._replace(replays=2 * settings.replays, rate=settings.rate / 2)
    Trainer(SuitNetwork(weights), settings).self_play(partial(play, FIRST_SEED * (1 + master)))
    return weights


if __name__ == "__main__":
    parser = command_line("a Merchant bot", SETTINGS)
    parser.add_argument("--master", action="store_true", help="widen the expert's, and go on")
    given = parser.parse_args()
    save(train(given.rounds, given.master), given.file)
