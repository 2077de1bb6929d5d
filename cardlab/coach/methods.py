"""Picks the best way that a game has to value a view's moves."""

from collections.abc import Generator

from cardlab.coach.branched import branched
from cardlab.coach.solved import solved_values, solver_of
from cardlab.coach.trials import LaterPlay, Trials
from cardlab.coach.valuation import Enumerated, PlayedOut, Solved, Truncated, Valuation, Won
from cardlab.core.evaluator import Evaluator
from cardlab.core.state import Move, View


def choose_valuation(
    view: View, later: LaterPlay, budget: int | None, seed: int, needs: Move | None = None
) -> Generator[None, None, tuple[Valuation, Evaluator | None]]:
    """The best valuation that the game allows, and its evaluator if that may be used."""
    evaluator = later.evaluator(view, budget, seed)
    exact = later.exact(view)
    if exact and (needs is None or needs in exact.values):
        return Enumerated(view, exact), evaluator
    yield
    sure = later.certain(view)
    found = yield from _estimating(view, later, budget, seed, evaluator)
    return Won(sure, found) if sure else found, evaluator


def _estimating(
    view: View, later: LaterPlay, budget: int | None, seed: int, evaluator: Evaluator | None
) -> Generator[None, None, Valuation]:
    if evaluator:
        return Truncated(view, evaluator)
    if later.is_usual(budget) and not view.game.aids.evaluator and view.game.players <= 2:
        yield from (solver := solver_of(view.game)).work()
        if found := solver.solution and solved_values(solver.solution, view):
            return Solved(view, *found)
    if later.is_usual(budget) and (lines := (yield from branched(view, seed))):
        return lines
    allowed = later.budget(budget, view.game.aids.seconds)
    return PlayedOut(Trials(view, later, allowed, seed, "explore"))
