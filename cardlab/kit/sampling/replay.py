"""Plays a game's rules again on other hidden cards, and stops where a seat would see a change."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from itertools import accumulate
from math import prod
from random import Random
from typing import Any, NamedTuple, TypeVar

from cardlab.core.cards import Card, without
from cardlab.core.events import row
from cardlab.core.state import Move
from cardlab.kit.dealable import could_be_dealt
from cardlab.kit.dealer import Dealer, Route, Run
from cardlab.kit.history import Layout, Masked, Secret, Turn
from cardlab.kit.moves import parts, tidy
from cardlab.kit.own_cards import OwnCard
from cardlab.kit.pile import Pile, Watched
from cardlab.kit.rules import PileRules, Piles, Place

T = TypeVar("T")
Plan = Sequence[Run]  # the cards of each step. An empty one is left to chance
Pins = Mapping[int, Mapping[int, Card]]  # for the step of a shuffle, the card at some positions
_PLAIN = {Card, OwnCard, str, int, tuple}
SHUFFLE, CHOICE, DRAW, TAKE = "shuffle", "choice", "draw", "take"


class Step(NamedTuple):
    """A flow of cards in full, or a rival's secret choice of cards."""

    kind: str
    source: int
    among: Run  # what the source held
    cards: Run
    target: int = 0
    under: bool = False


class Frame(NamedTuple):
    """One turn of a replay."""

    piles: Piles  # before it
    secrets: Sequence[tuple[int, Secret]]
    ways: int  # how many moves would have looked the same as the one made
    looked: Collection[int] | None  # the piles that `play` looked into, if that is all it went by
    counts: tuple[Any, ...] = ()  # after it, in a game with secret counters


class World(NamedTuple):
    """A game that fits what the seat saw, as far as its frames go."""

    frames: list[Frame]
    steps: list[Step]
    piles: Piles  # after the last frame

    @property
    def plan(self) -> list[Run]:
        return [step.cards for step in self.steps]

    @property
    def ways(self) -> int:
        return prod([frame.ways for frame in self.frames])

    def secrets(self, players: int) -> list[tuple[Secret, ...]]:
        told = [pair for frame in self.frames for pair in frame.secrets]
        return [tuple([x for who, x in told if who == seat]) for seat in range(players)]


class Match(Enum):
    """What a replay must keep to."""

    SIZES = auto()  # only how many cards go where
    SEEN = auto()  # all that the seat saw
    CARDS = auto()  # that, and the planned cards in every step
    ORDER = auto()  # that, and their order


class Evidence:
    """One seat's observations. Steps are numbered from the start of the game."""

    def __init__(self, game: PileRules, seat: int | None, turns: list[Turn]) -> None:
        self.game, self.seat, self.turns = game, seat, turns
        self.hidden = game._outline.hidden[seat]
        each = [[()] * (type(x.move) is Masked) + [flow.cards for flow in x.flows] for x in turns]
        self.seen: list[Run] = [cards for turn in each for cards in turn]  # by step
        self.starts = [0, *accumulate(map(len, each))]  # each turn's first step

    def of(self, turn: int, by_step: Sequence[T]) -> Sequence[T]:
        return by_step[self.starts[turn] : self.starts[turn + 1]]


class _Differs(BaseException):
    """Stops the rules. It is not an Exception, so that they do not catch it."""


