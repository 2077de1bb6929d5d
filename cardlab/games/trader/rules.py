"""What the three games' rules share: the pack, the seats, and how a game is scored and ends."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import Any, ClassVar

from cardlab.core.encoding import seats_from
from cardlab.core.errors import CardlabError
from cardlab.core.events import Event, Seat
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.core.state import Outcome
from cardlab.core.words import won
from cardlab.games.trader.cards import HAND, Pile, less, worth
from cardlab.games.trader.deck import Deck, deck_option
from cardlab.games.trader.holdings import Holdings
from cardlab.games.trader.moves import Move, plain_uses

_ENDINGS = {
    "target": "",
    "time": "Time ran out. ",
    "stalled": "Nothing was drawn or played for a whole round. ",
    "max_rounds": "The last round is over. ",
    "max_moves": "The game grew too long to go on. ",
}


class TraderRules(Game):
    dealer: ClassVar[Any]  # the class of Dealer that carries out the moves

    players: int = option(2, "Players", 2, 8)
    deck: Deck = deck_option()
    turn_seconds: float = inf
    pace: float = 0.0

    @abstractmethod
    def scores(self, holdings: Sequence[Holdings]) -> tuple[int, ...]:
        """Each seat's score as things stand."""

    @abstractmethod
    def score_text(self, score: float) -> str: ...

    @property
    def sets_to_win(self) -> int | None:
        return None

    @property
    def last_round(self) -> int | None:
        return None

    @property
    def seconds(self) -> float:
        """The length of the game."""
        return inf

    def has_won(self, holdings: Sequence[Holdings], seat: int) -> bool:
        target = self.sets_to_win
        return target is not None and self.scores(holdings)[seat] >= target

    @cached_property
    def pack(self) -> Pile:
        """The cards in play: the deck, less a pair of each colour for two or three players."""
        colours: dict[str, Pile] = {}
        for card in self.deck.certificates if self.players < 4 else ():
            colours[card.colour] = (*colours.get(card.colour, ()), card)[-2:]
        return less(self.deck, [card for pair in colours.values() if pair[1:] for card in pair])

    @cached_property
    def colour_bits(self) -> dict[str, int]:
        """A bit for each colour, and none for a card without one."""
        colours = dict.fromkeys(card.colour for card in self.pack if card.colour)
        return {"": 0, **{colour: 1 << place for place, colour in enumerate(colours)}}

    @cached_property
    def average_worth(self) -> float:
        """Of the cash and certificates in play, or 1 if they are worth nothing."""
        money = [card for card in self.pack if card.kind in ("cash", "certificate")]
        return worth(money) / max(1, len(money)) or 1.0

    @cached_property
    def rivals(self) -> tuple[tuple[int, ...], ...]:
        """Each seat's rivals, in the order that they play after it."""
        return tuple(
            tuple(other for other in seats_from(seat, self.players) if other not in self.team(seat))
            for seat in range(self.players)
        )

    @cached_property
    def uses(self) -> tuple[list[tuple[Move, ...]], ...]:
        """Each seat's `plain_uses` of each card, made once because every turn lists them."""
        return tuple([plain_uses(card, rivals) for card in self.deck] for rivals in self.rivals)

    @cached_property
    def passes(self) -> list[Move]:
        return [Move("pass", card) for card in self.deck]

    @cached_property
    def partners(self) -> tuple[int | None, ...]:
        seats = range(self.players)
        return tuple(next((s for s in self.team(seat) if s != seat), None) for seat in seats)

    @property
    def _pack_text(self) -> str:
        out = len(self.deck) - len(self.pack)
        return f", once a pair of each colour is left out ({len(self.deck)} − {out})" if out else ""

    def validate(self) -> None:
        if len(self.pack) < HAND * self.players:
            raise CardlabError(
                f"This deck cannot be dealt: {self.players} players × {HAND} cards = "
                f"{HAND * self.players}, and it has {len(self.pack)}{self._pack_text}."
            )

    def worth(self, outcome: Outcome, seat: int) -> float:
        return outcome.payoffs[seat]

    def ending(self, outcome: Outcome) -> Event:
        first, *others = outcome.winners
        verb = won(len(outcome.winners), self.players, len(self.team(first)))
        verb += "," * (verb != "won")
        seats = [f"{{{n}:object}}" for n in range(1, len(outcome.winners))]
        who = ", ".join(["{who}", *seats[:-1]]) + "".join(f" and {last}" for last in seats[-1:])
        details = (self.score_text(outcome.scores[first]), *map(Seat, others))
        return Event("over", first, f"{_ENDINGS[outcome.reason]}{who} {verb} with {{0}}.", details)
