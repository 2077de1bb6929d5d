"""The DeckBuilder class: it deals, sets up positions, and names the bots, scene and advice."""

from functools import lru_cache

from cardlab.core.cards import Cards, check_named_once, in_order, without
from cardlab.core.chance import bot_stream, check_seed, shuffled
from cardlab.core.encoding import Encoding
from cardlab.core.errors import CardlabError
from cardlab.core.events import Event, Log
from cardlab.core.game import Bot, Measure, random_bot, set_position
from cardlab.core.hooks import Aids
from cardlab.core.options import Option
from cardlab.core.state import Outcome
from cardlab.core.words import counted
from cardlab.games.deckbuilder import advice
from cardlab.games.deckbuilder.bots import simple
from cardlab.games.deckbuilder.bots.encoding import DeckBuilderEncoding
from cardlab.games.deckbuilder.bots.expert import expert, master
from cardlab.games.deckbuilder.rules import (
    DeckBuilderRules,
    DeckBuilderState,
    DeckBuilderView,
    with_outcome,
)
from cardlab.games.deckbuilder.scene import scene_of


class DeckBuilder(DeckBuilderRules):
    """Buy up the whole market. The sooner you finish, the better you score."""

    name = "deckbuilder"
    title = "Solitaire Deck-builder"
    blurb = "Start with ten small cards, and buy the rest of the pack in as few turns as you can."
    credit = "Posted, without a title, for the 2013 Solitaire Print and Play Contest."
    measure = Measure("expected turns", higher_is_better=False)
    playout_speed = 20_000
    aids = Aids(
        scene_of,
        advice.shortlist,
        why=advice.why,
        odds=advice.odds,
        evaluator=advice.evaluator,
        seconds=0.25,
    )

    @property
    def rules(self) -> tuple[str, ...]:
        return (
            "Acquire all 38 market cards in as few turns as you can. Each turn you draw "
            f"{counted(self.hand_size, 'card')}, and may buy as often as they allow.",
            "To buy a lineup card, pay at least its value (Jack 11, Queen 12, King 13), with at "
            "least one card of its suit. There is no change.",
            "Pay exactly, and you may take any other lineup card free. Aces come in no other way.",
            "In place of paying with it, play a Jack to draw 1 card, a Queen for 2, a King for 3.",
            "Spend an ace, and any lineup card is yours, unless it is another ace.",
            "When the turn ends, all that you held, paid or acquired is discarded and the lineup "
            "is refilled. An empty deck is made again from the discards.",
            "You lose if only aces are left, so keep one other card in the market for each ace.",
            "The 4s and 5s beside your piles only count turns, by the pips that they show.",
        )

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": simple, "expert": expert, "master": master}

    def worth(self, outcome: Outcome, seat: int) -> float:
        return float(outcome.scores[seat])

    @property
    def penalty(self) -> float:
        return self.max_turns + 1.0

    def par(self, seed: int) -> int:
        """The expert's score on this deal."""
        return _expert_score(self, check_seed(seed))

    def encoding(self) -> Encoding:
        return DeckBuilderEncoding()

    def setup(self, seed: int) -> DeckBuilderState:
        return self._arranged({}, 1, seed)

    @set_position
    def position(
        self,
        *,
        hand: str | None = None,
        lineup: str | None = None,
        market: str | None = None,
        deck: str | None = None,
        discard: str | None = None,
        turn: int = 1,
        seed: int = 0,
    ) -> DeckBuilderState:
        """A set position. The seed deals the hand and the lineup, if they are left out.

        `market` is all of the face-down rest, top card first; when it is given, market cards named
        nowhere are in the player's deck. `deck` is the cards on top of that deck.
        """
        given = {"hand": hand, "lineup": lineup, "market": market, "deck": deck, "discard": discard}
        named = {part: Cards.parse(text) for part, text in given.items() if text is not None}
        check_named_once(*named.values())
        for part, cards in named.items():
            for card in cards:
                if card in self.counter_cards:
                    raise CardlabError(f"{card.pretty} counts the turns, so it is never in play.")
                if part in ("lineup", "market") and card in self.starting_cards:
                    raise CardlabError(f"{card.pretty} starts in your deck, so it is not for sale.")
        if (size := len(named.get("lineup", ()))) > self.lineup_size:
            raise CardlabError(f"lineup takes {self.lineup_size} cards at most, not {size}.")
        return self._arranged(named, Option(1, "", 1, self.max_turns).check("turn", turn), seed)

    def _arranged(self, named: dict[str, Cards], turn: int, seed: int) -> DeckBuilderState:
        owned, unnamed = self.starting_cards, self.market_cards
        if named:
            owned, unnamed = without(owned, *named.values()), without(unnamed, *named.values())
        if "market" in named:
            market, owned = named["market"][:], Cards(owned + unnamed)
        else:
            market = tuple(shuffled(unnamed, seed, "market"))
        deck = (*named.get("deck", ()), *shuffled(owned, seed, "deck"))
        hand, lineup = named.get("hand"), named.get("lineup")
        if hand is None:
            hand, deck = Cards(deck[: self.hand_size]), deck[self.hand_size :]
        if lineup is None:
            lineup, market = Cards(market[: self.lineup_size]), market[self.lineup_size :]
        told = "Turn {0}. {who} drew {1}. The lineup was {2}."
        seen = DeckBuilderView(
            self,
            turn,
            hand=in_order(hand),
            lineup=lineup,
            market=in_order(market),
            deck=in_order(deck),
            discard=in_order(named.get("discard", ())),
            aside=Cards(),
            events=Log((Event("deal", 0, told, (turn, hand, lineup)),)),
        )
        return DeckBuilderState(with_outcome(seen), deck, market, seed)


@lru_cache(maxsize=1024)
def _expert_score(game: DeckBuilder, seed: int) -> int:
    state = game.deal(seed)
    while state.outcome is None:
        state = state.play(expert(state.view(0), bot_stream(seed, 0, len(state.steps))))
    return int(state.outcome.scores[0])
