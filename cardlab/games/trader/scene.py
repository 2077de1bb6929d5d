"""Trader's table."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal

from cardlab.core.cards import by_index, faces
from cardlab.core.encoding import seats_from
from cardlab.core.scene import Counter, Face, Panel, Scene, Zone
from cardlab.games.trader.cards import TraderCard
from cardlab.games.trader.choices import Choice, choice
from cardlab.games.trader.view import TraderView

RIVALS, OWN, HAND = range(3)  # the bands, from the top
ROOMY = 3  # seats
Layout = Literal["row", "fan", "pile"]


def scene_of(view: TraderView, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    now, last = choice(view, picked, names), view.game.last_round
    seats = seats_from(0 if view.seat is None else view.seat + 1, view.game.players)
    zones = [zone for seat in seats for zone in _seat(view, seat, now)]
    hand = [] if view.seat is None else [_hand(view, now)]
    rounds = Counter("Round", view.round, last if last and last - view.round < 5 else None)
    return Scene(
        zones=(*_piles(view), *zones, *hand),
        panels=tuple(_panel(view, seat, names) for seat in seats),
        prompt=now.prompt,
        counters=(rounds,) if last else (),
        picked=tuple(card.face.id for card in now.picked),
        total=now.total,
        actions=now.actions,
        private=view.seat is not None,
    )


def _panel(view: TraderView, seat: int, names: Sequence[str]) -> Panel:
    partner, counters = view.game.partners[seat], _progress(view, seat)
    note = "" if partner is None else f"with {names[partner]}"
    if partner is not None and (partner == view.seat or names[partner] == "You"):
        note = "your partner"
    if not _hand_zone(view, seat):
        counters += (Counter("Hand", view.hand_sizes[seat]),)
    band = OWN if seat == view.seat else RIVALS
    return Panel(seat, names[seat], counters, note, seat == view.to_move, band)


def _progress(view: TraderView, seat: int) -> tuple[Counter, ...]:
    game, score = view.game, view.game.scores(view.holdings)[seat]
    if game.sets_to_win is None:
        return (Counter("Wealth", game.score_text(score)),)
    return (Counter("Team" if len(game.team(seat)) > 1 else "Sets", score, game.sets_to_win),)


def _hand_zone(view: TraderView, seat: int | None) -> str:
    """The zone that holds a seat's hand. A crowded table has room only to count the others'."""
    if seat is None or (seat != view.seat and view.game.players > ROOMY):
        return ""
    return "hand" if seat == view.seat else f"hand-{seat}"


def _seat(view: TraderView, seat: int, now: Choice) -> list[Zone]:
    held, hand = view.holdings[seat], _hand_zone(view, seat)
    zone = partial(Zone, band=OWN if seat == view.seat else RIVALS, seat=seat, size="small")

    def tabled(name: str, label: str, cards: Iterable[TraderCard], layout: Layout) -> Zone:
        shown = tuple(_face(card, now) for card in cards)
        spread = not shown or any(face.pickable for face in shown)
        return zone(f"{name}-{seat}", label, shown, "row" if spread else layout, source=hand)

    zones = [
        tabled("sets", "Sets", sum(held.sets, ()), "fan"),
        tabled("table", "Singles", held.singles + held.waiting, "row"),
        tabled("bank", f"Bank ${held.cash:,}", sorted(held.bank, key=by_index), "pile"),
    ]
    if hand and seat != view.seat:
        zones.append(zone(hand, "Hand", (), "pile", view.hand_sizes[seat], source="deck-out"))
    return zones


def _piles(view: TraderView) -> list[Zone]:
    zone = partial(Zone, band=OWN, size="small", source=_hand_zone(view, view.turn))
    aimed = faces([view.aimed.card]) if view.aimed and view.aimed.card else ()
    return [
        zone("deck-out", "Deck Out", (), "pile", view.deck_out_size, source="deck-in"),
        zone("in-play", "In play", aimed),
        zone("deck-in", "Deck In", faces(view.deck_in), "pile", sink="deck-out"),
    ]


def _hand(view: TraderView, now: Choice) -> Zone:
    shown = tuple(
        _face(card, now).but(badge="passed" * (card in view.passed), mood="dim" * bool(now.total))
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
        sink=_hand_zone(view, view.partner),
    )


def _face(card: TraderCard, now: Choice) -> Face:
    if card in now.pickable or card in now.marked:
        return card.face.but(
            pickable=card in now.pickable, mood="marked" if card in now.marked else ""
        )
    return card.face
