import pytest

from tests.tables.rooms import Server


@pytest.fixture
def server(tmp_path, wait, monkeypatch):
    seeds = iter(range(987_654_321_000, 987_654_322_000))
    monkeypatch.setattr("cardlab.tables.rooms.connection.secret_seed", seeds.__next__)
    return Server(tmp_path, wait)
