"""The program in a bot's process. It is sent that bot's views, and answers with lines of JSON.

Each game is played in a fork, which then ends. So nothing that a bot saw from one seat is left
when it plays the same deal from another, and nothing that it started runs on.
"""

import json
import os
import pickle
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from cardlab.core.children import kill_descendants, pipes_to_parent
from cardlab.core.errors import CardlabError
from cardlab.core.game import Bot
from cardlab.experiments.faults import raised, refused
from cardlab.experiments.global_random import seed_globals
from cardlab.tournaments.botfiles import BotFile
from cardlab.tournaments.calls import Calls
from cardlab.tournaments.confinement import confine

_GAME_OVER = 77  # the status of a fork whose game is over
_NOT_FORKED = "It runs threads, so it keeps its memory from one game to the next."


class BotServer:
    def __init__(self) -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 2)  # what a bot prints is thrown away
        self._inbox, self._outbox = pipes_to_parent()
        # Taken now, because a bot may patch these modules.
        self._dumps, self._reader = json.JSONEncoder().encode, pickle.Unpickler
        self._forking = self._confined = False
        if hasattr(os, "fork"):
            os.register_at_fork(after_in_child=lambda: self._close_pipes(nowhere))

    def _close_pipes(self, nowhere: int) -> None:
        """Close the referee's pipes in a process that the bot has forked."""
        for pipe in () if self._forking else (self._inbox, self._outbox):
            os.dup2(nowhere, pipe.fileno())

    def serve(self) -> None:
        game, entry, confined_to = self._reader(self._inbox).load()
        game, process = pickle.loads(game), psutil.Process()
        try:
            if confined_to:
                confine(confined_to)
                self._confined = True
        except Exception as error:
            return self._send("fault", f"could not be confined: {error}")
        self._calls = Calls(game) if isinstance(entry, Path) else None
        self._send("ready")
        if bot := self._load(game, entry):
            while True:
                seed, practice = self._reader(self._inbox).load()
                # The game's own bots remember nothing. No thread, a library's own included,
                # survives a fork.
                fresh = hasattr(os, "fork") and not (practice or isinstance(entry, str))
                if fresh and process.num_threads() == 1:
                    self._play_in_a_fork(bot, seed)
                else:
                    if fresh:
                        self._send("note", _NOT_FORKED)
                    self._play(bot, seed)
                self._send("left")
        return None

    def _load(self, game: Any, entry: str | bytes | Path) -> Bot | None:
        seed_globals(0)
        try:
            if isinstance(entry, Path):
                sys.path.insert(0, str(entry.parent))
                bot = BotFile.read(entry).load(self._send)
            else:
                bot = game.bot(entry if isinstance(entry, str) else pickle.loads(entry))
        except CardlabError as error:
            self._send("fault", str(error))
        except BaseException as error:
            self._send("fault", f"could not be loaded. It {raised(error)}")
        else:
            self._send("ready")
            return bot
        return None

    def _play_in_a_fork(self, bot: Bot, seed: int) -> None:
        self._forking = True
        child = os.fork()
        self._forking = False
        if not child:
            try:
                with suppress(OSError):  # a confined one stays in the group that it has
                    os.setpgid(0, 0)
                self._play(bot, seed)
                with suppress(ChildProcessError):  # as a rule it has started nothing
                    os.waitpid(-1, os.WNOHANG)
                    if self._confined:  # it cannot find them, so the referee ends the whole group
                        os._exit(1)
                    kill_descendants(os.getpid())
                os._exit(_GAME_OVER)
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)
        if status != _GAME_OVER:
            os._exit(128 - status if status < 0 else 1)  # as a shell reports a signal

    def _play(self, bot: Bot, seed: int) -> None:
        views = self._reader(self._inbox)  # one for the game, so that its past is sent only once
        self._send("seated", os.getpid())
        seeded = False
        while turn := views.load():
            if not seeded:
                seed_globals(seed)
                seeded = True
            called = self._calls.made if self._calls else set()
            called.clear()
            answer = _answer(bot, *turn)
            for name in sorted(called):
                self._send("called", name)
            self._send(*answer)

    def _send(self, kind: str, detail: object = "") -> None:
        self._outbox.write(self._dumps([kind, detail]).encode() + b"\n")
        self._outbox.flush()


def _answer(bot: Bot, view: Any, rng: Any) -> tuple[str, str]:
    try:
        move = bot(view, rng)
    except BaseException as error:
        return "fault", str(raised(error))
    try:
        return "move", str(view.check(move))
    except Exception as error:
        return "fault", str(refused(bot, move, error))


if __name__ == "__main__":
    try:
        BotServer().serve()
    finally:
        os._exit(0)
