"""Expectimax: take the best move at each choice, and the average over everything else.

With a rival whose strategy is known, "everything else" includes the rival, and the result is the
best response to that strategy.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cardlab.search.gametree import Chance, Choice, Ending, InformationSet, Node

Strategy = Mapping[InformationSet, Sequence[float]]  # the chance of each move
Belief = list[tuple[float, Node]]  # positions, each with the chance of having come to it
Values = dict[InformationSet, list[float]]


def expectimax(belief: Belief, seat: int, rival: Strategy, values: Values) -> float:
    """The seat's best expected payoff, times the belief's chance. It also fills in `values`."""
    total = 0.0
    choices: dict[InformationSet, list[tuple[float, Choice]]] = defaultdict(list)
    for chance, node in _up_to_a_choice(belief, seat, rival):
        if isinstance(node, Ending):
            total += chance * node.payoffs[seat]
        else:
            choices[node.known].append((chance, node))
    # The seat sees which information set it is in, and not which of its positions.
    for known, nodes in choices.items():
        worth = [
            expectimax([(chance, node.children[n]) for chance, node in nodes], seat, rival, values)
            for n in range(len(known.moves))
        ]
        reach = sum(chance for chance, _ in nodes)
        values[known] = [value / reach for value in worth]
        total += max(worth)
    return total


def _up_to_a_choice(
    belief: Belief, seat: int, rival: Strategy
) -> Iterator[tuple[float, Choice | Ending]]:
    for chance, node in belief:
        if isinstance(node, Ending) or (isinstance(node, Choice) and node.known.seat == seat):
            yield chance, node
        else:
            onward = [(chance * p, child) for p, child in branches(node, rival) if chance * p]
            yield from _up_to_a_choice(onward, seat, rival)


def branches(node: Chance | Choice, strategy: Strategy) -> Belief:
    if isinstance(node, Chance):
        return node.outcomes
    return list(zip(strategy[node.known], node.children, strict=True))


def expected(node: Node, strategy: Strategy) -> float:
    """Seat 0's average payoff when every seat plays this strategy."""
    if isinstance(node, Ending):
        return node.payoffs[0]
    return sum(p * expected(child, strategy) for p, child in branches(node, strategy) if p)


def minimax(node: Node, best: dict[InformationSet, Sequence[float]]) -> float:
    """Seat 0's payoff in a game for two with nothing hidden. It fills in the `best` moves."""
    if isinstance(node, Ending):
        return node.payoffs[0]
    if isinstance(node, Chance):
        return sum(chance * minimax(child, best) for chance, child in node.outcomes)
    worth = [minimax(child, best) for child in node.children]
    chosen = worth.index(min(worth) if node.known.seat else max(worth))
    best[node.known] = [float(move == chosen) for move in range(len(worth))]
    return worth[chosen]
