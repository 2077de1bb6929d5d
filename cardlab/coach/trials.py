"""Compares moves by playing each to the end, in the same sampled deals."""

from collections.abc import Generator, Iterator, Sequence
from math import inf
from statistics import fmean
from typing import NamedTuple

from cardlab.core.chance import Stream
from cardlab.core.errors import CardlabError, IllegalMove
from cardlab.core.evaluator import Evaluator
from cardlab.core.game import Bot, Game, random_bot
from cardlab.core.hooks import Certain
from cardlab.core.state import Exact, Move, State, View
from cardlab.search.playouts import LONGEST_GAME, check_count, choices, endless
from cardlab.stats.estimate import Estimate
from cardlab.stats.playouts import average, better, lead

PATIENCE = 1_000  # moves that the later play gets to finish a game, before random play takes over
ENOUGH_PLAYOUTS = 4_000  # by default, for one position
LATE_DEALS = 200  # at most, for a move that is valued after the others
OPENING_SHARE = 1 / 6  # of a budget, for giving moves their first deal
_BUILT_IN = "random", "simple", "expert", "master"


class Budget(NamedTuple):
    """A limit on playouts and on the moves made in them. Work stops when either is reached."""

    playouts: float
    moves: float = inf

    def share(self, part: float) -> "Budget":
        return Budget(self.playouts * part, self.moves * part)


class LaterPlay:
    """The bot that finishes imagined games, in every seat."""

    def __init__(self, game: Game, bot: str | Bot | None, budget: int | None = 1) -> None:
        self._chosen = bot is not None
        if bot is None:
            bot = game.later_play if game.later_play in game.bots else "random"
        self.bot = game.bot(bot)
        self.name = bot if isinstance(bot, str) else getattr(bot, "__name__", "your bot")
        self.stalled = False
        # Another bot's speed is unknown, so it gets the cautious default.
        usual = self.bot in (game.bots.get(game.later_play), random_bot)
        self.speed: float = (game if usual else Game).playout_speed
        self.cost = 1.0  # of one of its moves, in moves that no bot has to think about
        if self.is_usual(budget) and (found := game.aids.affordable(game)):
            self.name, self.bot, self.cost = found
            self.speed = game.playout_speed  # in plain moves, so `cost` counts against it

    def is_usual(self, budget: int | None) -> bool:
        """Whether the caller left it to the coach how moves are valued."""
        return budget is None and not self._chosen

    def evaluator(self, view: View, budget: int | None, seed: int) -> Evaluator | None:
        make = view.game.aids.evaluator
        return make(view, seed) if make and self.is_usual(budget) else None

    def certain(self, view: View) -> Certain | None:
        """The moves that keep a certain win. None if a bot was chosen, since it may miss it."""
        return None if self._chosen else view.game.aids.certain(view)

    def exact(self, view: View) -> Exact | None:
        """The game's exact values. None if a bot was chosen, since they assume their own play."""
        return None if self._chosen else view.exact()

    def budget(self, playouts: int | None, seconds: float) -> Budget:
        """The playouts asked for, or else as many moves as usually take this long."""
        if playouts is None:
            return Budget(ENOUGH_PLAYOUTS, seconds * self.speed)
        return Budget(check_count("budget", playouts))

    def __str__(self) -> str:
        who = f"the {self.name} bot" if self.name in _BUILT_IN else self.name
        return f"{who} plays on" + ", and random play where it stalls" * self.stalled


class Trials:
    """Results by move. Each move's nth result comes from the same cards and the same bot luck.

    A move of None leaves the choice to the later play.
    """

    def __init__(self, view: View, later: LaterPlay, budget: Budget, *key: object) -> None:
        assert view.seat is not None
        self.view, self.seat, self.measure = view, view.seat, view.game.measure
        self.later, self.budget, self.key = later, budget, key
        self.results: dict[Move, list[float]] = {}
        self.live: list[Move] = []  # those still being tried
        self.deals = self.playouts = 0
        self.moves = 0.0

    @property
    def spent(self) -> float:
        """The share of the budget that has gone."""
        return max(self.playouts / self.budget.playouts, self.moves / self.budget.moves)

    def plausible(self) -> list[Move]:
        """The shortlist, led by what the later play would do. Ties go to the earlier move."""
        own = self.later.bot(self.view, Stream(*self.key, "first"))
        first = [move for move in self.view.moves() if move == own]
        alike = self.view.game.aids.alike
        return list(dict.fromkeys(alike(self.view, move) for move in (*first, *choices(self.view))))

    def race(self, moves: Sequence[Move], sure: float) -> Iterator[None]:
        """Try as many of the moves as the budget allows, dropping losers at this confidence."""
        world = self._world()
        for move in moves:
            if len(self.live) >= 2 and self.spent >= OPENING_SHARE:
                break
            self.results[move] = [(yield from self._play_out(world, move))]
            self.live.append(move)
        self.deals, next_look = 1, 4
        while self.spent < 1:
            yield from self._next_deal()
            if self.deals >= next_look:
                self._drop_losers(sure)
                next_look = self.deals * 3 // 2

    def duel(self, moves: Sequence[Move], until: float, deals: int) -> Iterator[None]:
        """Try only these moves, for at least `deals` deals and until `until` of the budget."""
        self.live = list(moves)
        while self.deals < deals or self.spent < until:
            yield from self._next_deal()

    def catch_up(self, move: Move) -> Iterator[None]:
        """Try a move that `race` left out, in the first of the same deals."""
        late = Trials(self.view, self.later, self.budget, *self.key)
        yield from late.duel([move], 0, min(self.deals, LATE_DEALS))
        self.results[move] = late.results[move]

    def ranked(self) -> list[Move]:
        """The moves still being tried, best first."""
        return sorted(self.live, key=lambda move: -better(self.measure) * fmean(self.results[move]))

    def value(self, move: Move) -> Estimate:
        return average(self.results[move], self.measure)

    def lead(self, move: Move, other: Move, level: float) -> Estimate:
        return lead(self.results[move], self.results[other], self.measure, level)

    def _drop_losers(self, sure: float) -> None:
        # Only from the bottom, so that no dropped move was ahead of one that stays.
        best, *rest = self.ranked()
        while len(rest) > 1 and self.lead(best, rest[-1], sure).low > 0:
            self.live.remove(rest.pop())

    def _next_deal(self) -> Iterator[None]:
        world, found = self._world(), []
        for move in self.live:
            found.append((yield from self._play_out(world, move)))
        for move, result in zip(self.live, found, strict=True):
            self.results.setdefault(move, []).append(result)
        self.deals += 1

    def _world(self) -> State:
        self.moves += int(self.view.sample_cost())
        return self.view.sample(Stream(*self.key, "cards", start=self.deals << 32))

    def _play_out(self, state: State, move: Move) -> Generator[None, None, float]:
        game, bot = state.game, self.later.bot
        luck = [Stream(*self.key, seat, start=self.deals << 32) for seat in range(game.players)]
        state = state if move is None else state.play(move)
        for made in range(LONGEST_GAME):
            self.moves += self.later.cost if made else 1
            yield
            if state.outcome:
                self.playouts += 1
                return float(game.worth(state.outcome, self.seat))
            if made == PATIENCE and bot is not random_bot:
                bot, self.later.stalled = random_bot, True
            assert state.to_move is not None
            view = state.seen_by(state.to_move)
            try:
                state = state.play(bot(view, luck[state.to_move]))
            except IllegalMove as refusal:
                raise CardlabError(
                    f"The later play, {self.later.name}, made an illegal move. {refusal}"
                ) from None
        raise endless(game)
