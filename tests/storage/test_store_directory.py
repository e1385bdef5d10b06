import shutil
import threading

import apsw
import pytest

from entails_api.errors import Busy, InvalidInput, NotFound, StoreError
from storage.rows import get_hit_texts, make_vector, match_lemmas, open_store, write_document


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_a_directory_that_is_no_knowledge_base_is_not_modified(tmp_path):
    papers, garbage, foreign = (tmp_path / name for name in ("papers", "garbage", "foreign"))
    for directory in (papers, garbage, foreign):
        directory.mkdir()
    (papers / "notes.txt").write_text("mine")
    (garbage / "entails.db").write_text("no database at all" * 100)
    other = apsw.Connection(str(foreign / "entails.db"))
    other.execute("CREATE TABLE theirs (x)")
    other.close()
    for directory in (papers, garbage, foreign):
        before = read_files(directory)
        with pytest.raises(StoreError, match="knowledge base"):
            open_store(directory)
        assert read_files(directory) == before
    with pytest.raises(StoreError, match="not a knowledge base"):
        open_store(papers / "notes.txt")


@pytest.mark.parametrize("options", [{"create": False}, {"read_only": True}])
def test_nothing_is_created_unless_requested(tmp_path, options):
    with pytest.raises(NotFound):
        open_store(tmp_path / "kb", **options)
    assert not (tmp_path / "kb").exists()


def test_an_interrupted_creation_is_begun_again(tmp_path):
    (tmp_path / "entails.db.new").write_text("half")
    assert open_store(tmp_path).stats().sentences == 0


def test_a_newer_format_is_refused(tmp_path):
    open_store(tmp_path).close()
    apsw.Connection(str(tmp_path / "entails.db")).pragma("user_version", 99)
    with pytest.raises(StoreError, match=r"format 99.*upgrade"):
        open_store(tmp_path)


def test_a_reader_sees_each_write_and_makes_none(tmp_path):
    directory = tmp_path / "odd ?name#%20"
    writer = open_store(directory)
    reader = open_store(directory, read_only=True)
    for word in ("cat", "dog"):
        write_document(writer, word, [word])
        with reader.open_views(None) as [view]:
            assert (
                match_lemmas(view, word)
                == get_hit_texts(view, view.search_vectors(make_vector(word), 1)[0])
                == [word]
            )
    with pytest.raises(StoreError, match="read-only"):
        write_document(reader, "a", ["cow"])


def test_a_second_writer_raises_busy(tmp_path, monkeypatch):
    monkeypatch.setattr("entails.storage.database.WRITER_TIMEOUT_SECONDS", 0.05)
    first, second = open_store(tmp_path), open_store(tmp_path)
    with first.lock_writer(), pytest.raises(Busy, match="writing"):
        write_document(second, "a", ["cat"])
    write_document(second, "a", ["cat"])


def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(KeyboardInterrupt), store.lock_writer(), store.open_transaction() as transaction:
        transaction.create_source("a")
        raise KeyboardInterrupt
    assert store.stats().sources == 0


def test_threads_never_see_half_a_source(store):
    write_document(store, "a", ["v0 x", "v0 y"])
    seen, done = [], threading.Event()

    def read_repeatedly():
        while not done.wait(0.001):
            with store.open_views(None) as [view]:
                seen.append(match_lemmas(view, "x") + match_lemmas(view, "y"))

    readers = [threading.Thread(target=read_repeatedly) for _ in range(3)]
    for reader in readers:
        reader.start()
    version = 0
    while version < 15 or (len(seen) < 30 and any(reader.is_alive() for reader in readers)):
        version += 1
        write_document(store, "a", [f"v{version} x", f"v{version} y"], draft=True)
    alive = all(reader.is_alive() for reader in readers)
    done.set()
    for reader in readers:
        reader.join()
    assert alive
    assert all(len(pair) == 2 and pair[0][:-1] == pair[1][:-1] for pair in seen)


def test_a_backup_is_a_knowledge_base(store, tmp_path):
    write_document(store, "a", ["cat"])
    store.backup(tmp_path / "copy")
    write_document(store, "a", ["cat later"])
    copy = open_store(tmp_path / "copy")
    write_document(copy, "b", ["cat copy"])
    with copy.open_views(None) as [view]:
        assert match_lemmas(view, "cat") == ["cat", "cat copy"]
    with pytest.raises(InvalidInput, match="already exists"):
        store.backup(tmp_path / "copy")


def test_a_directory_replaced_while_open_rejects_writes(tmp_path):
    store = open_store(tmp_path / "kb")
    write_document(store, "a", ["cat"])
    store.backup(tmp_path / "copy")
    shutil.rmtree(tmp_path / "kb")
    shutil.move(tmp_path / "copy", tmp_path / "kb")
    with pytest.raises(StoreError, match="replaced while it was open"):
        write_document(store, "b", ["cat lost"])


def test_a_closed_store_says_so(store):
    store.close()
    store.close()
    with pytest.raises(StoreError, match="closed"):
        store.stats()


@pytest.mark.parametrize("has_log", [True, False], ids=["new backup", "backup without a log"])
def test_a_reader_without_write_permission_sees_later_writes(tmp_path, monkeypatch, has_log):
    store, copy = open_store(None), tmp_path / "copy"
    write_document(store, "a", ["cat"])
    store.backup(copy)
    assert (copy / "entails.db-wal").exists()
    for file in [] if has_log else copy.glob("entails.db-*"):
        file.unlink()
    with monkeypatch.context() as patch:
        patch.setattr("os.access", lambda *_: False)  # File permissions do not restrict root.
        reader = open_store(copy, read_only=True)
        assert reader.stats().sentences == 1
    write_document(open_store(copy), "b", ["dog"])
    monkeypatch.setattr("os.access", lambda *_: False)
    assert reader.stats().sentences == 2


def test_every_connection_requests_a_full_flush(tmp_path):
    database = open_store(tmp_path).database
    with database.open_snapshot() as reader:
        assert reader.pragma("fullfsync") == 1
    with database.lock_writer(), database.open_transaction() as writer:
        assert (writer.pragma("fullfsync"), writer.pragma("synchronous")) == (1, 2)
