"""A learner's work: what they did at each question, kept in the store as they do it."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from cardlab.play.store import open_store

MOST_TRIES = 20  # kept for a question: the latest. All wrong ones are counted
# How a question stands. Only the first three count as done.
RIGHT, PREDICTED, SHOWN, STUCK = "right", "predicted", "shown", "stuck"
DONE = (RIGHT, PREDICTED, SHOWN)

Record = dict[str, Any]  # of one question
Work = dict[str, dict[str, Record]]  # by lesson, then by the question's id


class Question(NamedTuple):
    id: str  # a digest of what is asked, so it follows the question and not its place
    kind: str
    text: str
    choices: list[str]
    unit: str


def records(learner: str, lesson: str) -> dict[str, Record]:
    return dict(open_store().get("work", f"{learner}/{lesson}") or {})


def work_of(learner: str) -> Work:
    kept = open_store().all("work", learner)
    return {key.partition("/")[2]: records for key, records in kept.items()}


def note(learner: str, lesson: str, question: Question, step: Record) -> Record:
    """Add a step to the question's record, which another tab may have added to, and return it."""
    with open_store().transaction():
        kept = records(learner, lesson)
        before = kept.get(question.id, {"question": question.text})
        after = kept[question.id] = with_step(before, step)
        if after != before:
            keep(learner, lesson, kept)
    return after


def keep(learner: str, lesson: str, records: dict[str, Record]) -> None:
    open_store().put("work", f"{learner}/{lesson}", records, learner)


def with_step(record: Record, step: Record) -> Record:
    """A step is {"hint": True}, {"shown": True}, or a try, which has what was `typed`.

    A challenge's {"line": moves} says only where its table stands.
    """
    if "line" in step:
        return {**record, **step}
    tries, state = record.get("tries", []), record.get("state")
    is_prediction = "typed" in step and "right" not in step
    if tries[-1:] == [step] or (is_prediction and state in DONE):
        return record
    if "typed" in step:
        wrong = record.get("wrong", 0) + (step.get("right") is False and state not in DONE)
        changes = {"tries": [*tries, step][-MOST_TRIES:], "wrong": wrong}
        reached = PREDICTED if is_prediction else RIGHT if step["right"] else STUCK
    else:
        changes, reached = step, SHOWN if "shown" in step else STUCK
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return {**record, **changes, "state": state if state in DONE else reached, "at": now}


def forget(learner: str, lesson: str) -> None:
    open_store().delete("work", f"{learner}/{lesson}")
