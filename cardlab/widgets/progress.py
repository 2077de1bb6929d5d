"""The home page's account of how far its reader has got, and of where to go on."""

from html import escape
from pathlib import Path
from urllib.parse import quote

from cardlab.classroom import classes, deals, keys
from cardlab.course.outline import Outline, outlines
from cardlab.course.work import Answers, Lessons, work_of
from cardlab.storage.store import StoreError, current_user
from cardlab.widgets.questions.page import notebook_file
from cardlab.widgets.still import on_the_web

_ROOT = "../.."  # of the site, from voila/render/, under any --base-url
_OWN_PAGES = (
    f'<p><a href="{_ROOT}/me">My work</a> · <a href="{_ROOT}/class">Join or teach a class</a></p>'
)


def progress() -> tuple[str, dict[str, str]]:
    """A banner, and a mark for each lesson that has been begun, as HTML."""
    if not (file := notebook_file()):
        return "", {}
    try:
        return _progress(file.parent)
    except StoreError as error:
        return f'<p class="cl-error" role="alert">{escape(str(error))}</p>', {}


def _progress(folder: Path) -> tuple[str, dict[str, str]]:
    lessons, work = outlines(folder, web=on_the_web()), work_of(current_user())
    begun = [lesson for lesson in lessons if any(lesson.states(work.get(lesson.name, {})))]
    marks = {lesson.name: _mark(lesson, work[lesson.name]) for lesson in begun}
    parts = _way_on(lessons, begun, work) if lessons else ""
    if current_user() != "local":
        parts += f"<div>{_classes()}{_OWN_PAGES}</div>"
    return parts and f'<section class="cl-mine" aria-label="Your course">{parts}</section>', marks


def _mark(lesson: Outline, answers: Answers) -> str:
    if lesson.is_finished(answers):
        return '<b class="cl-mark">✓ Finished</b>'
    return f'<b class="cl-mark">{lesson.done(answers)} of {len(lesson.questions)} done</b>'


def next_lesson(lessons: list[Outline], begun: list[Outline], work: Lessons) -> Outline | None:
    """The lesson last worked on, or else the first after it that is not finished."""

    def last_worked(lesson: Outline) -> tuple[str, int]:
        times = (answer.at for answer in work[lesson.name].values())
        return max(times), lessons.index(lesson)

    at = max(map(last_worked, begun), default=("", 0))[1]
    ahead = lessons[at:] + lessons[:at]
    return next((each for each in ahead if not each.is_finished(work.get(each.name, {}))), None)


def _way_on(lessons: list[Outline], begun: list[Outline], work: Lessons) -> str:
    if not (lesson := next_lesson(lessons, begun, work)):
        return "<div><small>Your course</small><p>You have finished every lesson.</p></div>"
    finished = sum(each.is_finished(work[each.name]) for each in begun)
    told = f"{finished} of {len(lessons)} lessons finished" if begun else "Your course"
    words = f"{'Go on with' if begun else 'Begin with'} “{escape(lesson.title)}”"
    link = f'<a class="cl-way-on" href="{quote(lesson.name)}.ipynb">{words}</a>'
    return f"<div><small>{told}</small><p>{link}</p></div>"


def _classes() -> str:
    lines = []
    for each, member in classes.joined_by(current_user()):
        name = escape(member.name)
        link = f'<a href="{_ROOT}/class/{each.code}">{escape(each.name)}</a>'
        lines.append(f"You are <bdi>{name}</bdi> in {link}.")
        for deal in deals.set_for(each)[:1]:
            lines.append(f'Set for the class: <a href="{escape(deal.link)}">{deal.title}</a>.')
    if keys.lately_used(current_user()):
        lines.append("A teacher’s one-time code has opened your work. My work says when.")
    return "".join(f"<p>{line}</p>" for line in lines)
