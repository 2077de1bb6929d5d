"""Hindsight: the one part of the coach that looks at the hidden cards."""

from dataclasses import dataclass

from cardlab.coach.decisions import check_match
from cardlab.core.game import Hindsight
from cardlab.core.state import Move, State
from cardlab.play.match import Match


@dataclass(frozen=True)
class Postmortem:
    """Hindsight on a match: whether the deal could be won, by someone who saw every card.

    If a move threw that away, `at` is its place in `match.moves`, and `better` would have kept it.
    """

    winnable: bool
    text: str
    at: int | None = None
    move: Move | None = None
    better: Move | None = None

    def __str__(self) -> str:
        return self.text


def hindsight(match: Match) -> Postmortem | None:
    """Where a deal was lost, judged with every card face up. None if the game has no solver."""
    states = check_match(match).states
    kept = match.game.solve(states[0])
    if kept is None:
        return None
    if not kept.winnable:
        return Postmortem(False, "With hindsight: no line of play could have won this deal.")
    # A lost deal stays lost, so halving finds the move that lost it.
    alive, lost = 0, len(states)
    while lost - alive > 1:
        middle = (alive + lost) // 2
        found = _hindsight_of(states[middle])
        if found is None:
            return None
        if found.winnable:
            alive, kept = middle, found
        else:
            lost = middle
    if lost == len(states):
        told = "could be won, and it was" if states[-1].outcome else "can still be won"
        return Postmortem(True, f"With hindsight: this deal {told}.")
    move, better, view = match.moves[alive], kept.line[0], states[alive].view(states[alive].to_move)
    text = (
        f"With hindsight: this deal could be won until move {alive + 1}, “{view.describe(move)}”. "
        f"Someone who saw every card would have chosen “{view.describe(better)}”."
    )
    return Postmortem(True, text, alive, move, better)


def _hindsight_of(state: State) -> Hindsight | None:
    return Hindsight(bool(state.outcome.winners)) if state.outcome else state.game.solve(state)
