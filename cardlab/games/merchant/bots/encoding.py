"""Actions and features for reinforcement learning. A trade is three actions, one per card."""

from cardlab.core.cards import Card, Cards
from cardlab.core.encoding import Encoding, Features, flags, one_hot
from cardlab.games.merchant.rules import MerchantView
from cardlab.games.merchant.trades import FACES, ITEMS, TOP_OFFER

_GIVE = {card: f"give {card}" for card in ITEMS}


class MerchantEncoding(Encoding):
    actions = tuple(_GIVE.values())

    def spell(self, view: MerchantView, move: Cards) -> list[str]:
        return [_GIVE[card] for card in move]

    def features(self, view: MerchantView) -> Features:
        waiting = [*view.waiting, *[None] * (view.game.preview - len(view.waiting))]
        return {
            "shop": flags(view.shop, len(ITEMS)),
            "item": flags([view.item], len(ITEMS)),
            "traded": flags(view.traded, len(ITEMS)),
            "unseen items": flags(view.unseen_items, len(ITEMS)),
            "customer": _customers(view.customer),
            "served": _customers(*view.served),
            "waiting": [flag for customer in waiting for flag in _customers(customer)],
            "offer": one_hot(view.offer, range(FACES[0].rank + 2, TOP_OFFER + 1)),
            "progress": [len(view.served) / view.game.customers],
        }


def _customers(*cards: Card | None) -> list[float]:
    return flags(cards, len(FACES), first=FACES[0].index)
