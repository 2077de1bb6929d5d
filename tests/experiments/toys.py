"""A tiny game with known answers, and bots that go wrong in each way."""

import os
import random
from dataclasses import dataclass

import numpy as np

import cardlab
from cardlab.core.events import Log
from cardlab.core.scene import Scene
from cardlab.core.state import Outcome, State, View


class Rolls(cardlab.Game):
    """Each seat rolls a die in turn, and adds 0 or 1 as it likes. The highest totals win."""

    players: int = cardlab.option(2, "Players", 2, 6)
    edge: int = cardlab.option(0, "Added to the first seat's roll", 0, 6)

    def setup(self, seed):
        # Any 36 deals in a row hold each pair of rolls once, so tests can expect exact answers.
        rolls = [seed // 6**seat % 6 + 1 for seat in range(self.players)]
        return RollsState(self, (rolls[0] + self.edge, *rolls[1:]), ())

    def validate(self):
        if self.players == 6 and self.edge:
            raise cardlab.CardlabError("Six play level.")


@dataclass(frozen=True, repr=False)
class RollsView(View):
    game: Rolls
    totals: tuple
    roll: int | None

    def moves(self):
        return ["keep", "add"]

    def sample(self, rng):
        raise NotImplementedError

    def draw(self, picked, names):
        return Scene(())

    def standing(self):
        return (*self.totals, *[0] * (self.game.players - len(self.totals)))

    def __repr__(self):
        return f"You rolled {self.roll}."


@dataclass(frozen=True, repr=False)
class RollsState(State):
    game: Rolls
    rolls: tuple
    totals: tuple
    events = Log()

    @property
    def to_move(self):
        return len(self.totals) if len(self.totals) < self.game.players else None

    @property
    def outcome(self):
        if self.to_move is not None:
            return None
        best = tuple(seat for seat, total in enumerate(self.totals) if total == max(self.totals))
        shares = tuple((seat in best) / len(best) for seat in range(self.game.players))
        return Outcome(best, "tie" if len(best) > 1 else "highest", self.totals, shares)

    def seen_by(self, seat):
        return RollsView(self.game, self.totals, None if seat is None else self.rolls[seat])

    def resolve(self, move, seconds):
        return self.but(totals=(*self.totals, self.rolls[self.to_move] + (move == "add")))

    def cards(self):
        return ()


def adds(view, rng):
    return "add"


def keeps(view, rng):
    return "keep"


def first_move(view, rng):
    return view.moves()[0]


def uses_global_chance(view, rng):
    moves = view.moves()
    return random.choice(moves) if np.random.random() < 0.5 else moves[0]


def raises_on_six(view, rng):
    return ["add", "add"][view.roll // 6 * 2]


def babbles_on_six(view, rng):
    return object() if view.roll == 6 else "add"


def hangs_on_six(view, rng):
    while view.roll == 6:
        pass
    return "add"


def exits_on_six(view, rng):
    if view.roll == 6:
        raise SystemExit(1)
    return "add"


def dies_on_six(view, rng):
    print("noise")
    if view.roll == 6:
        os._exit(1)
    return "add"


def interrupting(after):
    """A bot at whose move number `after` someone presses Ctrl-C."""
    calls = iter(range(after))

    def bot(view, rng):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return view.moves()[0]

    return bot
