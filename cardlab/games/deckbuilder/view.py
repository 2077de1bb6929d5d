"""What the player knows, and which moves the rules allow."""

from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from cardlab.core.cards import ACE, DECK, Card, Cards, repeated
from cardlab.core.chance import drawn_seed
from cardlab.core.errors import IllegalMove
from cardlab.core.events import Event, Log, row
from cardlab.core.state import Outcome, View
from cardlab.games.deckbuilder.moves import DECLINE, END, Move, read_move, well_formed
from cardlab.games.deckbuilder.payments import ACES, DRAWS, can_pay, paying, shortfall
from cardlab.games.deckbuilder.rules import DeckBuilderRules

if TYPE_CHECKING:
    from cardlab.games.deckbuilder.state import DeckBuilderState

_MOST_KEPT = 64  # a large hand has thousands of moves, and a match keeps every view
_DRAWING = {card: Move("draw", None, (card,)) for card in DRAWS}
_FREE = {card: Move("free", card) for card in DECK}


@dataclass(frozen=True, repr=False)
class DeckBuilderView(View):
    """Every card has a known place. `deck` and `market` are sorted, since their order is hidden."""

    game: DeckBuilderRules
    turn: int
    hand: Cards
    lineup: Cards
    market: Cards  # the face-down rest, behind the lineup
    deck: Cards
    discard: Cards
    aside: Cards  # what this turn has spent or gained
    events: Log[Event]
    free_card: bool = False  # an exact payment has just been made, and its free card is on offer
    outcome: Outcome | None = None
    to_move: int | None = 0
    seat: int | None = 0

    @property
    def cards_left(self) -> int:
        """How many cards are still to be acquired, the lineup included."""
        return len(self.lineup) + len(self.market)

    @property
    def aces_left(self) -> int:
        return len(ACES.intersection(self.lineup + self.market[:4]))

    @property
    def spare(self) -> int:
        """Cards left beyond the aces and the one exact purchase that each ace needs."""
        return self.cards_left - 2 * self.aces_left

    @property
    def winnable(self) -> bool:
        return self.spare + (self.free_card and not ACES.isdisjoint(self.lineup)) >= 0

    def strands(self, move: Move | str) -> bool:
        """Whether the move makes a winnable game unwinnable, however its free card is used."""
        spare = self.spare
        if spare > 0 or not self.winnable:
            return False
        move = self.check(move)
        frees_ace = move.card in ACES or (move.exact and not ACES.isdisjoint(self.lineup))
        return not frees_ace and (move.card is not None or spare < 0)

    def moves(self) -> list[Move]:
        if self.to_move is None or self.seat is None:
            return []
        moves = [*map(_FREE.__getitem__, self.lineup), DECLINE] if self.free_card else _plays(self)
        if len(moves) <= _MOST_KEPT:
            self.__dict__["_listed"] = tuple(moves)
        return moves

    def check(self, move: object) -> Move:
        listed: Move
        for listed in self._listed:
            if listed is move:
                return listed
        if move is END and not self.free_card and self.to_move is not None:
            return END
        if not (isinstance(move, Move) and well_formed(move)):
            move = read_move(str(move) if isinstance(move, Move) else move)
        if refusal := self._out_of_order(move) or self._absent(move) or _misuse(move):
            raise IllegalMove(refusal)
        return move

    def _out_of_order(self, move: Move) -> str:
        if self.to_move is None:
            return "The game is over, so there is no move to make."
        if self.free_card == (move.kind in ("free", "decline")):
            return ""
        if self.free_card:
            return "You paid exactly, so first take a free card from the lineup, or decline."
        return "No free card is on offer. One comes straight after an exact payment."

    def _absent(self, move: Move) -> str:
        if move.card and move.card not in self.lineup[:]:
            return f"{move.card.pretty} is not in the lineup."
        if len(set(move.spent).intersection(self.hand)) == len(move.spent):
            return ""
        if twice := repeated(move.spent):
            return f"{twice.pretty} is named twice, and a card can be used only once."
        stray = next(card for card in move.spent if card not in self.hand)
        return f"{stray.pretty} is not in your hand."

    def sample(self, rng: Random) -> "DeckBuilderState":
        from cardlab.games.deckbuilder.state import dealt

        return dealt(self.but(seat=0), drawn_seed(rng))

    def picks(self, move: Move) -> tuple[str, ...]:
        return tuple(str(card) for card in (move.card, *move.spent) if card)

    def standing(self) -> tuple[float, ...]:
        return (len(self.game.market_cards) - self.cards_left,)


def _plays(view: DeckBuilderView) -> list[Move]:
    """The moves when no free card is on offer."""
    purse, lineup, funds = view.hand[::-1], view.lineup, 0
    aces: tuple[Card, ...] = ()
    while purse and purse[-1].rank == ACE:
        purse, aces = purse[:-1], (*aces, purse[-1])
    moves, lowest = [], {}
    for coin in purse:
        funds += coin.rank
        lowest[coin.suit] = coin
    for card in lineup:
        if card.suit in lowest and ACE < card.rank <= funds:
            for spent in paying(purse, card.rank, funds - card.rank, lowest[card.suit]):
                moves.append(row(Move, ("buy", card, spent)))
    for ace in aces:
        for card in lineup:
            if card.rank != ACE:
                moves.append(row(Move, ("ace", card, (ace,))))
    for coin in purse:
        if coin not in DRAWS:
            break
        moves.append(_DRAWING[coin])
    moves.append(END)
    return moves


def _misuse(move: Move) -> str:
    """What is wrong with using the cards in this way, if anything."""
    kind, card, spent = move
    if kind == "draw" and not (len(spent) == 1 and spent[0] in DRAWS):
        return "Draw with one face card at a time: a Jack draws 1, a Queen 2 and a King 3."
    if card is None or kind == "free":
        return ""
    if card.rank == ACE:
        return f"{card.pretty} can only be taken as the free card after an exact payment."
    if kind == "ace":
        if len(spent) == 1 and spent[0].rank == ACE:
            return ""
        return f"Only a single ace takes a card. To pay for {card.pretty}, buy it."
    if not spent:
        return f"Name the cards that pay for {card.pretty}, as in: buy 10C with 9D 2C."
    return "" if can_pay(spent, card) else shortfall(spent, card)
