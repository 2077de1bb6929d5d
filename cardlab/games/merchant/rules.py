"""The rules of Merchant Solitaire: its options, the legal trades, and what a trade does."""

# Adding tuples is quicker than unpacking them.
# ruff: noqa: RUF005

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random

from cardlab.core.cards import Card, Cards, by_index, in_order, repeated, without
from cardlab.core.chance import drawn_seed, shuffled
from cardlab.core.errors import IllegalMove
from cardlab.core.events import Event, Log, row
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.core.state import Outcome, State, View, built
from cardlab.games.merchant.trades import FACES, ITEMS, offer_of, shortfall, trades

_NONE = Cards()


class MerchantRules(Game):
    shop_size: int = option(10, "Cards in the shop", 3, 39)
    customers: int = option(12, "Customers to serve", 1, 12)
    preview: int = option(0, "Waiting customers shown", 0, 11)


@dataclass(frozen=True, repr=False)
class MerchantView(View):
    """What the player sees. Once all are served, there is no customer or item."""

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
        """The cards in the Items pile, sorted so that their order stays hidden."""
        return without(ITEMS, self.shop, self.traded, [self.item])

    @property
    def unseen_customers(self) -> Cards:
        return without(FACES, self.served, self.waiting, [self.customer])

    def moves(self) -> list[Cards]:
        return [*self.trades] if self.seat == 0 else []

    def check(self, move: object) -> Cards:
        for trade in self.trades:
            if trade is move:
                return trade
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

    def moves(self) -> list[Cards]:
        return [*self.counter.trades]

    def cards(self) -> list[Card]:
        seen = self.counter
        offered = filter(None, (seen.customer, seen.item))
        return [*seen.shop, *offered, *seen.served, *seen.traded, *self.line, *self.items]

    def resolve(self, move: Cards, seconds: float | None) -> "MerchantState":
        seen, items, reshuffles = self.counter, self.items, self.reshuffles
        game, customer, item = seen.game, seen.customer, seen.item
        assert customer and item
        (first, second, third), kept = move, []
        for card in seen.shop:
            if card is not first and card is not second and card is not third:
                kept.append(card)
        served = Cards(seen.served + (customer,))
        traded = Cards(seen.traded + (item,) + move)
        trade = row(Event, ("trade", 0, "{who} traded {0} to {1}.", (move, customer)))

        if len(served) == game.customers:
            won = Outcome((0,), "served", (len(served),), (1.0,))
            log = seen.events.plus(trade, Event("served", None, "Every customer has been served."))
            closed = MerchantView(
                game, Cards(kept), None, None, _NONE, served, traded, log, won, None, ()
            )
            return MerchantState(closed, self.line, items, self.seed, reshuffles)

        events: tuple[Event, ...] = (trade,)
        if len(items) < 4:
            reshuffles += 1
            told = "Items ran out, so the {0} Traded Items were shuffled to make a new pile."
            events += (row(Event, ("shuffle", None, told, (len(traded),))),)
            items += tuple(shuffled(traded, self.seed, f"items {reshuffles}", len(ITEMS)))
            traded = _NONE
        fresh, items = items[:3], items[3:]
        events += (row(Event, ("restock", None, "The shop was restocked with {0}.", (fresh,))),)
        kept += fresh
        kept.sort(key=by_index)
        shop, log = Cards(kept), seen.events
        return next_offer(
            game, shop, served, traded, self.line, items, self.seed, reshuffles, log, events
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
    events: tuple[Event, ...] = (),
) -> MerchantState:
    """The next customer steps up and turns their item. With no trade, the game is lost."""
    customer, item = line[0], items[0]
    offer, offered = _offered(customer, item)
    found = trades(shop, item.suit, offer)
    events += (offered,)
    lost, to_move, waiting = None, 0 if found else None, _NONE
    if not found:
        events += (row(Event, ("stuck", None, "No three cards in the shop make ${0}.", (offer,))),)
        lost = Outcome((), "stuck", (len(served),), (0.0,))
    if game.preview:
        waiting = Cards(line[1 : min(1 + game.preview, game.customers - len(served))])
    log = log.then(events)
    seen = {
        "game": game,
        "shop": shop,
        "customer": customer,
        "item": item,
        "waiting": waiting,
        "served": served,
        "traded": traded,
        "events": log,
        "outcome": lost,
        "to_move": to_move,
        "trades": found,
        "seat": 0,
    }
    state = {
        "counter": built(MerchantView, seen),
        "line": line[1:],
        "items": items[1:],
        "seed": seed,
        "reshuffles": reshuffles,
        "game": game,
        "events": log,
        "outcome": lost,
        "to_move": to_move,
        "start": None,
        "steps": State.steps,
    }
    return built(MerchantState, state)


@lru_cache(maxsize=len(FACES) * len(ITEMS))
def _offered(customer: Card, item: Card) -> tuple[int, Event]:
    offer = offer_of(customer, item)
    return offer, Event("offer", None, "{0} offered {1}: ${2} in all.", (customer, item, offer))
