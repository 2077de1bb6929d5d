"""What the three games share: the deck, the deal, set positions and the bots."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from cardlab.core.chance import shuffled
from cardlab.core.encoding import Encoding
from cardlab.core.errors import CardlabError, as_text, quote
from cardlab.core.events import Event, Log, Seat
from cardlab.core.game import Bot, Game, random_bot, set_position
from cardlab.core.options import option
from cardlab.core.scene import Counter, Scene
from cardlab.core.state import Outcome
from cardlab.core.words import counted
from cardlab.games.trader.bots import simple
from cardlab.games.trader.cards import HAND, PLAYS, Pile, less
from cardlab.games.trader.dealer import Dealer
from cardlab.games.trader.deck import Deck, deck_option
from cardlab.games.trader.expert import expert
from cardlab.games.trader.holdings import Holdings
from cardlab.games.trader.prospects import Prospects, SetProspects
from cardlab.games.trader.state import TraderState
from cardlab.games.trader.view import TraderView

_ENDINGS = {
    "target": "",
    "time": "Time ran out. ",
    "stalled": "Nothing was drawn or played for a whole round. ",
    "max_rounds": "The last round is over. ",
    "max_moves": "The game grew too long to go on. ",
}


class Trader(Game):
    """The turn that Strategic, Wealth and Partner Trader have in common."""

    credit = "One of the four games in the Trader box."
    playout_speed = 20_000
    dealer: ClassVar[type[Dealer]] = Dealer
    prospects: ClassVar[type[Prospects]] = SetProspects

    players: int = option(2, "Players", 2, 8)
    deck: Deck = deck_option()

    @abstractmethod
    def scores(self, holdings: Sequence[Holdings]) -> tuple[int, ...]:
        """Each seat's score as things stand."""

    @abstractmethod
    def score_text(self, score: float) -> str: ...

    @abstractmethod
    def counters(self, view: TraderView, seat: int) -> tuple[Counter, ...]:
        """What a seat's panel says of its progress."""

    @abstractmethod
    def dress(self, scene: Scene, view: TraderView) -> Scene:
        """The common scene, with whatever this game adds."""

    @property
    def sets_to_win(self) -> int | None:
        return None

    @property
    def last_round(self) -> int | None:
        return None

    def another_turn(self, view: TraderView) -> bool:
        """Whether the viewer can expect a turn after this one."""
        return True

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
    def rivals(self) -> tuple[tuple[int, ...], ...]:
        """Each seat's rivals, in the order that they play after it."""
        seats = list(range(self.players))
        return tuple(
            tuple(other for other in seats[seat:] + seats[:seat] if other not in self.team(seat))
            for seat in seats
        )

    @cached_property
    def partners(self) -> tuple[int | None, ...]:
        seats = range(self.players)
        return tuple(next((s for s in self.team(seat) if s != seat), None) for seat in seats)

    @property
    def _pack_text(self) -> str:
        left_out = len(self.deck) - len(self.pack)
        return f", once a pair of each colour is left out ({len(self.deck)} − {left_out})" * bool(
            left_out
        )

    def validate(self) -> None:
        if len(self.pack) < HAND * self.players:
            raise CardlabError(
                f"This deck cannot be dealt: {self.players} players × {HAND} cards = "
                f"{HAND * self.players}, and it has {len(self.pack)}{self._pack_text}."
            )

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": simple, "expert": expert}

    @property
    def rules(self) -> tuple[str, ...]:
        return (
            f"On your turn you draw up to {HAND} cards, then play up to {PLAYS}. You draw from "
            "Deck Out, and used cards go to Deck In.",
            "Cash goes in your bank, and certificates on your table, where two of a colour make "
            "a set. A certificate without a partner is a single.",
            "A Set Maker makes a set with any single. Every other card says what it does.",
            "Fees are paid from your bank and your table, never your hand, and get no change.",
        )

    @property
    def notice(self) -> str:
        if not set(self.deck.rows) <= set(Deck.stand_in().rows) and self.deck != Deck.stand_in():
            return ""
        return (
            "The cash, the card values and the action cards are our stand-in, not those of the "
            "boxed game: its rulebook does not list them."
        )

    def worth(self, outcome: Outcome, seat: int) -> float:
        return outcome.payoffs[seat]

    def ending(self, outcome: Outcome) -> Event:
        first, *others = outcome.winners
        verb = "won" if len(outcome.winners) == len(self.team(first)) else "shared the win,"
        seats = [f"{{{n}:object}}" for n in range(1, len(outcome.winners))]
        who = ", ".join(["{who}", *seats[:-1]]) + "".join(f" and {last}" for last in seats[-1:])
        details = (self.score_text(outcome.scores[first]), *map(Seat, others))
        return Event("over", first, f"{_ENDINGS[outcome.reason]}{who} {verb} with {{0}}.", details)

    def encoding(self) -> Encoding:
        from cardlab.games.trader.encoding import TraderEncoding

        return TraderEncoding(self)

    def setup(self, seed: int) -> TraderState:
        seats = self.players
        return self._opening(seed, [()] * seats, [()] * seats, (), ())

    @set_position
    def position(
        self,
        *,
        hands: str = "",
        tables: str = "",
        deck_out: str = "",
        deck_in: str = "",
        seed: int = 0,
    ) -> TraderState:
        """A set position, with seat 0 to play: `hands="red 3 raid / veto", tables="red / 2 sky"`.

        Slashes part the seats. `deck_out` is its top cards. The seed deals every card that is not
        named, and so fills each hand.
        """
        left = list(self.pack)

        def take(text: str) -> Pile:
            cards = []
            for word in text.casefold().replace("$", "").replace(",", " ").split():
                card = next((card for card in left if card.code == word), None)
                if card is None:
                    raise CardlabError(f"The pack has no {quote(word)} left for this position.")
                left.remove(card)
                cards.append(card)
            return tuple(cards)

        def by_seat(text: str) -> list[Pile]:
            parts = as_text(text or "").split("/")
            if len(parts) > self.players:
                raise CardlabError(f"There are {self.players} seats, not {len(parts)}.")
            return [*map(take, parts), *[()] * (self.players - len(parts))]

        held, tabled = by_seat(hands), by_seat(tables)
        top, used = take(as_text(deck_out or "")), take(as_text(deck_in or ""))
        if max(map(len, held)) > HAND:
            raise CardlabError(f"A hand starts with {counted(HAND, 'card')} at most.")
        if len(left) < HAND * self.players - sum(map(len, held)):
            raise CardlabError("Too few cards are left unnamed to fill the hands.")
        placed = ("certificate", "set maker", "cash")
        strays = [card for card in sum(tabled, ()) if card.kind not in placed]
        if strays := strays or [card for card in used if card.kind in placed]:
            raise CardlabError(
                f"{strays[0].pretty} cannot lie there. Action cards go on Deck In, and the "
                "others on a table."
            )
        return self._opening(seed, held, tabled, top, used)

    def _opening(
        self, seed: int, hands: list[Pile], tables: list[Pile], top: Pile, deck_in: Pile
    ) -> TraderState:
        stock = tuple(shuffled(less(self.pack, sum(hands + tables, top + deck_in)), seed, "deck"))
        for seat, hand in enumerate(hands):
            hands[seat], stock = hand + stock[: HAND - len(hand)], stock[HAND - len(hand) :]
        onlooker = TraderView(
            game=self,
            holdings=tuple(Holdings().gaining(cards) for cards in tables),
            hand_sizes=(HAND,) * self.players,
            locked=(False,) * self.players,
            deck_in=deck_in,
            deck_out_size=len(top + stock),
            round=1,
            turn=0,
            plays_left=PLAYS,
            phase="play",
            aimed=None,
            ties=0,
            idle=True,
            decisions=0,
            elapsed=0.0,
            turn_elapsed=0.0,
            events=Log((Event("deal", None, "Each player was dealt {0} cards.", (HAND,)),)),
            outcome=None,
            to_move=0,
            seat=None,
            hand=(),
            passed=(),
            throw="",
        )
        dealer = self.dealer(onlooker, tuple(hands), top + stock, (), "", seed, 0)
        dealer.judge(*range(self.players))
        return dealer.state()
