"""Watching over a tournament's games, which are played in other processes."""

import json
import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import nan
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import IO, Any

from cardlab.core.errors import CardlabError
from cardlab.core.state import Outcome
from cardlab.experiments.playing import Played, Tally
from cardlab.experiments.schedules import Matchup, Stint
from cardlab.experiments.tournaments.botfiles import BotFile

FORFEIT = "forfeit"
LOAD_SECONDS = 15.0  # a file may import pandas, or work out a table
Entry = str | bytes | BotFile  # one of the game's own bots, a pickled function, or a file


class _Process:
    """One arena, and the bots that it has loaded."""

    def __init__(self) -> None:
        # A fixed hash seed makes a bot that loops over a set play alike in every process.
        paths = os.pathsep.join(os.fspath(path) or os.curdir for path in sys.path)
        self._child = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-c",
                "from cardlab.experiments.tournaments.arena import main; main()",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": paths, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"},
            start_new_session=True,
        )
        self.loaded: set[str] = set()
        self.stop = weakref.finalize(self, _stop, self._child)
        self._reports: SimpleQueue[Any] = SimpleQueue()
        # A thread, because Windows cannot wait on a pipe with a time limit.
        listening = (self._child.stdout, self._reports)
        threading.Thread(target=_listen, args=listening, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def tell(self, *order: object) -> None:
        assert self._child.stdin
        with suppress(OSError, ValueError):  # it has ended, as `hear` will find
            pickle.dump(order, self._child.stdin)
            self._child.stdin.flush()

    def hear(self, seconds: float | None) -> tuple[str, Any]:
        """The next report. A process that is silent for too long, or has ended, is at fault."""
        try:
            kind, detail = self._reports.get(timeout=seconds)
        except Empty:
            self.stop()
            return "fault", f"took longer than {seconds:g} s"
        if kind == "broken":
            raise CardlabError(f"The game itself failed, and not a bot.\n{detail}")
        if kind == "gone":
            self.stop()
            return "fault", "ended its process"
        return kind, detail


def _listen(pipe: IO[bytes], reports: SimpleQueue[Any]) -> None:
    with pipe, suppress(Exception):
        while True:
            reports.put(pickle.load(pipe))
    reports.put(("gone", None))


def _stop(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    child.wait()
    assert child.stdin
    with suppress(OSError):
        child.stdin.close()


class Referee:
    """A task for joblib. Threads share its arenas; a copy sent to a cluster starts its own."""

    def __init__(self, game: bytes, entries: Mapping[str, Entry], seconds: float) -> None:
        self._game, self._entries, self._seconds = game, entries, seconds
        self._arenas: dict[int, _Process] = {}
        self._unfit: dict[str, str] = {}
        self._closed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Referee, (self._game, self._entries, self._seconds)

    def close(self) -> None:
        self._closed = True
        for arena in list(self._arenas.values()):
            arena.stop()

    def __call__(self, stints: Sequence[Stint]) -> Played:
        tally, began = Tally(), perf_counter()
        self._load([name for stint in stints for name in stint.matchup.names])
        ready = perf_counter()
        for table, matchup, seeds, numbers in stints:
            for number, seed in zip(numbers, seeds, strict=True):
                outcome, moves, errors = self._judge(matchup, seed)
                game = {"number": number, "table": table, "seed": seed, "decisions": len(moves)}
                each = [{"error": errors.get(seat)} for seat in range(len(matchup.names))]
                tally.note(outcome, each, moves=json.dumps(moves), **game)
        return Played(tally.blocks(), perf_counter() - ready, None, ready - began)

    def _arena(self) -> _Process:
        thread = threading.get_ident()
        if self._closed:
            raise CardlabError("The tournament has been stopped.")
        if thread not in self._arenas or not self._arenas[thread].alive:
            arena = self._arenas[thread] = _Process()
            arena.tell("open", self._game)
            if arena.hear(None)[0] != "ready":
                raise CardlabError("Could not start a process for the tournament's bots.")
        return self._arenas[thread]

    def _load(self, names: Sequence[str]) -> None:
        for name in dict.fromkeys(names):
            if name in self._unfit or name in (arena := self._arena()).loaded:
                continue
            entry = self._entries[name]
            arena.tell("load", name, entry)
            kind, why = arena.hear(max(LOAD_SECONDS, self._seconds))
            if kind == "ready":
                arena.loaded.add(name)
            else:
                self._unfit[name] = why if arena.alive else f"{why} while it was being loaded"

    def _judge(self, matchup: Matchup, seed: int) -> tuple[Outcome, list[str], dict[int, str]]:
        """How a game ends, its moves, and the error of each seat that forfeits it."""
        names, moves = matchup.names, list[str]()
        self._load(names)
        errors = {seat: self._unfit[name] for seat, name in enumerate(names) if name in self._unfit}
        if not errors:
            arena, seat, seconds = self._arena(), None, None
            arena.tell("play", names, seed)
            while (report := arena.hear(seconds))[0] == "turn":
                seat, move = report[1]
                moves += [] if move is None else [move]
                timed = seat is not None and not isinstance(self._entries[names[seat]], str)
                seconds = self._seconds if timed else None
            if report[0] == "over":
                return report[1], moves, {}
            if seat is None:
                raise CardlabError(f"The game itself {report[1]} on deal {seed}.")
            errors = dict.fromkeys(matchup.game.team(seat), report[1])
        unknown = (nan,) * len(names)
        winners = tuple(seat for seat in range(len(names)) if seat not in errors)
        return Outcome(winners, FORFEIT, unknown, unknown), moves, errors
