"""Values from a small game's solution, which assumes a rival who plays perfectly."""

import json
from collections.abc import Generator, Iterator
from functools import lru_cache
from pathlib import Path
from threading import Lock

from cardlab.classics import LeducPoker
from cardlab.core.game import Game
from cardlab.core.state import Exact, Move, View
from cardlab.core.words import listed
from cardlab.search.gametree import GameTree, Unsolvable
from cardlab.search.solving import Solution, solving
from cardlab.stats.playouts import better

MOST_POSITIONS = 20_000  # about twice Leduc poker's
RARE, NEAR = 0.02, 0.01  # a chance too small to count, and a share of the payoffs' spread
LEDUC = Path(__file__).with_name("leduc.json")  # written by scripts/solve_leduc.py


class Solver:
    """Solves one game in small steps. All callers share it, and each does some of the work."""

    def __init__(self, game: Game) -> None:
        self.solution: Solution | None = None
        self.progress, self._done, self._lock = 0.0, False, Lock()
        self._steps = _leduc() if type(game) is LeducPoker else solving(game, most=MOST_POSITIONS)

    def work(self) -> Iterator[None]:
        while not self._done:
            with self._lock:
                try:
                    self.progress = self.progress if self._done else next(self._steps)
                except StopIteration as end:
                    self.solution, self._done = end.value, True
                except Unsolvable:
                    self._done = True
            yield


solver_of = lru_cache(maxsize=8)(Solver)


def _leduc() -> Generator[float, None, Solution]:
    """Leduc's solution, read from a file because solving takes too long for a table."""
    tree = GameTree(LeducPoker())
    yield from tree.grow()
    return Solution(tree, dict(zip(tree.sets, json.loads(LEDUC.read_text()), strict=True)))


def solved_values(solution: Solution, view: View) -> tuple[Exact, dict[Move, float]] | None:
    """Each move's value in the game's measure, and the mix. None for a position set by hand."""
    tree, game = solution._tree, view.game
    if len(tree.find(view)) != 1 or not _pays_its_worth(solution):
        return None
    values, sign = solution.values(view), better(game.measure)
    best = max(values.values())
    mix = {move: chance for move, chance in solution.bot.mix(view).items() if chance >= RARE}
    # In an equilibrium the moves of a mix are worth the same. CFR stops a hair short of one.
    mix = {move: x for move, x in mix.items() if best - values[move] <= NEAR * tree.spread}
    mix = {move: mix[move] / sum(mix.values()) for move in sorted(mix, key=lambda x: -mix[x])}
    values = {**dict.fromkeys(mix, best), **{x: v for x, v in values.items() if x not in mix}}
    who = "perfect play" if game.players == 1 else "perfect play, against a rival at equilibrium"
    return Exact({move: sign * value for move, value in values.items()}, who), mix


def _pays_its_worth(solution: Solution) -> bool:
    """Whether the game's payoffs, which the solution uses, equal the coach's measure."""
    game = solution.game
    sign, ends = better(game.measure), solution._tree.endings.values()
    return all(
        game.worth(x, seat) == sign * x.payoffs[seat] for x in ends for seat in range(game.players)
    )


def mixed_reason(view: View, mix: dict[Move, float], move: Move) -> str | None:
    if len(mix) < 2 or move not in mix:
        return None
    shares = [f"“{view.describe(one)}” {chance:.0%}" for one, chance in mix.items()]
    return (
        f"the solution mixes {listed(shares)} of the time: they are worth the same, and always "
        "choosing one would let a rival adapt"
    )
