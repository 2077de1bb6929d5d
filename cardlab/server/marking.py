"""The coach goes through a class's games one at a time, so that hints need not wait for them."""

from functools import partial

from cardlab.classroom import deals
from cardlab.core.work import Job
from cardlab.server.lanes import Lane
from cardlab.storage.records import Judgement


class Marker:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._waiting: dict[str, Job] = {}  # by the mark's key. The first is under way

    def take_on(self, set_deals: list[deals.SetDeal]) -> None:
        jobs: dict[str, Job] = {
            deal.key(student): partial(deals.judge, mark.game, mark.result.seat)
            for deal in set_deals
            for student, mark in deal.marks.items()
            if mark.game and mark.result
        }
        if jobs:
            self._lane.post(partial(self._add, jobs))

    def _add(self, jobs: dict[str, Job]) -> None:
        was_idle = not self._waiting
        self._waiting |= jobs
        if was_idle:
            self._go_on()

    def _go_on(self) -> None:
        for key, job in list(self._waiting.items())[:1]:
            self._lane.run(job, partial(self._judged, key), partial(self._drop, key))

    def _judged(self, key: str, judgement: Judgement) -> None:
        deals.add_to_mark(key, judgement)
        self._drop(key)

    def _drop(self, key: str, error: str = "") -> None:
        """A game that failed comes round again when the teacher's page next asks."""
        if self._waiting.pop(key, None):
            self._go_on()
