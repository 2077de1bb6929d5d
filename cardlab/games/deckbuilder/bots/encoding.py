"""Actions and features for reinforcement learning. A move is a lineup card, then its payment."""

from cardlab.core.cards import DECK
from cardlab.core.encoding import Encoding, Features, flags
from cardlab.games.deckbuilder.moves import DRAWS, Move
from cardlab.games.deckbuilder.rules import DeckBuilderView

_PLACES = ("hand", "lineup", "market", "deck", "discard", "aside")


class DeckBuilderEncoding(Encoding):
    actions = (
        *(f"get {card}" for card in DECK),
        *(f"spend {card}" for card in DECK),
        *(f"draw with {card}" for card in DRAWS),
        "decline",
        "end",
    )

    def spell(self, view: DeckBuilderView, move: Move) -> list[str]:
        if move.card is None:
            return [str(move)]
        return [f"get {move.card}", *[f"spend {card}" for card in move.spent]]

    def features(self, view: DeckBuilderView) -> Features:
        return {
            **{place: flags(getattr(view, place), len(DECK)) for place in _PLACES},
            "free card": [view.free_card],
            "winnable": [view.winnable],
            "cards left": [view.cards_left / len(view.game.market_cards)],
            "turn": [view.turn / view.game.max_turns],
        }
