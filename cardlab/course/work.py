"""A user's work: what they did at each question, kept in the store as they do it.

Each step goes into two records. `Work` is what the lesson shows, and can be started afresh.
`FirstWork` is what a teacher marks. It stops changing once the question is done.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Final, Literal

from msgspec.structs import replace

from cardlab.storage.records import Answer, FirstWork, Line, Question, Try, Work
from cardlab.storage.store import UnreadableRecord, open_store

MOST_TRIES = 20  # kept for a question: the latest. All wrong ones are counted
# How a question stands. Only the first three count as done.
RIGHT: Final = "right"
PREDICTED: Final = "predicted"
SHOWN: Final = "shown"
STUCK: Final = "stuck"
DONE = (RIGHT, PREDICTED, SHOWN)

Step = Try | Literal["hint", "shown"] | Line  # a line says only where a challenge's table stands
Answers = dict[str, Answer]  # by the question's id
Lessons = dict[str, Answers]  # by the lesson's name


def answers(user: str, lesson: str, kind: type[Work] = Work) -> Answers:
    kept = open_store().get(kind, f"{user}/{lesson}")
    return kept.answers if kept else {}


def work_of(user: str, kind: type[Work] = Work) -> Lessons:
    return by_lesson(open_store().all(kind, user))


def by_lesson(kept: Mapping[str, Work]) -> Lessons:
    return {key.partition("/")[2]: work.answers for key, work in kept.items()}


def note(user: str, lesson: str, question: Question, step: Step) -> Answer:
    """Add a step to the answer, which another tab may have added to, and return the answer."""
    with open_store().transaction():
        with suppress(UnreadableRecord):  # the teacher's page says so, and the lesson can go on
            if not isinstance(step, list):
                _add(FirstWork, user, lesson, question, step)
        return _add(Work, user, lesson, question, step)


def _add(kind: type[Work], user: str, lesson: str, question: Question, step: Step) -> Answer:
    kept = answers(user, lesson, kind)
    before = kept.get(question.id, Answer(question.text))
    after = before if kind is FirstWork and before.state in DONE else with_step(before, step)
    if after != before:
        keep(user, lesson, kind(kept | {question.id: after}))
    return after


def begin(user: str, lesson: str, question: Question) -> None:
    """Put a variant last, as the one in hand. Others of it that were not tried are dropped."""
    with open_store().transaction():
        family = question.id.rpartition("/")[0]
        kept = {
            name: answer
            for name, answer in answers(user, lesson).items()
            if answer.state or name.rpartition("/")[0] != family
        }
        kept[question.id] = kept.pop(question.id, Answer(question.text))
        keep(user, lesson, Work(kept))


def refile(lesson: str, old: str, new: str) -> None:
    """Move everyone's answers to a question that has been given an id."""
    with open_store().transaction():
        for kind in (Work, FirstWork):
            for key, kept in open_store().mentioning(kind, old).items():
                user, _, name = key.partition("/")
                if name == lesson and new not in kept.answers:
                    moved = {new if x == old else x: answer for x, answer in kept.answers.items()}
                    keep(user, lesson, kind(moved))


def keep(user: str, lesson: str, work: Work) -> None:
    open_store().put(f"{user}/{lesson}", work, user)


def with_step(answer: Answer, step: Step) -> Answer:
    if isinstance(step, list):
        return replace(answer, line=step)
    is_done = answer.state in DONE
    if isinstance(step, Try):
        if answer.tries[-1:] == (step,) or (step.right is None and is_done):
            return answer
        wrong = answer.wrong + (step.right is False and not is_done)
        after = replace(answer, tries=(*answer.tries, step)[-MOST_TRIES:], wrong=wrong)
        state = PREDICTED if step.right is None else RIGHT if step.right else STUCK
    else:
        after, state = replace(answer, **{step: True}), SHOWN if step == "shown" else STUCK
    after = replace(after, at=datetime.now(UTC).isoformat(timespec="seconds"))
    checked = step.checked if isinstance(step, Try) else ""
    return after if is_done else replace(after, state=state, brought=False, checked=checked)
