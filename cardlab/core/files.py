"""Reading and writing users' files."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from tempfile import TemporaryFile

from cardlab.core.errors import CardlabError, quote

FilePath = str | os.PathLike[str]


@contextmanager
def _opened(path: FilePath, doing: str) -> Iterator[Path]:
    try:
        yield Path(path).expanduser().resolve()
    except OSError as error:
        raise CardlabError(f"Could not {doing} {path}: {error.strerror}.") from error
    except (TypeError, ValueError, RuntimeError):
        raise CardlabError(f"Could not {doing} {quote(path)}: that is not a file's name.") from None


def read_up_to(path: FilePath, most: int, doing: str = "read") -> bytes:
    """A file's bytes, but no more than one past `most`: enough to tell that it is too large."""
    with _opened(path, doing) as source, source.open("rb") as file:
        return file.read(most + 1)


def decoded(data: bytes, encoding: str | None = None) -> str:
    """Decode text as an editor or a spreadsheet saves it: UTF-8, -16, -32 or Windows-1252."""
    from bs4 import UnicodeDammit

    # JSON's rule knows UTF-16 and -32 even without a byte-order mark. Latin-1 refuses nothing.
    usual = [encoding or json.detect_encoding(data), "cp1252", "latin-1"]
    return (UnicodeDammit(data, user_encodings=usual).unicode_markup or "") if data else ""


def check_writable(path: FilePath) -> None:
    """Raise what `write_whole` would, as far as can be told beforehand."""
    with _opened(path, "write") as target:
        _check_replaceable(target)
        TemporaryFile(dir=target.parent).close()


def _check_replaceable(target: Path) -> None:
    with suppress(FileNotFoundError):  # not exists(), which from Python 3.14 hides a bad name
        if not S_ISREG(target.stat().st_mode):
            raise OSError(0, "it must be a file, and not a folder or a device")


@contextmanager
def draft_of(target: Path, mode: int = 0o666) -> Iterator[Path]:
    """A new, empty file, which takes the target's place if all goes well."""
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    draft.touch(mode, exist_ok=False)
    try:
        yield draft
        try:
            draft.replace(target)
        except PermissionError as error:  # Windows keeps a file that a spreadsheet has open
            raise OSError(0, "it is read-only, or open in another program") from error
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: FilePath, data: bytes) -> Path:
    """Write a file so that a failure leaves the old one as it was."""
    with _opened(path, "write") as target:
        _check_replaceable(target)
        with draft_of(target) as draft, draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
        return target


def make_folder(folder: FilePath) -> Path:
    with _opened(folder, "make") as target:
        target.mkdir(parents=True, exist_ok=True)
        return target


def copy_new(sources: Mapping[Path, Path]) -> list[Path]:
    """Copy each source to its target unless that exists, and return the targets written."""
    missing = [target for target in sources if not (target.exists() or target.is_symlink())]
    for target in missing:
        make_folder(target.parent)
        write_whole(target, sources[target].read_bytes())
    return missing