class Replayer(Dealer):
    """After a turn that does not fit, `steps` are those that did, and `stuck` the next, if any."""

    evidence: Evidence
    rng: Random
    steps: list[Step]
    kept: dict[int, tuple[Any, ...]]  # the counters before each turn of the latest replay
    turns_run = 0

    def kind_of(self, place: Place) -> type[Pile]:
        return Pile if place.shows(None) else Watched

    def look(self, at: int, where: int | slice | None) -> None:
        self.looked.add(at)

    def whole(self, at: int) -> Run:
        self.looked.add(at)
        return self.piles[at]

    def replay(
        self, plan: Plan, match: Match, like: World | None = None, pins: Pins | None = None
    ) -> World:
        """Play from the deal up to the first turn that does not fit. `like` only saves time."""
        frames, steps, piles = list[Frame](), list[Step](), self.outline.boxed
        for number in range(len(self.evidence.turns)):
            frame = self.turn(number, piles, self.evidence.of(number, plan), match, like, pins)
            if not frame:
                break
            frames.append(frame)
            steps += self.steps
            piles = (*self.piles,)
        return World(frames, steps, piles)

    def turn(
        self,
        number: int,
        piles: Piles,
        plan: Plan,
        match: Match,
        like: World | None,
        pins: Pins | None = None,
    ) -> Frame | None:
        """As `fits`, but it copies the turn from `like` if the rules would see the same cards."""
        frame = like.frames[number] if like and number < len(like.frames) else None
        if like and frame:
            copied = self._copied(number, piles, plan, match, like)
            if copied or (copied is None and match is not Match.SEEN):
                return row(Frame, (piles, *frame[1:])) if copied else None
        if not self.fits(number, piles, plan, match, pins):
            return None
        if self.outline.secretive:
            return Frame(piles, self.secrets, self._ways, None, self.counts)
        looked = None if any(step.kind in (SHUFFLE, CHOICE) for step in self.steps) else self.looked
        return row(Frame, (piles, self.secrets, self._ways, looked, ()))

    def _copied(
        self, number: int, piles: Piles, plan: Plan, match: Match, like: World
    ) -> bool | None:
        """Whether the turn could be copied. None if its move is no longer legal."""
        before, _, _, looked, _ = like.frames[number]
        if looked is None or any(piles[at] != before[at] for at in looked):
            return False
        now, steps, planned = self.piles, [], match is not Match.SEEN
        now[:] = piles
        seat, move = self.evidence.turns[number][:2]
        if seat is not None and any(piles[at] != before[at] for at in self._private[seat]):
            self.turns_run += 1
            try:
                self._legal(move, number, seat)
            except (_Differs, Exception):
                return None
        for at, step in enumerate(self.evidence.of(number, like.steps)):
            kind, source, _, cards, target, under = step
            among, count = now[source], len(cards)
            if kind is DRAW:
                rest = among[:-count] if among[: -count - 1 : -1] == cards else among
            elif count == 1:
                rest = (*[card for card in among if card is not cards[0]],)
            else:
                rest = without(among, cards)[:]
            if len(rest) + count != len(among) or (planned and plan[at] != cards):
                return False
            now[source] = rest
            now[target] = cards + now[target] if under else now[target] + cards
            steps.append(row(Step, (kind, source, among, cards, target, under)))
        self.steps = steps
        return True

    def _listed(self, number: int, seat: int) -> Collection[Move]:
        """The moves before a turn. The real game has checked their form, which takes time."""
        counts = self.outline.seen(self._counts_before(number), seat)
        listed = [*self.game.moves(self._sights[seat]._set(counts, seat, number - 1))]
        return dict.fromkeys(listed if {*map(type, listed)} <= _PLAIN else tidy(listed))

    def _counts_before(self, number: int) -> tuple[Any, ...]:
        outline = self.outline
        counts = self.evidence.turns[number - 1].counts if number else outline.opening_counts
        if outline.secret and number:
            return outline.filled(counts, self.kept.get(number, outline.opening_counts))
        return counts

    def _legal(self, move: Move, number: int, seat: int) -> Move:
        if move not in self._listed(number, seat):
            raise _Differs
        return move

    def fits(
        self, number: int, piles: Piles, plan: Plan, match: Match, pins: Pins | None = None
    ) -> bool:
        """Play one turn from these piles, and say whether the seat would see the same."""
        self.turns_run += 1
        evidence = self.evidence
        seen = self._seen = evidence.turns[number]
        self._plan, self._match, self._pins = plan, match, pins
        self._first, self._kind, self._ways = evidence.starts[number], TAKE, 1
        self.steps = []
        self.looked: set[int] = set()
        self.stuck: Step | None = None
        self.found: Turn | None = None
        self.legal = False
        counts = self.kept[number + 1] = self._counts_before(number)
        try:
            move = self._move(piles, number)
            self.legal = True
            if type(move) is Layout:
                self._kind = DRAW
                self.set_out(move)
                return not move.dealable or could_be_dealt(self.game, tuple(self.piles))
            found = self.found = self.play(piles, counts, seen.seat, max(0, number - 1), move)
        except (_Differs, Exception):  # rules need not make sense of cards that were never dealt
            return False
        if self.outline.secret:
            self.kept[number + 1] = self.counts
            found = self.found = found._replace(
                counts=self.outline.seen(self.counts, evidence.seat)
            )
        same_move = seen.seat == evidence.seat or found.move == seen.move
        return same_move and len(found.flows) == len(seen.flows) and found[3:] == seen[3:]

    def _move(self, piles: Piles, number: int) -> Move:
        """The turn's move, if it is legal. Moves that look the same are equally likely."""
        seat, move = self._seen[:2]
        self.piles[:] = piles
        if seat is None or seat == self.evidence.seat:
            return move
        if not (self._private[seat] or self.outline.secretive):
            return move
        if type(move) is not Masked:
            return move if self._match is Match.SIZES else self._legal(move, number, seat)
        own = self.private(piles, seat)
        hidden = _sealed if move[0] in self.outline.sealed else _secret
        alike = [(hidden(x, move, own), x) for x in self._listed(number, seat)]
        alike = [(cards, legal) for cards, legal in alike if cards]
        self._ways, planned = len(alike), self._plan[0] if self._plan else ()
        choices = [pair for pair in alike if pair[0] == planned]
        if planned and not choices and self._match is not Match.ORDER:
            choices = [pair for pair in alike if set(pair[0]) == set(planned)]
        if not choices and self._match in (Match.SEEN, Match.SIZES):
            choices = alike
        if not choices:
            raise _Differs
        cards, move = pick(choices, self.rng) if len(choices) > 1 else choices[0]
        among = tuple([card for at in self._private[seat] for card in piles[at]])
        self.steps.append(Step(CHOICE, 0, among if own.issuperset(cards) else (), cards))
        return tidy([move])[0]

    def draw(self, source: int, target: int, count: int) -> Run:
        self._kind = DRAW
        drawn = super().draw(source, target, count)
        self._kind = TAKE
        return drawn

    def order(self, at: int) -> Run:
        self._kind, pile, step = SHUFFLE, self.piles[at], len(self.steps)
        planned = self._plan[step] if step < len(self._plan) else ()
        if len(self.flows) < len(self._seen.flows):
            planned = self._seen.flows[len(self.flows)].cards or planned
        held = {*pile}
        if len(planned) == len(pile) and held.issuperset(planned):
            return planned
        if pins := self._pins and self._pins.get(self._first + step):
            if not held.issuperset(pins.values()):
                raise _Differs
            kept = pins
        else:
            kept = {n: card for n, card in enumerate(planned[: len(pile)]) if card in held}
        placed = {*kept.values()}
        others = iter(mixed([card for card in pile if card not in placed], self.rng))
        return tuple([kept.get(n) or next(others) for n in range(len(pile))])

    def shift(
        self, source: int, target: int, cards: Run, rest: Run, under: bool, route: Route = ()
    ) -> None:
        step = row(Step, (self._kind, source, self.piles[source], cards, target, under))
        self._kind = DRAW if route and type(self._seen.move) is Layout else TAKE
        flows, match = self._seen.flows, self._match
        if len(self.flows) == len(flows):
            raise _Differs
        start, end, seen, unseen = flows[len(self.flows)]
        if start != source or end != target or len(seen) + unseen != len(cards):
            raise _Differs
        if seen and seen != cards and match is not Match.SIZES:
            self.stuck = step
            raise _Differs
        if match is Match.ORDER or match is Match.CARDS:
            planned = self._plan[len(self.steps)]
            if planned != cards and (match is Match.ORDER or {*planned} != {*cards}):
                raise _Differs
        self.steps.append(step)
        super().shift(source, target, cards, rest, under, route)


