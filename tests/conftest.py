import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def wait(monkeypatch):
    """`wait(seconds)` moves on the clock that rooms read. Otherwise it stands still."""

    def wait(seconds):
        wait.now += seconds

    wait.now = 0.0
    monkeypatch.setattr("cardlab.play.clock.monotonic", lambda: wait.now)
    return wait
