"""The classics against OpenSpiel: uv run --group peers python -m benchmarks.solving

Each solution is copied into OpenSpiel's own game, which then values and exploits it.
"""

import time
from random import Random

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import expected_game_score, exploitability

import cardlab
from cardlab.classics import Hearts, KuhnPoker, LeducPoker
from cardlab.stats.samples import rate_interval
from cardlab.testing.walks import random_walk
from tests.classics.test_classics import voids

PEERS = {
    KuhnPoker: ("kuhn_poker", ["JS", "QS", "KS"]),
    LeducPoker: ("leduc_poker", ["JS", "JH", "QS", "QH", "KS", "KH"]),
}


def our_move(moves: list[str], their_name: str) -> str:
    """Each of OpenSpiel's names stands for one or two of our moves."""
    meanings = {
        "Pass": ("check", "fold"),
        "Bet": ("bet", "call"),
        "Fold": ("fold",),
        "Call": ("check", "call"),
        "Raise": ("bet", "raise"),
    }
    return next(move for move in meanings[their_name] if move in moves)


def copied(game, bot, peer, cards: list[str]):
    """Our bot as their policy, by walking both games side by side."""
    table, deals = policy.TabularPolicy(peer), {}
    for seed in range(3000):
        state = game.deal(seed)
        order = [*state.piles[-4], *state.piles[-3], state.piles[0][-1]]
        deals[tuple(cards.index(str(card)) for card in order)] = state

    def walk(theirs, ours, dealt: list[int]) -> None:
        if theirs.is_terminal():
            assert tuple(theirs.returns()) == ours.outcome.payoffs
        elif theirs.is_chance_node():
            walk(theirs.child(dealt[0]), ours, dealt[1:])
        else:
            mix, row = (
                bot.mix(ours.view(ours.to_move)),
                table.policy_for_key(theirs.information_state_string()),
            )
            assert (theirs.current_player(), len(theirs.legal_actions())) == (
                ours.to_move,
                len(mix),
            )
            for action in theirs.legal_actions():
                move = our_move(ours.moves(), theirs.action_to_string(action))
                row[action] = mix[move]
                walk(theirs.child(action), ours.play(move), dealt)

    for dealt, state in deals.items():
        walk(peer.new_initial_state(), state, list(dealt))
    return table


def pokers() -> None:
    for kind, (name, cards) in PEERS.items():
        start = time.perf_counter()
        solution, peer = cardlab.solve(kind(), progress=False), pyspiel.load_game(name)
        taken, table = time.perf_counter() - start, copied(kind(), solution.bot, peer, cards)
        value = expected_game_score.policy_value(peer.new_initial_state(), [table] * 2)[0]
        print(f"{solution} in {taken:.1f} s")
        print(
            f"  OpenSpiel: {value:.4f}, {exploitability.exploitability(peer, table):.4f},", end=" "
        )
        print(f"{len(table.state_lookup)} information sets; every ending pays alike")


def inference(games: int = 200) -> None:
    wrong = []
    for seed in range(games):
        states = random_walk(Hearts(), seed, most=20 + seed % 28)
        world = states[-1].view(0).sample(Random(seed))
        held = {(seat, card.suit) for seat in (1, 2, 3) for card in world.view(seat).hand[seat]}
        if shown := {void for void in voids(states) if void[0]}:
            wrong.append(bool(held & shown))
    print(f"Hearts, samples that ignore a void: {rate_interval(wrong):.1%}, n = {len(wrong)}")


if __name__ == "__main__":
    pokers()
    inference()
