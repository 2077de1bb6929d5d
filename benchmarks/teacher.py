"""A class of 200 with every lesson done, opened in Chromium: python -m benchmarks.teacher"""

import os
import secrets
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from cardlab.play.store import open_store
from playwright.sync_api import sync_playwright

import cardlab
from cardlab.app.site import NOTEBOOKS
from cardlab.course import classes, deals, work
from cardlab.course.outline import cells_of, digest, note_questions, outlines
from cardlab.course.work import Question
from cardlab.play.room import Room
from cardlab.play.seating import Seating
from cardlab.play.shelf import Shelf
from tests.browser.conftest import launch
from tests.servers import serve

STUDENTS, RUNS, SEED = 200, 7, 7


def outline_the_lessons() -> None:
    """As kernels would, but with each cell's first words standing in for its question."""
    for path in NOTEBOOKS.glob("*.ipynb"):
        for cell in cells_of(path):
            for kind in ("Prediction", "Choice", "Estimation", "Challenge"):
                if cell.is_code and f"{kind}(" in cell.source:
                    text = " ".join(cell.source.partition(f"{kind}(")[2].split())[:140]
                    question = Question(digest(cell.source), kind.lower(), text, [], "games")
                    note_questions(path.stem, cell.source, [question])


def study(learner: str, lessons: list, rng: Random) -> None:
    """Every question is got through, each exercise after up to three wrong tries."""
    for lesson in lessons:
        records = {}
        for question in lesson.questions:
            record, said = {"question": question.text}, rng.sample(range(100), rng.randint(1, 4))
            for number in said[-1:] if question.kind == "prediction" else said:
                step = {"typed": str(number), "read": f"{number} games", "verdict": "Too high."}
                step |= {"said": number} if question.kind == "prediction" else {}
                step |= {} if question.kind == "prediction" else {"right": number == said[-1]}
                record = work.with_step(record, step)
            records[question.id] = record
        open_store().put("work", f"{learner}/{lesson.name}", records, learner)


def play(learner: str, rng: Random) -> None:
    game = cardlab.Merchant()
    room = Shelf(open_store(), learner).add(Room(cardlab.Match(game, SEED), Seating.of(game, None)))
    while room.match.state.moves():
        room.match.play(rng.choice(room.match.state.moves()))
    room.keep(room)


def fill() -> classes.Class:
    outline_the_lessons()
    taught, lessons, rng = classes.make("A large class", "teacher"), outlines(NOTEBOOKS), Random(0)
    taught.set_deal("merchant", SEED)
    with open_store().transaction():
        for number in range(STUDENTS):
            taught.join(learner := secrets.token_hex(16), f"Student {number}")
            study(learner, lessons, rng)
            play(learner, rng)
        # The coach's figures do not change how long the page takes, so one game's serve for all.
        marks = list(deals.marked(taught, taught.students())[0].marks.values())
        *_, judged = deals.judge(marks[0]["record"], 0)
        for mark in marks:
            deals.add_to_mark(mark["key"], judged)
    assert len(marks) == STUDENTS
    return taught


def told(times: list[float]) -> str:
    return f"{statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f}, n = {RUNS})"


def main(data: str) -> None:
    os.environ["CARDLAB_DATA"] = data
    taught, finished = fill(), STUDENTS * len(outlines(NOTEBOOKS))
    opened, sent, books = [], [], []
    with serve(f"--data={data}") as server, sync_playwright() as playwright:
        browser = launch(playwright)
        address = f"{server.url}/teach/{taught.secret}"
        for _ in range(RUNS):
            page = browser.new_page(viewport={"width": 1366, "height": 657})
            began = time.perf_counter()
            reply = page.goto(address)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            opened.append(time.perf_counter() - began)
            sent.append(reply.request.timing["responseStart"] / 1000)
            assert page.locator(".desk-done").count() == finished
            began = time.perf_counter()
            assert page.request.get(f"{address}/gradebook.xlsx").ok
            books.append(time.perf_counter() - began)
            page.close()
    open_store().close()
    size = sum(path.stat().st_size for path in Path(data).iterdir()) / 1e6
    print(f"{STUDENTS} students: the page is drawn in {told(opened)}, in a new browser profile.")
    print(f"The server's part is {told(sent)}, and the gradebook takes {told(books)}.")
    print(f"The store takes {size:.1f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
