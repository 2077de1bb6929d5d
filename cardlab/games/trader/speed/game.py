"""The SpeedTrader class: it deals, and names the bots, scene and advice."""

from cardlab.core.chance import shuffled
from cardlab.core.encoding import Encoding
from cardlab.core.events import Event, Log
from cardlab.core.game import Bot, random_bot
from cardlab.core.hooks import Aids
from cardlab.core.state import Outcome
from cardlab.games.trader.speed import advice
from cardlab.games.trader.speed.bots import expert, master, simple
from cardlab.games.trader.speed.bots.encoding import SpeedEncoding
from cardlab.games.trader.speed.rules import SpeedRules, SpeedState, SpeedView
from cardlab.games.trader.speed.scene import scene_of


class SpeedTrader(SpeedRules):
    """Be first to claim when the centre card has the colour of yours."""

    name = "speed-trader"
    title = "Speed Trader"
    blurb = "A race of reflexes: when the centre card matches your colour, claim it first."
    credit = "One of the four games in the Trader box."
    later_play = "expert"
    playout_speed = 60_000
    aids = Aids(
        scene_of,
        advice.shortlist,
        why=advice.why,
        odds=advice.odds,
        evaluator=advice.evaluator,
        alike=advice.alike,
        merits=advice.merits,
    )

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
        return {"random": random_bot, "simple": simple, "expert": expert, "master": master}

    def worth(self, outcome: Outcome, seat: int) -> float:
        return outcome.payoffs[seat]

    def encoding(self) -> Encoding:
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
