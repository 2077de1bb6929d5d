"""The master plans the rest of its turn as the expert does, but by a learned chance to win.

It also counts the Vetoes that a rival may hold, tries Tips on sampled cards, and minds the clock.
`train` makes its weights.
"""

from pathlib import Path
from random import Random
from typing import NamedTuple, cast

from cardlab.games.trader.bots.certain import certain
from cardlab.games.trader.bots.expert import after_answer, plausible, results
from cardlab.games.trader.bots.features import TurnFeatures
from cardlab.games.trader.cards import Pile, Tables, less
from cardlab.games.trader.moves import AIMS, END, THROWS, Move
from cardlab.games.trader.rules import TraderRules, TraderView
from cardlab.search.network import Network, load

WIDTH = 4  # plays followed up at the first step; one fewer at the next
SEARCH = 250  # moves tried for a certain win, for each play followed up
TIPS = 3  # draws tried for a Tip
VETO_RATE = 0.7  # how often a rival who can veto is taken to do so


class Line(NamedTuple):
    """The position after some planned plays."""

    tables: Tables
    hand: Pile
    passed: Pile
    elapsed: float
    vetoed: float = 0.0


def learned(game: TraderRules) -> Network:
    kind = "wealth" if game.sets_to_win is None else "partner" if game.partners[0] else "strategic"
    return Network(load(Path(__file__).with_name(f"{kind}.npz")), is_chance=True)


def choose(view: TraderView, rng: Random, network: Network, width: int = WIDTH) -> Move:
    if view.phase == "throw":
        return rng.choice(THROWS)
    if len(view.legal) == 1:
        return view.legal[0]
    values = Planner(view, rng, network).values(width)
    planned, sure = max(values, key=values.__getitem__), certain(view, SEARCH * width)
    return cast(Move, sure.moves[0]) if sure and planned not in sure.moves else planned


class Planner:
    def __init__(self, view: TraderView, rng: Random, network: Network) -> None:
        self.view, self.game, self.rng, self.network = view, view.game, rng, network
        self.features = TurnFeatures(view, (view.turn + 1) % view.game.players)
        self.stopped = VETO_RATE * min(
            1.0, self.features.vetoes / (0.7 + 0.3 * self.features.vetoes)
        )

    def values(self, width: int) -> dict[Move, float]:
        """The chance to win after each plausible move."""
        view = self.view
        now = Line(view.holdings, view.hand, view.partner_holds, view.elapsed)
        if view.phase == "play":
            return self._plan(view, now, width)
        lines = [self._answered(now, move) for move in view.legal]
        return dict(zip(view.legal, self._judge(lines), strict=True))

    def _plan(self, view: TraderView, now: Line, width: int) -> dict[Move, float]:
        moves = plausible(view)
        if now.elapsed + self.game.pace > self.game.seconds:
            # At a table a move may be quicker than `pace`, so the last one is still weighed.
            now = now._replace(elapsed=self.game.seconds)
        lines = [self._played(view, now, move) for move in moves]
        stops = [at for at, move in enumerate(moves) if move.verb in AIMS and self.stopped]
        stopped = [[lines[at][0]._replace(tables=now.tables, vetoed=0.7)] for at in stops]
        found = self._judge(lines + stopped)
        values = found[: len(moves)]
        for at, value in zip(stops, found[len(moves) :], strict=True):
            values[at] += self.stopped * (value - values[at])
        if view.plays_left > 1 and now.elapsed + 2 * self.game.pace <= self.game.seconds:
            plays = [at for at, move in enumerate(moves) if move.card and found[at] < 1]
            plays.sort(key=lambda at: (moves[at].verb != "tip", -values[at]))
            for at in plays[:width]:
                later = [self._follow(view, moves[at], line, width) for line in lines[at]]
                # Of two orders of the same plays, the one that gains sooner is the safer.
                values[at] += 0.98 * (sum(later) / len(later) - found[at])
        return dict(zip(moves, values, strict=True))

    def _follow(self, view: TraderView, move: Move, line: Line, width: int) -> float:
        locked = (True,) * len(view.locked) if move.verb == "pass" else view.locked
        after = view.but(
            holdings=line.tables, hand=line.hand, plays_left=view.plays_left - 1, locked=locked
        )
        return max(self._plan(after, line, max(1, width - 2)).values())

    def _played(self, view: TraderView, now: Line, move: Move) -> list[Line]:
        """The equally likely ways that a play can turn out, if nobody vetoes it."""
        decisions = 1 + (move.verb in AIMS) + 3 * (move.verb == "rps")
        elapsed = now.elapsed + decisions * self.game.pace
        if move is END or move.card is None:
            return [Line(now.tables, now.hand, now.passed, elapsed)]
        hand = less(now.hand, [move.card])
        passed = now.passed + (move.card,) * (move.verb == "pass")
        if move.verb == "tip" and view.plays_left > 1 and (unseen := self.view.unseen):
            count = min(move.card.value, len(unseen), 3)
            draws = [{self.rng.choice(unseen) for _ in range(count)} for _ in range(TIPS)]
            hands = [hand + tuple(sorted(cards, key=lambda card: card.index)) for cards in draws]
            return [Line(now.tables, more, passed, elapsed) for more in hands]
        return [Line(tables, hand, passed, elapsed) for tables in results(view, move)]

    def _answered(self, now: Line, move: Move) -> list[Line]:
        tables, hand = after_answer(self.view, move)
        elapsed = now.elapsed + (1 + self.view.plays_left) * self.game.pace
        return [Line(each, hand, now.passed, elapsed) for each in tables]

    def _judge(self, groups: list[list[Line]]) -> list[float]:
        """The mean chance to win over each group of lines."""
        lines = [line for group in groups for line in group]
        guesses = self.network([self.features.row(*line) for line in self._in_time(lines)]).tolist()
        chances = map(self._chance, lines, guesses)
        return [sum([next(chances) for _ in group]) / len(group) for group in groups]

    def _in_time(self, lines: list[Line]) -> list[Line]:
        end = self.game.seconds
        return [line if line.elapsed <= end else line._replace(elapsed=end) for line in lines]

    def _chance(self, line: Line, guess: float) -> float:
        """The network's guess, unless the game is over."""
        scores, target = self.game.scores(line.tables), self.game.sets_to_win
        best = max(scores)
        if line.elapsed >= self.game.seconds or (target and best >= target):
            share = len(self.game.team(0)) / scores.count(best)
            return share * (scores[self.features.seat] == best) + 1e-4 * guess
        return guess
