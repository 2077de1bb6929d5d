"""The deck-builder's options, and the cards that they put in each place."""

import re
from collections.abc import Set
from functools import cached_property, partial
from itertools import combinations

from cardlab.core.cards import DECK, SUITS, Cards, without
from cardlab.core.errors import CardlabError, as_text, quote
from cardlab.core.game import Game
from cardlab.core.options import option

_PAIRS = tuple(map("".join, combinations(SUITS, 2)))
_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, " ,\ufe0e\ufe0f")


def _two_suits(name: str, rank: int, given: object) -> str:
    """Letters, signs, the suits' names, or the two cards of that rank."""
    text = " ".join(map(as_text, given)) if isinstance(given, list | tuple | Set) else given
    words = text[:40].upper() if isinstance(text, str) else ""
    letters = re.sub(rf"(?<=C)LUBS?|(?<=D)IAMONDS?|(?<=H)EARTS?|(?<=S)PADES?|AND|{rank}", "", words)
    pair = "".join(sorted(letters.translate(_LETTERS)))
    if pair not in _PAIRS:
        raise CardlabError(f"{name} must be two different suits, as in 'CD', not {quote(given)}.")
    return pair


class DeckBuilderRules(Game):
    fours: str = option(
        "CD", "Suits of your starting 4s", choices=_PAIRS, read=partial(_two_suits, "fours", 4)
    )
    fives: str = option(
        "HS", "Suits of the market's 5s", choices=_PAIRS, read=partial(_two_suits, "fives", 5)
    )
    lineup_size: int = option(5, "Cards in the lineup", 5, 38)
    hand_size: int = option(5, "Cards drawn each turn", 1, 20)
    max_turns: int = option(100, "Most turns", 1, 1000)

    @property
    def has_usual_sizes(self) -> bool:
        return self.hand_size == self.lineup_size == 5

    @cached_property
    def starting_cards(self) -> Cards:
        return Cards((*DECK[4:12], *(card for card in DECK[12:16] if card.suit in self.fours)))

    @cached_property
    def counter_cards(self) -> Cards:
        """The two 4s and two 5s that count the turns."""
        fives = (card for card in DECK[16:20] if card.suit not in self.fives)
        return Cards((*without(DECK[12:16], self.starting_cards), *fives))

    @cached_property
    def market_cards(self) -> Cards:
        return without(DECK, self.starting_cards, self.counter_cards)
