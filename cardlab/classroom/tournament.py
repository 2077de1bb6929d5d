"""A class's own tournament: its bots, and playing it in a process that the server starts.

    python -m cardlab.classroom.tournament CLASS/ASSIGNMENT FOLDER

It prints its progress, and writes its scores to the store only once they are complete.
"""

import base64
import io
import os
import sys
import threading
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from cardlab.catalogue import game_named
from cardlab.classroom import assignments, classes, lists
from cardlab.classroom.classes import Student
from cardlab.classroom.mark_files import scored_bot
from cardlab.classroom.marks import Marks, to_play
from cardlab.classroom.register import Register
from cardlab.core.errors import CardlabError, explain
from cardlab.course.lessons import cells_of
from cardlab.storage.records import (
    Assignment,
    BotPage,
    Class,
    HandedBot,
    Scored,
    Scores,
    SiteDownload,
    TournamentRun,
)
from cardlab.storage.store import open_store
from cardlab.tournaments import confinement
from cardlab.tournaments.handins import HandIn, hand_ins
from cardlab.tournaments.scratch import Scratch

MAX_ZIP, GAMES, MOST_GAMES = 25_000_000, 1000, 10_000
_BOT, _NICENESS = PurePosixPath("bot.py"), 10


def ask_for(taught: Class, task: Assignment, games: int, download: bytes) -> None:
    """Note that a tournament is wanted. A zip is kept, and plays in later runs too."""
    from cardlab.tournaments.ranking import secret_seed

    if why := confinement.why_unavailable():
        raise CardlabError(f"This server cannot confine bots. {why}")
    if not 1 <= games <= MOST_GAMES:
        raise CardlabError(f"Each bot plays from 1 to {MOST_GAMES:,} games.")
    if len(download) > MAX_ZIP or (download and not zipfile.is_zipfile(io.BytesIO(download))):
        raise CardlabError(f"The hand-ins must be a zip, of {MAX_ZIP // 10**6} MB at most.")
    store = open_store()
    with store.transaction():
        key = assignments.key_of(taught, assignments.numbered(taught, task.number))
        if (run := store.get(TournamentRun, key)) and not run.ended:
            if download:
                raise CardlabError("A tournament is running. Stop it, and then give the zip.")
            return
        if download:
            store.put(key, SiteDownload(base64.b64encode(download).decode()))
        store.put(key, TournamentRun(secret_seed(), games))


def end(key: str, why: str, seed: int | None = None) -> None:
    """Note that a run will not finish. The scores of any earlier one stand."""
    with open_store().transaction():
        if (
            (run := open_store().get(TournamentRun, key))
            and not run.ended
            and seed in (None, run.seed)
        ):
            open_store().put(key, replace(run, ended=why))


def entered(marks: Marks, task: Assignment) -> Iterator[tuple[Student, HandedBot, bool]]:
    """Each student's bot from the site, and whether it is late."""
    for student, earned in marks.of(task).items():
        if bot := to_play(marks.handed(task, student), earned.due):
            yield student, bot, bot.at > earned.due


