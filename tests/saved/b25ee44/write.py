"""How the files beside this were made, by that release's own code.

git worktree add ../release b25ee44
PYTHONPATH=../release python -P tests/saved/b25ee44/write.py FOLDER
"""

import json
import os
import sys
from pathlib import Path

import cardlab
from cardlab import Match, Merchant
from cardlab.catalogue import catalogue
from cardlab.course import classes, deals, gradebook, learner, work, work_file
from cardlab.course.outline import note_questions
from cardlab.course.register import Register
from cardlab.play.dealing import saved_file
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.shelf import Shelf
from cardlab.play.store import open_store
from cardlab.widgets import dashboard
from tests.saved import write_store
from tests.widgets.test_dashboard import run, upload

A, B, C, TEACHER = (letter * 32 for letter in "abcd")
CELL = "Estimation(); Choice(); Prediction()"
ODDS = work.Question("odds", "exercise", "What is the chance?", [], "%")
SUIT = work.Question("suit", "exercise", "Which suit?", ["red", "black"], "")
GUESS = work.Question("guess", "prediction", "How many?", [], "games")


def saved_games(folder):
    for name, kind in catalogue().items():
        match = Match(kind(**{"minutes": 2} if name == "wealth-trader" else {}), 26)
        outcome = match.play_out("simple").outcome
        saved = json.loads(saved_file(Room(match, Seating.of(match.game, None)))[1])
        ending = {"winners": outcome.winners, "scores": outcome.scores}
        (folder / f"{name}.json").write_text(json.dumps(saved | {"ended": ending}) + "\n")


def answer(who, question, typed, **more):
    work.note(who, "lesson", question, {"typed": typed, "read": typed, "verdict": "So."} | more)


def play(who, bot):
    room = Room(Match(Merchant(), 7), Seating.of(Merchant(), None))
    Shelf(open_store(), who).add(room, place="", listed=True)
    room.match.play_out(bot)
    room.keep(room)


def a_class(folder):
    cell = {"cell_type": "code", "source": CELL, "metadata": {}}
    (folder / "lesson.ipynb.json").write_text(json.dumps({"cells": [cell]}) + "\n")
    note_questions("lesson", CELL, [ODDS, SUIT, GUESS])
    taught = classes.make("Year 10", TEACHER)
    for who, name in [(A, "Student A"), (B, "Student B"), (C, "Student C")]:
        taught.join(who, name)
    taught.set_deal("merchant", 7)
    answer(A, ODDS, "20%", right=True)
    answer(A, SUIT, "black", right=False)
    answer(A, GUESS, "12", said=12)
    work.note(B, "lesson", ODDS, {"hint": True})
    answer(B, ODDS, "20%", right=True)
    work.note(B, "lesson", SUIT, {"shown": True})
    play(A, "random")
    play(B, "expert")
    marks = deals.marked(taught, taught.students())[0].marks
    mark = next(mark for student, mark in marks.items() if student.learner == A)
    *_, judged = deals.judge(mark["record"], 0)
    deals.add_to_mark(mark["key"], judged)  # Student B's waits for the coach
    return taught


def main(folder):
    os.environ["CARDLAB_DATA"] = str(folder)
    saved_games(folder)
    write_store.games(Shelf(open_store(), "local"))
    write_store.friends(open_store())
    board = dashboard(cardlab.StrategicTrader(max_rounds=2))
    upload(board, cardlab.Deck.stand_in().without("tip").to_csv())
    run(board, 4)
    taught = a_class(folder)
    keys = {who: learner.key_of(who) for who in (A, B)}
    (folder / "cardlab-work.json").write_bytes(work_file.copy_for(A))
    open_store()._run("PRAGMA wal_checkpoint(TRUNCATE)")
    play(C, "simple")  # which the teacher has not seen, and which is only in the -wal file
    with open_store().transaction():
        (lesson := folder / "lesson.ipynb").write_bytes((folder / "lesson.ipynb.json").read_bytes())
        rows = gradebook.table(Register(taught, folder), deals.marked(taught, taught.students()))
        lesson.unlink()
        open_store()._run("ROLLBACK")
        open_store()._run("BEGIN")
    told = {"code": taught.code, "secret": taught.secret, "keys": keys, "gradebook": rows}
    (folder / "told.json").write_text(json.dumps(told) + "\n")
    (folder / "cardlab.sqlite-shm").unlink()
    os._exit(0)  # as a killed server leaves it


if __name__ == "__main__":
    main(Path(sys.argv[1]))
