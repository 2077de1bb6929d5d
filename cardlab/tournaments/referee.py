"""Playing a tournament's games. The referee holds the cards, and each bot only its views."""

import json
import pickle
import threading
import weakref
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from math import nan
from random import Random
from time import perf_counter, sleep
from typing import Any

from cardlab.core.errors import CardlabError, IllegalMove
from cardlab.core.state import Outcome, State, View
from cardlab.core.turn import bot_move
from cardlab.experiments.global_random import global_seed
from cardlab.experiments.playing import MAX_DECISIONS, Tally, TaskResult, endless
from cardlab.experiments.schedules import Chunk, Matchup
from cardlab.tournaments.processes import BotProcess, Entry, Forfeit, Killed
from cardlab.tournaments.scratch import Scratch

FORFEIT = "forfeit"
LOAD_SECONDS = 15.0  # a file may import pandas, or work out a table
_PRACTICE_DEALS = range(2**63, 2**63 + 20)  # of no batch
_PROVEN = 3  # after so many faults of one kind that came again, a bot gets no second try
_TICK, _LONGEST_TICK = 0.02, 0.1  # a longer one means that the referee itself was held up


@dataclass
class Seat:
    """A bot in one game."""

    name: str
    seed: int
    process: BotProcess | None = None
    turns: list[tuple[View, Random]] = field(default_factory=list)


