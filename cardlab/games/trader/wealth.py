"""Wealth Trader: the same turn, against two clocks, and the richest wins."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError
from cardlab.core.options import option
from cardlab.core.scene import Clock, Deadline, Scene
from cardlab.games.trader.dealer import Dealer
from cardlab.games.trader.game import Trader
from cardlab.games.trader.holdings import Holdings
from cardlab.games.trader.moves import END, THROWS, Move
from cardlab.games.trader.scene import scene_of
from cardlab.games.trader.view import TraderView


class TimedDealer(Dealer):
    game: "WealthTrader"

    def decide(self, move: Move, seconds: float | None) -> None:
        if seconds is None and self.spent_plainly():
            return Dealer.decide(self, move, seconds)  # quicker than super()
        game, seen = self.game, self.seen
        seconds, limit = game.pace if seconds is None else seconds, time_to_move(seen)
        self.spend(min(seconds, limit))
        # The table plays the fallback at the very moment that time is up.
        if seconds < limit or (seconds == limit and move != _fallback(seen)):
            return super().decide(move, seconds)
        if seen.aimed is None:
            self.decisions += 1
            return self.end_turn()
        self.tell("late", self.to_move, "{who} took too long, so the answer was made by rule.")
        lot = Stream(self.seed, "late", self.decisions)
        return super().decide(lot.choice(THROWS) if seen.phase == "throw" else _fallback(seen), 0)

    def spent_plainly(self) -> bool:
        """Spend a pace of whole seconds that ends no clock, with no rounding, as simulations do."""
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


def _fallback(view: TraderView) -> Move:
    """What is done for someone who is out of time. A late throw is then drawn by lot."""
    if view.phase == "pay":
        return Move("pay", mine=view.mine.usual_payment(view.owed))
    return END if view.phase == "play" else view.legal[0]


def time_to_move(view: TraderView) -> float:
    """How many seconds the seat to move has. A card in progress outlasts the game's clock."""
    game = view.game
    if view.aimed:
        return game.turn_seconds
    return round(min(game.turn_seconds - view.turn_elapsed, game.seconds - view.elapsed), 6)


def _with_clocks(view: TraderView, picked: tuple[str, ...], names: Sequence[str]) -> Scene:
    scene, game, playing = scene_of(view, picked, names), view.game, view.outcome is None
    turn_left = game.turn_seconds - view.turn_elapsed
    clocks = [
        Clock("Game", game.seconds - view.elapsed, game.seconds, playing),
        Clock("Turn", turn_left, game.turn_seconds, view.to_move == view.turn),
        Clock("Answer", game.turn_seconds, game.turn_seconds),
    ]
    due = Deadline(time_to_move(view), str(_fallback(view))) if view.legal else None
    return replace(scene, clocks=tuple(clocks[: 1 + playing + bool(view.aimed)]), deadline=due)


class WealthTrader(Trader):
    """Be the richest when time is up. A move made without `seconds` takes `pace` seconds."""

    name = "wealth-trader"
    title = "Wealth Trader"
    blurb = "Fifteen minutes, thirty seconds a turn: end with the most on the table."
    dealer = TimedDealer
    aids = replace(Trader.aids, scene=_with_clocks)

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
