"""Speed Trader's options and its deal."""

from functools import cached_property

from cardlab.core.chance import shuffled
from cardlab.core.encoding import Encoding
from cardlab.core.errors import CardlabError
from cardlab.core.events import Event, Log
from cardlab.core.game import Bot, Game, random_bot
from cardlab.core.options import option
from cardlab.core.words import counted
from cardlab.games.trader.cards import Pile
from cardlab.games.trader.deck import Deck
from cardlab.games.trader.speed.bots import expert, simple
from cardlab.games.trader.speed.reflexes import LEVELS, MOST_PLAYERS, read_reflexes
from cardlab.games.trader.speed.state import SpeedState
from cardlab.games.trader.speed.view import SpeedView


class SpeedTrader(Game):
    """Be first to claim when the centre card has the colour of yours."""

    name = "speed-trader"
    title = "Speed Trader"
    blurb = "A race of reflexes: when the centre card matches your colour, claim it first."
    credit = "One of the four games in the Trader box."
    later_play = "expert"
    playout_speed = 60_000

    players: int = option(2, "Players", 2, MOST_PLAYERS)
    window: float | None = option(3.0, "Seconds to claim", 0.1, 60, none="untimed")
    reflexes: str | tuple[str, ...] = option(
        "average", "Bots' reflexes", choices=tuple(LEVELS), read=read_reflexes
    )

    def validate(self) -> None:
        if not isinstance(self.reflexes, str) and len(self.reflexes) != self.players:
            raise CardlabError(
                f"reflexes names {counted(len(self.reflexes), 'level')} for {self.players} "
                "players. Give one for each seat, or a single word for all."
            )

    @cached_property
    def certificates(self) -> Pile:
        return Deck.stand_in().certificates

    @property
    def rules(self) -> tuple[str, ...]:
        race = "If several players claim a match, a lot picks the winner."
        if self.window is not None:
            race = f"The first true claim within {self.window:g} s wins the flip."
        return (
            "Everyone has one certificate. Each flip turns a new one up in the centre.",
            f"Claim if its colour is the colour of yours. {race}",
            "The winner takes the whole centre pile and every player's card of that colour. "
            "Whoever has no card then draws one.",
            "A false claim puts you out of that flip.",
            "When Deck Out is empty, whoever has won the most cards wins the game.",
        )

    @property
    def notice(self) -> str:
        return "The certificates' names and values are our stand-in. Only colour counts here."

    @property
    def bots(self) -> dict[str, Bot]:
        return {"random": random_bot, "simple": simple, "expert": expert}

    def encoding(self) -> Encoding:
        from cardlab.games.trader.speed.encoding import SpeedEncoding

        return SpeedEncoding(self.certificates)

    def setup(self, seed: int) -> SpeedState:
        cards, seats = tuple(shuffled(self.certificates, seed, "deck")), self.players
        seen = SpeedView(
            self,
            flip=1,
            held=tuple((card,) for card in cards[:seats]),
            centre=(cards[seats],),
            won=((),) * seats,
            events=Log((Event("deal", None, "Each player was dealt a certificate."),)),
        )
        return SpeedState(seen, cards[seats + 1 :], seed)
