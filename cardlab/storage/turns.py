"""The queue of one process's writers, in which those who wait together share one commit."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cardlab.storage import file


@dataclass(eq=False)
class Write:
    statement: str
    values: tuple[object, ...]
    is_kept: bool = False


class Turns:
    """One writer at a time, where SQLite would have threads sleep and retry."""

    def __init__(self, path: Path) -> None:
        self._path, self._changed, self._is_taken = path, threading.Condition(), False
        self._waiting: list[Write] = []
        self._carried: list[Write] = []  # the others' writes that are in this turn's commit

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            self._take(None)
        try:
            yield
        finally:
            self._give_up()

    def write(self, own: Write, commit: Callable[[list[Write]], None]) -> None:
        """Return once `own` is kept, by this thread's `commit` or by another's."""
        with self._changed:
            self._waiting.append(own)
            try:
                if not self._take(own):
                    return
            finally:
                self._waiting = [write for write in self._waiting if write is not own]
            others = self._carried = self._waiting
            self._waiting = []
        try:
            commit([*others, own])
        except Exception:
            if not others:
                raise
            commit([own])  # the others take their own turns, so each fails only for its own cause
        else:
            for write in others:
                write.is_kept = True
        finally:
            self._give_up()

    def _take(self, own: Write | None) -> bool:
        """Wait for the turn. Returns False if, in the meantime, `own` has been kept."""
        while not self._changed.wait_for(
            lambda: not self._is_taken or (own and own.is_kept), file.PATIENCE
        ):
            if own not in self._carried:  # or else it may yet be kept
                raise file.not_kept(self._path, "it is locked, or its disk is too slow")
        if own and own.is_kept:
            return False
        self._is_taken = True
        return True

    def _give_up(self) -> None:
        with self._changed:
            self._is_taken, self._carried = False, []
            self._changed.notify_all()
