"""What Strategic, Wealth and Partner Trader share: the pack, a seat's view, and the legal moves."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from random import Random
from typing import Any, ClassVar, Literal, cast

from cardlab.core.encoding import seats_from
from cardlab.core.errors import CardlabError, IllegalMove, quote
from cardlab.core.events import Event, Log, Seat, row
from cardlab.core.game import Game
from cardlab.core.options import option
from cardlab.core.state import Outcome, State, View
from cardlab.core.words import seat_names, won
from cardlab.games.trader import hidden
from cardlab.games.trader.cards import HAND, PLAYS, Holdings, Pile, TraderCard, less, worth
from cardlab.games.trader.decks.deck import Deck, deck_option
from cardlab.games.trader.moves import (
    ALLOW,
    END,
    THROWS,
    VETO,
    Move,
    in_words,
    plain_uses,
    read_move,
)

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
        """The average value of the cash and certificates in play, or 1 if that is 0."""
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

    def __getstate__(self) -> dict[str, object]:
        """A bot's every move goes to a worker, and these moves would be most of what is sent."""
        return {name: x for name, x in vars(self).items() if name not in ("uses", "passes")}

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


# What a seat sees, and its legal moves

Phase = Literal["play", "veto", "pay", "throw"]
_TARGETED = frozenset(("raid", "swap", "rps", "takeover"))  # at cards on a table


@dataclass(frozen=True, repr=False)
class TraderView(View):
    """The table from one seat. `turn` is whose turn it is; a rival may be `to_move`, to answer."""

    game: TraderRules
    holdings: tuple[Holdings, ...]
    hand_sizes: tuple[int, ...]
    locked: tuple[bool, ...]  # whose newest card was passed, and must wait for their turn
    deck_in: Pile
    deck_out_size: int
    events: Log[Event]
    round: int = 1
    turn: int = 0
    plays_left: int = PLAYS
    phase: Phase = "play"
    aimed: Move | None = None  # the card that is waiting for an answer
    ties: int = 0  # drawn throws over that card
    idle: bool = True  # nothing has been drawn or played this round
    decisions: int = 0
    elapsed: float = 0.0
    turn_elapsed: float = 0.0
    outcome: Outcome | None = None
    to_move: int | None = 0

    # Only this seat knows the rest.
    seat: int | None = None
    hand: Pile = ()  # longest held first
    passed: Pile = ()  # cards passed between you and your partner, and not yet played
    throw: str = ""  # your sealed throw

    @property
    def mine(self) -> Holdings:
        return Holdings() if self.seat is None else self.holdings[self.seat]

    @property
    def rivals(self) -> tuple[int, ...]:
        return () if self.seat is None else self.game.rivals[self.seat]

    @property
    def partner(self) -> int | None:
        return None if self.seat is None else self.game.partners[self.seat]

    @property
    def partner_holds(self) -> Pile:
        """The cards that you passed, and that your partner has yet to play."""
        return less(self.passed, self.hand)

    @property
    def playable(self) -> Pile:
        """Your hand, less a passed card that must wait for your turn."""
        return self.hand[:-1] if self.seat is not None and self.locked[self.seat] else self.hand

    @property
    def can_pass(self) -> bool:
        partner = None if self.seat is None else self.game.partners[self.seat]
        return partner is not None and not self.locked[partner] and self.hand_sizes[partner] < HAND

    @property
    def owed(self) -> int:
        """What the seat to move must pay."""
        card = self.aimed.card if self.aimed else None
        return card.value if card and self.phase == "pay" else 0

    @property
    def face_up(self) -> Pile:
        """The cards that everyone can see."""
        aimed = [self.aimed.card] if self.aimed and self.aimed.card else []
        tabled = [card for holdings in self.holdings for card in holdings.cards]
        return (*self.deck_in, *aimed, *tabled)

    @property
    def unseen(self) -> Pile:
        """The cards in Deck Out and in other hands, in an order that reveals nothing."""
        return less(self.game.pack, [*self.hand, *self.passed, *self.face_up])

    @property
    def sealed(self) -> bool:
        return self.phase == "throw" and not self.outcome

    @property
    def clock(self) -> float:
        return self.elapsed

    @cached_property
    def trail(self) -> hidden.Trail:
        """What the reshuffles reveal about which cards each hand may hold."""
        return hidden.follow(self)

    @property
    def legal(self) -> tuple[Move, ...]:
        """The legal moves. They are listed on first use, since there can be thousands."""
        if not self._listed and self.seat == self.to_move is not None:
            self.__dict__["_listed"] = legal_moves(self)
        return self._listed

    def moves(self) -> list[Move]:
        return [*self.legal]

    def check(self, move: object) -> Move:
        listed: Move
        for listed in self._listed:
            if listed is move:
                return listed
        if type(move) is Move and move in self.legal:
            return self.legal[self.legal.index(move)]
        if self.seat is None or self.seat != self.to_move:
            raise IllegalMove("It is not your move.")
        if not isinstance(move, str | Move):
            raise IllegalMove(f"{quote(move)} is not a move. Take one from view.moves().")
        return read_move(self, str(move))

    def sample(self, rng: Random) -> State:
        return cast(State, self.game.dealer(self, *hidden.guess(self, rng)).state())

    def picks(self, move: Move) -> tuple[str, ...]:
        return tuple(card.face.id for card in (move.card, *move.mine, *move.theirs) if card)

    def describe(self, move: Move, names: Sequence[str] | None = None) -> str:
        return in_words(move, names or seat_names(self.game.players, self.seat))

    def standing(self) -> tuple[float, ...]:
        return self.game.scores(self.holdings)


