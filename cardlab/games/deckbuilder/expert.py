"""The expert: it plans a whole turn, and draws when sampled draws make for a better plan."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from cardlab.core.cards import Card
from cardlab.games.deckbuilder.moves import DECLINE, END, Move
from cardlab.games.deckbuilder.payments import ACES, DRAWS
from cardlab.games.deckbuilder.planner import Plan, Planner

if TYPE_CHECKING:
    from cardlab.games.deckbuilder.view import DeckBuilderView

SAMPLES = 16
CYCLE = 0


def expert(view: "DeckBuilderView", rng: Random) -> Move:
    """Buying can always wait until the drawing is done, so first settle whether to draw."""
    planner = Planner(view)
    plan = planner.best(view.hand)
    if view.free_card:
        return Move("free", plan.taken[0]) if plan.taken else DECLINE
    if not plan.complete and (face := _face_to_play(view, planner, plan, rng)):
        return Move("draw", None, (face,))
    if CYCLE and (face := _idle_face(view.hand, plan)) and view.cards_left > CYCLE:
        return Move("draw", None, (face,))
    if plan.purchases:
        first = max(plan.purchases, key=lambda purchase: purchase.exact)
        return Move("buy", first.card, first.paid)
    if plan.taken:
        return Move("ace", plan.taken[0], (min(ACES.intersection(view.hand)),))
    return END


def _face_to_play(
    view: "DeckBuilderView", planner: Planner, plan: Plan, rng: Random
) -> Card | None:
    faces = [card for card in view.hand if card in DRAWS]
    if not faces or not (view.deck or view.discard):
        return None
    if idle := _idle_face(view.hand, plan):
        return idle
    piles = [_shuffled(view.deck, rng) + _shuffled(view.discard, rng) for _ in range(SAMPLES)]
    worth, face = max(
        (sum(_after_drawing(planner, view.hand, face, pile) for pile in piles) / SAMPLES, face)
        for face in faces
    )
    return face if worth > plan.worth else None


def _after_drawing(
    planner: Planner, hand: Sequence[Card], face: Card | None, pile: list[Card]
) -> float:
    """The best plan's worth after drawing with this card, and then with any that it leaves idle."""
    while face:
        hand = [card for card in hand if card is not face] + pile[: DRAWS[face]]
        pile = pile[DRAWS[face] :]
        plan = planner.best(hand)
        face = None if plan.complete else _idle_face(hand, plan)
    return plan.worth


def _idle_face(hand: Sequence[Card], plan: Plan) -> Card | None:
    """The highest face card that the plan does not pay with."""
    paid = {card for purchase in plan.purchases for card in purchase.paid}
    return max((card for card in hand if card in DRAWS and card not in paid), default=None)


def _shuffled(cards: Sequence[Card], rng: Random) -> list[Card]:
    pile = list(cards)
    rng.shuffle(pile)
    return pile
