"""The simple bot, which is short enough to read in a minute."""

from random import Random

from cardlab.core.cards import ACE, Card
from cardlab.games.deckbuilder.moves import Move
from cardlab.games.deckbuilder.rules import DeckBuilderView


def simple(view: DeckBuilderView, rng: Random) -> Move:
    """Make the move with the highest `appeal`, unless it makes the game unwinnable."""
    moves = sorted(view.moves(), key=appeal, reverse=True)
    return next(move for move in moves if not view.strands(move))


def appeal(move: Move) -> tuple[int, int]:
    """Exact payments first, then draws, aces and other purchases. Ending the turn comes last."""
    if move.kind == "draw":
        return 3, move.paid
    if move.card is None:
        return 0, 0
    if move.kind != "buy":
        return 2, wanted(move.card)
    if move.exact:
        return 4, -len(move.spent)
    return 1, move.card.rank - move.paid


def wanted(card: Card) -> int:
    """How much the bot wants a card: aces most, and then by price."""
    return 14 if card.rank == ACE else card.rank
