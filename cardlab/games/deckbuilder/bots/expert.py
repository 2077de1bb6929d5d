"""The expert plans a whole turn. It draws first if sampled draws lead to a better plan."""

from collections.abc import Iterator, Sequence
from random import Random

from cardlab.core.cards import Card
from cardlab.games.deckbuilder.bots import simple
from cardlab.games.deckbuilder.bots.heuristic import (
    ROUGH_WEIGHTS,
    Heuristic,
    Weights,
    fitted_weights,
    top_cards,
)
from cardlab.games.deckbuilder.bots.planner import Planner, TurnPlan
from cardlab.games.deckbuilder.moves import DECLINE, DRAWS, END, Move
from cardlab.games.deckbuilder.rules import DeckBuilderView

SAMPLES, DEPTH = 24, 10  # orders of the deck tried before a draw, and cards deep


def expert(view: DeckBuilderView, rng: Random) -> Move:
    """Make the first move of the best plan for the rest of this turn."""
    if not view.winnable or (len(view.hand) < 4 and view.moves() == [END]):  # nothing to plan
        return simple(view, rng)
    # The fitted weights know only five-card hands and lineups, and mislead far from those.
    usual = view.game.has_usual_sizes
    return next(planned_moves(view, rng, fitted_weights() if usual else ROUGH_WEIGHTS))


def master(view: DeckBuilderView, rng: Random) -> Move:
    """Plan as the expert does, but with a network's values. At unusual sizes, play as expert."""
    from cardlab.games.deckbuilder.bots.master import planned_moves

    if not view.game.has_usual_sizes or not view.winnable or view.moves() == [END]:
        return expert(view, rng)
    return next(planned_moves(view, rng))


def planned_moves(view: DeckBuilderView, rng: Random, weights: Weights) -> Iterator[Move]:
    """The next moves: a single draw, or all the purchases and the end of the turn."""
    heuristic = Heuristic(view, rng, weights)
    planner = Planner(view, lambda hauls: list(map(heuristic.turns_after, hauls)))
    plan = planner.best(view.hand)
    if not view.free_card and (face := _face_to_play(view, planner, plan, rng)):
        return iter([Move("draw", None, (face,))])
    return purchases(view, plan)


def purchases(view: DeckBuilderView, plan: TurnPlan) -> Iterator[Move]:
    """The moves that carry out a plan and end the turn."""
    bought = [purchase.card for purchase in plan.purchases]
    taken = [card for card in plan.haul.cards if card not in bought]  # aces first
    if view.free_card:
        yield Move("free", taken.pop(0)) if taken else DECLINE
    for card, paid, exact in sorted(plan.purchases, key=lambda purchase: not purchase.exact):
        yield Move("buy", card, paid)
        if exact:
            yield Move("free", taken.pop(0)) if taken else DECLINE
    for card, ace in zip(taken, view.hand, strict=False):
        yield Move("ace", card, (ace,))
    yield END


def _face_to_play(
    view: DeckBuilderView, planner: Planner, plan: TurnPlan, rng: Random
) -> Card | None:
    faces = [card for card in view.hand if card in DRAWS]
    if planner.is_ideal(plan) or not faces or not (view.deck or view.discard):
        return None
    if idle := idle_face(view.hand, plan):
        return idle
    piles = [top_cards(view.deck, view.discard, DEPTH, rng) for _ in range(SAMPLES)]
    turns, face = min(
        (sum(_after_drawing(planner, view.hand, face, pile) for pile in piles) / SAMPLES, face)
        for face in faces
    )
    return face if turns < plan.haul.turns else None


def _after_drawing(
    planner: Planner, hand: Sequence[Card], face: Card | None, pile: list[Card]
) -> float:
    """The turns left after drawing with `face`, then with each face card that is not needed."""
    while face:
        hand = [card for card in hand if card is not face] + pile[: DRAWS[face]]
        pile = pile[DRAWS[face] :]
        plan = planner.best(hand)
        face = None if planner.is_ideal(plan) else idle_face(hand, plan)
    return plan.haul.turns


def idle_face(hand: Sequence[Card], plan: TurnPlan) -> Card | None:
    """The highest face card that the plan does not pay with."""
    paid = {card for purchase in plan.purchases for card in purchase.paid}
    return max((card for card in hand if card in DRAWS and card not in paid), default=None)
