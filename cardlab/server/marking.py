"""The coach goes through a class's games one at a time, so that hints need not wait for them."""

from functools import partial

from cardlab.classroom import deals
from cardlab.core.work import Job
from cardlab.server.lanes import Lane
from cardlab.storage.records import Judgement


class Marker:
    def __init__(self, lane: Lane) -> None:
        self._lane, self._busy = lane, False
        self._waiting: dict[str, Job] = {}  # by the mark's key. The first is under way

    def take_on(self, set_deals: list[deals.SetDeal]) -> None:
        jobs: dict[str, Job] = {
            deal.key(student): partial(deals.judge, mark.game, mark.result.seat)
            for deal in set_deals
            for student, mark in deal.marks.items()
            if mark.game and mark.result
        }
        if jobs:
            self._lane.post(partial(self._go_on, jobs))

    def _go_on(self, new: dict[str, Job]) -> None:
        self._waiting |= new
        if self._waiting and not self._busy:
            self._busy, (key, job) = True, next(iter(self._waiting.items()))
            self._lane.run(job, partial(self._judged, key), lambda error: self._judged(key, None))

    def _judged(self, key: str, judgement: Judgement | None) -> None:
        """A game that failed comes round again when the teacher's page next asks."""
        if judgement:
            deals.add_to_mark(key, judgement)
        if self._waiting.pop(key, None):
            self._busy = False
            self._go_on({})
