"""How the coach treats the moves that keep a certain win, in games by the simple bot.

    python -m benchmarks.certain_wins [--games N]

The wins are found by the exact search, which the tests hold to brute force. The slowest winning
move is reviewed with that search, and with the estimates alone.
"""

from argparse import ArgumentParser
from dataclasses import replace
from time import process_time

import cardlab
from cardlab.coach import Review
from cardlab.experiments import rate_interval

GAMES = (
    cardlab.DeckBuilder(),
    cardlab.StrategicTrader(),
    cardlab.StrategicTrader(players=6),
    cardlab.PartnerTrader(),
    cardlab.WealthTrader(minutes=2),
)


def is_slip(state, move):
    match = cardlab.Match(state.but())
    match.play(move)
    return Review(match, state.to_move).advance().decisions()[0].verdict == "slip"


def measure(game, games):
    kind, wins, times = type(game), [], []
    aids = kind.aids
    for seed in range(5_000_000, 5_000_000 + games):
        match = cardlab.Match(game, seed)
        match.play_out("simple")
        for state in match.states[:-1]:
            began = process_time()
            sure = aids.certain(state.view(state.to_move))
            times.append(process_time() - began)
            wins += [(state, sure.moves)] if sure else []
    slips = [is_slip(state, moves[-1]) for state, moves in wins]
    kind.aids = replace(aids, certain=lambda view: None)
    before = [is_slip(state, moves[-1]) for state, moves in wins]
    kind.aids = aids
    print(
        f"{game!r}: {len(wins)} positions with a certain win. A winning move is a slip in "
        f"{rate_interval(slips):.1%}, and by estimates alone in {rate_interval(before):.1%}. The "
        f"search takes {1000 * sum(times) / len(times):.1f} ms, at most {1000 * max(times):.0f}",
        flush=True,
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    given = parser.parse_args()
    for game in GAMES:
        measure(game, given.games)
