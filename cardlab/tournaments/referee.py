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
from cardlab.experiments.global_chance import global_seed
from cardlab.experiments.playing import MAX_DECISIONS, Played, Tally, endless
from cardlab.experiments.schedules import Matchup, Stint
from cardlab.tournaments.processes import BotProcess, Entry, Forfeit

FORFEIT = "forfeit"
LOAD_SECONDS = 15.0  # a file may import pandas, or work out a table
_PRACTICE_DEALS = range(2**63, 2**63 + 20)  # of no batch


class Referee:
    """A task for joblib. Threads share its processes; a copy sent to a cluster starts its own."""

    def __init__(self, game: bytes, entries: Mapping[str, Entry], seconds: float) -> None:
        self._game, self._entries, self._seconds = game, entries, seconds
        self.unfit: dict[str, str] = {}  # why each bot that cannot be loaded cannot
        self.slowest = dict.fromkeys(entries, 0.0)
        self._idle: dict[str, list[BotProcess]] = {name: [] for name in entries}
        self._started: list[BotProcess] = []
        self._unpractised: set[str] = set()
        self._closed, self._setup = False, 0.0
        threading.Thread(target=_keep_time, args=(weakref.ref(self),), daemon=True).start()

    def __reduce__(self) -> tuple[Any, ...]:
        return Referee, (self._game, self._entries, self._seconds)

    def close(self) -> None:
        self._closed = True
        for process in list(self._started):
            process.kill()
        for process in list(self._started):
            process.close()

    def admit(self, workers: int) -> None:
        """Load every bot, to find those that are `unfit`."""

        def load(name: str) -> None:
            with suppress(Forfeit), self._process(name):
                pass

        pool = ThreadPoolExecutor(workers)
        try:
            list(pool.map(load, self._entries))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def __call__(self, stints: Sequence[Stint]) -> Played:
        tally, began, before = Tally(), perf_counter(), self._setup
        for table, matchup, seeds, numbers in stints:
            for number, seed in zip(numbers, seeds, strict=True):
                outcome, moves, errors = self._judge(matchup, seed)
                game = {"number": number, "table": table, "seed": seed, "decisions": len(moves)}
                each = [{"error": errors.get(seat)} for seat in range(len(matchup.names))]
                tally.note(outcome, each, moves=json.dumps(moves), **game)
        took = perf_counter() - began
        setup = 0.0 if before else min(self._setup, took)  # only a copy starts from nothing
        return Played(tally.blocks(), took - setup, None, setup)

    def _judge(self, matchup: Matchup, seed: int) -> tuple[Outcome, list[str], dict[int, str]]:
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
            process.sit(seed)
            try:
                yield process
            except BaseException:
                process.close()
                raise
            if process.alive:
                process.leave()

    @contextmanager
    def _process(self, name: str) -> Iterator[BotProcess]:
        """One of the bot's processes that is in no other seat."""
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
        if name in self.unfit:
            raise Forfeit(self.unfit[name])
        try:
            process = BotProcess(self._entries[name])
            self._started.append(process)
            if self._closed:
                process.close()
                raise CardlabError("The tournament has been stopped.")
            process.load(self._game, max(LOAD_SECONDS, self._seconds))
        except Forfeit as fault:
            self.unfit[name] = str(fault)
            raise
        if name not in self._unpractised and not self._practise(process):
            self._unpractised.add(name)
            return self._start(name)
        return process

    def _practise(self, process: BotProcess) -> bool:
        """One move that does not count, so that what a bot sets up on first use is done once."""
        game = pickle.loads(self._game)
        for state in map(game.deal, _PRACTICE_DEALS):
            if state.to_move is not None:
                with suppress(Forfeit):
                    process.sit(0, practice=True)
                    bot_move(lambda view, rng: process.choose(view, rng, self._seconds), state)
                if process.alive:
                    process.leave()
                break
        return process.alive


def _after(state: State, move: object) -> State:
    try:
        return state.play(move)
    except IllegalMove as refusal:  # the bot's own copy of the rules allowed it
        raise Forfeit(f"returned a move that is not legal. {str(refusal)[:300]}") from None


def _keep_time(watched: "weakref.ref[Referee]") -> None:
    while (referee := watched()) and not referee._closed:
        for process in list(referee._started):
            process.keep_time()
        del referee
        sleep(0.02)
