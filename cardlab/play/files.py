"""Reading and writing users' files."""

import os
import secrets
import shutil
from pathlib import Path

from cardlab.core.errors import CardlabError


def write_whole(path: str | os.PathLike[str], data: bytes) -> Path:
    """Write a file so that a failure leaves the old one as it was."""
    target = Path(path).expanduser().resolve()
    draft = target.parent / f".{secrets.token_hex(6)}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise CardlabError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        if draft.exists():
            draft.unlink()
    return target
