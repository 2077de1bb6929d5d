"""The rules of play."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from random import Random

from cardlab.core.cards import Card, Cards, in_order, repeated, without
from cardlab.core.chance import drawn_seed, shuffled
from cardlab.core.errors import IllegalMove
from cardlab.core.events import Event, Log, event
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.core.state import Outcome, State, View, built
from cardlab.games.merchant.trades import FACES, ITEMS, offer_of, shortfall, trades


class MerchantRules(Game):
    shop_size: int = option(10, "Cards in the shop", 3, 39)
    customers: int = option(12, "Customers to serve", 1, 12)
    preview: int = option(0, "Waiting customers shown", 0, 11)


@dataclass(frozen=True, repr=False)
class MerchantView(View):
    """The counter as the merchant sees it. Once all are served there is no customer or item."""

    game: MerchantRules
    shop: Cards
    customer: Card | None
    item: Card | None
    waiting: Cards  # the next customers, as many as `preview` shows
    served: Cards
    traded: Cards
    events: Log[Event]
    outcome: Outcome | None
    to_move: int | None
    trades: tuple[Cards, ...] = field(compare=False)
    seat: int | None = 0

    @property
    def offer(self) -> int | None:
        """The sum to match: the customer's money plus their item."""
        return offer_of(self.customer, self.item) if self.customer and self.item else None

    @property
    def to_come(self) -> int:
        """How many customers must be served after this one."""
        return max(0, self.game.customers - len(self.served) - 1)

    @property
    def next_customers(self) -> Cards:
        """Who the next customer may be, each as likely as another."""
        return Cards(self.waiting[:1] or self.unseen_customers)

    @property
    def unseen_items(self) -> Cards:
        """What the Items pile holds, in no telling order."""
        return without(ITEMS, self.shop, self.traded, [self.item])

    @property
    def unseen_customers(self) -> Cards:
        return without(FACES, self.served, self.waiting, [self.customer])

    def moves(self) -> list[Cards]:
        return list(self.trades) if self.seat == 0 else []

    def check(self, move: object) -> Cards:
        if type(move) is Cards and move in self.trades:
            return move
        cards = in_order(Cards.parse(move))
        if cards in self.trades:
            return cards
        if not (self.customer and self.item):
            raise IllegalMove("Every customer has been served.")
        if twice := repeated(cards):
            raise IllegalMove(f"{twice.pretty} is named twice. A trade is three different cards.")
        if missing := without(cards, self.shop):
            raise IllegalMove(f"{missing[0].pretty} is not in your shop.")
        if len(cards) != 3:
            raise IllegalMove(f"A trade is exactly three cards, not {len(cards)}.")
        raise IllegalMove(shortfall(cards, self.customer, self.item))

    def sample(self, rng: Random) -> "MerchantState":
        seed = drawn_seed(rng)
        line = (*self.waiting, *shuffled(self.unseen_customers, seed, "line"))
        items = tuple(shuffled(self.unseen_items, seed, "items"))
        return MerchantState(self.but(seat=0), line, items, seed, 0)

    def picks(self, move: Cards) -> tuple[str, ...]:
        return tuple(map(str, move))

    def describe(self, move: Cards, names: Sequence[str] | None = None) -> str:
        return " ".join(card.pretty for card in move)

    def standing(self) -> tuple[float, ...]:
        return (len(self.served),)


@dataclass(frozen=True, repr=False)
class MerchantState(State):
    counter: MerchantView
    line: tuple[Card, ...]  # face cards yet to come, those left out of a short game last
    items: tuple[Card, ...]  # top card first
    seed: int
    reshuffles: int

    def __post_init__(self) -> None:
        self.share(self.counter)

    def seen_by(self, seat: int | None) -> MerchantView:
        return self.counter if seat == 0 else self.counter.but(seat=None)

    def cards(self) -> list[Card]:
        seen = self.counter
        offered = filter(None, (seen.customer, seen.item))
        return [*seen.shop, *offered, *seen.served, *seen.traded, *self.line, *self.items]

    def resolve(self, move: Cards, seconds: float | None) -> "MerchantState":
        seen, items, reshuffles = self.counter, self.items, self.reshuffles
        assert seen.customer and seen.item
        kept = tuple(filterfalse(set(move).__contains__, seen.shop))
        served = Cards((*seen.served, seen.customer))
        traded = Cards((*seen.traded, seen.item, *move))
        events = [event(("trade", 0, "{who} traded {0} to {1}.", (move, seen.customer)))]

        if len(served) == seen.game.customers:
            events.append(Event("served", None, "Every customer has been served."))
            won = Outcome((0,), "served", (len(served),), (1.0,))
            log = seen.events.plus(*events)
            closed = MerchantView(
                seen.game, Cards(kept), None, None, Cards(), served, traded, log, won, None, ()
            )
            return MerchantState(closed, self.line, items, self.seed, reshuffles)

        if len(items) < 4:
            reshuffles += 1
            told = "Items ran out, so the {0} Traded Items were shuffled to make a new pile."
            events.append(Event("shuffle", None, told, (len(traded),)))
            items, traded = (*items, *shuffled(traded, self.seed, f"items {reshuffles}")), Cards()
        events.append(event(("restock", None, "The shop was restocked with {0}.", (items[:3],))))
        shop, log = in_order(kept + items[:3]), seen.events
        return next_offer(
            seen.game,
            shop,
            served,
            traded,
            self.line,
            items[3:],
            self.seed,
            reshuffles,
            log,
            *events,
        )


def next_offer(
    game: MerchantRules,
    shop: Cards,
    served: Cards,
    traded: Cards,
    line: tuple[Card, ...],
    items: tuple[Card, ...],
    seed: int,
    reshuffles: int,
    log: Log[Event],
    *events: Event,
) -> MerchantState:
    """The next customer steps up and turns their item. With no trade, the game is lost."""
    customer, item = line[0], items[0]
    offer = offer_of(customer, item)
    found = trades(shop, item.suit, offer)
    log = log.plus(
        *events, event(("offer", None, "{0} offered {1}: ${2} in all.", (customer, item, offer)))
    )
    lost = None
    if not found:
        log = log.plus(Event("stuck", None, "No three cards in the shop make ${0}.", (offer,)))
        lost = Outcome((), "stuck", (len(served),), (0.0,))
    shown = min(1 + game.preview, game.customers - len(served)) if game.preview else 0
    public = {"game": game, "events": log, "outcome": lost, "to_move": None if lost else 0}
    seen = {
        "shop": shop,
        "customer": customer,
        "item": item,
        "waiting": Cards(line[1:shown]),
        "served": served,
        "traded": traded,
        "trades": found,
        "seat": 0,
        **public,
    }
    hidden = {
        "line": line[1:],
        "items": items[1:],
        "seed": seed,
        "reshuffles": reshuffles,
        **public,
    }
    hidden["counter"] = built(MerchantView, seen)
    return built(MerchantState, hidden)
