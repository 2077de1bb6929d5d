"""Giving someone copies of our files, without touching any of theirs."""

from collections.abc import Mapping
from pathlib import Path

from cardlab.core.errors import CardlabError
from cardlab.core.files import write_whole


def copy_new(sources: Mapping[Path, Path]) -> list[Path]:
    """Write each target that is not there yet from its source, and return those."""
    missing = [target for target in sources if not (target.exists() or target.is_symlink())]
    for target in missing:
        make_folder(target.parent)
        write_whole(target, sources[target].read_bytes())
    return missing


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CardlabError(f"Could not make {folder}: {error.strerror}.") from error
