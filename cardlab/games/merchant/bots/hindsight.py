"""Hindsight: what can be done by someone who sees every card, the coming reshuffles included."""

from math import comb
from random import Random

from cardlab.core.cards import Cards
from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.game import Hindsight
from cardlab.games.merchant.rules import MerchantRules, MerchantState

# A winnable deal's grade goes by how many of TRIES random games of it are won.
TRIES = 40
GRADES = {"easy": range(28, TRIES + 1), "medium": range(12, 21), "hard": range(5)}

# A position counts as its shop's triples plus _POSITION. Ten million take about a second.
SOLVE_WORK, GRADE_WORK, _POSITION = 50_000_000, 15_000_000, 120


class _OutOfWork(Exception):
    """The work allowed has all been done."""


class _Solver:
    def __init__(self, game: MerchantRules, work: int) -> None:
        self.positions = work // (comb(game.shop_size, 3) + _POSITION)

    def step(self, state: MerchantState, trade: Cards) -> MerchantState:
        self.spend()
        return state.resolve(trade, None)

    def spend(self) -> None:
        self.positions -= 1
        if self.positions < 0:
            raise _OutOfWork

    def line(self, state: MerchantState, lost: set[object]) -> tuple[Cards, ...] | None:
        """Depth-first search for trades that win. `lost` gathers the positions with none."""
        if state.outcome:
            return () if state.outcome.winners else None
        seen = state.counter
        position = seen.customer, seen.shop, seen.item, state.items
        if position not in lost:
            for trade in seen.trades:
                rest = self.line(self.step(state, trade), lost)
                if rest is not None:
                    return trade, *rest
            lost.add(position)
        return None

    def random_game_wins(self, state: MerchantState, rng: Random) -> bool:
        while not state.outcome:
            state = self.step(state, rng.choice(state.counter.trades))
        return bool(state.outcome.winners)

    def is_of_grade(self, state: MerchantState, wanted: range) -> bool:
        rng, wins = Stream(state.seed, "grade"), 0
        for left in reversed(range(TRIES)):
            wins += self.random_game_wins(state, rng)
            if wins > wanted[-1] or wins + left < wanted[0]:
                return False
        return wins > 0 or self.line(state, set()) is not None


def winning_line(state: MerchantState) -> Hindsight | None:
    try:
        line = _Solver(state.counter.game, SOLVE_WORK).line(state, set())
    except _OutOfWork:
        return None
    return Hindsight(line is not None, line or ())


def graded_seed(game: MerchantRules, grade: str, rng: Random) -> int:
    solver = _Solver(game, GRADE_WORK)
    try:
        while True:
            solver.spend()
            seed = rng.getrandbits(32) % 1_000_000
            if solver.is_of_grade(game.deal(seed), GRADES[grade]):
                return seed
    except _OutOfWork:
        raise CardlabError(
            f"No winnable {grade} deal turned up with these options. "
            "Try another grade, or a shop nearer ten cards."
        ) from None
