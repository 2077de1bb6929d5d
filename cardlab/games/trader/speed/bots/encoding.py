"""Actions and features for reinforcement learning. The `reflexes` option times each claim."""

from collections import Counter

from cardlab.core.encoding import Encoding, Features, one_hot, seats_from
from cardlab.games.trader.cards import Pile
from cardlab.games.trader.speed.rules import CLAIM, WAIT, SpeedView


class SpeedEncoding(Encoding):
    actions = (CLAIM, WAIT)

    def __init__(self, certificates: Pile) -> None:
        self._copies = Counter(card.colour for card in certificates)

    def spell(self, view: SpeedView, move: str) -> list[str]:
        return [move]

    def features(self, view: SpeedView) -> Features:
        seats, cards = seats_from(view.seat or 0, view.game.players), self._copies.total()
        matching, unseen = view.matching, Counter(card.colour for card in view.unseen)
        return {
            "matching": [seat in matching for seat in seats],
            "held": [flag for seat in seats for flag in self._top_colour(view.held[seat])],
            "centre": self._top_colour(view.centre),
            "centre size": [len(view.centre) / cards],
            "won": [len(view.won[seat]) / cards for seat in seats],
            "unseen": [unseen[colour] / copies for colour, copies in self._copies.items()],
            "answer": one_hot(view.answer and view.answer.move, self.actions),
        }

    def _top_colour(self, pile: Pile) -> list[float]:
        return one_hot(pile[-1].colour if pile else None, self._copies)
