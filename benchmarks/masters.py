"""How strong the masters are, and how long they think.

    python -m benchmarks.masters [GAME ...] [--deals N]

The deals are numbered from 3,000,000. None of them was used to train or tune a bot.
"""

import os
from argparse import ArgumentParser
from contextlib import suppress
from statistics import fmean, quantiles
from time import thread_time

from cardlab.core.children import ONE_THREAD

os.environ.update(ONE_THREAD)

import numpy as np

import cardlab
from cardlab.core.cards import in_order
from cardlab.core.chance import Stream, shuffled
from cardlab.experiments import mean_interval
from cardlab.games.deckbuilder.bots.lookahead import next_turns
from cardlab.games.deckbuilder.bots.master import as_position, learned
from cardlab.games.deckbuilder.moves import END
from cardlab.games.merchant.bots import batch, lookahead, network
from cardlab.games.merchant.bots.afterstates import Afterstates

FIRST = 3_000_000
OTHER_ORDERS = 10
DEALS = {
    "merchant": 100,
    "deckbuilder": 80,
    "speed-trader": 200,
    "strategic-trader": 150,
    "wealth-trader": 25,
    "partner-trader": 80,
}


class Timed:
    def __init__(self, game):
        self.bot, self.times = game.bots["master"], []
        cardlab.Match(game, 1).play_out(self.bot)  # loads NumPy and the weights

    def __call__(self, view, rng):
        start = thread_time()
        move = self.bot(view, rng)
        self.times.append(1000 * (thread_time() - start))
        return move

    def __str__(self):
        slow = quantiles(self.times, n=100)[-1]
        return f"a move takes {fmean(self.times):.1f} ms, and 99% take under {slow:.0f} ms"


def merchant(game, master, seeds):
    """Wins less the luck of every card, which has mean zero whatever the network's errors.

    Luck is the network's value after a card is turned, less its mean over other imagined cards.
    What is left of a win is the deal's value, plus each trade's gain on the network's best guess.
    """
    weights = network.learned(np.float32)

    def gains(seed):
        match, total = cardlab.Match(game, seed), 0.0
        match.play_out(master)
        for state, move in zip(match.states, match.moves, strict=False):
            if (view := state.view(0)).to_come:
                futures = lookahead.Futures.imagined(view, Stream(seed, len(view.served)), 40)
                guesses = network.win_chances(
                    Afterstates.after(view, view.moves()), view.to_come, weights
                )
                total += lookahead.play_on(view, move, futures, weights).mean() - guesses.max()
        return total

    def opening(turn):
        found.append(network.trade_values(turn, weights).max(0))
        raise StopIteration

    found, many = [], 400 * len(seeds)
    for first in range(FIRST, FIRST + many, 400):
        with suppress(StopIteration):
            batch.play(game, opening, range(first, first + 400))
    values = np.concatenate(found)
    deal = mean_interval(np.pad(values, (0, many - len(values))))
    play = mean_interval([gains(seed) for seed in seeds])
    reach = np.hypot(deal.high - deal.value, play.high - play.value)
    return f"wins {deal.value + play.value:.2%} ± {reach:.2%}, with the luck taken out"


def luckless_turns(matches):
    """Each game's turns, and the same less the luck of each turn, which has mean zero for any bot.

    Luck is how the network's own next turn ends with the cards in their true order, less its mean
    over other orders.
    """
    endings, keys, games, rng = [], [], [], np.random.default_rng(0)
    for at, match in enumerate(matches):
        first = match.states[0].table
        before = [(first.but(lineup=(), market=first.lineup + first.market), None)]
        before += [
            (s.table, s) for s, m in zip(match.states, match.moves, strict=False) if m == END
        ]
        for view, state in before:
            if state:
                rest = in_order(view.discard + view.aside + view.hand)
                later = shuffled(rest, state.seed, f"deck {state.reshuffles + 1}")
                order = [*state.deck, *later, *state.market]
            else:
                state, view = match.states[0], view.but(deck=view.hand + view.deck)
                order = [*first.hand, *state.deck, *first.lineup, *state.market]
            orders = rng.random((1 + OTHER_ORDERS, 2, 52))
            orders[0, 0, [card.index for card in order]] = np.arange(len(order)) / 52
            endings.append(as_position(view).endings().repeat(len(orders), 1))
            keys.append(orders)
            games.append(at)
    luck = []
    for at in range(0, len(games), 200):
        some = np.hstack(endings[at : at + 200]), np.vstack(keys[at : at + 200])
        found = next_turns(*some, learned())[1].min(1).reshape(-1, 1 + OTHER_ORDERS)
        luck += list(found[:, 0] - found[:, 1:].mean(1))
    turns = np.array([match.state.outcome.scores[0] for match in matches])
    return turns, turns - np.bincount(games, luck)


def deckbuilder(game, master, seeds):
    def played(bot):
        found = []
        for at in range(0, len(seeds), 100):
            matches = [cardlab.Match(game, seed) for seed in seeds[at : at + 100]]
            for match in matches:
                match.play_out(bot)
            found.append(luckless_turns(matches))
        return np.hstack(found)

    (plain, ours), (par, theirs) = played(master), played("expert")
    return (
        f"takes {mean_interval(ours):.3f} turns with the luck taken out, which is "
        f"{mean_interval(theirs - ours):.3f} fewer than the expert's {mean_interval(theirs):.3f} "
        f"(with it left in, {mean_interval(plain):.2f}, and {mean_interval(par - plain):.2f} fewer)"
    )


def against_the_expert(game, master, seeds):
    def share(seed, seat):
        bots = [master if other in game.team(seat) else "expert" for other in range(game.players)]
        return cardlab.Match(game, seed).play_out(bots).outcome.payoffs[seat]

    won = mean_interval([(share(seed, 0) + share(seed, 1)) / 2 for seed in seeds])
    return f"wins {won:.1%} against the expert, from both sides of each deal"


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(DEALS))
    parser.add_argument("--deals", type=int)
    given = parser.parse_args()
    for name in given.games:
        game, deals = cardlab.GAMES[name](), given.deals or DEALS[name]
        measure = {"merchant": merchant, "deckbuilder": deckbuilder}.get(name, against_the_expert)
        found = measure(game, master := Timed(game), range(FIRST, FIRST + deals))
        print(f"{game.title}, {deals:,} deals: the master {found}; {master}", flush=True)
