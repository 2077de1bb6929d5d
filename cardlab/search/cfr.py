"""Counterfactual regret minimisation, as CFR+: play more of whatever you regret not playing.

The strategies themselves keep swinging. It is their average that settles on an equilibrium.
"""

from cardlab.search.gametree import Chance, Ending, GameTree, InformationSet, Node


class CFR:
    def __init__(self, tree: GameTree) -> None:
        self.tree, self.iterations = tree, 0
        self.regrets = {known: [0.0] * len(known.moves) for known in tree.sets}
        self._played = {known: [0.0] * len(known.moves) for known in tree.sets}
        self.current = {known: regret_matching(x) for known, x in self.regrets.items()}

    def iterate(self, seat: int) -> None:
        """Update one seat's strategy. An iteration is seat 0's update, then seat 1's."""
        self.iterations += seat == 0
        self._walk(self.tree.root, seat, 1.0, 1.0)
        for known, regrets in self.regrets.items():
            if known.seat == seat:
                regrets[:] = [max(0.0, regret) for regret in regrets]  # the + of CFR+
                self.current[known] = regret_matching(regrets)

    def average(self) -> dict[InformationSet, list[float]]:
        return {known: regret_matching(played) for known, played in self._played.items()}

    def _walk(self, node: Node, seat: int, own: float, others: float) -> float:
        """The seat's value here. `own` and `others` are its and the rest's reach probabilities."""
        if isinstance(node, Ending):
            return node.payoffs[seat]
        if isinstance(node, Chance):
            return sum([p * self._walk(x, seat, own, others * p) for p, x in node.outcomes])
        known, mix = node.known, self.current[node.known]
        moves = zip(mix, node.children, strict=True)
        if known.seat != seat:
            return sum([p * self._walk(x, seat, own, others * p) for p, x in moves if p or own])
        values = [self._walk(child, seat, own * p, others) for p, child in moves]
        value = sum([p * worth for p, worth in zip(mix, values, strict=True)])
        for move, worth in enumerate(values):
            self.regrets[known][move] += others * (worth - value)
            self._played[known][move] += self.iterations**2 * own * mix[move]  # later counts more
        return value


def regret_matching(regrets: list[float]) -> list[float]:
    """Each move in proportion to its regret, or all alike if there is none."""
    total = sum(regrets)
    return [regret / total if total else 1 / len(regrets) for regret in regrets]
