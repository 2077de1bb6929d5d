"""What the referee watches from outside a bot's process: its time, and all that it has taken."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

MAX_PROCESSES, MAX_THREADS = 32, 256
MAX_TOTAL_MEMORY, MAX_FOLDER, MAX_FILES = 4 * 10**9, 10**9, 20_000
_MOST_STRETCH = 5  # a bot could keep itself waiting, with busy threads


class Stopwatch:
    """The time that a bot has had for an answer, less its waits for a free core."""

    def __init__(self, pid: int, limit: float) -> None:
        self._pid, self._limit = pid, limit
        self._passed = 0.0
        self._waited_before: float | None = None

    def is_over_after(self, seconds: float) -> bool:
        self._passed += seconds
        waited = _waited(self._pid)
        if self._waited_before is None:
            self._waited_before = waited
        had = self._passed - max(0, waited - self._waited_before)
        return had > self._limit or self._passed > _MOST_STRETCH * self._limit


def _waited(pid: int) -> float:
    """How long a process has been ready to run with no core free. Only Linux tells."""
    with suppress(OSError, IndexError, ValueError):
        return int(Path(f"/proc/{pid}/schedstat").read_bytes().split()[1]) / 1e9
    return 0.0


def excess(group: int, folder: Path) -> str:
    """What a confined bot's processes have too much of between them, if anything."""
    members, threads, memory = [], 0, 0
    for pid in psutil.pids():
        with suppress(OSError):
            members += [pid] * (os.getpgid(pid) == group)
    if len(members) > MAX_PROCESSES:
        return f"ran over {MAX_PROCESSES} processes"
    for pid in members:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            threads, memory = threads + process.num_threads(), memory + process.memory_info().rss
    if threads > MAX_THREADS:
        return f"ran over {MAX_THREADS} threads"
    if memory > MAX_TOTAL_MEMORY:
        return f"used over {MAX_TOTAL_MEMORY / 10**9:g} GB of memory"
    full = f"kept over {MAX_FOLDER / 10**9:g} GB or {MAX_FILES:,} files"
    return full if _is_full(folder) else ""


def _is_full(folder: Path) -> bool:
    size, count, folders = 0, 0, [str(folder)]
    while folders and size <= MAX_FOLDER and count <= MAX_FILES:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                folders += [entry.path] * entry.is_dir(follow_symlinks=False)
    return size > MAX_FOLDER or count > MAX_FILES
