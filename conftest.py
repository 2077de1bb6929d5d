"""What every test needs, the lessons' cells included, whatever ran before it."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

import pytest

_LINES = Path(__file__).with_name("tests").joinpath("thorough.txt").read_text("utf-8").splitlines()
THOROUGH = re.compile("|".join(line for line in _LINES if line and not line.startswith("#")))


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="Also run tests/thorough.txt.")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("thorough"):
        config.hook.pytest_deselected(items=[x for x in items if THOROUGH.search(x.nodeid)])
        items[:] = [x for x in items if not THOROUGH.search(x.nodeid)]


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """No test may touch the user's own store."""
    # Not a fixture, which a notebook's cells would go without.
    folder = tempfile.TemporaryDirectory(prefix="cardlab-data-", ignore_cleanup_errors=True)
    item.config.add_cleanup(folder.cleanup)
    os.environ["CARDLAB_DATA"] = folder.name


@pytest.hookimpl(wrapper=True, specname="pytest_runtest_setup")
def pytest_hide_playwrights_loop(item):
    """Once started, Playwright leaves its event loop marked as running in this thread."""
    if "chromium" in getattr(item, "fixturenames", ()):
        return (yield)
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        return (yield)
    finally:
        asyncio._set_running_loop(loop)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    return (yield from pytest_hide_playwrights_loop(item))
