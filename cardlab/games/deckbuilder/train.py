"""Fit the deck-builder expert's weights to its own games, and rewrite weights.json.

    python -m cardlab.games.deckbuilder.train

Each round plays a batch of deals with the weights so far, then fits new weights to every turn's
end yet seen, by ridge regression on TD(λ) targets. It takes about seven minutes.
"""

import json
from collections.abc import Sequence
from statistics import mean
from typing import Any

import numpy as np

from cardlab.core.chance import Stream
from cardlab.games.deckbuilder.bots.expert import planned_moves
from cardlab.games.deckbuilder.bots.heuristic import ROUGH_WEIGHTS, WEIGHTS_FILE, Outlook
from cardlab.games.deckbuilder.game import DeckBuilder
from cardlab.games.deckbuilder.moves import DECLINE, END

GAME = DeckBuilder()
FIRST_SEED = 2_000_000  # far from the deals on which the bots are measured
ROUNDS = (1_000, 2_000, 3_000, 4_000)
LAMBDA, RIDGE = 0.4, 5.0

# Weights are fitted at these numbers of cards left, and run in straight lines between them.
KNOTS = (1, 3, 6, 11, 18, 27, 36)
SIZES = np.arange(len(GAME.market_cards) + 1)
BLEND = np.array([np.interp(SIZES, KNOTS, unit) for unit in np.eye(len(KNOTS))]).T
ROUGHLY = 0.5 + SIZES / 4  # turns to go, before anything has been learned


Ends = list[tuple[int, Sequence[float]]]


def turn_ends(seed: int, weights: Any) -> Ends:
    """The cards left and the counts at the end of each turn of a game, its last turn excepted."""
    state, rng = GAME.deal(seed), Stream(seed, "fit")
    ends: Ends = []
    while state.outcome is None:
        for move in planned_moves(state.view(0), rng, weights):
            view = state.view(0)
            if view.outcome or (move == DECLINE and not view.free_card):
                continue
            if move == END:
                ends.append((view.cards_left, Outlook(view, rng, weights).counts(())))
            state = state.play(move)
    return ends


def fit(games: list[Ends]) -> Any:
    left = np.array([cards for ends in games for cards, _ in ends])
    counts = np.array([row for ends in games for _, row in ends], dtype=float)
    goes_on = [place + 1 < len(ends) for ends in games for place in range(len(ends))]
    blended = (BLEND[left][:, :, None] * counts[:, None, :]).reshape(len(left), -1)
    inputs = np.hstack([np.eye(len(SIZES))[left], blended])
    normal = inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1])
    found, targets = np.zeros(inputs.shape[1]), [1.0] * len(left)
    for _ in range(20):
        values = (ROUGHLY[left] + inputs @ found).tolist()
        for at in reversed(range(len(left))):
            if goes_on[at]:
                targets[at] = 1 + LAMBDA * targets[at + 1] + (1 - LAMBDA) * values[at + 1]
        found = np.linalg.solve(normal, inputs.T @ (targets - ROUGHLY[left]))
    weights = BLEND @ found[len(SIZES) :].reshape(len(KNOTS), -1)
    weights[:, 0] += ROUGHLY + found[: len(SIZES)]
    weights[0] = 0  # no card left, no turn to go
    return weights.round(3).tolist()


def main() -> None:
    weights = ROUGH_WEIGHTS
    games: list[Ends] = []
    for size in ROUNDS:
        first = FIRST_SEED + len(games)
        batch = [turn_ends(seed, weights) for seed in range(first, first + size)]
        print(f"{size:,} games: {mean(map(len, batch)) + 1:.2f} turns on average", flush=True)
        games += batch
        weights = fit(games)
        rows = ",\n".join(map(json.dumps, weights))
        WEIGHTS_FILE.write_text(f"[\n{rows}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
