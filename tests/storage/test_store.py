"""The one file is the whole store, and is never replaced, mixed or left open to others."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec
import pytest

from cardlab.storage import file
from cardlab.storage.file import FILE, StoreError, back_up
from cardlab.storage.migrations import MIGRATIONS
from cardlab.storage.records import FORMAT, KINDS, Device, Key
from cardlab.storage.store import Store, UnreadableRecord


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "data")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def alone(path, folder):
    """A store that is a copy of this one file."""
    folder.mkdir()
    shutil.copy(path, folder / FILE)
    copy = Store(folder)
    copy.check()
    return copy


def test_records_are_found_by_key_and_by_owner_from_another_connection(store):
    odd = Key("'; DROP TABLE documents; \ud800")
    store.put("a/1", odd, "one")
    store.put("a0", Key("b"), "two")
    store.put("a/1", Device("c"))
    other = Store(store.path.parent)
    assert other.get(Key, "a/1") == odd
    assert (list(other.all(Key)), other.all(Key, "two")) == (["a0", "a/1"], {"a0": Key("b")})
    assert (list(other.under(Key, "a")), list(other.mentioning(Key, "b"))) == (["a/1"], ["a0"])
    assert (list(other.idle(Device, -1)), other.idle(Device, 60)) == (["a/1"], {})
    store.delete(Key, "a/1")
    assert (other.get(Key, "a/1"), other.count(Key), other.count(Key, "one")) == (None, 1, 0)


def test_a_transaction_is_all_or_nothing(store):
    with pytest.raises(ZeroDivisionError), store.transaction():
        store.put("a", Key("a"))
        with store.transaction():
            store.put("b", Key(str(1 / 0)))
    assert store.all(Key) == {}


def test_threads_lose_none_of_each_others_writes(store):
    def add_one(_):
        with store.transaction():
            store.put("n", Key((store.get(Key, "n") or Key("")).user + "x"))

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add_one, range(80)))
    assert store.get(Key, "n") == Key("x" * 80)


def written_together(store, keys):
    """Each key is put by a thread of its own, once all of them are waiting. Returns the errors."""
    with ThreadPoolExecutor(len(keys)) as threads:
        with store.transaction():
            puts = [threads.submit(store.put, key, Key("x")) for key in keys]
            while len(store._turns._waiting) < len(keys):
                time.sleep(0.001)
        return [put.exception() for put in puts]


def test_writers_who_wait_together_share_one_commit(store):
    def commits():
        return int.from_bytes(store.path.read_bytes()[24:28])

    before = commits()
    assert written_together(store, "abcde") == [None] * 5
    assert (commits() - before, set(store.all(Key))) == (1, set("abcde"))


def test_a_write_fails_only_for_its_own_cause_and_is_then_never_kept(store, monkeypatch):
    errors = written_together(store, "ab\ud800cd")
    assert [bool(error) for error in errors] == [False, False, True, False, False]
    with monkeypatch.context() as patch, ThreadPoolExecutor() as threads, store.transaction():
        patch.setattr(file, "PATIENCE", 0.01)
        with pytest.raises(StoreError, match="not kept"):
            threads.submit(store.put, "late", Key("x")).result()
    store.put("e", Key("x"))
    assert set(store.all(Key)) == set("abcde")


def test_no_writer_is_told_that_a_failed_commit_was_kept(store, monkeypatch):
    def fail(writes):
        raise StoreError("The disk is full.")

    monkeypatch.setattr(store, "_commit", fail)
    assert all(written_together(store, "abcde"))


def test_a_record_that_could_not_be_read_back_is_never_stored(store):
    with pytest.raises(msgspec.ValidationError):
        store.put("a", Key(7))
    assert store.count(Key) == 0


@pytest.mark.parametrize("body", ["{", "[]", '{"user": 7}', "[" * 9999])
def test_one_unreadable_record_stops_no_other_and_goes_with_its_owner(store, body):
    for key in "ab":
        store.put(key, Key(key), "one")
    sql(store.path, f"UPDATE documents SET body = '{body}' WHERE key = 'a'")
    assert (store.all(Key), store.all(Key).unreadable) == ({"b": Key("b")}, ["a"])
    with pytest.raises(UnreadableRecord):
        store.get(Key, "a")
    store.delete_owned("one", [Key])
    assert store.count(Key) == 0


def test_every_kind_that_has_changed_has_a_migration():
    changed = {(kind.VERSION, name) for name, kind in KINDS.items() if kind.VERSION > 1}
    latest = {name: step for step in sorted(MIGRATIONS) for name in MIGRATIONS[step]}
    assert changed == {(v, k) for k, v in latest.items()}


def test_a_copy_of_the_one_file_has_all_that_was_written(store, tmp_path):
    store.put("a", Key("a"))
    assert alone(store.path, tmp_path / "copy").get(Key, "a") == Key("a")
    assert sql(store.path, "PRAGMA journal_mode") == [("delete",)]


def test_what_is_deleted_leaves_the_disk(store):
    store.put("a", Key("A name to forget " * 500))
    store.put("a", Key("Another to forget"))
    store.delete(Key, "a")
    assert [x.name for x in store.path.parent.iterdir() if b"to forget" in x.read_bytes()] == []


@pytest.mark.skipif(os.name != "posix", reason="Windows has other permissions")
def test_the_store_and_its_backup_are_private_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    path = Store(tmp_path).path
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o644)  # as a backup that has been put back may be
    Store(tmp_path)
    back_up(tmp_path, tmp_path / "backup")
    assert [x.stat().st_mode & 0o777 for x in (path, tmp_path / "backup")] == [0o600] * 2


def die_in_a_write(path, mode):
    """A process is killed when it has changed the file, or its WAL, and not yet tidied up."""
    script = f"""
