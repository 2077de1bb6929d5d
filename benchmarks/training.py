"""How strong `cardlab.train` makes a bot in so much time, on deals that it has not met.

python -m benchmarks.training blackjack|merchant|hearts [--seconds S] [--deals N] [--jobs N]
"""

from argparse import ArgumentParser

import cardlab
from cardlab.classics import Blackjack, Hearts
from cardlab.examples import KitMerchant
from cardlab.experiments import mean_interval, rate_interval
from tests.classics import blackjack_exact as exact


def blackjack(game, bot, deals):
    def counts(cards):
        return tuple(sorted(min(card.rank, 10) for card in cards))

    losses = []
    for deal in deals:
        state, lost = game.deal(deal), 0.0
        while not state.outcome:
            view = state.view(0)
            values, move = exact.values(counts(view.hand[0]), *counts(view.dealer)), bot(view, None)
            lost += max(values[legal] for legal in view.moves()) - values[move]
            state = state.play(move)
        losses.append(lost)
    return f"It gives away {mean_interval(losses):.4f} of a bet, against best play."


def merchant(game, bot, deals):
    won = cardlab.simulate(game, bot, seeds=deals, jobs=-1).won
    return f"It wins {rate_interval(won):.1%}."


def hearts(game, bot, deals):
    def points(player, deal):
        bots = [player if seat == deal % 4 else "simple" for seat in range(4)]
        return cardlab.Match(game, deal).play_out(bots).outcome.scores[deal % 4]

    leads = [points("simple", deal) - points(bot, deal) for deal in deals]
    return f"It takes {mean_interval(leads):.2f} points fewer than simple does in the same seat."


if __name__ == "__main__":
    games = {"blackjack": Blackjack(), "merchant": KitMerchant(), "hearts": Hearts()}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=games)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--deals", type=int, default=6_000)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--out", help="a file to keep the bot in")
    given = parser.parse_args()
    trained = cardlab.train(games[given.game], given.seconds, seed=1, jobs=given.jobs)
    if given.out:
        trained.save(given.out)
    print(f"{trained.about['games']:,} games. {trained.verdict}")
    print(globals()[given.game](games[given.game], trained, range(given.deals)))
