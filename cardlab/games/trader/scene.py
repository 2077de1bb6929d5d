"""Trader's table."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from cardlab.core.cards import by_index, faces
from cardlab.core.scene import Face, Panel, Scene, Zone
from cardlab.games.trader.cards import TraderCard
from cardlab.games.trader.choices import Choice, choice

if TYPE_CHECKING:
    from cardlab.games.trader.view import TraderView

RIVALS, PILES, OWN, HAND = range(4)  # the bands, from the top


def draw(view: "TraderView", picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    now = choice(view, picked, names)
    first = 0 if view.seat is None else view.seat + 1
    seats = [(first + step) % view.game.players for step in range(view.game.players)]
    zones = [zone for seat in seats for zone in _seat(view, seat, now)]
    hand = [] if view.seat is None else [_hand(view, now)]
    return Scene(
        zones=(*zones, *_piles(view, names), *hand),
        panels=tuple(_panel(view, seat, names) for seat in seats),
        prompt=now.prompt,
        picked=tuple(card.face.id for card in now.picked),
        total=now.total,
        actions=now.actions,
        private=view.seat is not None,
    )


def _panel(view: "TraderView", seat: int, names: Sequence[str]) -> Panel:
    partner = view.game.partners[seat]
    note = "" if partner is None else f"with {names[partner]}"
    if partner is not None and (partner == view.seat or names[partner] == "You"):
        note = "your partner"
    band = OWN if seat == view.seat else RIVALS
    return Panel(
        seat, names[seat], view.game.counters(view, seat), note, seat == view.to_move, band
    )


def _seat(view: "TraderView", seat: int, now: Choice) -> list[Zone]:
    held, own = view.holdings[seat], seat == view.seat
    hand, band = "hand" if own else f"hand-{seat}", OWN if own else RIVALS

    def zone(name: str, label: str, cards: Iterable[TraderCard], spread: bool) -> Zone:
        shown = tuple(_face(card, now) for card in cards)
        return Zone(
            f"{name}-{seat}",
            label,
            shown,
            "row" if spread else "pile" if name == "bank" else "fan",
            band=band,
            seat=seat,
            size="normal" if own and view.phase == "pay" and view.legal else "small",
            source=hand,
        )

    def pickable(cards: Iterable[TraderCard]) -> bool:
        return any(card in now.pickable for card in cards)

    bank, sets = sorted(held.bank, key=by_index), sum(held.sets, ())
    zones = [
        zone("sets", "Sets", sets, pickable(sets)),
        zone("table", "Singles", held.singles + held.waiting, True),
        zone("bank", f"Bank ${held.cash:,}", bank, pickable(bank)),
    ]
    if not own:
        size = view.hand_sizes[seat]
        zones.append(
            Zone(hand, "Hand", (), "pile", size, seat=seat, size="small", source="deck-out")
        )
    return zones


def _piles(view: "TraderView", names: Sequence[str]) -> list[Zone]:
    hand = "hand" if view.turn == view.seat else f"hand-{view.turn}"
    aimed = faces([view.aimed.card]) if view.aimed and view.aimed.card else ()
    return [
        Zone("deck-out", "Deck Out", (), "pile", view.deck_out_size, band=PILES, source="deck-in"),
        Zone("in-play", "In play", aimed, band=PILES, source=hand),
        Zone(
            "deck-in",
            "Deck In",
            faces(view.deck_in),
            "pile",
            band=PILES,
            source=hand,
            sink="deck-out",
        ),
    ]


def _hand(view: "TraderView", now: Choice) -> Zone:
    shown = tuple(
        _face(card, now).but(badge="passed" * (card in view.passed))
        for card in sorted(
            view.hand,
            key=lambda card: (view.game.deck.kinds.index(card.kind), card.value, card.code),
        )
    )
    held = ", ".join(card.pretty for card in view.partner_holds)
    return Zone(
        "hand",
        "Your hand",
        shown,
        band=HAND,
        note=held and f"Your partner holds what you passed: {held}",
        source="deck-out",
        sink="" if view.partner is None else f"hand-{view.partner}",
    )


def _face(card: TraderCard, now: Choice) -> Face:
    if card in now.pickable or card in now.marked:
        return card.face.but(
            pickable=card in now.pickable, mood="marked" if card in now.marked else ""
        )
    return card.face
