import sqlite3
from contextlib import contextmanager

import pytest
from hypothesis import settings

from cardlab.storage import file

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def wait(monkeypatch):
    """`wait(seconds)` moves on the clock that rooms read. Otherwise it stands still."""

    def wait(seconds):
        wait.now += seconds

    wait.now = 0.0
    monkeypatch.setattr("cardlab.tables.clock.monotonic", lambda: wait.now)
    return wait


@pytest.fixture
def full_disk(monkeypatch):
    """Inside `with full_disk():` every store of this process refuses to be written."""

    @contextmanager
    def full_disk():
        def connect(path):
            return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None)

        with monkeypatch.context() as patch:
            patch.setattr(file, "connect", connect)
            yield

    return full_disk
