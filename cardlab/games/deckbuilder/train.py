"""Fit the deck-builder expert's weights to its own games, and rewrite weights.json.

    python -m cardlab.games.deckbuilder.train

Each round plays a batch of deals with the weights so far, then fits new weights to every turn's
end yet seen, by ridge regression on TD(λ) targets. It takes about seven minutes.
"""

import json
from statistics import mean

import numpy as np

from cardlab.core.chance import Stream
from cardlab.games.deckbuilder.bots.expert import planned_moves
from cardlab.games.deckbuilder.bots.heuristic import ROUGH_WEIGHTS, WEIGHTS_FILE, Heuristic, Weights
from cardlab.games.deckbuilder.game import DeckBuilder
from cardlab.games.deckbuilder.moves import DECLINE, END
from cardlab.search.learning import Episodes, fit_linear
from cardlab.search.network import Array

GAME = DeckBuilder()
FIRST_SEED = 2_000_000  # far from the deals on which the bots are measured
ROUNDS = (1_000, 2_000, 3_000, 4_000)
LAMBDA, RIDGE = 0.4, 5.0

# Weights are fitted at these numbers of cards left, and run in straight lines between them.
KNOTS = (1, 3, 6, 11, 18, 27, 36)
SIZES = np.arange(len(GAME.market_cards) + 1)
BLEND = np.array([np.interp(SIZES, KNOTS, unit) for unit in np.eye(len(KNOTS))]).T


def play(seed: int, weights: Weights) -> Array:
    """Play one game. Returns a row of features for the end of each turn but the last."""
    state, rng, rows = GAME.deal(seed), Stream(seed, "fit"), []
    while state.outcome is None:
        for move in planned_moves(state.view(0), rng, weights):
            view = state.view(0)
            if view.outcome or (move == DECLINE and not view.free_card):
                continue
            if move == END:
                blended = np.outer(BLEND[view.cards_left], Heuristic(view, rng, weights).counts(()))
                rows.append(np.append(view.cards_left == SIZES, blended))
            state = state.play(move)
    return np.array(rows)


def fit(games: list[Array]) -> Weights:
    """The expert's table of weights, with a row for each number of cards left."""
    prior = np.zeros(games[0].shape[1])
    prior[SIZES] = 0.5 + SIZES / 4  # a first guess at the turns to go
    found = fit_linear(Episodes(games, [1.0] * len(games), LAMBDA, step_cost=1), prior, RIDGE)
    weights = BLEND @ found[len(SIZES) :].reshape(len(KNOTS), -1)
    weights[:, 0] += found[SIZES]
    weights[0] = 0  # no card left, no turn to go
    return list(weights.round(3).tolist())


def main() -> None:
    weights, games = ROUGH_WEIGHTS, list[Array]()
    for size in ROUNDS:
        batch = [play(FIRST_SEED + len(games) + number, weights) for number in range(size)]
        print(f"{size:,} games: {mean(map(len, batch)) + 1:.2f} turns on average", flush=True)
        games += batch
        weights = fit(games)
        rows = ",\n".join(map(json.dumps, weights))
        WEIGHTS_FILE.write_text(f"[\n{rows}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
