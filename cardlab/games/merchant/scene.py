"""Merchant's table."""

from collections.abc import Sequence

from cardlab.core.cards import SUIT_NAMES, Card, faces
from cardlab.core.scene import Action, Counter, Face, Scene, Total, Zone
from cardlab.core.words import counted
from cardlab.games.merchant.rules import MerchantView
from cardlab.games.merchant.trades import closest_worths, item_price, worths


def scene_of(view: MerchantView, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    playing = view.to_move == 0 == view.seat
    in_shop = {str(card): card for card in view.shop if playing}
    chosen = [in_shop[name] for name in picked if name in in_shop][-3:]
    suit, offer = view.item.suit if view.item else "", view.offer or 0
    values = dict(zip(chosen, closest_worths(chosen, suit, offer), strict=True))
    shop = tuple(_priced(card, suit, values).but(pickable=playing) for card in view.shop)
    note = f"{SUIT_NAMES[suit].capitalize()} are worth $0 to this customer" if suit else ""
    trade = " ".join(map(str, chosen)) if len(chosen) == 3 else None
    label = "Shop" if view.seat is None else "Your shop"
    return Scene(
        zones=(*_counter(view), Zone("shop", label, shop, band=1, note=note, source="items")),
        prompt=_prompt(view, names[0]),
        counters=(Counter("Served", len(view.served), view.game.customers),),
        picked=tuple(map(str, chosen)),
        total=_total(list(values.values()), offer) if playing else None,
        actions=(Action("Trade", trade, primary=True),) if playing else (),
    )


def _priced(card: Card, suit: str, counting: dict[Card, int]) -> Face:
    values = worths(card, suit)
    if values == (0,):
        return card.face.but(badge="$0", mood="dim")
    if len(values) == 1:
        return card.face
    return card.face.but(badge=f"${counting[card]}" if card in counting else "1 or 11")


def _counter(view: MerchantView) -> list[Zone]:
    customer = (view.customer.face.but(badge=f"${view.customer.rank}"),) if view.customer else ()
    item = (view.item.face.but(badge=f"${item_price(view.item)}"),) if view.item else ()
    unseen = view.game.customers - len(view.served) - len(customer) - len(view.waiting)
    label = "Next, from the left" if len(view.waiting) > 1 else "Next"
    waiting = Zone("waiting", label, faces(view.waiting), "fan", size="small", source="line")
    return [
        Zone("served", "Served", faces(view.served), "pile", size="small"),
        Zone("line", "Line", layout="pile", hidden=unseen, size="small"),
        *[waiting] * bool(view.game.preview),
        Zone("customer", "Customer", customer, size="large", source="line"),
        Zone("item", "Offers", item, size="large", source="items"),
        Zone("items", "Items", layout="pile", hidden=len(view.unseen_items), size="small"),
        Zone("traded", "Traded", faces(view.traded), "pile", size="small", sink="items"),
    ]


def _prompt(view: MerchantView, who: str) -> str:
    if not view.customer:
        served = counted(len(view.served), "customer")
        return f"{who} served {served}, and nobody is left in the line."
    wants = f"The {view.customer.rank_name} wants ${view.offer}"
    if view.outcome:
        shop = "your shop" if who == "You" else "the shop"
        served = f"{who} served {len(view.served)} of {view.game.customers}."
        return f"{wants}, and no three cards in {shop} make that. {served}"
    return f"{wants}." + " Pick three cards worth exactly that." * (view.seat is not None)


def _total(values: list[int], offer: int) -> Total:
    gap, left = offer - sum(values), 3 - len(values)
    have, need, working = f"${sum(values)}", f"${offer}", " + ".join(map(str, values))
    if left:
        return Total(
            have, need, working, f"Pick {counted(left, 'more card' if values else 'card')}"
        )
    if gap:
        return Total(have, need, working, f"${abs(gap)} {'short' if gap > 0 else 'over'}", "bad")
    return Total(have, need, working, "A fair trade", "good")
