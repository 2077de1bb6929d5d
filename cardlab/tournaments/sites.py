"""Which course site a download is from, and which student sent each of its files."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from cardlab.core.files import decoded
from cardlab.tournaments.downloads import Download

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
_BLACKBOARD = re.compile(r"(?P<id>.+?)_attempt_(?P<at>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
_CANVAS = re.compile(
    r"((?P<name>.+?)_)??(?P<late>LATE_|late_)?(?P<id>\d+)_"
    r"((?P<upload>\d+)_(?P<file>.+)|(text|link)\.html)"
)
DOCUMENTS = {".doc", ".docx", ".html", ".odt", ".pages", ".pdf", ".pptx", ".rtf"}
_RECEIPT = re.compile(r"Name: .*\((.+)\)")
_AGAIN = re.compile(r"-\d{1,2}(?=\.\w+$|$)")  # Canvas adds this to a name that it has had before


class Sender(NamedTuple):
    """A student, as the course site knows them."""

    site: str
    id: str
    name: str
    late: bool = False  # by the site's own word
    earlier: int = 0  # attempts or files that later ones replace
    whole_id: str = ""  # Blackboard's begins with the assignment's title, which may be mistaken


class _Sent(NamedTuple):
    place: PurePosixPath
    folder: PurePosixPath  # where the site's own names begin
    found: re.Match[str]
    rest: tuple[str, ...]


def gather(download: Download) -> dict[PurePosixPath, Sender]:
    """Move each student's latest files into a folder of their own, and say whose each one is."""
    places = [*download.files, *download.unread]
    choices = {
        "Moodle": _matching(_MOODLE, places),
        "Blackboard": _matching(_BLACKBOARD, places),
        "Canvas": _from_canvas(download, places),
    }
    site = max(choices, key=lambda name: len({each.found[0] for each in choices[name]}))
    by_student = defaultdict[str, list[_Sent]](list)
    for each in choices[site]:
        by_student[each.found["id"]].append(each)
    name_of = _usernames(download, by_student) if site == "Blackboard" else _names(by_student)
    senders = {}
    for key, sent in by_student.items():
        latest, earlier = _latest(site, sent)
        work = [x for x in latest if x.place.suffix.lower() not in DOCUMENTS] or latest
        late = site == "Canvas" and any(each.found["late"] for each in work)
        folder = sent[0].folder / (name := name_of(key))
        while folder in senders or any(place.is_relative_to(folder) for place in places):
            folder = folder.with_name(f"{folder.name} ({site})")
        senders[folder] = Sender(
            site, name if site == "Blackboard" else key, name, late, earlier, key
        )
        _move(download, sent, latest, folder)
    return senders


def _matching(pattern: re.Pattern[str], places: Iterable[PurePosixPath]) -> list[_Sent]:
    """The places that have a part so named, by the first such part."""
    sent = []
    for place in places:
        for depth, part in enumerate(place.parts):
            if found := pattern.fullmatch(part):
                folder = PurePosixPath(*place.parts[:depth])
                sent.append(_Sent(place, folder, found, place.parts[depth + 1 :]))
                break
    return sent


def _from_canvas(download: Download, places: list[PurePosixPath]) -> list[_Sent]:
    """A student's own file can have such a name. So most must have one, and their ids agree."""
    top = PurePosixPath()
    while len(inner := {top / place.relative_to(top).parts[0] for place in places}) == 1:
        (only,) = inner
        if only in places or (only in download.zips and _CANVAS.fullmatch(only.name)):
            break
        top = only
    sent = [each for each in _matching(_CANVAS, places) if each.folder == top]
    sent = [each for each in sent if not each.rest or top / each.found[0] in download.zips]
    named = {each.found[0]: each.found for each in sent}.values()
    uploads = Counter(found["upload"] for found in named if found["upload"])
    people = {(found["id"], found["name"]) for found in named}
    agree = max(uploads.values(), default=1) == 1 and len(people) == len(dict(people))
    return sent if agree and 2 * len(named) > len(inner) else []


def _names(by_student: dict[str, list[_Sent]]) -> Callable[[str], str]:
    """Two of one name are told apart by their ids."""
    names = {key: (sent[0].found["name"] or "").strip(". ") for key, sent in by_student.items()}
    count = Counter(name.casefold() for name in names.values())
    return lambda key: (
        f"{name} ({key})" if (name := names[key]) and count[name.casefold()] > 1 else name or key
    )


def _usernames(download: Download, by_student: dict[str, list[_Sent]]) -> Callable[[str], str]:
    """Each begins with the assignment's title. Failing a receipt, that is what they all share."""
    shared = os.path.commonprefix(list(by_student))  # noqa: RUF071
    title = shared[: shared.rfind("_") + 1]
    for key, sent in by_student.items():
        for receipt in (each.place for each in sent if not each.found["file"]):
            told = _RECEIPT.match(decoded(download.files.get(receipt, b"")[:500]))
            if told and key.endswith(f"_{told[1]}") and shared.startswith(key[: -len(told[1])]):
                title = key[: -len(told[1])]
    return lambda key: key.removeprefix(title).strip(".") or key


def _latest(site: str, sent: list[_Sent]) -> tuple[list[_Sent], int]:
    if site == "Blackboard":
        times = sorted({each.found["at"] for each in sent})
        latest = [each for each in sent if each.found["at"] == times[-1]]
        return [each for each in latest if each.found["file"]] or latest, len(times) - 1
    if site == "Moodle":
        return sent, 0
    in_order = sorted(sent, key=lambda each: int(each.found["upload"] or 0))
    last = {_AGAIN.sub("", each.found["file"] or ""): each.found[0] for each in in_order}
    latest = [each for each in sent if each.found[0] in last.values()]
    return latest, len({each.found[0] for each in sent}) - len(last)


def _move(download: Download, sent: list[_Sent], kept: list[_Sent], to: PurePosixPath) -> None:
    for each in sent:
        data, why = download.files.pop(each.place, None), download.unread.pop(each.place, None)
        own = [part for part in (each.found["file"], *each.rest) if part and part.strip(".")]
        place = to.joinpath(*own or [each.place.name])
        if each in kept and data is not None and download.files.setdefault(place, data) != data:
            why = "comes twice, and the first was taken"
        if each in kept and why:
            download.unread[place] = why