def legal_moves(view: TraderView) -> tuple[Move, ...]:
    """The legal moves of the seat to move."""
    if view.phase == "play":
        return _plays(view)
    if view.phase == "throw":
        return THROWS
    moves = [ALLOW] if view.phase == "veto" else []
    if view.phase == "pay":
        for cards in view.mine.payments(view.owed):
            moves.append(row(Move, ("pay", None, cards, None, (), False)))
    for card in view.playable:
        if card.kind == "veto":
            return (*moves, VETO)
    return tuple(moves)


def _plays(view: TraderView) -> tuple[Move, ...]:
    # Of cards that play alike, the one held longest goes, which tells nothing of the others.
    distinct: dict[str, TraderCard] = {}
    moves: list[Move] = []
    game = view.game
    uses = game.uses[view.turn]
    for card in view.hand:
        if card.code in distinct:
            continue
        distinct[card.code] = card
        if card.kind in _TARGETED:
            _aim(view, card, moves)
        elif card.kind == "set maker" and (singles := view.mine.singles):
            for single in singles:
                moves.append(row(Move, ("table", card, (single,), None, (), False)))
            continue
        moves += uses[card.index]
    if game.partners[0] and view.can_pass:
        passes = game.passes
        for code in distinct:
            moves.append(passes[distinct[code].index])
    moves.append(END)
    return tuple(moves)


def _aim(view: TraderView, card: TraderCard, moves: list[Move]) -> None:
    """Add to `moves` each way to aim the card at a rival's table."""
    kind, holdings, rivals = card.kind, view.holdings, view.game.rivals[view.turn]
    if kind == "takeover":
        for rival in rivals:
            alike = set()
            for pair in holdings[rival].sets:
                one, other = pair[0].code, pair[1].code
                if (one, other) not in alike and (other, one) not in alike:
                    alike.add((one, other))
                    moves.append(row(Move, (kind, card, (), rival, pair, False)))
        return
    for stake in (None,) if kind == "raid" else holdings[view.turn].singles:
        mine = () if stake is None else (stake,)
        for rival in rivals:
            for theirs in holdings[rival].singles:
                moves.append(row(Move, (kind, card, mine, rival, (theirs,), False)))


# Running out of time, in Wealth Trader


def fallback(view: TraderView) -> Move:
    """The move made for a player who is out of time. A late throw is then made random."""
    if view.phase == "pay":
        return Move("pay", mine=view.mine.usual_payment(view.owed))
    return END if view.phase == "play" else view.legal[0]


def time_to_move(view: TraderView) -> float:
    """The seconds that the seat to move has. An answer may go past the end of the game."""
    game = view.game
    if view.aimed:
        return game.turn_seconds
    return round(min(game.turn_seconds - view.turn_elapsed, game.seconds - view.elapsed), 6)