def _sealed(move: Move, mask: Masked, own: set[Card]) -> Run:
    """All but the first word of a sealed move. They stand in a plan as cards would."""
    words: Any = parts(move)
    return tuple(words[1:]) if words[0] == mask[0] else ()


def _secret(move: Move, mask: Masked, own: set[Card]) -> Run:
    """The cards of a move that a mask hides. Empty if the move would not look like that."""
    if type(move) is tuple and len(move) == mask.count(None) == len(mask) and own.issuperset(move):
        return move
    words = parts(move)
    if len(words) != len(mask):
        return ()
    pairs = list(zip(words, mask, strict=True))
    if not all(word in own if shown is None else word == shown for word, shown in pairs):
        return ()
    return tuple([word for word, shown in pairs if shown is None and not isinstance(word, str)])


# These use only `rng.random`, which is quick, and the same in every version of Python.


def pick(things: Sequence[T], rng: Random) -> T:
    return things[int(rng.random() * len(things))]


def mixed(things: Iterable[T], rng: Random) -> list[T]:
    chance = rng.random
    return sorted(things, key=lambda _: chance())


def renamed(runs: Iterable[Run], names: Mapping[Card, Card]) -> list[Run]:
    """The same runs of cards, with some cards in place of others."""
    name = names.get
    return [(*map(name, run, run),) for run in runs]