import os, sqlite3
db = sqlite3.connect({str(path)!r}, isolation_level=None)
db.executescript("PRAGMA journal_mode = {mode}; PRAGMA cache_size = 1; BEGIN")
db.execute("DELETE FROM documents")
db.execute("INSERT INTO documents VALUES ('key', 'half', '', 0, zeroblob(500000))")
{"db.execute('COMMIT')" * (mode == "WAL")}
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def fill(store, keys):
    for key in keys:
        store.put(key, Key(key * 3000))


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_a_backup_that_is_put_back_is_not_mixed_with_a_stale_journal(store, tmp_path, mode):
    fill(store, "ab")
    back_up(store.path.parent, tmp_path / "backup")
    fill(store, "cde")
    die_in_a_write(store.path, mode)
    assert list(store.path.parent.glob(f"{FILE}-*"))
    shutil.copy(tmp_path / "backup", store.path)
    restored = Store(store.path.parent)
    restored.check()
    assert (sorted(restored.all(Key)), restored.count(Key)) == (["a", "b"], 2)


def test_a_journal_that_is_the_files_own_is_used(store, tmp_path):
    fill(store, "abc")
    die_in_a_write(store.path, "DELETE")
    back_up(store.path.parent, tmp_path / "backup")
    assert sorted(alone(tmp_path / "backup", tmp_path / "copy").all(Key)) == ["a", "b", "c"]


def test_a_backup_replaces_only_an_earlier_backup(store, tmp_path):
    folder, notes = store.path.parent, tmp_path / "notes.txt"
    notes.write_text("Mine")
    for target, why in [
        (notes, "is no backup"),
        (tmp_path, "is no backup"),
        (store.path, "the store itself"),
        (tmp_path / "none" / "backup", "Could not write"),
    ]:
        with pytest.raises(StoreError, match=why):
            back_up(folder, target)
    with pytest.raises(StoreError, match="no store in"):
        back_up(tmp_path / "mistyped", tmp_path / "backup")
    for key in "ab":
        fill(store, key)
        back_up(folder, tmp_path / "backup")
    assert (notes.read_text(), (tmp_path / "mistyped").exists()) == ("Mine", False)
    assert alone(tmp_path / "backup", tmp_path / "copy").count(Key) == 2


def replace_the_folder(path):
    shutil.rmtree(path.parent)
    Store(path.parent)


@pytest.mark.skipif(os.name != "posix", reason="Windows will not remove an open file")
@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: shutil.rmtree(path.parent), "removed or replaced"),
        (replace_the_folder, "removed or replaced"),
    ],
)
def test_no_write_is_accepted_once_the_file_has_gone(store, change, told):
    change(store.path)
    with pytest.raises(StoreError, match=told):
        store.put("a", Key("a"))


def test_a_locked_store_is_named_and_can_still_be_read(store, monkeypatch):
    monkeypatch.setattr(file, "PATIENCE", 0.05)
    store.put("a", Key("a"))
    with closing(sqlite3.connect(store.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="has it locked"):
            store.put("a", Key("b"))
        assert store.get(Key, "a") == Key("a")


def test_a_full_disk_is_named_and_loses_nothing(store):
    store.put("a", Key("a"))
    with pytest.raises(StoreError, match="disk is full"), store.connected() as db:
        db.execute("PRAGMA max_page_count = 1")
        store.put("a", Key("x" * 100_000))
    assert store.get(Key, "a") == Key("a")


def spoil_the_header(path):
    path.write_bytes(b"not a database" + path.read_bytes()[14:])


def spoil_the_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * 8192 + data[16384:])


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (spoil_the_header, "is damaged"),
        (spoil_the_middle, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "is damaged"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: sql(path, f"PRAGMA user_version = {FORMAT + 1}"), "newer cardlab"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a cardlab store"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_untouched(store, change, told):
    fill(store, "abcdefghijklmnop")
    change(store.path)
    before = store.path.read_bytes()
    with pytest.raises(StoreError, match=told):
        Store(store.path.parent).check()
    assert store.path.read_bytes() == before


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(StoreError, match=r"Could not open .*taken"):
        Store(tmp_path / "taken")
