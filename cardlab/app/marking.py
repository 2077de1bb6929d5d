"""The coach goes through a class's games one at a time, so that hints need not wait for them."""

from functools import partial

from cardlab.app.workers import Workers
from cardlab.course import deals
from cardlab.course.deals import Mark


class Marker:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._waiting: dict[str, Mark] = {}  # the first is under way

    def take_on(self, marks: list[Mark]) -> None:
        was_idle = not self._waiting
        self._waiting |= {mark["key"]: mark for mark in marks if "record" in mark}
        if was_idle:
            self._go_on()

    def _go_on(self) -> None:
        if mark := next(iter(self._waiting.values()), None):
            job, key = partial(deals.judge, mark["record"], mark["seat"]), mark["key"]
            self._workers(job, partial(self._judged, key), lambda trouble: self._drop(key))

    def _judged(self, key: str, found: Mark) -> None:
        deals.add_to_mark(key, found)
        self._drop(key)

    def _drop(self, key: str) -> None:
        """A game that failed comes round again when the teacher's page next asks."""
        if self._waiting.pop(key, None):
            self._go_on()
