"""Move values for the coach: the master finishes the turn, and its network values the end.

It removes two kinds of luck. A throw is played both ways, and the next seat's draw is not made.
"""

from collections.abc import Iterator
from typing import cast

from cardlab.core.chance import Stream
from cardlab.core.evaluator import STREAM, Evaluator, Look, Uncertainty
from cardlab.games.trader.bots.features import TurnFeatures
from cardlab.games.trader.bots.master import WIDTH, Line, Planner, choose, learned
from cardlab.games.trader.bots.reasons import Leaf, reason
from cardlab.games.trader.dealer import TraderState
from cardlab.games.trader.moves import AIMS, THROWS, Move
from cardlab.games.trader.rules import TraderView

LOOKS = Look(30, 16), Look(6, 64), Look(3, 200)
LONG_GAME_LOOKS = Look(14, 12), Look(3, 40)  # Wealth has five times as many decisions to review
ANSWER_LOOKS = Look(5, 8), Look(2, 24)  # each of these plays out a rival's turn
UNCERTAINTY = Uncertainty(value=0.048, gap=0.022, share=0.25)
PARTNER_UNCERTAINTY = UNCERTAINTY._replace(value=0.07)
OTHER_TABLES = 2  # times the uncertainty, at the tables that the network met less often
# The players and targets that `train` plays, and for Wealth the most minutes by players.
RACES = {"strategic-trader": {(2, 3), (3, 3), (4, 3), (6, 3), (2, 4), (2, 5)}}
RACES["partner-trader"] = {(4, 5), (6, 5), (4, 7)}
MINUTES = {2: 15, 3: 8, 5: 8}
ROUNDS_AHEAD = 15  # the network knows of no last round
HABITS = 3  # hands from which a rival's answers are worked out, with a Veto and without

Path = tuple[object, ...]  # what has been played since the view


def is_learned(view: TraderView) -> bool:
    """Whether the network was trained on this deck and these options."""
    game, usual = view.game, type(view.game)()
    if (game.deck, game.pace, game.turn_seconds) != (usual.deck, usual.pace, usual.turn_seconds):
        return False
    if game.last_round is None:
        return game.seconds - view.elapsed <= 60 * MINUTES.get(game.players, 0)
    unhurried = game.last_round - view.round >= ROUNDS_AHEAD
    return unhurried and (game.players, game.sets_to_win) in RACES[game.name]


class TraderEvaluator(Evaluator):
    later_play = "the master bot plays on"

    def __init__(self, view: TraderView, seed: int) -> None:
        assert view.seat is not None
        game = view.game
        self._view, self._seat, self._seed, self._network = view, view.seat, seed, learned(game)
        self.looks = LOOKS if game.sets_to_win else LONG_GAME_LOOKS
        if view.turn != view.seat:
            self.looks = ANSWER_LOOKS
        usual = game.players == type(game)().players
        uncertainty = PARTNER_UNCERTAINTY if len(game.team(view.seat)) > 1 else UNCERTAINTY
        self.uncertainty = Uncertainty(
            *[part * (1 if usual else OTHER_TABLES) for part in uncertainty]
        )
        self._worlds: list[TraderState] = []
        self._choices: dict[Path, Move] = {}
        self._values: dict[Path, Leaf] = {}
        self._found: dict[Move | None, list[list[Leaf]]] = {}

    def moves(self) -> list[Move]:
        view = self._view
        if view.phase == "throw" or len(view.legal) == 1:
            return view.moves()
        values = Planner(view, Stream(self._seed), self._network).values(WIDTH)
        return list(dict.fromkeys([*sorted(values, key=lambda m: -values[m]), *view.legal]))

    def results(self, move: Move | None, deals: int) -> list[float]:
        return [sum(end.share * end.value for end in ends) for ends in self._leaves(move, deals)]

    def reason(self, better: Move, worse: Move, gap: float) -> str | None:
        deals = min(len(self._found.get(move, ())) for move in (better, worse)) or 1
        ours, theirs = (self._leaves(move, deals) for move in (better, worse))
        return reason(self._view, self._network, ours, theirs, gap)

    def _leaves(self, move: Move | None, deals: int) -> list[list[Leaf]]:
        found = self._found.setdefault(move, [])
        while len(found) < deals:
            if found and found[0][0].sure:
                found.append(found[0])
                continue
            if len(self._worlds) == len(found):
                rng = Stream(self._seed, STREAM, start=len(found) << 32)
                self._worlds.append(cast(TraderState, self._view.sample(rng)))
            found.append(list(self._play(self._worlds[len(found)], move, (), len(found), 1.0)))
        return found[:deals]

    def _play(
        self, state: TraderState, move: Move | None, path: Path, deal: int, share: float
    ) -> Iterator[Leaf]:
        """The ends of the turn in one imagined deal: one, or two for each duel."""
        seen = state.mover
        if state.outcome or seen.turn != self._view.turn:
            yield self._leaf(state, path)._replace(share=share)
            return
        if seen.phase != "throw":
            moves = [move or self._choice(state, path, deal)]
        elif state.throw:
            moves = [throw for throw in THROWS if throw.verb != state.throw]
        else:
            moves = [THROWS[0]]
        # A person who is asking may well be quicker than `pace`.
        late = not path and seen.game.pace > min(
            seen.game.seconds - seen.elapsed, seen.game.turn_seconds - seen.turn_elapsed
        )
        for one in moves:
            after = state.resolve(one, 0.0 if late else None, draws=False)
            step = (seen.phase == "throw" and _beats(one, state.throw)) or _name(one)
            yield from self._play(after, None, (*path, step), deal, share / len(moves))

    def _choice(self, state: TraderState, path: Path, deal: int) -> Move:
        """The master's move here. It is cached, since many sampled deals look the same to it."""
        seen = state.mover
        if len(seen.legal) == 1:
            return seen.legal[0]
        answering = seen.seat != self._seat and seen.phase != "play"
        hand = (seen.legal[-1].verb, deal % HABITS) if answering else _indexes(seen)
        if (path, hand) not in self._choices:
            width = 2 if seen.seat == self._seat else 1
            self._choices[path, hand] = choose(seen, Stream(self._seed), self._network, width)
        return self._choices[path, hand]

    def _leaf(self, state: TraderState, path: Path) -> Leaf:
        seen = state.seen_by(self._seat)
        key = path, _indexes(seen)
        if key not in self._values:
            if state.outcome:
                value = state.outcome.payoffs[self._seat]
            else:
                value = float(self._network([TurnFeatures.between_turns(seen)])[0])
            line = Line(seen.holdings, seen.hand, seen.partner_holds, seen.elapsed)
            chancy = any(str(step).startswith((*AIMS, "tip")) for step in path)
            sure = not chancy and self._view.phase == "play" and self._view.turn == self._seat
            self._values[key] = Leaf(line, value, bool(state.outcome), sure)
        return self._values[key]


def _indexes(view: TraderView) -> tuple[int, ...]:
    return tuple([card.index for card in view.hand])


def _name(move: Move) -> str:
    """A move's text with its exact cards, since each copy leaves different cards unseen."""
    return f"{move.verb} {move._replace(exact=True)}"


def _beats(throw: Move, sealed: str) -> str:
    order = [each.verb for each in THROWS]
    return f"lead {(order.index(throw.verb) - order.index(sealed)) % 3}" if sealed else ""
