"""Whether a game's own deal could have led to a set position, as a dealer's peek decides."""

from functools import lru_cache
from itertools import chain

from cardlab.core.cards import without
from cardlab.core.errors import CardlabError
from cardlab.kit.dealer import Dealer, Run
from cardlab.kit.history import Turn
from cardlab.kit.rules import PileRules, Piles


class Stacked(Dealer):
    """Shuffles fall as `orders` says. Those past its end fall by the seed, and are added to it."""

    orders: list[Run]

    def order(self, at: int) -> Run:
        if self.shuffles == len(self.orders):
            self.orders.append(super().order(at))
        if set(self.orders[self.shuffles]) != set(self.piles[at]):
            raise CardlabError("A shuffle was given other cards than its pile holds.")
        return self.orders[self.shuffles]

    def deal(self, seed: int, orders: list[Run]) -> Turn:
        self.seed, self.shuffles, self.orders = seed, 0, orders
        return self.play(self.outline.boxed, self.outline.opening_counts, None, 0, None)


@lru_cache(maxsize=32)
def usual_deal(game: PileRules) -> tuple[list[Run], Piles]:
    """The shuffles and the piles of the first deal that does not end the game at once."""
    dealer = Stacked(game)
    for seed in range(100):
        if not dealer.deal(seed, []).outcome:
            break
    return dealer.orders, tuple(dealer.piles)


def could_be_dealt(game: PileRules, piles: Piles) -> bool:
    """Whether the game goes on, with the same piles, if the deck is stacked to deal these.

    A pile's cards beyond the number that it is dealt count as drawn later, from the first pile.
    """
    orders, usual = usual_deal(game)
    pairs = list(zip(usual[1:], piles[1:], strict=True))
    if any(len(laid) < len(dealt) for dealt, laid in pairs):
        return False
    wanted = [laid[: len(dealt)] for dealt, laid in pairs]
    stock = without(chain(*piles), *wanted)
    stand_in = dict(zip(chain(*usual), chain(stock, *wanted), strict=True))
    dealer = Stacked.hire(game)
    try:
        if dealer.deal(0, [tuple(stand_in[card] for card in x) for x in orders]).outcome:
            return False
        return list(map(set, dealer.piles[1:])) == list(map(set, wanted))
    except CardlabError:
        return False
    finally:
        dealer.release()
