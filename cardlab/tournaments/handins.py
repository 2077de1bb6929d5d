"""Sorting a download into hand-ins: whose each file is, and which of them holds the bot."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardlab.core.errors import CardlabError
from cardlab.core.files import decoded
from cardlab.core.words import counted, listed
from cardlab.tournaments.botfiles import MAX_BYTES, BotFile, is_code, stem_of
from cardlab.tournaments.downloads import MAX_FILE, Download, Files
from cardlab.tournaments.notebooks import cells_of
from cardlab.tournaments.sites import DOCUMENTS, Sender, gather

_BOT = re.compile(
    r"^(def (my_)?bot\b|(my_)?bot\s*[:=]|class Bot\b|from .* import .*\b(my_)?bot\b)"
    r"|def \w+\(\s*(self,\s*)?view\b[^,)]*,\s*rng\b",
    re.MULTILINE,
)
_DEFINED = re.compile(r"^def (\w+)\(\s*view\b[^,)]*,\s*rng\b", re.MULTILINE)
_IMPORT = re.compile(r"^[ \t]*(?:from\s+\.*(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
_QUOTED = re.compile(r"""["'](?:\./)?(\w[\w./ ()-]{0,120}\.\w{1,12})["']""")
_LIBRARIES = {*sys.stdlib_module_names, "cardlab", "numpy", "pandas", "scipy"}
_COPY = re.compile(r"(-\d{1,2}| ?\(\d{1,2}\))(?=\.\w+$)|(?<=\.py)\.txt$")  # helpers (1).py
NOT_A_BOT = "is not a bot: a bot is a .py file or a notebook"


class HandIn(NamedTuple):
    """A bot's file and those that go with it. `home` is the folder of a file named by itself."""

    name: str
    main: PurePosixPath
    files: Files
    used: tuple[str, ...]  # the files that count as entered with it
    home: Path | None = None
    why: str = ""  # the reason that it cannot play, if it is rejected
    sender: Sender | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of_file(cls, path: Path) -> "HandIn":
        file, main = BotFile.read(path), PurePosixPath(path.name)
        files = _named_beside(file.path.parent, {main: file.data})
        return cls(stem_of(main), main, files, tuple(map(str, files)), file.path.parent)

    def code(self) -> list[str]:
        """Its Python: a text for each file or cell, without IPython's own lines."""
        texts = []
        for place, data in self.files.items():
            if ".ipynb" in place.name.lower():
                cells = cells_of(decoded(data)) or []
                texts += [re.sub(r"(?m)^[%!].*", "", cell.source) for cell in cells]
            elif text := _code_of(place, data):
                texts.append(text)
        return texts

    def write(self, folder: Path) -> None:
        """Write its files to a folder. A copy such as a (1).py is also written as a.py."""
        renamed = {p.with_name(_COPY.sub("", p.name) or p.name): d for p, d in self.files.items()}
        for place, data in (renamed | self.files).items():
            target = folder.joinpath(*place.parts)
            if not target.resolve().is_relative_to(folder.resolve()):
                raise OSError(0, "a name points outside its folder")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)


def _named_beside(folder: Path, files: Files) -> Files:
    """`files`, with the modules in `folder` that they import and the files that they quote."""
    unread = list(files)
    while unread:
        code = _code_of(place := unread.pop(), files[place]) or ""
        names = {name + end for name in _imported(code) for end in (".py", "")}
        names |= set(_QUOTED.findall(code))
        for path in sorted(folder / name for name in names if ".." not in name):
            if (path / "__init__.py").is_file() and not path.is_symlink():
                found = {path.relative_to(folder) / p: x for p, x in Download(path).files.items()}
            elif path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_FILE:
                found = {path.relative_to(folder): path.read_bytes()}
            else:
                continue
            new = {PurePosixPath(*p.parts): data for p, data in found.items()}
            unread += sorted(new.keys() - files.keys())
            files = files | new
    return files


def hand_ins(path: Path, maybe_own: bool = False) -> list[HandIn]:
    """The hand-ins of a folder or zip, and what is rejected. With `maybe_own`, it may be one."""
    download = Download(path)
    senders = gather(download)
    files, unread = download.files, download.unread
    if not files and not unread:
        raise CardlabError(f"There are no .py files or notebooks in {path}.")
    code = {place: _code_of(place, data) for place, data in files.items()}
    sorter = _Sorter(
        files, {place: text for place, text in code.items() if text is not None}, senders
    )
    top = _top_folder([*files, *unread], sorter)
    if maybe_own and not senders and (main := sorter.sole_bot()) and main.parent == top:
        found = [sorter.own(stem_of(PurePosixPath(path.absolute().name or "bot")), top, main)]
    else:
        found = list(sorter.sort(top))
    used = {name for hand_in in found for name in hand_in.used}
    left = {place: sorter.why_not(place) for place in files if str(place) not in used} | unread
    for place, why in sorted(left.items()):
        found.append(
            HandIn(_label(place, top), place, {}, (str(place),), why=f"{place.name} {why}.")
        )
    return [_finished(hand_in, top, senders) for hand_in in found]


