"""Playing a tournament's games. The referee holds the cards, and each bot only its views."""

import json
import pickle
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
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
from cardlab.tournaments.processes import BotProcess, Entry, Forfeit

FORFEIT = "forfeit"
LOAD_SECONDS = 15.0  # a file may import pandas, or work out a table
_PRACTICE_DEALS = range(2**63, 2**63 + 20)  # of no batch


class Referee:
    """Plays games when called. Threads share its bots' processes; a pickled copy has its own."""

    def __init__(self, game: bytes, entries: Mapping[str, Entry], seconds: float) -> None:
        self._game, self._entries, self._seconds = game, entries, seconds
        self.load_errors: dict[str, str] = {}  # by the bot's name
        self.slowest = dict.fromkeys(entries, 0.0)
        self._idle: dict[str, list[BotProcess]] = {name: [] for name in entries}
        self._started: list[BotProcess] = []
        self._no_warm_up: set[str] = set()
        self._closed, self._setup = False, 0.0
        threading.Thread(target=_watch_deadlines, args=(weakref.ref(self),), daemon=True).start()

    def __reduce__(self) -> tuple[Any, ...]:
        return Referee, (self._game, self._entries, self._seconds)

    def close(self) -> None:
        self._closed = True
        for process in list(self._started):
            process.kill()
        for process in list(self._started):
            process.close()

    def load_bots(self, workers: int) -> None:
        """Load every bot, and fill in `load_errors`."""

        def load(name: str) -> None:
            with suppress(Forfeit), self._process(name):
                pass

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
        state, seated = matchup.game.deal(seed), dict[int, BotProcess]()
        with ExitStack() as table:

            def ask(view: View, rng: Random) -> str:
                seat, name = state.to_move, matchup.names[state.to_move]
                for other in seated.keys() - {seat}:
                    seated[other].pause()
                if seat not in seated:
                    seated[seat] = table.enter_context(self._seated(name, global_seed(seed, seat)))
                return self._timed(name, seated[seat], view, rng)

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
        return outcome, [str(step.move) for step in state.steps], errors

    def _timed(self, name: str, process: BotProcess, view: View, rng: Random) -> str:
        began, own = perf_counter(), isinstance(self._entries[name], str)
        move = process.choose(view, rng, None if own else self._seconds)
        self.slowest[name] = max(self.slowest[name], perf_counter() - began)
        return move

    @contextmanager
    def _seated(self, name: str, seed: int) -> Iterator[BotProcess]:
        with self._process(name) as process:
            process.begin_game(seed)
            try:
                yield process
            except BaseException:
                process.close()
                raise
            if process.alive:
                process.end_game()

    @contextmanager
    def _process(self, name: str) -> Iterator[BotProcess]:
        """Borrow an idle process of the bot's, or start one."""
        try:
            process = self._idle[name].pop()
        except IndexError:
            began = perf_counter()
            process = self._start(name)
            self._setup += perf_counter() - began
        yield process
        if process.alive:
            process.pause()
            self._idle[name].append(process)

    def _start(self, name: str) -> BotProcess:
        if name in self.load_errors:
            raise Forfeit(self.load_errors[name])
        try:
            process = BotProcess(self._entries[name])
            self._started.append(process)
            if self._closed:
                process.close()
                raise CardlabError("The tournament has been stopped.")
            process.load(self._game, max(LOAD_SECONDS, self._seconds))
        except Forfeit as fault:
            self.load_errors[name] = str(fault)
            raise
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
    while (referee := watched()) and not referee._closed:
        for process in list(referee._started):
            process.check_deadline()
        del referee
        sleep(0.02)
