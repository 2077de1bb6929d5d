"""A small game solved, and any bot measured against it."""

from collections.abc import Generator, Hashable, Sequence
from random import Random
from statistics import fmean, stdev
from typing import TYPE_CHECKING, NamedTuple

from cardlab.core.errors import CardlabError, check_whole, quote
from cardlab.core.game import Bot, Game
from cardlab.core.state import Move, View
from cardlab.core.work import at_once
from cardlab.search.asking import ROUNDS, Answers, ask, pooled
from cardlab.search.expectimax import Strategy, Values, expected, expectimax, minimax
from cardlab.search.gametree import MAX_POSITIONS, GameTree, InformationSet
from cardlab.stats.estimate import Estimate

if TYPE_CHECKING:
    from pandas import DataFrame

TARGET = 0.001  # exploitability: in payoffs, or as a share of them where they span less than 1
MAX_ITERATIONS = 5_000
_CHECK_EVERY = 10
_TREMBLE = 1e-6  # a rival makes every move now and then, so that every position has a value
_T = 2.571  # Student's t for the rounds of asking a bot


class Checkpoint(NamedTuple):
    iteration: int
    value: float
    exploitability: float


class MixedBot:
    """A bot that plays from a table of chances."""

    def __init__(self, tree: GameTree, strategy: Strategy, name: str) -> None:
        self.__name__, self._game, self._key = name, tree.game, tree.model.key
        self._mixes: dict[Hashable, dict[Move, float] | None] = {}
        for key, (known, *others) in tree.by_view.items():
            mix = dict(zip(known.moves, strategy[known], strict=True))
            self._mixes[key] = None if any(strategy[x] != strategy[known] for x in others) else mix

    def mix(self, view: View) -> dict[Move, float]:
        if view.game != self._game or (key := self._key(view)) not in self._mixes:
            raise CardlabError(
                "This position is not in the solved game. It must come from a deal of that game, "
                "with the same options, and be this seat's move."
            )
        if (mix := self._mixes[key]) is None:
            raise CardlabError(
                "The best play here depends on something that this seat saw earlier, and that its "
                "view no longer holds. Keep it in the view, so that a bot can use it."
            )
        return mix

    def __call__(self, view: View, rng: Random) -> Move:
        mix, lot = self.mix(view), rng.random()
        for move, chance in mix.items():
            if (lot := lot - chance) < 0:
                return move
        return max(mix, key=mix.__getitem__)


class Solution:
    """`value` is seat 0's expected payoff, and `bot` plays the `strategy` in any seat.

    `exploitability` is what a best response gains on that strategy, averaged over the seats.
    """

    def __init__(self, tree: GameTree, mixes: Strategy, name: str = "solution") -> None:
        self.game, self._tree, self._mixes = tree.game, tree, mixes
        self.bot = MixedBot(tree, mixes, name)
        self.value = expected(tree.root, mixes)
        self.exploitability = _exploitability(tree, mixes)
        self._checkpoints: list[Checkpoint] = []
        self._values = _move_values(tree, mixes)

    @property
    def strategy(self) -> "DataFrame":
        """A row for each move of each information set. `value` assumes the best play afterwards."""
        from pandas import DataFrame

        rows = [
            (known.seat, _cards(known.view), _after(known), str(move), chance, value)
            for known, mix in self._mixes.items()
            for move, chance, value in zip(known.moves, mix, self._values[known], strict=True)
        ]
        frame = DataFrame(rows, columns=["seat", "cards", "after", "move", "chance", "value"])
        return frame.sort_values(["seat", "after", "cards"], kind="stable", ignore_index=True)

    @property
    def history(self) -> "DataFrame":
        """How the value and the exploitability settled, as CFR went on."""
        from pandas import DataFrame

        return DataFrame(self._checkpoints, columns=Checkpoint._fields)

    def values(self, view: View) -> dict[Move, float]:
        """Each move's expected payoff against this strategy, with the best play afterwards."""
        return dict(zip(self.bot.mix(view), self._values[self._tree.find(view)[0]], strict=True))

    def exploitability_of(self, bot: str | Bot) -> Estimate:
        """What a best response gains on any bot. It is exact if the bot always answers alike."""
        tree = self._tree
        asked, asks = self._asked(bot)
        first = asked[0]
        if len(asked) == 1:
            return Estimate.exactly(_exploitability(tree, first))
        # A response gains too much on the very answers that it was fitted to, and too little on
        # others, so the truth lies between.
        over = [_exploitability(tree, one) for one in asked]
        under = [_gain(tree, _response(tree, a), b) for a, b in zip(asked, [*asked[1:], first])]  # noqa: B905
        unseen = tree.spread / (asks * ROUNDS)  # for a move too rare to have come up
        low = max(0.0, fmean(under) - _T * stdev(under) / ROUNDS**0.5 - unseen)
        high = fmean(over) + _T * stdev(over) / ROUNDS**0.5 + unseen
        value = _exploitability(tree, pooled(asked))
        return Estimate(value, min(low, value), max(high, value), ROUNDS)

    def best_response(self, bot: str | Bot) -> MixedBot:
        """The bot that gains most on this one, in either seat."""
        response = _response(self._tree, pooled(self._asked(bot)[0]))
        return MixedBot(self._tree, response, "best_response")

    def _asked(self, bot: str | Bot) -> Answers:
        if isinstance(bot, MixedBot):
            mixes = {x: list(map(bot.mix(x.view).__getitem__, x.moves)) for x in self._tree.sets}
            return Answers([mixes], 0)
        return ask(self._tree, self.game.bot(bot))

    def __repr__(self) -> str:
        ignores = self._tree.model.ignores
        trials = f", leaving out {ignores}, which changed nothing in trials" if ignores else ""
        return (
            f"<{self.game.title} solved: value {self.value:.4f} for seat 0, exploitability "
            f"{self.exploitability:.4f}, {len(self._mixes):,} information sets{trials}>"
        )


