"""A class of 300 with a full term done, opened in Chromium: python -m benchmarks.teacher"""

import os
import secrets
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

import psutil
from playwright.sync_api import sync_playwright

import cardlab
from cardlab.classroom import assignments, bots, classes, deals, lists
from cardlab.course import practice, work
from cardlab.course.lessons import NOTEBOOKS
from cardlab.course.outline import Outline, outlines
from cardlab.storage.records import (
    Answer,
    Assignment,
    Class,
    FirstWork,
    Question,
    Scored,
    Scores,
    Try,
    Work,
)
from cardlab.storage.store import open_store
from cardlab.tables.live_match import LiveMatch
from cardlab.tables.saved_games import SavedGames
from cardlab.tables.seating import Seating
from tests.browser.conftest import launch
from tests.servers import serve

STUDENTS, RUNS, SEED, PRACTICE = 300, 7, 7, 10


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


def set_a_term(taught: Class, lessons: list[Outline]) -> None:
    """An assignment for each lesson and each topic, a deal, and two bots that have played."""
    kinds = [
        {"kind": "lessons", "lessons": assignments.questions_of([x.name], NOTEBOOKS)}
        for x in lessons
    ]
    kinds += [{"kind": "practice", "topic": topic, "count": PRACTICE} for topic in practice.TOPICS]
    kinds += [{"kind": "deal", "game": "merchant", "seed": SEED}]
    kinds += [{"kind": "bot", "game": "merchant", "target": "simple"}] * 2
    for number, kind in enumerate(kinds):
        task = assignments.add(
            taught, Assignment(f"Task {number}", points=10, due=time.time(), **kind)
        )
        if task.kind == "bot":
            users = [student.user for student in classes.students(taught)]
            latest = {x: bots.handed_in(open_store(), taught, x, "merchant")[-1].at for x in users}
            scored = [Scored(user, 0.5, user, at, rank=1) for user, at in latest.items()]
            open_store().put(assignments.key_of(taught, task), Scores(time.time(), scored))


def fill() -> Class:
    taught, lessons, rng = classes.make("A large class", "teacher"), outlines(NOTEBOOKS), Random(0)
    classes.set_deal(taught, "merchant", SEED + 1)  # which nobody has played
    taught = classes.set_deal(taught, "merchant", SEED)
    with open_store().transaction():
        lists.add(taught, "\n".join(f"Student {n}" for n in range(STUDENTS)).encode())
        asked = [
            Question(f"any/{n}", "exercise", "Some words. " * 12, [], "") for n in range(PRACTICE)
        ]
        topics = [Outline(practice.filed_under(topic), "", asked, "") for topic in practice.TOPICS]
        for row in classes.class_list(taught).students:
            lists.join(learner := secrets.token_hex(16), row.code)
            study(learner, lessons + topics, rng)
            for version in range(3):
                bots.hand_in(open_store(), learner, "merchant", f"# Version {version}\n" * 100)
            play(learner, rng)
        # The coach's figures do not change how long the page takes, so one game's serve for all.
        deal = deals.marked(taught, classes.students(taught))[0]
        *_, judged = deals.judge(next(iter(deal.marks.values())).game, 0)
        for student in deal.marks:
            deals.add_to_mark(deal.key(student), judged)
        set_a_term(taught, lessons)
    assert len(deal.marks) == STUDENTS
    return taught


def told(times: list[float]) -> str:
    return f"{statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f}, n = {RUNS})"


def main(data: str) -> None:
    os.environ["CARDLAB_DATA"] = data
    taught, finished = fill(), STUDENTS * len(outlines(NOTEBOOKS))
    opened, sent, books, used = [], [], [], []
    with serve(f"--data={data}") as server, sync_playwright() as playwright:
        browser, process = launch(playwright), psutil.Process(server.process.pid)
        address = f"{server.url}/teach/{taught.secret}"
        for _ in range(RUNS):
            page = browser.new_page(viewport={"width": 1366, "height": 657})
            began, before = time.perf_counter(), sum(process.cpu_times()[:2])
            reply = page.goto(address)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            opened.append(time.perf_counter() - began)
            used.append(sum(process.cpu_times()[:2]) - before)
            sent.append(reply.request.timing["responseStart"] / 1000)
            assert page.locator(".desk-done").count() == finished
            began = time.perf_counter()
            assert page.request.get(f"{address}/gradebook.xlsx").ok
            books.append(time.perf_counter() - began)
            page.close()
    size = sum(path.stat().st_size for path in Path(data).iterdir()) / 1e6
    print(f"{STUDENTS} students: the page is drawn in {told(opened)}, in a new browser profile.")
    print(f"The server's part is {told(sent)}, and the gradebook takes {told(books)}.")
    print(f"The page takes {told(used)} of the server's CPU time.")
    print(f"The store takes {size:.1f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