class Referee:
    """Plays games when called. Threads share its bots' processes; a pickled copy has its own."""

    def __init__(
        self, game: bytes, entries: Mapping[str, Entry], seconds: float, trust: bool
    ) -> None:
        self._game, self._entries, self._seconds, self._trust = game, entries, seconds, trust
        self._scratch, self._counting = Scratch(), threading.Lock()
        self._proven = Counter[tuple[str, type[Forfeit]]]()
        self.load_errors: dict[str, str] = {}  # by the bot's name
        self.slowest = dict.fromkeys(entries, 0.0)
        self.notes: dict[str, dict[str, None]] = {name: {} for name in entries}
        self.moves = Counter[str]()
        self.calls = {name: Counter[str]() for name in entries}  # the moves with each such call
        self._idle: dict[str, list[BotProcess]] = {name: [] for name in entries}
        self._started: list[BotProcess] = []
        self._no_warm_up: set[str] = set()
        self._closed, self._setup = False, 0.0
        threading.Thread(target=_watch_deadlines, args=(weakref.ref(self),), daemon=True).start()

    def __reduce__(self) -> tuple[Any, ...]:
        return Referee, (self._game, self._entries, self._seconds, self._trust)

    def close(self) -> None:
        self._closed = True
        for process in list(self._started):
            process.kill()
        for process in list(self._started):
            process.close()
        self._scratch.close()

    def load_bots(self, workers: int) -> None:
        """Load every bot, and fill in `load_errors`."""

        def load(name: str) -> None:
            for tries in count(1):
                try:
                    return self._put_back(name, self._start(name))
                except Forfeit as fault:
                    if not isinstance(fault, Killed) or tries >= fault.tries:
                        self.load_errors[name] = str(fault)
                        break
            return None

        pool = ThreadPoolExecutor(workers)
        try:
            list(pool.map(load, self._entries))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def __call__(self, chunks: Sequence[Chunk]) -> TaskResult:
        tally, began, before = Tally(), perf_counter(), self._setup
        for table, matchup, seeds, numbers in chunks:
            for number, seed in zip(numbers, seeds, strict=True):
                outcome, moves, errors = self._play_game(matchup, seed)
                game = {"number": number, "table": table, "seed": seed, "decisions": len(moves)}
                each = [{"error": errors.get(seat)} for seat in range(len(matchup.names))]
                tally.note(outcome, each, moves=json.dumps(moves), **game)
        took = perf_counter() - began
        setup = 0.0 if before else min(self._setup, took)  # only a copy starts from nothing
        return TaskResult(tally.blocks(), took - setup, None, setup)

    def _play_game(self, matchup: Matchup, seed: int) -> tuple[Outcome, list[str], dict[int, str]]:
        """How a game ends, its moves, and the error of each seat that forfeits it."""
        state = matchup.game.deal(seed)
        seats = [Seat(name, global_seed(seed, at)) for at, name in enumerate(matchup.names)]

        def ask(view: View, rng: Random) -> str:
            for seat in seats:
                if seat.process and seat is not seats[state.to_move]:
                    seat.process.pause()
            return self._move(seats[state.to_move], view, rng)

        try:
            while state.to_move is not None:
                if len(state.steps) >= MAX_DECISIONS:
                    raise endless(matchup.game, seed)
                state = _after(state, bot_move(ask, state))
            outcome, errors = state.outcome, {}
        except Forfeit as fault:
            errors = dict.fromkeys(matchup.game.team(state.to_move), str(fault))
            unknown = (nan,) * len(matchup.names)
            winners = tuple(seat for seat in range(len(unknown)) if seat not in errors)
            outcome = Outcome(winners, FORFEIT, unknown, unknown)
        for seat in seats:
            self._leave(seat)
        return outcome, [str(step.move) for step in state.steps], errors

    def ask(self, name: str, turns: list[tuple[View, Random]]) -> list[str | None]:
        """A bot's moves in positions of no game. It is asked no more after its third fault."""
        moves: list[str | None] = []
        seat = Seat(name, 0)
        for view, rng in turns:
            try:
                moves.append(self._move(seat, view, rng) if moves.count(None) < _PROVEN else None)
            except Forfeit:
                moves.append(None)
                self._leave(seat)
            seat.turns.clear()
        self._leave(seat)
        return moves

    def _leave(self, seat: Seat) -> None:
        if seat.process and seat.process.alive:
            seat.process.end_game()
            self._put_back(seat.name, seat.process)
        seat.process = None

    def _move(self, seat: Seat, view: View, rng: Random) -> str:
        """The bot's move. What may be the machine's fault must happen again to count."""
        limit = None if isinstance(self._entries[seat.name], str) else self._seconds
        faults = Counter[type[Forfeit]]()
        while True:
            try:
                process = seat.process or self._sit(seat, limit)
                began = perf_counter()
                move = process.choose(view, rng, limit)
            except Forfeit as fault:
                faults[kind := type(fault)] += 1
                if faults[kind] >= kind.tries or self._proven[seat.name, kind] >= _PROVEN:
                    self._proven[seat.name, kind] += 1
                    raise
                seat.process = None
            else:
                self.slowest[seat.name] = max(self.slowest[seat.name], perf_counter() - began)
                seat.turns.append((view, rng))
                self.notes[seat.name] |= process.notes
                with self._counting:
                    self.moves[seat.name] += 1
                    self.calls[seat.name].update(process.called)
                return move

    def _sit(self, seat: Seat, limit: float | None) -> BotProcess:
        """Give a seat a process, and show it the game so far. The moves that were made stand."""
        try:
            process = self._idle[seat.name].pop()
        except IndexError:
            began = perf_counter()
            process = self._start(seat.name)
            self._setup += perf_counter() - began
        process.begin_game(seat.seed)
        seat.process = process
        for view, rng in seat.turns:
            process.choose(view, rng, limit)
        return process

    def _put_back(self, name: str, process: BotProcess) -> None:
        if process.alive:
            process.pause()
            self._idle[name].append(process)

    def _start(self, name: str) -> BotProcess:
        if self._closed:
            raise CardlabError("The tournament has been stopped.")
        process = BotProcess(self._entries[name], self._scratch, self._trust)
        self._started.append(process)
        if self._closed:
            process.close()
        process.load(self._game, max(LOAD_SECONDS, self._seconds))
        if name not in self._no_warm_up and not self._warm_up(process):
            self._no_warm_up.add(name)
            return self._start(name)
        return process

    def _warm_up(self, process: BotProcess) -> bool:
        """Ask for a practice move, so that first-use setup is done once. False if that kills it."""
        game = pickle.loads(self._game)
        for state in map(game.deal, _PRACTICE_DEALS):
            if state.to_move is not None:
                with suppress(Forfeit):
                    process.begin_game(0, practice=True)
                    bot_move(lambda view, rng: process.choose(view, rng, self._seconds), state)
                if process.alive:
                    process.end_game()
                break
        return process.alive


def _after(state: State, move: object) -> State:
    try:
        return state.play(move)
    except IllegalMove as refusal:  # the bot's own copy of the rules allowed it
        raise Forfeit(f"returned a move that is not legal. {str(refusal)[:300]}") from None


def _watch_deadlines(watched: "weakref.ref[Referee]") -> None:
    last = perf_counter()
    while (referee := watched()) and not referee._closed:
        passed, last = min(perf_counter() - last, _LONGEST_TICK), perf_counter()
        for process in list(referee._started):
            process.watch(passed)
        del referee
        sleep(_TICK)
