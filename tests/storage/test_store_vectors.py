import shutil
from contextlib import closing

import numpy as np
import pytest

from storage.rows import get_hit_texts, make_vector, open_store, write_document


def find_nearest(store, text, count=1):
    with store.open_views(None) as [view]:
        return get_hit_texts(view, view.search_vectors(make_vector(text), count)[0])


@pytest.mark.parametrize("harm", ["missing", "empty", "cut short", "a bit flipped", "old", "another's"])
def test_the_faiss_file_is_only_derived(tmp_path, harm):
    store, file = open_store(tmp_path / "kb"), tmp_path / "kb" / "vectors.faiss"
    write_document(store, "a", ["cat", "dog"])
    write_document(store, "gone", ["cow calf"])
    old = file.read_bytes()
    write_document(store, "a", ["cow"])
    with store.lock_writer():
        store.remove("gone")
        store.run_cleanup(0)
    data = file.read_bytes()
    if harm == "missing":
        file.unlink()
    elif harm == "another's":
        write_document(open_store(tmp_path / "other"), "a", ["cow", "cat"])
        shutil.copy(tmp_path / "other" / "vectors.faiss", file)
    else:
        flipped = data[:-40] + bytes([data[-40] ^ 1]) + data[-39:]
        file.write_bytes({"empty": b"", "cut short": data[:-9], "a bit flipped": flipped, "old": old}[harm])
    for read_only in (True, False):
        reopened = open_store(tmp_path / "kb", read_only=read_only)
        assert [find_nearest(reopened, word) for word in ("cat", "dog", "cow calf")] == [
            ["cat"],
            ["dog"],
            ["cow"],
        ]
    if harm != "old":
        assert file.read_bytes() == data


def test_a_large_index_is_quantised_and_still_finds_the_nearest(tmp_path, monkeypatch):
    monkeypatch.setattr("entails.storage.vectors.FLAT_LIMIT", 1000)
    monkeypatch.setattr("entails.storage.view.EXACT_LIMIT", 10)
    vectors = np.random.default_rng(0).normal(size=(3000, 32)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    writer = open_store(tmp_path)
    reader = open_store(tmp_path, read_only=True)
    for source in range(6):
        numbers = range(500 * source, 500 * source + 500)
        write_document(writer, f"s{source}", [str(number) for number in numbers], vectors=vectors[numbers])
        find_nearest(reader, "anything")
    assert (tmp_path / "vectors.faiss").stat().st_size < vectors.nbytes / 2

    def measure_recall(sources, allowed):
        exact = np.array(allowed)[np.argsort(-vectors[::60] @ vectors[allowed].T)[:, :10]]
        with reader.open_views(sources) as [view]:
            found = [
                set(map(int, get_hit_texts(view, hits))) for hits in view.search_vectors(vectors[::60], 10)
            ]
        assert set().union(*found) <= set(allowed)
        return np.mean([len(got & set(best)) / 10 for got, best in zip(found, exact, strict=True)])

    assert measure_recall(None, range(3000)) > 0.9
    assert measure_recall(["s0", "s2", "s4"], [n for n in range(3000) if n // 500 % 2 == 0]) > 0.9
    with writer.lock_writer():
        writer.remove("s0")
    assert measure_recall(None, range(500, 3000)) > 0.9
    write_document(writer, "few", ["cat", "dog", "cow"])
    with writer.lock_writer():
        for source in range(1, 6):
            writer.remove(f"s{source}")
    assert len(find_nearest(reader, "cat", 3)) == 3


def test_vectors_added_after_a_removal_are_found(tmp_path, monkeypatch):
    """FAISS's fast-scan lists keep removed codes, which corrupted the codes that were added next."""
    monkeypatch.setattr("entails.storage.vectors.FLAT_LIMIT", 1000)
    generator, store = np.random.default_rng(0), open_store(tmp_path)
    texts = [str(number) for number in range(1500)]
    write_document(store, "stable", texts[:500], vectors=generator.normal(size=(500, 32)).astype(np.float32))
    for _ in range(3):
        vectors = generator.normal(size=(1500, 32)).astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        entry = write_document(store, "changed", texts, draft=True, vectors=vectors)
        with closing(open_store(tmp_path, read_only=True)) as reader, reader.open_views(None) as [view]:
            nearest = [hit.sentence - entry.range[0] for [hit] in view.search_vectors(vectors[::5], 1)]
        assert nearest == list(range(0, 1500, 5))
