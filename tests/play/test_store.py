import sqlite3

import pytest

from cardlab.play.store import FILE, VERSION, Store, StoreError


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def test_documents_are_found_by_key_and_by_owner_from_another_connection(store, tmp_path):
    store.put("note", "a", {"text": "'; DROP TABLE documents; \ud800"}, "one")
    store.put("note", "b", [2], "two")
    store.put("other", "a", 3)
    other = Store(tmp_path)
    assert other.get("note", "a") == {"text": "'; DROP TABLE documents; \ud800"}
    assert (list(other.all("note")), other.all("note", "two")) == (["b", "a"], {"b": [2]})
    assert (list(other.idle("other", -1)), other.idle("other", 60)) == (["a"], {})
    store.delete("note", "a")
    assert (other.get("note", "a"), other.count("note"), other.count("note", "one")) == (None, 1, 0)


def test_a_transaction_is_all_or_nothing(store):
    with pytest.raises(ZeroDivisionError), store.transaction():
        store.put("note", "a", 1)
        with store.transaction():
            store.put("note", "b", 1 / 0)
    assert store.all("note") == {}


def test_a_full_disk_is_named_and_loses_nothing(store):
    store.put("note", "a", 1)
    store._run("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="disk is full"), store.transaction():
        store.put("note", "a", "x" * 100_000)
    assert store.get("note", "a") == 1


def spoil_the_header(path):
    path.write_bytes(b"not a database" + path.read_bytes()[14:])


def spoil_the_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


def cut_short(path):
    path.write_bytes(path.read_bytes()[:10_000])


def mark(pragma):
    def marked(path):
        database = sqlite3.connect(path)
        database.execute(f"PRAGMA {pragma}")
        database.close()

    return marked


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (spoil_the_header, "is damaged"),
        (spoil_the_middle, "is damaged"),
        (cut_short, "is damaged"),
        (mark(f"user_version = {VERSION + 1}"), "newer cardlab"),
        (mark("application_id = 7"), "not a cardlab store"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_untouched(store, tmp_path, change, told):
    with store.transaction():
        for number in range(50):
            store.put("note", str(number), "x" * 1000)
    store.close()
    change(tmp_path / FILE)
    before = (tmp_path / FILE).read_bytes()
    with pytest.raises(StoreError, match=told):
        Store(tmp_path).check()
    assert (tmp_path / FILE).read_bytes() == before


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(StoreError, match=r"Could not open .*taken"):
        Store(tmp_path / "taken")
