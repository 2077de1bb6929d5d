"""Finds a bot's strategy by asking it again and again, wherever its chance comes from."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot, random_bot
from cardlab.core.state import View
from cardlab.search.expectimax import Strategy
from cardlab.search.gametree import GameTree

ROUNDS = 6
_IN_A_ROUND, _USUAL, _FEWEST = 12_000, 120, 10  # questions: in all, and for an information set
_SEARCH = 20  # draws from its rng for one move, beyond which a bot is taken to be slow
_SECONDS = 2.0  # for a round, where a bot leaves its rng alone and so gives no sign of its speed
_REAL_VIEWS, _APART = 40, 0.4


class Answers(NamedTuple):
    rounds: list[Strategy]  # just one, if that is the bot's strategy exactly
    asks: int  # in a round, for each information set


class _Spread(Stream):
    """An rng whose next number lies near a chosen one, for stratified sampling of a bot's moves."""

    near: float | None = None
    draws = 0

    def _word(self) -> int:
        self.draws += 1
        word, near, self.near = super()._word(), self.near, None
        # The low bits stay random, since a shuffle goes by those.
        return word if near is None else int(near * 2**32) << 32 | word >> 32

    def choice(self, seq: Any) -> Any:
        return seq[int(self.random() * len(seq))]


def ask(tree: GameTree, bot: Bot) -> Answers:
    if bot is random_bot:
        return Answers([{x: [1 / len(x.moves)] * len(x.moves) for x in tree.sets}], 0)
    probe, began = _Spread("probe"), process_time()
    first = {x: _mix(bot, x.view, x.moves, probe, 1) for x in tree.sets}
    asks = max(_USUAL, _IN_A_ROUND // max(1, len(tree.sets)))
    if probe.draws > _SEARCH * len(tree.sets):
        asks = _FEWEST
    elif not probe.draws:
        asks = max(_FEWEST, min(asks, int(_SECONDS / (process_time() - began + 1e-6))))
    rounds: list[Strategy] = []
    for number in range(ROUNDS):
        rng = _Spread("ask", number)
        rounds.append({x: _mix(bot, x.view, x.moves, rng, asks) for x in tree.sets})
        if not (number or probe.draws or rng.draws) and rounds[0] == first:
            break
    if tree.model.ignores:
        _check_real_deals(tree, bot, pooled(rounds), 1 if len(rounds) == 1 else ROUNDS * _FEWEST)
    return Answers(rounds, asks)


def pooled(strategies: list[Strategy]) -> Strategy:
    return {
        x: list(map(fmean, zip(*(one[x] for one in strategies), strict=True)))
        for x in strategies[0]
    }


def _mix(bot: Bot, view: View, moves: list[Any], rng: _Spread, asks: int) -> list[float]:
    rng.near, answers = None, Counter[Any]()
    offset = Stream._word(rng) / 2**64 * 0.999_999
    for number in range(asks):
        rng.near = (number + offset) / asks
        answers[view.check(bot(view, rng))] += 1
    return [answers[move] / asks for move in moves]


def _check_real_deals(tree: GameTree, bot: Bot, strategy: Strategy, asks: int) -> None:
    """Refuse a bot that goes by something that the tree leaves out."""
    rng = _Spread("real")
    for _, view in zip(range(_REAL_VIEWS), _real_views(tree), strict=False):
        for known in tree.find(view):
            mixes = zip(_mix(bot, view, known.moves, rng, asks), strategy[known], strict=True)
            if any(abs(here - there) > _APART for here, there in mixes):
                raise CardlabError(
                    f"This bot's moves depend on {tree.model.ignores}, which the solution of "
                    f"{tree.game.title} leaves out, so it cannot be measured. If it goes by the "
                    "order of view.moves(), sort them first."
                )


def _real_views(tree: GameTree) -> Iterator[View]:
    rng = Stream("real")
    for seed in range(10 * _REAL_VIEWS):
        state = tree.game.deal(seed)
        while state.to_move is not None:
            yield state.seen_by(state.to_move)
            state = state.play(rng.choice(state.moves()))
