"""Information-set Monte Carlo tree search: flat Monte Carlo that learns its later moves too.

Each playout is in a fresh imagined deal. Statistics are kept for each view, so a seat learns to
answer what it sees, and never to answer a card that is hidden from it.
"""

from dataclasses import dataclass
from math import inf, log, sqrt
from random import Random

from cardlab.core.game import Bot
from cardlab.core.state import Move, State, View
from cardlab.search.playouts import check_count, choices, playout


@dataclass
class Tally:
    """How one move has fared from one view."""

    visits: int = 0
    total: float = 0.0

    @property
    def mean(self) -> float:
        return self.total / self.visits if self.visits else -inf


Node = dict[Move, Tally]


def ismcts(
    view: View,
    rng: Random,
    playouts: int = 1000,
    later_play: str | Bot = "random",
    exploration: float = 0.7,
) -> Move:
    """The move that the search came back to most often."""
    moves = choices(view)
    if len(moves) == 1:
        return moves[0]
    root = grow_tree(view, rng, playouts, later_play, exploration)[view]
    return max(moves, key=lambda move: (root[move].visits, root[move].mean))


def grow_tree(
    view: View,
    rng: Random,
    playouts: int = 1000,
    later_play: str | Bot = "random",
    exploration: float = 0.7,
) -> dict[View, Node]:
    """The tally of every move, for `view` and each later view that the search reached."""
    tree = {view: _new_node(view)}
    bot = view.game.bot(later_play)
    lowest, highest = inf, -inf
    for _ in range(check_count("playouts", playouts)):
        # Payoffs come in any size, so curiosity is scaled to those seen so far.
        curiosity = exploration * (highest - lowest if highest > lowest else 1)
        leaf, path = _descend(tree, view.sample(rng), curiosity, rng)
        payoffs = playout(leaf, rng, bot).payoffs
        lowest, highest = min(lowest, *payoffs), max(highest, *payoffs)
        for seat, tally in path:
            tally.visits += 1
            tally.total += payoffs[seat]
    return tree


def _descend(
    tree: dict[View, Node], state: State, curiosity: float, rng: Random
) -> tuple[State, list[tuple[int, Tally]]]:
    """Follow the most promising moves, until one is tried for the first time."""
    path = []
    while state.to_move is not None:
        view = state.seen_by(state.to_move)
        node = tree.get(view) or tree.setdefault(view, _new_node(view))
        untried = [move for move, tally in node.items() if not tally.visits]
        move = rng.choice(untried) if untried else _most_promising(node, curiosity)
        path.append((state.to_move, node[move]))
        state = state.play(move)
        if untried:
            break
    return state, path


def _new_node(view: View) -> Node:
    return {move: Tally() for move in choices(view)}


def _most_promising(node: Node, curiosity: float) -> Move:
    """UCB1: the average so far, plus a bonus for having been tried less often."""
    doubt = log(sum(tally.visits for tally in node.values()))
    return max(node, key=lambda move: node[move].mean + curiosity * sqrt(doubt / node[move].visits))