def _finished(hand_in: HandIn, top: PurePosixPath, senders: dict[PurePosixPath, Sender]) -> HandIn:
    used = [PurePosixPath(name) for name in hand_in.used]
    sender = next((senders[folder] for folder in used[0].parents if folder in senders), None)
    notes = list(hand_in.notes)
    if sender and sender.late:
        notes.append(f"{sender.site} has it as LATE.")
    if sender and sender.earlier:
        notes.append(f"It replaces {counted(sender.earlier, 'earlier upload')}.")
    defined = _DEFINED.findall(_code_of(hand_in.main, hand_in.files.get(hand_in.main, b"")) or "")
    plays = next((name for name in ("bot", "my_bot") if name in defined), "")
    if plays and defined[-1] != plays:
        notes.append(f"{plays} plays, by its name, though {defined[-1]} is defined after it.")
    within = tuple(str(place.relative_to(top)) for place in used)
    return hand_in._replace(used=within, sender=sender, notes=tuple(notes))


def _top_folder(places: list[PurePosixPath], sorter: "_Sorter") -> PurePosixPath:
    """The deepest folder that holds everything, and is not one student's own."""
    top = PurePosixPath()
    while len(inner := {top / place.relative_to(top).parts[0] for place in places}) == 1:
        (folder,) = inner
        if folder in places or folder in sorter.senders or not sorter.holds_several(folder):
            break
        top = folder
    return top


def _label(place: PurePosixPath, top: PurePosixPath) -> str:
    return str(place.relative_to(top))


def _code_of(place: PurePosixPath, data: bytes) -> str | None:
    """A file's Python, if it is code by its name, or is text that defines a bot."""
    if not (is_code(place) or place.suffix.lower() in ("", ".txt")):
        return None
    text = decoded(data[:MAX_BYTES])
    if place.suffix.lower() == ".txt" and not is_code(place):
        return text if re.search(r"^def (my_)?bot\(", text, re.MULTILINE) else None
    if ".ipynb" in place.name.lower():
        return "\n".join(cell.source for cell in cells_of(decoded(data)) or [])
    return text if is_code(place) or _BOT.search(text) else None


