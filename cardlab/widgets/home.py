"""The home page: a deal of the day, the games, and the course with the user's progress in it."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from IPython.display import HTML

from cardlab.catalogue import catalogue
from cardlab.classroom import classes, deals, keys
from cardlab.classroom.deals import deal_of_the_day
from cardlab.core.game import Game
from cardlab.core.scene import Scene, Zone
from cardlab.course import practice
from cardlab.course.lessons import NEWER
from cardlab.course.outline import Outline, outlines
from cardlab.course.paths import course_in
from cardlab.course.work import Answers, Lessons, work_of
from cardlab.render import html, svg
from cardlab.storage.store import StoreError, current_user
from cardlab.widgets.base import static
from cardlab.widgets.kernel import notebook_file, on_the_web


def home_page(today: date | None = None) -> HTML:
    today = today or date.today()
    (daily, seed), (banner, marks) = deal_of_the_day(today), _progress()
    games = [kind() for kind in catalogue().values()]
    page = html.from_file(
        "widgets/html/home.html",
        style=static("theme.css", "home.css"),
        web=on_the_web(),
        svg=svg,
        banner=banner,
        day=today,
        daily=daily,
        seed=seed,
        opening=replace(daily.deal(seed).scene(), prompt="", counters=()),
        games=[(game, _fan(game, number)) for number, game in enumerate(games, 1)],
        course=course_in(Path.cwd()),
        newer={file.name.partition(".")[0]: file.name for file in _newer_versions()},
        topics={practice.link(topic): title for topic, title in practice.TOPICS.items()},
        marks=marks,
    )
    return HTML(page)  # type: ignore[no-untyped-call]


def _newer_versions() -> list[Path]:
    """The latest of each lesson comes last."""
    return sorted(Path.cwd().glob(f"*{NEWER}"), key=lambda file: len(file.name))


def _fan(game: Game, seed: int) -> Scene:
    """The five most prominent cards of an opening position, fanned out as in a hand."""
    zones = [zone for zone in game.deal(seed).view(0).scene().zones if not zone.down]
    zones.sort(key=lambda zone: (zone.size != "large", -len(zone.faces)))
    faces = [face for zone in zones for face in zone.faces if face.id][:5]
    spread = []
    for place, face in enumerate(faces):
        off = place - (len(faces) - 1) / 2
        at = (0.66 * off, 0.055 * off**2, 9 * off)
        spread.append(face.but(at=at, badge="", mood=""))
    return Scene((Zone("fan", "", tuple(spread), "free", size="large"),))


def _progress() -> tuple[str, dict[str, str]]:
    """A banner as HTML, and a few words on each lesson or topic begun, by its id or its link."""
    try:
        return _progress_in(file.parent) if (file := notebook_file()) else ("", {})
    except StoreError as error:
        return html.from_text('<p class="cl-error" role="alert">{{ error }}</p>', error=error), {}


def _progress_in(folder: Path) -> tuple[str, dict[str, str]]:
    lessons, work = outlines(folder, web=on_the_web()), work_of(current_user())
    begun = [lesson for lesson in lessons if any(lesson.states(work.get(lesson.name, {})))]
    served = current_user() != "local"
    joined = classes.joined_by(current_user()) if served else []
    banner = html.from_file(
        "widgets/html/progress.html",
        lessons=len(lessons),
        begun=len(begun),
        finished=sum(lesson.is_finished(work[lesson.name]) for lesson in begun),
        next=next_lesson(lessons, begun, work),
        served=served,
        classes=[(each, member, deals.set_for(each)) for each, member in joined],
        code_used=served and keys.lately_used(current_user()),
    )
    marks = {lesson.name: _mark(lesson, work[lesson.name]) for lesson in begun}
    solved = {practice.link(x): len(practice.solved(work, x)) for x in practice.TOPICS}
    return banner, marks | {link: f"{count} solved" for link, count in solved.items() if count}


def _mark(lesson: Outline, answers: Answers) -> str:
    if lesson.is_finished(answers):
        return "✓ Finished"
    return f"{lesson.done(answers)} of {len(lesson.questions)} done"


def next_lesson(lessons: list[Outline], begun: list[Outline], work: Lessons) -> Outline | None:
    """The lesson last worked on, or else the first after it that is not finished."""

    def last_worked(lesson: Outline) -> tuple[str, int]:
        times = (answer.at for answer in work[lesson.name].values())
        return max(times), lessons.index(lesson)

    at = max(map(last_worked, begun), default=("", 0))[1]
    ahead = lessons[at:] + lessons[:at]
    return next((each for each in ahead if not each.is_finished(work.get(each.name, {}))), None)
