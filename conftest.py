"""Neither the tests nor the lessons that they run may touch the user's own store."""

import os
import tempfile

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    # Not a fixture, which a notebook's cells would go without.
    folder = tempfile.TemporaryDirectory(prefix="cardlab-data-", ignore_cleanup_errors=True)
    item.config.add_cleanup(folder.cleanup)
    os.environ["CARDLAB_DATA"] = folder.name
