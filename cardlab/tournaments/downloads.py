"""The files of a folder or a zip, read into memory within limits. Nothing is written."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from cardlab.core.errors import CardlabError
from cardlab.core.files import read_up_to

MAX_BYTES, MAX_FILE = 500_000_000, 50_000_000  # unpacked: in all, and of one file
MAX_FILES, MAX_DEPTH, MAX_ZIPS = 10_000, 12, 3  # the last is zips within zips
Files = dict[PurePosixPath, bytes]

_IGNORED = re.compile(
    r"\..*|__MACOSX|__pycache__|venv|site-packages|node_modules|Thumbs\.db|desktop\.ini"
)


class _TooLarge(CardlabError):
    pass


class Download:
    """A folder or zip: its `files` by path, and in `unread` why each other one was left out."""

    def __init__(self, path: Path) -> None:
        self.files: Files = {}
        self.unread: dict[PurePosixPath, str] = {}
        self.zips: set[PurePosixPath] = set()  # the folders that were zips
        self._path, self._bytes, self._count = path, 0, 0
        if path.suffix.lower() == ".zip" and not path.expanduser().is_dir():
            data = read_up_to(path, MAX_BYTES)
            self._add_to_totals(0, len(data))
            self._bytes = 0
            try:
                self._unpack(data, PurePosixPath(), 1)
            except zipfile.BadZipFile:
                raise CardlabError(f"{path} is not a zip, or is damaged or cut short.") from None
        else:
            self._walk(path.expanduser(), PurePosixPath())

    def _add_to_totals(self, files: int, size: int) -> None:
        self._count, self._bytes = self._count + files, self._bytes + size
        if self._count > MAX_FILES or self._bytes > MAX_BYTES:
            raise _TooLarge(
                f"{self._path} is too large. Hand-ins may come to {MAX_FILES:,} files and "
                f"{MAX_BYTES // 10**6} MB in all, once unpacked."
            )

    def _fits(self, place: PurePosixPath, size: int) -> bool:
        if len(place.parts) > MAX_DEPTH:
            self.unread[place] = f"lies more than {MAX_DEPTH} folders deep"
        elif size > MAX_FILE:
            self.unread[place] = f"is larger than {MAX_FILE // 10**6} MB"
        self._add_to_totals(1, 0 if place in self.unread else size)
        return place not in self.unread

    def _walk(self, folder: Path, inside: PurePosixPath) -> None:
        try:
            paths = sorted(path for path in folder.iterdir() if not _IGNORED.fullmatch(path.name))
        except OSError as error:
            if not inside.parts:
                why = f"Could not read the folder {folder}: {error.strerror}."
                raise CardlabError(why) from error
            self.unread[inside] = f"could not be read: {error.strerror}"
            return
        if not paths and inside.parts:
            self.unread[inside] = "is an empty folder"
        for path in paths:
            place = inside / os.fsencode(path.name).decode(errors="replace")
            try:
                if path.is_dir() and not (path.is_symlink() and inside.parts):
                    if self._fits(place, 0):
                        self._walk(path, place)
                elif not path.is_file():
                    self.unread[place] = "is a link or a device, not a file"
                elif self._fits(place, path.stat().st_size):
                    self._keep(place, path.read_bytes(), 0)
            except OSError as error:
                self.unread[place] = f"could not be read: {error.strerror}"

    def _unpack(self, data: bytes, inside: PurePosixPath, zips: int) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = list(self._members(archive, inside))
            for place, member in members:  # only now, when all their sizes have been allowed
                try:
                    with archive.open(member) as file:
                        content = file.read(member.file_size)
                except Exception:  # each way of packing has errors of its own
                    self.unread[place] = "is damaged, or has a password"
                else:
                    self._keep(place, content, zips)

    def _members(
        self, archive: zipfile.ZipFile, inside: PurePosixPath
    ) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
        names = [PurePosixPath(_name_of(member)) for member in archive.infolist()]
        parents = {parent for name in names if len(name.parts) < 99 for parent in name.parents}
        for name, member in zip(names, archive.infolist(), strict=True):
            if name.is_absolute() or ".." in name.parts or ":" in "".join(name.parts[:1])[:2]:
                self.unread[inside / (name.name or "?")] = "points outside its zip"
            elif not name.parts or name in parents or any(map(_IGNORED.fullmatch, name.parts)):
                continue
            elif _name_of(member).endswith("/"):
                self.unread[inside / name] = "is an empty folder"
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # The other methods unpack whole, whatever size they declare.
                self.unread[inside / name] = "is packed by an unusual method. Zip it again"
            elif self._fits(inside / name, member.file_size):
                yield inside / name, member

    def _keep(self, place: PurePosixPath, data: bytes, zips: int) -> None:
        if place.suffix.lower() != ".zip":
            if self.files.setdefault(place, data) != data:
                self.unread[place] = "comes twice, and the first was taken"
        elif zips >= MAX_ZIPS:
            self.unread[place] = f"is a zip inside {MAX_ZIPS} others"
        else:
            before = dict(self.files), self._count, self._bytes
            try:
                self._unpack(data, place.with_suffix(""), zips + 1)
                self.zips.add(place.with_suffix(""))
            except (zipfile.BadZipFile, NotImplementedError, UnicodeError, _TooLarge) as error:
                self.files, self._count, self._bytes = before
                large = isinstance(error, _TooLarge)
                self.unread[place] = "is too large unpacked" if large else "is a damaged zip"


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
        name = name.encode("cp437").decode()
    return name.replace("\\", "/")
