"""A learner's work as a file, which carries it from one store to another."""

import json
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cardlab.core.errors import CardlabError, is_whole, quote
from cardlab.core.words import counted, listed
from cardlab.course import classes, work
from cardlab.course.outline import digest
from cardlab.course.work import DONE, MOST_TRIES, STUCK, Record
from cardlab.play import record
from cardlab.play.room import Room
from cardlab.play.shelf import Shelf
from cardlab.play.store import open_store

NAME, FORMAT, VERSION = "cardlab-work.json", "cardlab work", 1
MAX_BYTES = 50_000_000
MAX_LESSON = 500_000  # characters, which a teacher's page reads for every student
_NOT_OTHER = {"class", "party", "key", "work", "game", "room"}
_NUMBER = (int, float)


def copy_for(learner: str) -> bytes:
    """It holds neither their key nor a teacher's link."""
    store, joined = open_store(), classes.joined_by(learner)
    others = [kind for kind in store.kinds(learner) if kind not in _NOT_OTHER]
    whole: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "lessons": dict(sorted(work.work_of(learner).items())),
        "classes": [{"class": each.name, "name": each.name_of(learner)} for each in joined],
        "games": _games_of(learner),
        "other": {kind: list(store.all(kind, learner).values()) for kind in others},
    }
    return json.dumps(whole, ensure_ascii=False, indent=1).encode(errors="replace")


def _games_of(learner: str) -> list[dict[str, Any]]:
    rooms = open_store().all("room", learner)
    return [
        rooms[name] | {note: game[note] for note in ("listed", "seat") if note in game}
        for name, game in open_store().all("game", learner).items()
        if name in rooms
    ]


def bringing_in(learner: str, data: bytes, folder: Path) -> Iterator[str]:
    """As a job. It is here so that a worker need not import the web server, which takes seconds."""
    yield bring_in(learner, data, folder)


def bring_in(learner: str, data: bytes, folder: Path) -> str:
    """Add a file's answers and games to what is here, and say what came of it."""
    whole = record.loads(data, "work file", MAX_BYTES)
    if whole.get("format") != FORMAT:
        raise CardlabError("This is not a file from Download my work.")
    if whole.get("version") != VERSION:
        raise CardlabError(
            f"This work is in format {quote(whole.get('version'))}, and this cardlab reads format "
            f"{VERSION}. It may need an upgrade."
        )
    lessons, games = whole.get("lessons"), whole.get("games")
    if not (isinstance(lessons, dict) and isinstance(games, list)):
        raise CardlabError("The work file has lost its lessons or its games.")
    here = {path.stem for path in folder.glob("*.ipynb")}
    with open_store().transaction():
        answers = sum(_add_answers(learner, name, lessons[name]) for name in here & lessons.keys())
    added, troubles = _add_games(Shelf(open_store(), learner), games)
    news = f"Brought in {counted(answers, 'answer')} and {counted(added, 'game')}."
    news = news if answers or added else "The file has nothing new to bring in."
    if absent := sorted(lessons.keys() - here):
        names = listed([*map(quote, absent[:3]), *["more"] * bool(absent[3:])])
        news += f" Left out, as there is no such lesson here: {names}."
    if troubles:
        news += f" Left out {counted(len(troubles), 'game')}. {troubles[0]}"
    return news


def _add_answers(learner: str, lesson: str, brought: Any) -> int:
    before = work.records(learner, lesson)
    try:
        after = before | {
            name: _merged(before.get(name, {}), _checked(each)) for name, each in brought.items()
        }
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        raise CardlabError(
            f"The answers to {lesson} have been changed since they were downloaded, and cannot be "
            "read. Nothing was brought in."
        ) from None
    changed = {name: each for name, each in after.items() if each != before.get(name)}
    after |= {name: each | {"brought": True} for name, each in changed.items() if "state" in each}
    if len(json.dumps(after)) > MAX_LESSON:
        raise CardlabError(f"The answers to {lesson} are over {MAX_LESSON:,} characters long.")
    if changed:
        work.keep(learner, lesson, after)
    return sum("state" in each for each in changed.values())


def _merged(kept: Record, brought: Record) -> Record:
    """A question that is done here stays as it is, so a prediction is never made twice."""
    if kept.get("state") in DONE:
        return kept
    if "state" not in brought or "state" not in kept:
        return brought | kept
    first, last = (kept, brought) if brought["state"] in DONE else (brought, kept)
    later = last.get("tries", [])
    tries = [each for each in first.get("tries", []) if each not in later] + later
    wrong = max(
        kept.get("wrong", 0), brought.get("wrong", 0), [x.get("right") for x in tries].count(False)
    )
    return first | last | ({"tries": tries[-MOST_TRIES:], "wrong": wrong} if tries else {})


def _checked(given: Record) -> Record:
    """Only what `work` writes, in the shapes that a teacher's page relies on."""
    found = _fields(given, {"question": str, "hint": bool, "shown": bool}, ["question"])
    if "line" in given:
        found["line"] = [
            [_a(move, str), _a(time, (*_NUMBER, type(None)))] for move, time in given["line"]
        ]
    if "state" in given:
        if given["state"] not in (*DONE, STUCK) or not is_whole(given.get("wrong", 0), 0, 10**6):
            raise ValueError
        at = min(datetime.fromisoformat(given["at"]).astimezone(UTC), datetime.now(UTC))
        found |= {"state": given["state"], "at": at.isoformat(timespec="seconds")}
        kinds = {"typed": str, "read": str, "verdict": str, "right": bool, "said": (str, *_NUMBER)}
        if tries := given.get("tries"):
            found["tries"] = [_fields(each, kinds, ["typed", "read", "verdict"]) for each in tries]
            found["wrong"] = given["wrong"]
    return found


def _fields(given: Record, kinds: Mapping[str, Any], needed: Collection[str]) -> Record:
    return {name: _a(given[name], kinds[name]) for name in kinds if name in given or name in needed}


def _a(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind) or (isinstance(value, _NUMBER) and not abs(value) < 1e100):
        raise ValueError
    if isinstance(value, str):
        value.encode()  # half of a character could not be sent to a page
    return value


def _add_games(shelf: Shelf, games: list[Any]) -> tuple[int, list[str]]:
    """Not a lesson's positions, nor a game that is here already, as far on or further."""
    lines: dict[str, list[list[Any]]] = {}
    for kept in shelf.store.all("room", shelf.owner).values():
        lines.setdefault(_deal_of(kept), []).append(kept["moves"])
    added, troubles = 0, []
    for game in reversed(games):
        if not (isinstance(game, dict) and game.get("listed", True) and game.get("moves")):
            continue
        moves, known = game["moves"], lines.setdefault(_deal_of(game), [])
        try:
            if not any(line[: len(moves)] == moves for line in known):
                shelf.check_space()
                room = Room.from_data(game, "")
                seat = {"seat": game["seat"]} if game.get("seat") in room.seating.people else {}
                shelf.copy(room, listed=True, counts=not room.over, **seat)
                known.append(moves)
                added += 1
        except CardlabError as error:
            troubles.append(str(error))
        except (TypeError, ValueError):
            troubles.append("It has been changed since it was downloaded.")
    return added, troubles


def _deal_of(game: Mapping[str, Any]) -> str:
    return digest(*map(game.get, ("game", "options", "seed", "position", "seats", "names")))
