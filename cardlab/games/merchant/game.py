"""The Merchant class: it deals, sets up positions, and names the bots, scene and advice."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from cardlab.core.cards import DECK, Cards, check_named_once, in_order, without
from cardlab.core.chance import shuffled
from cardlab.core.encoding import Encoding
from cardlab.core.errors import CardlabError
from cardlab.core.events import Log
from cardlab.core.game import Bot, Hindsight, random_bot, set_position
from cardlab.core.hooks import Aids
from cardlab.core.words import counted
from cardlab.games.merchant import advice
from cardlab.games.merchant.bots import expert, hindsight, master, simple
from cardlab.games.merchant.bots.encoding import MerchantEncoding
from cardlab.games.merchant.rules import MerchantRules, MerchantState, next_offer
from cardlab.games.merchant.scene import scene_of
from cardlab.games.merchant.trades import FACES, ITEMS


class Merchant(MerchantRules):
    """Serve every customer in the line, each with three shop cards that match their offer."""

    name = "merchant"
    title = "Merchant Solitaire"
    blurb = "Serve twelve customers, each with three cards that match their offer to the dollar."
    credit = "Designed by Gregg Jewell."
    grades = tuple(hindsight.GRADES)
    aids = Aids(
        scene_of,
        advice.shortlist,
        advice.exact,
        advice.why,
        advice.odds,
        advice.evaluator,
        seconds=0.4,
        merits=advice.merits,
    )

    @property
    def rules(self) -> tuple[str, ...]:
        return (
            f"Serve {counted(self.customers, 'customer')} in a row to win.",
            "A customer brings money (Jack $11, Queen $12, King $13) and one item, worth its "
            "number, or $11 for an ace. Together they are the offer.",
            "Hand over exactly three shop cards that add up to the offer.",
            "Shop cards in the suit of the offered item are worth $0, but can still be one of "
            "the three.",
            "Each of your other aces is $1 or $11, whichever fits.",
            "The shop is restocked after each trade. If no three cards match an offer, you lose.",
        )

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": simple, "expert": expert, "master": master}

    def setup(self, seed: int) -> MerchantState:
        items = shuffled(ITEMS, seed, "items", len(ITEMS))
        line = tuple(shuffled(FACES, seed, "line", len(DECK)))
        shop, rest = in_order(items[: self.shop_size]), tuple(items[self.shop_size :])
        return next_offer(self, shop, Cards(), Cards(), line, rest, seed, 0, Log())

    def solve(self, state: MerchantState) -> Hindsight | None:
        if not isinstance(state, MerchantState):
            raise CardlabError("Hindsight needs a state of Merchant, which holds the hidden cards.")
        return hindsight.winning_line(state) if type(self) is Merchant else None

    def graded_seed(self, grade: str, rng: Random) -> int:
        if grade not in self.grades:
            return super().graded_seed(grade, rng)
        return hindsight.graded_seed(self, grade, rng)

    def batch(self, bot: Bot, seeds: Sequence[int]) -> Mapping[str, Any] | None:
        from cardlab.games.merchant.bots import batch, policies

        for known, policy in policies.POLICIES.items():
            # A subclass may have changed the rules, which only the plain engine would follow.
            if bot is known and type(self) is Merchant:
                return batch.play(self, policy, seeds)
        return None

    def encoding(self) -> Encoding:
        return MerchantEncoding()

    @set_position
    def position(
        self,
        *,
        shop: str = "",
        customer: str = "",
        item: str = "",
        served: str = "",
        traded: str = "",
        line: str = "",
        items: str = "",
        seed: int = 0,
    ) -> MerchantState:
        """A set position. `line` and `items` are the cards next to come, first card first.

        The seed deals every card that is not named, and so fills a short shop.
        """
        named = {
            "shop": _read("shop", shop, ITEMS, self.shop_size),
            "item": _read("item", item, ITEMS, 1),
            "traded": _read("traded", traded, ITEMS, 39 - self.shop_size),
            "items": _read("items", items, ITEMS, 39 - self.shop_size),
            "customer": _read("customer", customer, FACES, 1),
            "served": _read("served", served, FACES, self.customers - 1),
            "line": _read("line", line, FACES, 11),
        }
        check_named_once(*named.values())
        stock = shuffled(without(ITEMS, *named.values()), seed, "items")
        crowd = shuffled(without(FACES, *named.values()), seed, "line")
        short = self.shop_size - len(named["shop"])
        if len(stock) < short + (not named["item"]) or not (named["customer"] or crowd):
            raise CardlabError("Too few cards are left unnamed for the shop, item and customer.")
        full_shop, stock = in_order((*named["shop"], *stock[:short])), stock[short:]
        pile = (*(named["item"] or [stock.pop(0)]), *named["items"], *stock)
        queue = (*(named["customer"] or [crowd.pop(0)]), *named["line"], *crowd)
        return next_offer(
            self, full_shop, named["served"], named["traded"], queue, pile, seed, 0, Log()
        )


def _read(part: str, text: str, allowed: Cards, most: int) -> Cards:
    cards = Cards.parse(text or "")
    if strays := without(cards, allowed):
        kind = "aces to tens" if allowed is ITEMS else "jacks, queens and kings"
        raise CardlabError(f"{strays[0].pretty} cannot be in {part}, which takes only {kind}.")
    if len(cards) > most:
        raise CardlabError(f"{part} takes {counted(most, 'card')} at most, not {len(cards)}.")
    return cards
