"""A user's work as a file, which carries it from one store to another."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from cardlab.classroom import classes
from cardlab.core.errors import CardlabError, quote
from cardlab.core.words import counted, listed
from cardlab.course import drafts, work
from cardlab.course.lessons import titled_in
from cardlab.course.outline import digest
from cardlab.course.practice import TOPICS, filed_under
from cardlab.course.work import DONE, MOST_TRIES, Answers
from cardlab.play import record
from cardlab.storage import records
from cardlab.storage.records import (
    Answer,
    CodeVersion,
    Draft,
    FirstWork,
    ListedGame,
    SavedMatch,
    Work,
)
from cardlab.storage.store import open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.saved_games import SavedGames

NAME, FORMAT, VERSION = "cardlab-work.json", "cardlab work", 1
MAX_BYTES = 50_000_000
MAX_LESSON = 500_000  # characters, which a teacher's page reads for every student
MAX_GAMES = 10_000
# Listed, so that a new kind of record, which may hold a secret, is not given out by accident.
_OTHER: list[type[records.Record]] = [
    *(records.CarriedResults, records.BriefReview, records.Invitation, records.Mark),
    *(records.DashboardUpload, records.DashboardRun, records.DashboardGames),
    *(records.Playtest, records.PlaytestGame),
    *(records.HandedBot, records.Draft, records.CodeVersion),
]


def copy_for(user: str) -> bytes:
    """It holds neither their key nor a teacher's link."""
    lessons, first = work.work_of(user), work.work_of(user, FirstWork)
    others = {kind.KIND: list(open_store().all(kind, user).values()) for kind in _OTHER}
    whole = {
        "format": FORMAT,
        "version": VERSION,
        "lessons": dict(sorted(lessons.items())),
        "first": {name: first[name] for name in sorted(first) if first[name] != lessons.get(name)},
        "classes": [{"class": x.name, "name": own.name} for x, own in classes.joined_by(user)],
        "games": _games_of(user),
        "other": {kind: kept for kind, kept in others.items() if kept},
    }
    text = json.dumps(msgspec.to_builtins(whole), ensure_ascii=False, indent=1)
    return text.encode(errors="replace")


def _games_of(user: str) -> list[dict[str, Any]]:
    rooms = open_store().all(SavedMatch, user)
    return [
        msgspec.to_builtins(rooms[name]) | {"listed": game.listed} | seat
        for name, game in open_store().all(ListedGame, user).items()
        for seat in [{} if game.seat is None else {"seat": game.seat}]
        if name in rooms
    ]


def bringing_in(user: str, data: bytes, folder: Path) -> Iterator[str]:
    """As a job. It is here so that a worker need not import the web server, which takes seconds."""
    yield bring_in(user, data, folder)


def bring_in(user: str, data: bytes, folder: Path) -> str:
    """Add a file's answers and games to what is here, and say what came of it."""
    whole = record.loads(data, "work file", MAX_BYTES)
    if whole.get("format") != FORMAT:
        raise CardlabError("This is not a file from Download my work.")
    if whole.get("version") != VERSION:
        raise CardlabError(
            f"This work is in format {quote(whole.get('version'))}, and this cardlab reads format "
            f"{VERSION}. It may need an upgrade."
        )
    lessons, first, games = whole.get("lessons"), whole.get("first", {}), whole.get("games")
    if not (isinstance(lessons, dict) and isinstance(first, dict) and isinstance(games, list)):
        raise CardlabError("The work file has lost its lessons or its games.")
    if len(games) > MAX_GAMES:
        raise CardlabError(f"A work file holds {MAX_GAMES:,} games at most, not {len(games):,}.")
    here, first = {path.stem for path in folder.glob("*.ipynb")}, lessons | first
    here |= {*(lesson.name for lesson in titled_in(folder)), *map(filed_under, TOPICS)}
    # Read before the store is locked, since everyone's next move waits for that.
    brought = [
        (kind, name, _read(name, given[name]))
        for kind, given in ((Work, lessons), (FirstWork, first))
        for name in here & given.keys()
    ]
    code = _code_in(whole.get("other", {}))
    with open_store().transaction():
        answers = len({each for part in brought for each in _add_answers(user, *part)})
    added, errors = _add_games(SavedGames(open_store(), user), games)
    news = f"Brought in {counted(answers, 'answer')} and {counted(added, 'game')}."
    if pieces := drafts.bring_in(open_store(), user, code):
        news += f" Brought in {counted(pieces, 'piece')} of code."
    news = news if answers or added or pieces else "The file has nothing new to bring in."
    if absent := sorted(first.keys() - here):
        names = listed([*map(quote, absent[:3]), *["more"] * bool(absent[3:])])
        news += f" Left out, as there is no such lesson here: {names}."
    if errors:
        news += f" Left out {counted(len(errors), 'game')}. {errors[0]}"
    return news


