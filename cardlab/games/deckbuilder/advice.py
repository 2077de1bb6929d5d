"""What the deck-builder tells the coach: plausible moves, reasons and odds."""

from collections.abc import Collection, Sequence
from itertools import chain, zip_longest
from math import comb

from cardlab.core.cards import Card, without
from cardlab.core.evaluator import Evaluator
from cardlab.core.words import counted, listed
from cardlab.games.deckbuilder.bots import appeal
from cardlab.games.deckbuilder.moves import ACES, DRAWS, Move, can_pay, can_pay_exactly, value_of
from cardlab.games.deckbuilder.rules import DeckBuilderView as View

SHORTLIST = 8


def shortlist(view: View) -> list[Move]:
    """Up to eight good-looking moves, with some of each kind. None makes the game unwinnable."""
    ways: dict[object, list[Move]] = {}
    for move in sorted(view.moves(), key=appeal, reverse=True):
        if not view.strands(move):
            ways.setdefault((move.kind, move.exact), []).append(move)
    in_turn = chain.from_iterable(zip_longest(*map(_varied, ways.values())))
    return [move for move in in_turn if move][:SHORTLIST]


def _varied(moves: list[Move]) -> list[Move]:
    """The moves reordered, so that one way to gain each card comes before any second way."""
    firsts = set({move.card: move for move in reversed(moves)}.values())
    return sorted(moves, key=lambda move: move not in firsts)


def evaluator(view: View, seed: int) -> Evaluator | None:
    from cardlab.games.deckbuilder.bots.evaluator import DeckBuilderEvaluator

    unhurried = view.game.max_turns - view.turn > 5 + view.cards_left // 3
    trained_on = type(view.game)(max_turns=view.game.max_turns)
    return DeckBuilderEvaluator(view, seed) if unhurried and view.game == trained_on else None


def why(view: View, move: Move, versus: Move | None) -> str:
    move, versus = view.check(move), None if versus is None else view.check(versus)
    if view.strands(move):
        return "leaves more aces than other cards in the market, so the game cannot be won"
    reason = _effect(view, move)
    if versus is not None and view.strands(versus):
        return f"{reason}; the game stays winnable"
    if move.card is None or len(view.lineup) <= 1 + move.exact or not view.hand:
        return reason
    if move.kind == "free":
        return f"{reason}; your hand {_reach(view, move)}"
    kept = value_of(view.hand) - move.paid
    against = ""
    if versus is not None and versus.kind in ("buy", "ace") and versus.paid != move.paid:
        against = f" (against {value_of(view.hand) - versus.paid})"
    if len(move.spent) == len(view.hand):
        return f"{reason}; uses up your hand"
    return f"{reason}; the rest of your hand, worth {kept}{against}, {_reach(view, move)}"


def merits(view: View, move: Move) -> tuple[float, ...]:
    hand, lineup = without(view.hand, move.spent), without(view.lineup, [move.card])
    gain = 2 if move.card in ACES or move.exact else move.card is not None or move.kind == "draw"
    if move.kind == "draw":
        return not view.strands(move), gain
    reach = max([can_pay(hand, card) + can_pay_exactly(hand, card) for card in lineup], default=0)
    return not view.strands(move), gain, *[value_of(hand), reach] * (move.card is not None)


def _effect(view: View, move: Move) -> str:
    if move.kind == "draw":
        return _draw_effect(view, DRAWS[move.spent[0]])
    if move.kind == "decline":
        return f"leaves {counted(len(view.lineup), 'card')} in the lineup"
    if move.card is None:
        unused = f"with {listed(view.hand)} unused" if view.hand else "with every card used"
        return f"ends turn {view.turn} {unused}"
    if view.cards_left == 1:
        return f"clears the market in turn {view.turn}"
    if move.card in ACES:
        return "gains an ace, which comes in no other way"
    if move.kind != "buy":
        return f"gains a card that costs {move.card.rank} without paying"
    if not move.exact:
        return f"overpays by {move.paid - move.card.rank}, so no free card follows"
    if len(view.lineup) == 1:
        return "pays exactly, but the lineup has no card left to take free"
    return f"pays exactly, so {'a card' if ACES.isdisjoint(view.lineup) else 'an ace'} comes free"


def _draw_effect(view: View, count: int) -> str:
    count = min(count, len(view.deck) + len(view.discard))
    if not count:
        return "draws nothing, since the deck and the discard pile are empty"
    chance = _draw_chance(view.deck, view.discard, count, DRAWS)
    return f"draws {counted(count, 'card')}, with a {chance:.0%} chance of another face card"


def _reach(view: View, move: Move) -> str:
    hand, lineup = without(view.hand, move.spent), without(view.lineup, [move.card])
    if exact := [card for card in lineup if can_pay_exactly(hand, card)]:
        return f"pays exactly for {listed(exact, 'or')}"
    if paid := [card for card in lineup if can_pay(hand, card)]:
        return f"can buy {listed(paid, 'or')}"
    return "can pay for nothing else as it stands"


def odds(view: View) -> dict[str, float]:
    if view.outcome:
        return {}
    chances = {}
    if view.turn < view.game.max_turns:
        discard, size = view.discard + view.aside + view.hand, view.game.hand_size
        for kind, cards in (("a face card", DRAWS), ("an ace", ACES)):
            label = f"If you end the turn, your next hand holds {kind}"
            chances[label] = _draw_chance(view.deck, discard, size, cards)
        gap = view.game.lineup_size - len(view.lineup)
        if gap and view.market:
            label = "If you end the turn, an ace joins the lineup"
            chances[label] = _draw_chance(view.market, (), gap, ACES)
    for card in view.hand:
        if card in DRAWS:
            label = f"A {card.rank_name} draws another face card"
            chances[label] = _draw_chance(view.deck, view.discard, DRAWS[card], DRAWS)
    return chances


def _draw_chance(
    pile: Sequence[Card], reserve: Sequence[Card], count: int, wanted: Collection[Card]
) -> float:
    """The chance that `count` draws hold a wanted card. The reserve follows the pile."""
    miss = 1.0
    for cards in (pile, reserve):
        drawn = min(count, len(cards))
        miss *= comb(sum(card not in wanted for card in cards), drawn) / comb(len(cards), drawn)
        count -= drawn
    return 1 - miss
