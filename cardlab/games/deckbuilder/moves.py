"""The six kinds of move, and their text."""

import re
from typing import Literal, NamedTuple

from cardlab.core.cards import DECK, Card, Cards, by_index
from cardlab.core.errors import IllegalMove, quote
from cardlab.core.words import counted, listed
from cardlab.games.deckbuilder.payments import DRAWS, value_of

_FORMS = re.compile(
    r"(?P<verb>buy|take) (?P<card>\S+)(?: with (?P<spent>.+))?|draw with (?P<face>.+)"
)


class Move(NamedTuple):
    """`card` is the lineup card gained, and `spent` the hand cards used, highest first."""

    kind: Literal["buy", "free", "decline", "ace", "draw", "end"]
    card: Card | None = None
    spent: tuple[Card, ...] = ()

    @property
    def exact(self) -> bool:
        """Whether this is a purchase for exactly the price."""
        return self.kind == "buy" and self.card is not None and self.paid == self.card.rank

    @property
    def paid(self) -> int:
        return value_of(self.spent)

    @property
    def pretty(self) -> str:
        if self.kind == "draw":
            return f"Draw {counted(DRAWS[self.spent[0]], 'card')} with {listed(self.spent)}"
        if self.card is None:
            return "End the turn" if self.kind == "end" else "Decline the free card"
        if self.kind == "free":
            return f"Take {self.card.pretty} free"
        spent = " ".join(card.pretty for card in self.spent)
        return f"{'Buy' if self.kind == 'buy' else 'Take'} {self.card.pretty} with {spent}"

    def __str__(self) -> str:
        verb = "take" if self.kind in ("free", "ace") else self.kind
        words = [verb, self.card, self.spent and "with", *self.spent]
        return " ".join(str(word) for word in words if word)

    def __repr__(self) -> str:
        return f"<{self}>"


END, DECLINE = Move("end"), Move("decline")

_CARDS = frozenset(DECK)
_GAINS, _SPENDS = ("buy", "free", "ace"), ("buy", "ace", "draw")


def well_formed(move: Move) -> bool:
    """Whether a move has the parts that its kind needs, as one made by `_replace` may not."""
    kind, card, spent = move
    if not (type(card) is Card if kind in _GAINS else card is None):
        return False
    if kind in _SPENDS:
        return type(spent) is tuple and _CARDS.issuperset(spent)
    return not spent and kind in ("free", "decline", "end")


def high_first(cards: Cards | list[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=by_index, reverse=True))


def read_move(text: object) -> Move:
    """The move that the text names, legal or not."""
    plain = " ".join(text.lower().replace(",", " ").split()) if isinstance(text, str) else ""
    if plain in ("end", "decline"):
        return END if plain == "end" else DECLINE
    form = _FORMS.fullmatch(plain)
    if not form:
        raise IllegalMove(
            f"{quote(text)} is not a move. Moves look like this: buy 10C with 9D 2C, take 7H, "
            "decline, take 10C with AS, draw with KS, end."
        )
    spent = high_first(Cards.parse(form["spent"] or form["face"] or ""))
    if form["face"]:
        return Move("draw", None, spent)
    if form["verb"] == "buy":
        return Move("buy", Card(form["card"]), spent)
    return Move("ace" if spent else "free", Card(form["card"]), spent)
