"""Starting one bot's process, and asking it for moves within a time limit."""

import json
import os
import signal
import tempfile
import weakref
from contextlib import suppress
from math import inf
from pathlib import Path
from random import Random
from shutil import rmtree
from time import monotonic
from typing import Any

import cloudpickle

from cardlab.core.children import HAS_GROUPS, ONE_THREAD, Child, same_imports
from cardlab.core.errors import CardlabError
from cardlab.core.state import View
from cardlab.tournaments.handins import HandIn

Entry = str | bytes | HandIn  # one of the game's own bots, a pickled function, or files
SETUP_SECONDS = 120.0  # the limit for cardlab's own work, such as starting Python
_LONGEST_LINE = 100_000
_SETTINGS = {
    "PYTHONHASHSEED": "0",  # so that a bot that loops over a set plays alike in every process
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    **ONE_THREAD,
}


class Forfeit(Exception):
    """A bot has lost a game by a fault. The message says what it did."""


class BotProcess:
    """A bot's process, paused between its moves. Another thread must call `check_deadline`."""

    def __init__(self, entry: Entry) -> None:
        self._entry: str | bytes | Path
        self._entry, folder, scratch = _unpacked(entry)
        env = _SETTINGS | same_imports()
        self._child = Child("-P", "-m", f"{__package__}.bot_server", env=env, cwd=folder)
        self.close = weakref.finalize(self, _close, self._child, scratch)
        self._deadline, self._late, self._paused, self._lost = inf, False, False, False

    @property
    def alive(self) -> bool:
        return self.close.alive and not (self._late or self._lost)

    def load(self, game: bytes, seconds: float) -> None:
        try:
            self._ask((game, self._entry), "ready", SETUP_SECONDS)
        except Forfeit:
            raise CardlabError("Could not start a process for the tournament's bots.") from None
        try:
            self._ask(..., "ready", seconds)
        except Forfeit as fault:
            during = "" if self.alive else " while it was being loaded"
            self.close()
            raise Forfeit(f"{fault}{during}") from None

    def begin_game(self, seed: int, practice: bool = False) -> None:
        """Begin a game, with `seed` for Python's and NumPy's global generators."""
        player = self._ask((seed, practice), "seated", SETUP_SECONDS)
        if player != self._child.pid and _is_in_session(player):
            self._child.track(player)
        self._views = cloudpickle.Pickler(self._child.stdin)

    def choose(self, view: View, rng: Random, seconds: float | None) -> str:
        return str(self._ask((view, rng), "move", seconds, self._views))

    def end_game(self) -> None:
        with suppress(Forfeit):
            self._ask(None, "left", 5, self._views)
        self._child.track()
        del self._views
        self.pause()

    def pause(self) -> None:
        """Stop it, with whatever it has left running, until it is next asked."""
        if HAS_GROUPS and self.alive and not self._paused:
            self._paused = True
            self._child.signal_groups(signal.SIGSTOP)

    def check_deadline(self) -> None:
        if monotonic() > self._deadline:
            self._late = True
            self.kill()

    def kill(self) -> None:
        """Kill it, from any thread. A thread that is waiting for its answer gets a Forfeit."""
        if self.close.alive:
            self._child.kill_all()

    def _ask(self, question: object, wanted: str, seconds: float | None, by: Any = None) -> Any:
        if self._paused:
            self._paused = False
            self._child.signal_groups(signal.SIGCONT)
        self._deadline = monotonic() + (seconds or inf)
        try:
            if question is not ...:
                (by or cloudpickle.Pickler(self._child.stdin)).dump(question)
                self._child.stdin.flush()
            # Never a pickle, which could run the bot's code here.
            kind, detail = json.loads(self._child.stdout.readline(_LONGEST_LINE))
        except (OSError, ValueError, RecursionError):
            kind = None
        except TypeError as error:
            self._lost = True
            raise CardlabError(f"A view cannot be sent to a bot's process: {error}.") from error
        finally:
            self._deadline = inf
        if kind == wanted:
            return detail
        if kind == "fault":
            raise Forfeit(str(detail).encode(errors="replace").decode())
        self._lost = True
        self.close()
        raise Forfeit(f"took longer than {seconds:g} s" if self._late else "ended its process")


def _unpacked(entry: Entry) -> tuple[str | bytes | Path, Path | None, Path | None]:
    """What the process loads, where it works, and the folder to remove afterwards."""
    if not isinstance(entry, HandIn):
        return entry, None, None
    if entry.home and (entry.home / entry.main).is_file():
        return entry.home / entry.main, entry.home, None
    scratch = Path(tempfile.mkdtemp(prefix="cardlab-bot-"))
    try:
        entry.write(scratch)
    except (OSError, ValueError) as error:
        rmtree(scratch, ignore_errors=True)
        raise Forfeit(f"could not be unpacked: {getattr(error, 'strerror', error)}") from None
    return scratch / entry.main, (scratch / entry.main).parent, scratch


def _is_in_session(group: object) -> bool:
    """Whether a number sent by a bot's process is safe to signal as a process group."""
    with suppress(OSError, OverflowError):
        ours = isinstance(group, int) and group > 1 and HAS_GROUPS and group != os.getpgrp()
        return ours and isinstance(group, int) and os.getsid(group) == os.getsid(0)
    return False


def _close(child: Child, scratch: Path | None) -> None:
    child.close()
    if scratch:
        rmtree(scratch, ignore_errors=True)
