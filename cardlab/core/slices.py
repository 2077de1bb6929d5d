"""Running a job between a page's clicks, in a kernel or in a browser."""

import asyncio
from collections import deque
from collections.abc import Iterator
from threading import Event

from cardlab.core.errors import explain
from cardlab.core.work import GAP, Fail, Job, Stop, Take


def in_slices(job: Job, take: Take, fail: Fail) -> Stop:
    """Run a job on the event loop, a step at a time, and return the function that stops it.

    `take` gets each result, and `fail` the message of an error. With no event loop, as in a
    script, the job runs to its end at once.
    """

    def steps() -> Iterator[bool]:
        try:
            for result in job():
                if result is not None:
                    take(result)
                yield True
        except Exception as error:
            fail(explain(error))

    def step() -> None:
        if not stopped.is_set() and next(work, False):
            loop.call_later(GAP, step)

    work, stopped = steps(), Event()  # JupyterLab has clicks on one thread and cells on another
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        deque(work, maxlen=0)
    else:
        loop.call_later(GAP, step)
    return stopped.set
