"""Whether the default valuation's intervals cover what a longer look finds.

    python -m benchmarks.coach_doubt [GAME ...] [--positions N] [--first DEAL]

Each position is from another game by the simple bot. Its best move and one other, picked at random,
are played on in new deals: in the solitaires and Speed to the end, and elsewhere for some more
turns, by the master, before its network judges. That look's own noise widens the intervals.
"""

import os
from argparse import ArgumentParser
from math import hypot, isnan
from random import Random

from cardlab.core.children import ONE_THREAD

os.environ.update(ONE_THREAD)

import numpy as np

import cardlab
from cardlab.coach import Analysis
from cardlab.core.chance import Stream
from cardlab.experiments import mean_interval, rate_interval
from cardlab.games.deckbuilder.bots import master as builder
from cardlab.games.deckbuilder.bots.lookahead import next_turns
from cardlab.games.deckbuilder.moves import DECLINE, END
from cardlab.games.merchant.bots import lookahead, network
from cardlab.games.trader.bots import master as trader
from cardlab.games.trader.bots.features import TurnFeatures
from cardlab.search import playout
from cardlab.stats.playouts import better

TURNS = 2  # whole turns beyond the one in which the coach stops


def merchant(view, move, deals=200):
    weights = network.learned(np.float32)
    futures = lookahead.Futures.imagined(view, Stream("longer"), deals)
    return lookahead.play_on(view, move, futures, weights, view.to_come)


def turn_ended(state, move, rng):
    moves = [move]
    while True:
        for move in moves:
            if move == END or state.outcome:
                return state.view(0)
            if move != DECLINE or state.view(0).free_card:
                state = state.play(move)
        if not state.outcome:
            moves = builder.planned_moves(state.view(0), rng)


def deckbuilder(view, move, deals=24, each=8):
    """The master ends this turn, and its network plays the rest several times from there."""
    ends = [turn_ended(view.sample(Stream("longer", n)), move, Stream(n)) for n in range(deals)]
    endings = np.hstack([builder.as_position(end).endings() for end in ends]).repeat(each, 1)
    turns, rng = (
        np.full(deals * each, view.turn),
        np.random.default_rng(builder.as_position(view).endings().ravel()),
    )
    while len(going := np.flatnonzero(endings[0] | endings[1])):
        keys = rng.random((len(turns), 2, 52))[going]
        after, to_go = next_turns(endings[:, going], keys, builder.learned())
        endings[:, going] = after[:, np.arange(len(going)), to_go.argmin(1)]
        turns[going] += 1
    return turns.reshape(deals, each).mean(1)


def trader_deal(state, move, rng):
    seat, turns, judge = state.to_move, 0, trader.learned(state.game)
    while True:
        after = state.resolve(move, None, draws=turns < TURNS)
        turns, state = turns + (after.mover.turn != state.mover.turn), after
        if state.outcome:
            return state.outcome.payoffs[seat]
        if turns > TURNS:
            return float(judge([TurnFeatures.between_turns(state.view(seat))])[0])
        move = trader.choose(state.mover, rng, judge, 2)


def speed_deal(state, move, rng):
    return playout(state.play(move), rng, "expert").payoffs[state.to_move]


def longer_look(view, move):
    if view.game.name == "merchant":
        return merchant(view, move)
    if view.game.name == "deckbuilder":
        return deckbuilder(view, move)
    play, deals = (speed_deal, 400) if view.game.name == "speed-trader" else (trader_deal, 60)
    worlds = (view.sample(Stream("longer", deal)) for deal in range(deals))
    return np.array([play(world, move, Stream(n)) for n, world in enumerate(worlds)], float)


def positions(game, first):
    for seed in range(first, 10**9):
        match, rng = cardlab.Match(game, seed), Random(seed)
        match.play_out("simple")
        views = [state.view(state.to_move) for state in match.states[:-1]]
        views = [v for v in views if len({game.aids.alike(v, move) for move in v.moves()}) > 1]
        if views:
            best, *rest = Analysis(view := rng.choice(views)).advance().values()
            rest = [row for row in rest if not isnan(row.gap) and row.gap < 20]  # none that strands
            if rest and not best.exact:
                yield view, best, rng.choice(rest)


def measure(game, count, first):
    values, gaps = [], []
    for _, (view, best, other) in zip(range(count), positions(game, first), strict=False):
        ours, theirs = longer_look(view, best.move), longer_look(view, other.move)
        values.append(_row(best.value, best.high - best.value, ours))
        gap = better(game.measure) * (ours - theirs)
        gaps.append(_row(other.gap, other.gap_high - other.gap, gap))
    for label, rows in (("values", values), ("gaps", gaps)):
        said, reach, found, noise = np.array(rows).T
        covered = rate_interval([abs(s - f) <= hypot(r, n) + 1e-9 for s, r, f, n in rows])
        square = mean_interval((said - found) ** 2 - (noise / 1.96) ** 2)
        error, low, high = np.maximum(0, [square.value, square.low, square.high]) ** 0.5
        print(
            f"{game.title}, {count} {label}: {covered:.0%} covered; the coach is high by "
            f"{mean_interval(said - found):.3f} on a mean of {said.mean():.3f}; its standard error "
            f"is {error:.3f} ({low:.3f} to {high:.3f}), "
            f"where it claims {np.mean(reach**2) ** 0.5 / 1.96:.3f}",
            flush=True,
        )


def _row(said, reach, results):
    return said, reach, results.mean(), 1.96 * results.std(ddof=1) / len(results) ** 0.5


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(cardlab.GAMES))
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--first", type=int, default=4_000_000, help="tuning used lower ones")
    given = parser.parse_args()
    for name in given.games:
        measure(cardlab.GAMES[name](), given.positions, given.first)
