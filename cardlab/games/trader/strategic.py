"""Strategic Trader, and Partner Trader, which plays it in pairs."""

from collections import Counter
from collections.abc import Sequence

from cardlab.core.errors import CardlabError
from cardlab.core.options import option
from cardlab.core.words import counted
from cardlab.games.trader.cards import HAND
from cardlab.games.trader.game import Trader
from cardlab.games.trader.holdings import Holdings


class StrategicTrader(Trader):
    """Be the first to collect the target number of sets."""

    name = "strategic-trader"
    title = "Strategic Trader"
    blurb = "Race to collect sets of company certificates, and raid, swap and charge your rivals."

    target: int = option(3, "Sets to win", 3, 5)
    max_rounds: int = option(60, "Rounds at most", 1, 200)

    @property
    def sets_to_win(self) -> int:
        return self.target

    @property
    def last_round(self) -> int:
        return self.max_rounds

    @property
    def rules(self) -> tuple[str, ...]:
        return (f"Be the first to have {self.target} sets on your table.", *super().rules)

    def validate(self) -> None:
        partners = len(self.team(0)) > 1
        if self.players > 3 and self.target > 4 and not partners:
            raise CardlabError(f"With 4 to 8 players the target is 3 or 4 sets, not {self.target}.")
        super().validate()
        colours = Counter(card.colour for card in self.pack if card.colour).values()
        makers = sum(card.kind == "set maker" for card in self.pack)
        pairs, odd = sum(n // 2 for n in colours), min(makers, sum(n % 2 for n in colours))
        # Partners can also split a pair, and give each half a Set Maker.
        more = odd + min(pairs, (makers - odd) // 2) * partners
        if pairs + more < self.target:
            raise CardlabError(
                f"This deck cannot reach the target of {self.target} sets. Its "
                f"{counted(sum(colours), 'certificate')} in play make {counted(pairs, 'pair')}"
                f"{self._pack_text}, and its {counted(makers, 'Set Maker')} can add {more}: "
                f"{pairs} + {more} = {pairs + more}."
            )

    def scores(self, holdings: Sequence[Holdings]) -> tuple[int, ...]:
        return tuple([len(held.sets) for held in holdings])

    def score_text(self, score: float) -> str:
        return counted(int(score), "set")


class PartnerTrader(StrategicTrader):
    """Strategic Trader in pairs: your sets and those of the player opposite add up."""

    name = "partner-trader"
    title = "Partner Trader"
    blurb = "Collect sets with the player opposite. You may pass them cards, but not a word."

    players: int = option(4, "Players", choices=(4, 6, 8))
    target: int = option(5, "Sets to win", 5, 8)

    @property
    def rules(self) -> tuple[str, ...]:
        return (
            f"Your partner sits opposite. Be the first pair with {self.target} sets between you.",
            *super().rules[1:],
            "Once a turn, as one of your plays, you may pass a card face down to your partner, "
            f"if they hold fewer than {HAND}. They cannot play it before their own turn.",
            "Your singles do not pair with your partner's, and you never aim a card at them.",
        )

    def team(self, seat: int) -> tuple[int, ...]:
        half = self.players // 2
        return (seat % half, seat % half + half)

    def scores(self, holdings: Sequence[Holdings]) -> tuple[int, ...]:
        half = self.players // 2
        return (
            tuple([len(holdings[s].sets) + len(holdings[s + half].sets) for s in range(half)]) * 2
        )
