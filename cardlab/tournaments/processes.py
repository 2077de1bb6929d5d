"""Starting one bot's process, and asking it for moves within a time limit."""

import json
import os
import signal
import subprocess
import weakref
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import cloudpickle

from cardlab.core.children import HAS_GROUPS, ONE_THREAD, Child, same_imports
from cardlab.core.errors import CardlabError
from cardlab.core.state import View
from cardlab.tournaments import limits
from cardlab.tournaments.handins import HandIn
from cardlab.tournaments.scratch import Scratch, remove

Entry = str | bytes | HandIn  # one of the game's own bots, a pickled function, or files
SETUP_SECONDS = 120.0  # the limit for cardlab's own work, such as starting Python
_LONGEST_LINE, _MOST_NOTES = 100_000, 30
_SETTINGS = {
    "PYTHONHASHSEED": "0",  # so that a bot that loops over a set plays alike in every process
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "POLARS_MAX_THREADS": "1",
    **ONE_THREAD,
}
_HARMLESS = "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "PYTHONHOME"  # all that a hand-in inherits
_KILLED = {status for number in (1, 9, 15) for status in (-number, 128 + number)}  # HUP, KILL, TERM


class Forfeit(Exception):
    """A bot has lost a game by a fault. The message says what it did."""

    tries = 1  # how many times running it must happen before the bot is blamed


class TooSlow(Forfeit):
    tries = 2


class Killed(Forfeit):
    """Its process was ended by a signal that the referee did not send."""

    tries = 6


class BotProcess:
    """A bot's process, paused between its moves. Another thread must call `watch`."""

    def __init__(self, entry: Entry, scratch: Scratch, trust: bool) -> None:
        self._entry: str | bytes | Path
        self._entry, folder = _unpacked(entry, scratch, trust)
        self._confined_to = None if trust else folder
        self._child = _started(self._entry, self._confined_to)
        self.close = weakref.finalize(self, _close, self._child, folder)
        self._player, self._paused, self._lost = self._child.pid, False, False
        self._stopwatch: limits.Stopwatch | None = None
        self._late, self._excess, self._unchecked = False, "", 0.0
        self.notes: dict[str, None] = {}  # what it says of how it was loaded, in order
        self.called: set[str] = set()  # our bots and the coach, during its last move
        self._at = ""  # the cell that it is running

    @property
    def alive(self) -> bool:
        return self.close.alive and not (self._late or self._excess or self._lost)

    def load(self, game: bytes, seconds: float) -> None:
        try:
            self._ask((game, self._entry, self._confined_to), "ready", SETUP_SECONDS)
        except Killed:
            raise
        except Forfeit as fault:
            raise CardlabError(f"Could not start a process for the bots: it {fault}.") from None
        try:
            self._ask(..., "ready", seconds)
        except Forfeit as fault:
            during = "" if self.alive else f" while it was being loaded{self._at}"
            self.close()
            raise type(fault)(f"{fault}{during}") from None

    def begin_game(self, seed: int, practice: bool = False) -> None:
        """Begin a game, with `seed` for Python's and NumPy's global generators."""
        player = self._ask((seed, practice), "seated", SETUP_SECONDS)
        self._player = player if isinstance(player, int) else self._child.pid
        if not self._confined_to and player != self._child.pid and _is_in_session(player):
            self._child.track(player)
        self._views = cloudpickle.Pickler(self._child.stdin)

    def choose(self, view: View, rng: Random, seconds: float | None) -> str:
        self.called = set()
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

    def watch(self, seconds: float) -> None:
        """Count so many more seconds against it, and kill it if it is past a limit."""
        if (watch := self._stopwatch) and watch.is_over_after(seconds) and watch is self._stopwatch:
            self._late = True
            self.kill()
        elif self._confined_to and self.alive and not self._paused:
            self._unchecked += seconds
            if self._unchecked > 0.1:
                self._unchecked, self._excess = 0, limits.excess(self._child.pid, self._confined_to)
                if self._excess:
                    self.kill()

    def kill(self) -> None:
        """Kill it, from any thread. A thread that is waiting for its answer gets a Forfeit."""
        if self.close.alive:
            if self._confined_to:  # all at once, however fast they multiply
                self._child.signal_groups(signal.SIGKILL)
            self._child.kill_all()

    def _ask(self, question: object, wanted: str, seconds: float | None, by: Any = None) -> Any:
        if self._paused:
            self._paused = False
            self._child.signal_groups(signal.SIGCONT)
        self._stopwatch = limits.Stopwatch(self._player, seconds) if seconds else None
        try:
            if question is not ...:
                (by or cloudpickle.Pickler(self._child.stdin)).dump(question)
                self._child.stdin.flush()
            kind, detail = self._answer()
        except (OSError, ValueError, RecursionError):
            kind = None
        except TypeError as error:
            self._lost = True
            raise CardlabError(f"A view cannot be sent to a bot's process: {error}.") from error
        finally:
            self._stopwatch = None
        if kind == wanted:
            return detail
        if kind == "fault":
            raise Forfeit(_text(detail, 2000))
        raise self._why_lost(seconds)

    def _answer(self) -> tuple[Any, Any]:
        """Never a pickle, which could run the bot's code here."""
        while True:
            match json.loads(self._child.stdout.readline(_LONGEST_LINE)):
                case ["at", cell]:
                    self._at = f", in {_text(cell)}"
                case ["note", note]:
                    self.notes |= {_text(note): None} if len(self.notes) < _MOST_NOTES else {}
                case ["called", name]:
                    self.called |= {_text(name)} if len(self.called) < _MOST_NOTES else set()
                case [kind, detail]:
                    return kind, detail
                case _:
                    return None, None

    def _why_lost(self, seconds: float | None) -> Forfeit:
        self._lost = True
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        status = self._child.returncode
        if HAS_GROUPS:
            self._child.signal_groups(signal.SIGKILL)
        self.close()
        if self._excess:
            return Forfeit(self._excess)
        if self._late:
            return TooSlow(f"took longer than {seconds or SETUP_SECONDS:g} s")
        if status in _KILLED:
            return Killed("was killed each time, by itself or by a machine that is short of memory")
        return Forfeit("ended its process")


