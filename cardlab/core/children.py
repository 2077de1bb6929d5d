"""The one way in which cardlab starts another process."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

# Each numerical library would otherwise start a thread per core in every process.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
HAS_GROUPS = hasattr(os, "killpg")
_OWN_GROUP: dict[str, Any] = (
    {"process_group": 0}
    if HAS_GROUPS
    else {"creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)}
)
# It reads lists of process groups, and kills the last list when its parent's pipe closes.
_WATCHDOG = "while read line; do groups=$line; done; kill -KILL $groups 2>/dev/null"


class Child(subprocess.Popen[bytes]):
    """Python run with `arguments`, with pipes to its stdin and stdout. Ctrl-C does not reach it.

    A watchdog kills it when this process ends, even if it is paused or stuck in a bot. A child
    with no watchdog must exit by itself when its stdin closes, and may clean up first.
    """

    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(
        self,
        *arguments: str,
        env: Mapping[str, str] = {},
        inherit: bool = True,
        watchdog: bool = True,
        **options: Any,
    ) -> None:
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **_OWN_GROUP, **options}
        env = {**ONE_THREAD, **(os.environ if inherit else {}), **env}
        super().__init__([sys.executable, *arguments], env=env, **options)
        self._watchdog: Any = None
        if watchdog and HAS_GROUPS:
            command = ["/bin/sh", "-c", _WATCHDOG]
            self._watchdog = subprocess.Popen(command, 0, stdin=subprocess.PIPE, process_group=0)
        self.track()

    def track(self, *groups: int) -> None:
        """Name the process groups, besides its own, that are signalled and killed with it."""
        self._groups = [*groups, self.pid]
        if self._watchdog:
            with suppress(OSError, ValueError):  # another thread may have closed it
                self._watchdog.stdin.write(b"".join(b"-%d " % g for g in self._groups) + b"\n")

    def signal_groups(self, number: int) -> None:
        for group in self._groups:
            with suppress(OSError):
                os.killpg(group, number)

    def kill_all(self) -> None:
        """Kill it and every process that it has started. Any thread may call this."""
        if self.returncode is None:
            kill_descendants(self.pid)
            if HAS_GROUPS:
                self.signal_groups(signal.SIGKILL)
            self.kill()

    def close(self) -> None:
        """Kill it as `kill_all` does, close its pipes and wait for it."""
        self.kill_all()
        for process in filter(None, (self._watchdog, self)):
            with suppress(OSError), process:
                process.kill()


def same_imports() -> dict[str, str]:
    """The `env` with which a child can import whatever this process can."""
    return {"PYTHONPATH": os.pathsep.join(str(Path(path).absolute()) for path in sys.path)}


def pipes_to_parent() -> tuple[BinaryIO, BinaryIO]:
    """In a child, take over stdin and stdout. From then on, what it prints goes to stderr."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


def kill_descendants(pid: int) -> None:
    """Kill a process's descendants, including those that have left its process group."""
    import psutil

    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
