"""The solitaire deck-builder, from the 2013 Solitaire Print and Play Contest."""

from cardlab.games.deckbuilder.game import DeckBuilder

__all__ = ["DeckBuilder"]