def solve(game: Game, iterations: int | None = None, progress: bool = True) -> Solution:
    """Solve a small solitaire by expectimax, or a small game for two by CFR.

    CFR runs until the exploitability is under 0.001, or for just so many `iterations`.
    """
    if not isinstance(game, Game):
        raise CardlabError(f"{quote(game)} is not a game. Make one first, with brackets.")
    if iterations is not None:
        check_whole("iterations", iterations, 1, 1_000_000)
    steps, form = solving(game, iterations), "Solving: {percentage:3.0f}%|{bar}| {elapsed}"
    if not progress:
        return at_once(steps)
    from tqdm import tqdm  # which a browser lacks

    with tqdm(total=1.0, delay=3, leave=False, bar_format=form) as bar:
        while True:
            try:
                bar.update(max(0, next(steps) - bar.n))
            except StopIteration as done:
                solution: Solution = done.value
                return solution


def solving(
    game: Game, iterations: int | None = None, most: int = MAX_POSITIONS
) -> Generator[float, None, Solution]:
    """Like `solve`, but as a generator that yields the share done."""
    tree, growing = GameTree(game, most), 1.0 if game.players == 1 else 0.8
    for share in tree.grow():
        yield growing * share
    if game.players == 1:
        return Solution(tree, _response(tree, {}))
    if len(tree.sets) == tree.choices and not iterations:  # nothing is hidden
        best: dict[InformationSet, Sequence[float]] = {}
        minimax(tree.root, best)
        return Solution(tree, {known: best[known] for known in tree.sets})
    from cardlab.search.cfr import CFR

    cfr, checkpoints, done = CFR(tree), [], 0.0
    target = TARGET * min(1.0, tree.spread)
    while done < 1:
        for seat in (0, 1):
            cfr.iterate(seat)
            yield growing + (1 - growing) * done
        last = cfr.iterations / (iterations or MAX_ITERATIONS)
        if cfr.iterations % _CHECK_EVERY == 0 or cfr.iterations < _CHECK_EVERY or last == 1:
            value, gap = cfr.judged(cfr.average())
            checkpoints.append(Checkpoint(cfr.iterations, value, gap))
            done = last if iterations else max(last, (target / gap) ** 0.7 if gap > target else 1)
    # Where no move needs mixing, the latest strategy is exact, and the average only nears it.
    exact = not iterations and cfr.judged(cfr.current)[1] < 1e-12
    solution = Solution(tree, cfr.mixes(cfr.current if exact else cfr.average()))
    solution._checkpoints = checkpoints
    return solution


def _best(tree: GameTree, seat: int, rival: Strategy, values: Values) -> float:
    return expectimax([(1.0, tree.root)], seat, rival, values)


def _exploitability(tree: GameTree, mixes: Strategy) -> float:
    best = sum(_best(tree, seat, mixes, {}) for seat in range(tree.game.players))
    solitaire = tree.game.players == 1
    return max(0.0, best - expected(tree.root, mixes) if solitaire else (best - tree.total) / 2)


def _gain(tree: GameTree, response: Strategy, mixes: Strategy) -> float:
    """What one strategy gains on another, averaged over the seats."""
    if tree.game.players == 1:
        return expected(tree.root, response) - expected(tree.root, mixes)
    first, second = (
        expected(tree.root, {x: (response if x.seat == seat else mixes)[x] for x in mixes})
        for seat in (0, 1)
    )
    return (first - second) / 2


def _move_values(tree: GameTree, mixes: Strategy) -> Values:
    values: Values = {}
    shaky = {known: [chance + _TREMBLE for chance in mix] for known, mix in mixes.items()}
    shaky = {known: [chance / sum(mix) for chance in mix] for known, mix in shaky.items()}
    for seat in range(tree.game.players):
        _best(tree, seat, shaky, values)
    return values


def _response(tree: GameTree, mixes: Strategy) -> Strategy:
    values = _move_values(tree, mixes).items()
    return {
        x: [float(n == worth.index(max(worth))) for n in range(len(worth))] for x, worth in values
    }


def _cards(view: View) -> str:
    zones = [zone for zone in view.scene().zones if zone.faces and not zone.down]
    return "; ".join(f"{x.label}: {' '.join(face.label for face in x.faces)}" for x in zones)


def _after(known: InformationSet) -> str:
    return ", ".join("?" if move is None else str(move) for move in known.history)