def as_zip(marks: Marks, task: Assignment) -> bytes:
    """The bots, for `cardlab tournament`."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for student, bot, is_late in entered(marks, task):
            archive.writestr(f"{lists.file_name(student)}{lists.LATE * is_late}/bot.py", bot.source)
    return data.getvalue()


def page_of(taught: Class, task: Assignment, place: int) -> bytes:
    kept = open_store().get(BotPage, f"{assignments.key_of(taught, task)}/{place}")
    return zlib.decompress(base64.b64decode(kept.page)) if kept else b""


def _from_the_zip(key: str) -> list[HandIn]:
    if not (kept := open_store().get(SiteDownload, key)):
        return []
    with closing(Scratch()) as scratch:
        (path := scratch.path / "download.zip").write_bytes(base64.b64decode(kept.data))
        try:
            return hand_ins(path)
        except CardlabError as error:
            raise CardlabError(str(error).replace(str(path), "the zip")) from None


def _hand_ins(key: str, marks: Marks, task: Assignment) -> list[tuple[HandIn, dict[str, Any]]]:
    """Each hand-in, and what is known of its sender. A student plays once."""
    found, sent = [], dict[int | None, bool]()  # whether each student's bot in the zip is late
    for each in _from_the_zip(key):
        who: dict[str, Any] = {}
        if sender := each.sender:
            who = {"site": sender.site, "id": sender.whole_id, "late": sender.late}
        found.append((each, who, number := marks.whose(task, Scored(each.name, None, **who))))
        if not each.why:
            sent[number] = bool(who.get("late"))
    for student, bot, is_late in entered(marks, task):
        if student.number not in sent or (sent[student.number] and not is_late):
            found = [each for each in found if each[2] != student.number]
            own = HandIn(student.label, _BOT, {_BOT: bot.source.encode()}, (str(_BOT),))
            found.append((own, {"user": student.user, "at": bot.at}, student.number))
    return [(each, who) for each, who, _ in found]


def play(key: str, folder: Path) -> None:
    from cardlab.charts.students import page_for
    from cardlab.experiments.running import run_study
    from cardlab.experiments.schedules import deal_seeds, sides
    from cardlab.experiments.wording import standing_figures
    from cardlab.tournaments import ranking

    store, (code, number) = open_store(), key.split("/")
    taught, run = classes.with_code(code), store.get(TournamentRun, key)
    if not taught or not run or run.ended:
        return
    task = assignments.numbered(taught, int(number))
    game, marks = game_named(task.game)(), Marks(taught, Register(taught, folder, []))
    if not (handed := _hand_ins(key, marks, task)):
        raise CardlabError("Nobody has handed in a bot.")
    everyone = ranking.entrants_of(
        game, [*(x for x, _ in handed), "random", task.target], None, False
    )
    lessons = [x.source for path in folder.glob("*.ipynb") for x in cells_of(path) if x.is_code]
    jobs = max(1, min(4, (os.cpu_count() or 1) - 1))
    deals = deal_seeds(run.games, run.seed, None, len(sides(game)))
    rules = ranking.Rules(deals, jobs=jobs, starters=lessons)
    frame = run_study(_reporting(ranking.study(game, everyone, rules)), jobs, False)
    rows = {row["bot"]: row for row in frame.to_dict("records")}
    payoffs = {name: row["payoff"] for name, row in rows.items()}

    def scored(name: str, **who: Any) -> Scored:
        figures = standing_figures(game, rows[name]) if rows[name]["games"] else {}
        return scored_bot(rows[name], payoffs, task, figures, **who)

    theirs = [scored(one.name, **who) for one, (_, who) in zip(everyone, handed, strict=False)]
    pages = [base64.b64encode(zlib.compress(page_for(frame, rows[x.name]))) for x in theirs]
    with store.transaction():
        if store.get(TournamentRun, key) == run:
            classes.delete_under(key, BotPage, TournamentRun)
            store.put(
                key, Scores(time.time(), theirs, [scored("random"), scored(task.target)], run.seed)
            )
            for place, (page, each) in enumerate(zip(pages, theirs, strict=True)):
                store.put(f"{key}/{place}", BotPage(page.decode()), each.user)


def _reporting(study: Any) -> Any:
    """The same study, which prints how many games have been played, and of how many."""
    with closing(study):
        runner = next(study)

        def report() -> None:
            while True:
                os.write(1, b"%d %d\n" % (runner.tally.games, len(runner.schedule)))
                time.sleep(0.5)

        threading.Thread(target=report, daemon=True).start()
        try:
            study.send((yield runner))
        except StopIteration as finished:
            return finished.value


if __name__ == "__main__":
    os.nice(_NICENESS)
    try:
        play(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:
        end(sys.argv[1], explain(error))
