"""A class of 300 with every lesson done, opened in Chromium: python -m benchmarks.teacher"""

import os
import secrets
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from playwright.sync_api import sync_playwright

import cardlab
from cardlab.classroom import classes, deals
from cardlab.course import work
from cardlab.course.lessons import NOTEBOOKS, cells_of
from cardlab.course.outline import digest, note_questions, outlines
from cardlab.storage.records import Answer, Class, FirstWork, Question, Try, Work
from cardlab.storage.store import open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from tests.browser.conftest import launch
from tests.servers import serve

STUDENTS, RUNS, SEED = 300, 7, 7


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
        answers = {}
        for question in lesson.questions:
            answer, said = Answer(question.text), rng.sample(range(100), rng.randint(1, 4))
            is_guess = question.kind == "prediction"
            for number in said[-1:] if is_guess else said:
                ending = {"said": number} if is_guess else {"right": number == said[-1]}
                step = Try(str(number), f"{number} games", "Too high.", **ending)
                answer = work.with_step(answer, step)
            answers[question.id] = answer
        for kind in (Work, FirstWork):
            work.keep(learner, lesson.name, kind(answers))


def play(learner: str, rng: Random) -> None:
    game = cardlab.Merchant()
    room = SavedGames(open_store(), learner).add(
        LiveMatch(cardlab.Match(game, SEED), Seating.of(game, None))
    )
    while room.match.state.moves():
        room.match.play(rng.choice(room.match.state.moves()))
    room.keep(room)


def fill() -> Class:
    outline_the_lessons()
    taught, lessons, rng = classes.make("A large class", "teacher"), outlines(NOTEBOOKS), Random(0)
    classes.set_deal(taught, "merchant", SEED + 1)  # which nobody has played
    taught = classes.set_deal(taught, "merchant", SEED)
    with open_store().transaction():
        for number in range(STUDENTS):
            classes.join(taught, learner := secrets.token_hex(16), f"Student {number}")
            study(learner, lessons, rng)
            play(learner, rng)
        # The coach's figures do not change how long the page takes, so one game's serve for all.
        deal = deals.marked(taught, classes.students(taught))[0]
        *_, judged = deals.judge(next(iter(deal.marks.values())).game, 0)
        for student in deal.marks:
            deals.add_to_mark(deal.key(student), judged)
    assert len(deal.marks) == STUDENTS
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
    size = sum(path.stat().st_size for path in Path(data).iterdir()) / 1e6
    print(f"{STUDENTS} students: the page is drawn in {told(opened)}, in a new browser profile.")
    print(f"The server's part is {told(sent)}, and the gradebook takes {told(books)}.")
    print(f"The store takes {size:.1f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