class _Sorter:
    def __init__(
        self, files: Files, code: dict[PurePosixPath, str], senders: dict[PurePosixPath, Sender]
    ) -> None:
        self._files, self._code, self.senders = files, code, senders
        self._imports = {place: _imported(text) for place, text in code.items()}
        self._botlike = {place for place, text in code.items() if _BOT.search(text)}
        self._instead: dict[PurePosixPath, str] = {}

    def sort(self, top: PurePosixPath) -> Iterator[HandIn]:
        """The hand-ins of a folder that holds several people's: loose files, and folders."""
        loose = [place for place in self._code if place.parent == top]
        wanted = {module for place in loose for module in self._imports[place]}
        mains = [p for p in loose if p in self._botlike or _module(p) not in wanted]
        mains = [place for place in mains if place.name[0] != "_"]
        deeper = [p for p in self._code if p.parent != top and p.is_relative_to(top)]
        folders = {top / place.relative_to(top).parts[0] for place in deeper}
        theirs = sorted(
            f for f in folders if f in self.senders or (f.name[0] != "_" and f.name not in wanted)
        )
        taken = {*mains, *theirs}
        shared = [p for p in self._under(top) if taken.isdisjoint([p, *p.parents])]
        found = [self._loose(main, shared) for main in sorted(mains)]
        is_one_students = not self.senders.keys().isdisjoint([top, *top.parents])
        yield from found if is_one_students else (_with_doubts(one, found) for one in found)
        for folder in theirs:
            name = _label(folder, top)
            if len(bots := self.bots_under(folder)) == 1:
                yield self.own(name, folder, bots[0])
            else:
                yield from (one._replace(name=f"{name}/{one.name}") for one in self.sort(folder))

    def holds_several(self, folder: PurePosixPath) -> bool:
        bots = [place for place in self._botlike if place.is_relative_to(folder)]
        return len(bots) > 1 or len(self.bots_under(folder)) > 1

    def sole_bot(self) -> PurePosixPath | None:
        """bot.py, if no other file looks like a bot."""
        return next((p for p in self._botlike if len(self._botlike) == 1 and _is_named(p)), None)

    def bots_under(self, folder: PurePosixPath) -> list[PurePosixPath]:
        """The files that could be a folder's bot. One called bot.py outranks those around it."""
        code = [place for place in self._code if place.is_relative_to(folder)]
        scripts = {p.with_name(stem_of(p)) for p in code if p.suffix == ".py"}
        code = [p for p in code if p.suffix != ".ipynb" or p.with_suffix("") not in scripts]
        named = list(filter(_is_named, code))
        named = [p for p in named if p in self._botlike or not self._botlike.intersection(code)]
        if named:
            main = min(named, key=lambda p: (len(p.parts), _module(p) != "bot", _preference(p)))
            rivals = self._botlike.intersection(code)
            if all(place.is_relative_to(main.parent) for place in rivals):
                return [main]
        likely = [place for place in code if place in self._botlike] or code
        wanted = {module for place in likely for module in self._imports[place]}
        return [place for place in likely if _module(place) not in wanted] or likely

    def why_not(self, place: PurePosixPath) -> str:
        if place in self._instead:
            return f"was not entered, because {self._instead[place]} is its folder's bot"
        if place in self._code:
            return "was taken for a helper, but no bot imports it"
        return NOT_A_BOT

    def _under(self, folder: PurePosixPath) -> list[PurePosixPath]:
        return [place for place in self._files if place.is_relative_to(folder)]

    def own(self, name: str, folder: PurePosixPath, main: PurePosixPath) -> HandIn:
        places = self._under(folder)
        spare = self._botlike.intersection(places) - self._needed(main, main.parent)
        self._instead |= dict.fromkeys(spare, main.name)
        used = [main, *(place for place in places if place != main and place not in spare)]
        files = {place.relative_to(folder): self._files[place] for place in places}
        return HandIn(name, main.relative_to(folder), files, tuple(map(str, used)))

    def _loose(self, main: PurePosixPath, shared: list[PurePosixPath]) -> HandIn:
        top = main.parent
        needed = self._needed(main, top)
        data = [place for place in shared if place.suffix.lower() not in DOCUMENTS]
        words = "\n".join(self._code[file] for file in needed)
        named = ((p, _COPY.sub("", p.relative_to(top).parts[0])) for p in data)
        read = [
            p
            for p, name in named
            if p.name in words or re.search(f"['\"/]{re.escape(name)}", words)
        ]
        used = list(dict.fromkeys([main, *sorted(needed), *read]))
        files = {place.relative_to(top): self._files[place] for place in used}
        return HandIn(stem_of(main), main.relative_to(top), files, tuple(map(str, used)))

    def _needed(self, main: PurePosixPath, folder: PurePosixPath) -> set[PurePosixPath]:
        """A file, and the code in its folder that it imports, however indirectly."""
        beside = [place for place in self._code if place.is_relative_to(folder)]
        needed, new = set[PurePosixPath](), {main}
        while new:
            needed |= new
            wanted = {module for place in new for module in self._imports[place]}
            new = {p for p in beside if _module(p.relative_to(folder), 0) in wanted} - needed
        return needed


def _with_doubts(hand_in: HandIn, loose: list[HandIn]) -> HandIn:
    """Nothing says whose a loose file is. One whose name begins with _ is the teacher's."""
    aids = [place for place in hand_in.files if place != hand_in.main and str(place)[0] != "_"]
    for name in {_COPY.sub("", str(place)) for place in aids}:
        if len(copies := [str(x) for x in aids if _COPY.sub("", str(x)) == name]) > 1:
            why = f"needs {name}, and nothing says which of {listed(copies)} is its own"
            return hand_in._replace(why=f"{hand_in.main} {why}. Give each student a folder.")
    shared = [str(x) for x in aids if sum(x in other.files for other in loose) > 1]
    note = "It uses {}, as another loose file does, so that may be someone else's."
    return hand_in._replace(notes=tuple(map(note.format, shared)))


def _module(place: PurePosixPath, part: int = -1) -> str:
    """The name that imports a file, or with part 0 its package."""
    return _COPY.sub("", place.parts[part]).partition(".")[0]


def _is_named(place: PurePosixPath) -> bool:
    return _module(place).lower().replace(" ", "_") in ("bot", "my_bot")


def _preference(place: PurePosixPath) -> tuple[bool, int]:
    """A sort key: scripts before notebooks, and the latest copy, such as bot (2).py, first."""
    return ".ipynb" in place.name, -int("".join(re.findall(r"\d", place.name)) or 0)


def _imported(text: str) -> set[str]:
    found = _IMPORT.findall(text)
    named = (part for one, several in found for part in (one or several).split(","))
    return {re.split(r"[. \t]", part.strip())[0] for part in named} - _LIBRARIES
