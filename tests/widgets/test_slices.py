import asyncio

from cardlab import CardlabError
from cardlab.core.slices import in_slices


def failing():
    yield from (1, None, 2)
    raise CardlabError("No more.")


def test_without_an_event_loop_a_job_runs_at_once_and_its_error_is_handed_over():
    heard = []
    in_slices(failing, heard.append, heard.append)
    assert heard == [1, 2, "No more."]


def test_on_an_event_loop_a_job_waits_its_turn_and_can_be_stopped():
    async def page():
        stopped, other = [], asyncio.Queue()
        stop = in_slices(failing, lambda result: (stopped.append(result), stop()), stopped.append)
        in_slices(failing, other.put_nowait, other.put_nowait)
        assert stopped == []
        assert [await other.get() for _ in range(3)] == [1, 2, "No more."]
        assert stopped == [1]

    asyncio.run(page())
