"""The temporary folder that holds a tournament's hand-ins while they play."""

import secrets
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

_PREFIX = "cardlab-bots-"


class Scratch:
    """It is locked while in use. One that a killed tournament left is removed by the next."""

    def __init__(self) -> None:
        temporary = Path(tempfile.gettempdir())
        for left in filter(Path.is_dir, temporary.glob(f"{_PREFIX}*")):
            with suppress(Timeout, OSError):
                _remove(left, _locked(left))
        self.path = temporary / f"{_PREFIX}{secrets.token_hex(8)}"
        self._finalize = weakref.finalize(self, _remove, self.path, _locked(self.path))
        self.path.mkdir(mode=0o700)

    def close(self) -> None:
        self._finalize()

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.path))


def _locked(folder: Path) -> FileLock:
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    lock.acquire(timeout=0)
    return lock


def _remove(folder: Path, lock: FileLock) -> None:
    remove(folder)
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
