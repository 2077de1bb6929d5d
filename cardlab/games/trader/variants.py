"""How Strategic, Partner and Wealth Trader differ: their options, their scores and their ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.options import option
from cardlab.core.words import counted
from cardlab.games.trader.cards import HAND, Holdings
from cardlab.games.trader.dealer import Dealer
from cardlab.games.trader.game import Trader
from cardlab.games.trader.moves import THROWS, Move
from cardlab.games.trader.rules import fallback, time_to_move
from cardlab.games.trader.scene import scene_with_clocks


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


class TimedDealer(Dealer):
    """Wealth Trader's dealer, which also runs the game's clock and the turn's."""

    game: "WealthTrader"

    def decide(self, move: Move, seconds: float | None) -> None:
        if seconds is None and self.spent_plainly():
            return Dealer.decide(self, move, seconds)  # quicker than super()
        game, seen = self.game, self.seen
        seconds, limit = game.pace if seconds is None else seconds, time_to_move(seen)
        self.spend(min(seconds, limit))
        # The table plays the fallback at the very moment that time is up.
        if seconds < limit or (seconds == limit and move != fallback(seen)):
            return super().decide(move, seconds)
        if seen.aimed is None:
            self.decisions += 1
            return self.end_turn()
        self.tell("late", self.to_move, "{who} took too long, so the answer was made by rule.")
        lot = Stream(self.seed, "late", self.decisions)
        return super().decide(lot.choice(THROWS) if seen.phase == "throw" else fallback(seen), 0)

    def spent_plainly(self) -> bool:
        """A fast path: add `pace` to the clocks if it is whole and ends none. Returns if it did."""
        game, pace = self.game, self.game.pace
        elapsed, turn = self.elapsed + pace, self.turn_elapsed + pace
        if elapsed >= game.seconds or turn >= game.turn_seconds or elapsed % 1.0 or turn % 1.0:
            return False
        self.elapsed = elapsed
        if self.to_move == self.turn:
            self.turn_elapsed = turn
        return True

    def spend(self, seconds: float) -> None:
        # Rounding keeps thirty moves of 0.1 s at exactly 3 s.
        self.elapsed = min(round(self.elapsed + seconds, 6), self.game.seconds)
        if self.to_move == self.turn:
            self.turn_elapsed = min(round(self.turn_elapsed + seconds, 6), self.game.turn_seconds)

    def turn_is_over(self) -> bool:
        game = self.game
        return (
            not self.plays_left
            or self.elapsed >= game.seconds
            or self.turn_elapsed >= game.turn_seconds
        )

    def end_turn(self) -> None:
        if self.elapsed >= self.game.seconds:
            return self.finish("time")
        if self.plays_left and self.turn_elapsed >= self.game.turn_seconds:
            self.tell("end", self.turn, "{who} ran out of time for the turn.")
        return Dealer.end_turn(self)


class WealthTrader(Trader):
    """Be the richest when time is up. A move made without `seconds` takes `pace` seconds."""

    name = "wealth-trader"
    title = "Wealth Trader"
    blurb = "Fifteen minutes, thirty seconds a turn: end with the most on the table."
    dealer = TimedDealer
    aids = replace(Trader.aids, scene=scene_with_clocks)

    minutes: float = option(15.0, "Minutes in the game", 0.01, 120)
    turn_seconds: float = option(30.0, "Seconds in a turn", 1, 600)
    pace: float = option(5.0, "Seconds for a simulated move", 0.1, 600)

    @cached_property
    def seconds(self) -> float:
        return round(self.minutes * 60, 6)

    @property
    def rules(self) -> tuple[str, ...]:
        return (
            f"Be the richest after {self.minutes:g} minute{'s' * (self.minutes != 1)}. Your bank "
            "and the certificates on your table count, and your hand does not.",
            *super().rules,
            "Sets do not win here, but only a Takeover can take one from you.",
            f"A turn lasts {self.turn_seconds:g} seconds at most. Its clock stops while a rival "
            "answers your card.",
        )

    def validate(self) -> None:
        super().validate()
        if not any(card.value for card in self.pack if card.kind in ("cash", "certificate")):
            raise CardlabError(
                "Nobody can get rich with this deck: its cash and the certificates in play "
                "add up to $0."
            )

    def scores(self, holdings: Sequence[Holdings]) -> tuple[int, ...]:
        return tuple([held.wealth for held in holdings])

    def score_text(self, score: float) -> str:
        return f"${score:,}"
