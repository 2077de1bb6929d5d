"""The deck-builder's table."""

from collections.abc import Sequence

from cardlab.core.cards import SUIT_NAMES, SUIT_SIGNS, Card, Cards, faces
from cardlab.core.scene import BACK, Action, Counter, Face, Scene, Total, Zone
from cardlab.core.words import counted, listed
from cardlab.games.deckbuilder.moves import (
    ACES,
    DECLINE,
    DRAWS,
    END,
    VALUE,
    Move,
    can_pay,
    can_pay_exactly,
    has_suit,
    high_first,
    value_of,
)
from cardlab.games.deckbuilder.rules import DeckBuilderView as View


def scene_of(view: View, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    playing = view.to_move == 0 == view.seat
    paying = playing and not view.free_card
    for_sale = {str(card): card for card in view.lineup if playing}
    in_hand = {str(card): card for card in view.hand if paying}
    card = next((for_sale[name] for name in reversed(picked) if name in for_sale), None)
    held = [in_hand[name] for name in dict.fromkeys(picked) if name in in_hand]
    lineup = tuple(_for_sale(view, other) if playing else other.face for other in view.lineup)
    hand = tuple(_in_hand(coin, card) if paying else coin.face for coin in view.hand)
    return Scene(
        zones=_zones(view, lineup, hand),
        prompt=_prompt(view, card, held) if playing else _told(view, names[0]),
        counters=(
            Counter("Turn", view.turn),
            Counter("Market cards left", view.cards_left),
            Counter("Aces left", view.aces_left),
        ),
        picked=tuple(name for name in picked if name in in_hand or name == str(card)),
        total=_total(view, card, held) if paying else None,
        actions=_actions(view, card, held) if playing else (),
        actions_band=1,
    )


def _zones(view: View, lineup: tuple[Face, ...], hand: tuple[Face, ...]) -> tuple[Zone, ...]:
    def pile(name: str, label: str, cards: tuple[Card, ...], band: int, down: bool) -> Zone:
        return Zone(name, label, faces(cards), "pile", down=down, band=band, size="small")

    return (
        pile("market", "Market", view.market, 0, down=True),
        Zone("lineup", "Lineup", lineup, source="market"),
        Zone("hand", "Hand" if view.seat is None else "Your hand", hand, band=1, source="deck"),
        pile("deck", "Deck", view.deck, 2, down=True),
        Zone("aside", "This turn", faces(view.aside), "fan", band=2, size="small"),
        pile("discard", "Discards", view.discard, 2, down=False),
        turn_counter(view.game.counter_cards, view.turn, 2),
    )


def _within_reach(view: View, card: Card) -> bool:
    if view.free_card:
        return True
    return can_pay(view.hand, card) or (card not in ACES and not ACES.isdisjoint(view.hand))


def _for_sale(view: View, card: Card) -> Face:
    if view.free_card:
        badge = "free"
    elif can_pay_exactly(view.hand, card):
        badge = "exact"
    else:
        badge = str(card.rank) if card in DRAWS else ""
    return card.face.but(pickable=True, badge=badge, mood="marked" * _within_reach(view, card))


def _in_hand(coin: Card, wanted: Card | None) -> Face:
    badge = "takes" if coin in ACES else ""
    if coin in DRAWS:
        badge = str(coin.rank) if wanted else f"draw {DRAWS[coin]}"
    suited = wanted is not None and wanted not in ACES and has_suit([coin], wanted.suit)
    return coin.face.but(pickable=True, badge=badge, mood="marked" * suited)


def _gain(view: View, card: Card | None, held: list[Card]) -> Move | None:
    """The legal move, if any, by which the picked hand cards gain the picked lineup card."""
    if card is None or card in ACES:
        return None
    if len(held) == 1 and held[0] in ACES:
        return Move("ace", card, (held[0],))
    return Move("buy", card, high_first(held)) if can_pay(held, card) else None


def _actions(view: View, card: Card | None, held: list[Card]) -> tuple[Action, ...]:
    def action(label: str, move: Move | None, primary: bool = False) -> Action:
        return Action(label, move and str(move), primary, _warning(view, move) if move else "")

    if view.free_card:
        take = Move("free", card) if card else None
        return action(take.pretty if take else "Take free", take, True), action("Decline", DECLINE)
    gain, side = _gain(view, card, held), _side_move(view, card, held)
    can_gain = any(_within_reach(view, other) for other in view.lineup)
    label = f"Buy {card.pretty}" if card else "Buy"
    actions = [action(gain.pretty if gain and gain.kind == "ace" else label, gain, can_gain)]
    if side:
        actions.append(action(side.pretty, side, not can_gain and bool(view.lineup)))
    return (*actions, action("End turn", END, not any(other.primary for other in actions)))


def _side_move(view: View, card: Card | None, held: list[Card]) -> Move | None:
    """The ace or draw move that gets its own button, so that no hand card need be picked."""
    if card and card not in ACES and not held and view.hand and view.hand[0] in ACES:
        return Move("ace", card, view.hand[:1])
    drawers = [coin for coin in held or view.hand if coin in DRAWS]
    return Move("draw", None, (drawers[-1],)) if drawers and len(held) < 2 else None


def _warning(view: View, move: Move) -> str:
    if view.strands(move):
        aces = counted(view.aces_left, "ace")
        others = counted(view.cards_left - view.aces_left - bool(move.card), "other card")
        return (
            f"After this you cannot win. It leaves {aces} and {others} in the market, and each "
            "ace needs an exact payment for a card of its own."
        )
    if move != END:
        return ""
    if view.turn == view.game.max_turns:
        return "This is the last turn allowed. End it, and the game stops unfinished."
    within_reach = [card for card in view.lineup if _within_reach(view, card)]
    if view.spare == 0:  # only an exact payment that frees an ace is worth a reminder now
        frees = not ACES.isdisjoint(view.lineup)
        within_reach = [card for card in view.lineup if frees and can_pay_exactly(view.hand, card)]
    return f"You could still get {listed(within_reach, 'or')} this turn." if within_reach else ""


def _total(view: View, card: Card | None, held: list[Card]) -> Total | None:
    gain, paid = _gain(view, card, held), value_of(held)
    if card is None or card in ACES or (gain and gain.kind == "ace"):
        return None
    faults = [f"{card.rank - paid} short"] * (paid < card.rank)
    faults += [f"needs a {SUIT_SIGNS[card.suit]}"] * (not has_suit(held, card.suit))
    have, need = str(paid), str(card.rank)
    working = " + ".join(str(VALUE[coin]) for coin in held)
    if faults:
        verdict = ", ".join(faults).capitalize()
        return Total(have, need, working, verdict, "bad" if paid >= card.rank else "")
    over = f"{paid - card.rank} over" if paid > card.rank else "exact"
    return Total(have, need, working, f"Right suit, {over}", "good")


def _prompt(view: View, card: Card | None, held: list[Card]) -> str:
    if view.free_card:
        return "You paid exactly. Pick any lineup card and take it free."
    if card:
        return _purchase_prompt(view, card, _gain(view, card, held))
    if not view.winnable:
        return "More aces are left than other cards, so this game can no longer be won."
    if not view.lineup:
        return "You have cleared the lineup. End the turn to refill it."
    if any(_within_reach(view, other) for other in view.lineup):
        return "Pick a lineup card, then the cards to pay with."
    if not DRAWS.keys().isdisjoint(view.hand):
        return "You cannot afford anything yet. A face card can draw more."
    return "You cannot afford anything in the lineup. End the turn."


def _purchase_prompt(view: View, card: Card, gain: Move | None) -> str:
    if card in ACES:
        return "An ace cannot be bought. Pay exactly for another card, then take the ace free."
    if gain is None:
        one = SUIT_NAMES[card.suit].removesuffix("s")
        return f"{card.pretty} costs {card.rank}. Pay from your hand, with at least one {one}."
    if gain.kind == "ace":
        return f"{gain.spent[0].pretty} takes {card.pretty}, whatever its suit and price."
    if len(view.lineup) == 1:
        return f"This buys {card.pretty}."
    return f"This buys {card.pretty}, {'and earns a' if gain.exact else 'but earns no'} free card."


def _told(view: View, who: str) -> str:
    if not view.outcome:
        return f"{who} {'are' if who == 'You' else 'is'} on turn {view.turn}."
    if view.outcome.reason == "cleared":
        return f"{who} bought the whole market in {counted(view.turn, 'turn')}."
    if view.outcome.reason == "stranded":
        aces, are = listed(view.lineup + view.market), "are" if who == "You" else "is"
        return f"{who} {are} left with {aces}, and nothing to pay exactly for. The game is lost."
    left = counted(view.cards_left, "card")
    return f"The game stops at {counted(view.turn, 'turn')}, with {left} still in the market."


# The turn counter: one card covers another, and leaves just enough of its pips showing.
HIGHEST = 89  # eight pips on the 4s, nine on the 5s

# Where the top card lies. Tilted, its edge runs beside the diagonal of the pips beneath.
_ALL, _CLEAR = (0.0, 0.0, 0.0), (0.86, 0.0, 0.0)
_CORNER, _ALL_BUT_CORNER = (0.3, 0.14, 26.0), (0.6, 0.29, 26.0)
_ROW, _ROW_AND_MIDDLE = (0.0, 0.3, 90.0), (0.0, 0.7, 90.0)
_COVERS = {
    4: (_ALL, _CORNER, _ROW, _ALL_BUT_CORNER, _CLEAR),
    5: (_ALL, _CORNER, _ROW, _ROW_AND_MIDDLE, _ALL_BUT_CORNER),
}
_ONES_ACROSS = 2.0


def turn_counter(cards: Cards, turn: int, band: int) -> Zone:
    """Pips of the 4s count ten each, and pips of the 5s one. Past HIGHEST the cards lie still."""
    tens, ones = divmod(min(turn, HIGHEST), 10)
    faces = (*_pair(cards[0], cards[1], tens, 0.0), *_pair(cards[2], cards[3], ones, _ONES_ACROSS))
    note = "4s count tens, 5s ones" if turn <= HIGHEST else f"The cards stop at {HIGHEST}"
    return Zone("turn", f"Turn {turn}", faces, "free", band=band, size="small", note=note)


def _pair(under: Card, over: Card, pips: int, across: float) -> tuple[Face, Face]:
    top = BACK
    if pips >= over.rank:
        top, pips = over.face, pips - over.rank
    x, y, degrees = _COVERS[under.rank][pips]
    return under.face.but(at=(across, 0.0, 0.0)), top.but(at=(across + x, y, degrees))
