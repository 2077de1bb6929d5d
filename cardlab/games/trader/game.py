"""The Trader base class: it deals, sets up positions, and names the bots, scene and advice."""

from cardlab.core.cards import separated
from cardlab.core.chance import shuffled
from cardlab.core.encoding import Encoding
from cardlab.core.errors import CardlabError, as_text, quote
from cardlab.core.events import Event, Log
from cardlab.core.game import Bot, random_bot, set_position
from cardlab.core.hooks import Aids
from cardlab.core.words import counted
from cardlab.games.trader import advice
from cardlab.games.trader.bots import simple
from cardlab.games.trader.bots.certain import certain
from cardlab.games.trader.bots.encoding import TraderEncoding
from cardlab.games.trader.bots.expert import expert, master
from cardlab.games.trader.cards import HAND, PLAYS, Holdings, Pile, TraderCard, less
from cardlab.games.trader.dealer import Dealer, TraderState
from cardlab.games.trader.guidance import RULES
from cardlab.games.trader.rules import TraderRules, TraderView
from cardlab.games.trader.scene import scene_of


class Trader(TraderRules):
    """The base class of Strategic, Wealth and Partner Trader."""

    credit = "One of the four games in the Trader box."
    playout_speed = 20_000
    dealer = Dealer
    aids = Aids(
        scene_of,
        advice.shortlist,
        why=advice.why,
        odds=advice.odds,
        evaluator=advice.evaluator,
        alike=advice.alike,
        certain=certain,
        merits=advice.merits,
    )

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": simple, "expert": expert, "master": master}

    @property
    def rules(self) -> tuple[str, ...]:
        return (
            f"On your turn you draw up to {HAND} cards, then play up to {PLAYS}. You draw from "
            "Deck Out, and used cards go to Deck In.",
            "Cash goes in your bank, and certificates on your table, where two of a colour make "
            "a set. A certificate without a partner is a single.",
            f"A Set Maker makes a set with any single. {RULES['freed']}",
            "Every other card says what it does.",
            "Fees are paid from your bank and your table, never your hand, and get no change.",
        )

    @property
    def notice(self) -> str:
        if not self.deck.is_ours:
            return ""
        return (
            "The cash, the card values and the action cards are our stand-in, not those of the "
            "boxed game: its rulebook does not list them."
        )

    def encoding(self) -> Encoding:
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
        named, and so fills each hand. A list of cards does as well, and so does one for each seat.
        """
        left = list(self.pack)

        def take(text: str) -> Pile:
            cards = []
            for word in separated(text.casefold().replace("$", "").replace("set maker", "wild")):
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

    def _cards_text(self, cards: object) -> str:
        if not isinstance(cards, list | tuple):
            return _code(cards)
        parts = [part.cards if isinstance(part, Holdings) else part for part in cards]
        texts = [
            " ".join(map(_code, part)) if isinstance(part, list | tuple) else _code(part)
            for part in parts
        ]
        by_seat = any(isinstance(part, list | tuple) for part in parts) or any(
            len(separated(text.casefold().replace("set maker", "wild"))) != 1 for text in texts
        )
        return (" / " if by_seat else " ").join(texts)

    def _opening(
        self, seed: int, hands: list[Pile], tables: list[Pile], top: Pile, deck_in: Pile
    ) -> TraderState:
        named = sum(hands + tables, top + deck_in)
        stock = tuple(shuffled(less(self.pack, named) if named else self.pack, seed, "deck"))
        for seat, hand in enumerate(hands):
            hands[seat], stock = hand + stock[: HAND - len(hand)], stock[HAND - len(hand) :]
        onlooker = TraderView(
            game=self,
            holdings=tuple(Holdings().gaining(cards) for cards in tables),
            hand_sizes=(HAND,) * self.players,
            locked=(False,) * self.players,
            deck_in=deck_in,
            deck_out_size=len(top + stock),
            events=Log((Event("deal", None, "Each player was dealt {0} cards.", (HAND,)),)),
        )
        dealer = self.dealer(onlooker, tuple(hands), top + stock, (), "", seed, 0)
        dealer.judge(*range(self.players))
        return dealer.state()


def _code(card: object) -> str:
    if isinstance(card, TraderCard):
        return card.code
    if isinstance(card, str | int):
        return as_text(card)
    raise CardlabError(f"{quote(card)} is not a Trader card. Write one as red, raid or 3.")
