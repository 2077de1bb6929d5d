"""The user's progress through the course, and the next lesson, for the home page."""

from pathlib import Path

from cardlab.classroom import classes, deals, keys
from cardlab.course.outline import Outline, outlines
from cardlab.course.work import Answers, Lessons, work_of
from cardlab.render import html
from cardlab.storage.store import StoreError, current_user
from cardlab.widgets.questions.page import notebook_file
from cardlab.widgets.snapshot import on_the_web


def progress() -> tuple[str, dict[str, str]]:
    """A banner as HTML, and a few words on each lesson that has been begun, by its name."""
    if not (file := notebook_file()):
        return "", {}
    try:
        return _progress(file.parent)
    except StoreError as error:
        return html.from_text('<p class="cl-error" role="alert">{{ error }}</p>', error=error), {}


def _progress(folder: Path) -> tuple[str, dict[str, str]]:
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
    return banner, {lesson.name: _mark(lesson, work[lesson.name]) for lesson in begun}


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