def _text(sent: object, most: int = 200) -> str:
    return str(sent)[:most].encode(errors="replace").decode()


def _unpacked(entry: Entry, scratch: Scratch, trust: bool) -> tuple[Any, Path | None]:
    """What the process loads, and the folder that has been made for it, if any."""
    if not isinstance(entry, HandIn):
        return entry, None
    if trust and entry.home and (entry.home / entry.main).is_file():
        return entry.home / entry.main, None
    folder = scratch.new_folder()
    try:
        entry.write(folder)
    except (OSError, ValueError) as error:
        remove(folder)
        raise Forfeit(f"could not be unpacked: {getattr(error, 'strerror', error)}") from None
    return folder / entry.main, folder


def _started(entry: str | bytes | Path, confined_to: Path | None) -> Child:
    env = _SETTINGS | same_imports()
    if confined_to:
        env |= {name: os.environ[name] for name in _HARMLESS if name in os.environ}
        env |= {"HOME": str(confined_to), "TMPDIR": str(confined_to)}
    cwd = entry.parent if isinstance(entry, Path) else None
    return Child("-P", "-m", f"{__package__}.bot_server", env=env, inherit=not confined_to, cwd=cwd)


def _is_in_session(group: object) -> bool:
    """Whether a number sent by a bot's process is safe to signal as a process group."""
    with suppress(OSError, OverflowError):
        ours = isinstance(group, int) and group > 1 and HAS_GROUPS and group != os.getpgrp()
        return ours and isinstance(group, int) and os.getsid(group) == os.getsid(0)
    return False


def _close(child: Child, folder: Path | None) -> None:
    child.close()
    if folder:
        remove(folder)