def _code_in(other: Any) -> list[Draft | CodeVersion]:
    """The versions come oldest first, so that they are kept in their order."""
    try:
        typed = msgspec.convert(other.get(Draft.KIND, []), list[Draft])
        kept = msgspec.convert(other.get(CodeVersion.KIND, []), list[CodeVersion])
        msgspec.json.encode([typed, kept])  # which refuses half a character
    except (AttributeError, ValueError, msgspec.ValidationError):
        raise CardlabError("The file's code cannot be read. Nothing was brought in.") from None
    return [*typed[: drafts.MOST_DRAFTS], *reversed(kept[: drafts.MOST_VERSIONS])]


def _read(lesson: str, given: Any) -> Answers:
    try:
        # Half of a character could not be sent to a page, nor could a number that is none.
        size = len(json.dumps(given, ensure_ascii=False, allow_nan=False).encode().decode())
        answers = {} if size > MAX_LESSON else msgspec.convert(given, Answers)
        answers = {name: _checked(answer) for name, answer in answers.items()}
    except (msgspec.ValidationError, OverflowError, ValueError):
        raise CardlabError(
            f"The answers to {lesson} have been changed since they were downloaded, and cannot be "
            "read. Nothing was brought in."
        ) from None
    _check_length(lesson, size)
    return answers


def _check_length(lesson: str, size: int) -> None:
    if size > MAX_LESSON:
        raise CardlabError(f"The answers to {lesson} are over {MAX_LESSON:,} characters long.")


def _checked(given: Answer) -> Answer:
    """Within the bounds that a teacher's page relies on."""
    if any(isinstance(x.said, int | float) and abs(x.said) >= 1e100 for x in given.tries):
        raise ValueError
    if not given.state:
        return Answer(given.question, line=given.line)
    at = min(datetime.fromisoformat(given.at).astimezone(UTC), datetime.now(UTC))
    return replace(given, at=at.isoformat(timespec="seconds"), tries=given.tries[-MOST_TRIES:])


def _add_answers(user: str, kind: type[Work], lesson: str, brought: Answers) -> list[str]:
    """Returns a name for each answer that the file has added to."""
    before = work.answers(user, lesson, kind)
    if kind is FirstWork:
        brought = {name: replace(each, line=[]) for name, each in brought.items() if each.state}
    merged = {name: _merged(before.get(name), each) for name, each in brought.items()}
    changed = {name: each for name, each in merged.items() if each != before.get(name)}
    after = before | {name: replace(x, brought=bool(x.state)) for name, x in changed.items()}
    _check_length(lesson, len(json.dumps(msgspec.to_builtins(after), ensure_ascii=False)))
    if changed:
        work.keep(user, lesson, kind(after))
    return [f"{lesson}/{name}" for name, each in changed.items() if each.state]


def _merged(kept: Answer | None, brought: Answer) -> Answer:
    """A question that is done here stays as it is, so a prediction is never made twice."""
    if kept is None or not kept.state:
        return replace(brought, line=kept.line) if kept and kept.line else brought
    if kept.state in DONE or not brought.state:
        return kept
    first, last = (kept, brought) if brought.state in DONE else (brought, kept)
    tries = (*(each for each in first.tries if each not in last.tries), *last.tries)
    wrong = max(kept.wrong, brought.wrong, [each.right for each in tries].count(False))
    return replace(last, tries=tries[-MOST_TRIES:], wrong=wrong, hint=kept.hint or brought.hint)


def _add_games(saved: SavedGames, games: list[Any]) -> tuple[int, list[str]]:
    """Not a lesson's positions, nor a game that is here already, as far on or further."""
    lines: dict[str, list[list[Any]]] = {}
    for kept in saved.store.all(SavedMatch, saved.user).values():
        lines.setdefault(_deal_of(msgspec.to_builtins(kept)), []).append(kept.moves)
    added, errors = 0, []
    for game in reversed(games):
        if not (isinstance(game, dict) and game.get("listed", True) and game.get("moves")):
            continue
        moves, known = game["moves"], lines.setdefault(_deal_of(game), [])
        try:
            if not any(line[: len(moves)] == moves for line in known):
                read = msgspec.convert({"at": len(moves)} | game, SavedMatch)
                live = LiveMatch.from_saved(read, "")
                seat = int(game["seat"]) if game.get("seat") in live.seating.people else None
                saved.copy(live, counts=not live.over, brought=True, seat=seat)
                known.append(moves)
                added += 1
        except CardlabError as error:
            errors.append(str(error))
        except (TypeError, ValueError, msgspec.ValidationError):
            errors.append("It has been changed since it was downloaded.")
    return added, errors


def _deal_of(game: Mapping[str, Any]) -> str:
    return digest(*map(game.get, ("game", "options", "seed", "position", "seats", "names")))
